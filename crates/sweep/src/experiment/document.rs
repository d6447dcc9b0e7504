//! TOML whose values know their line, so that every error can name it.

use gridsweep_core::{Error, Result, Value};
use gridsweep_input::on_line;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(super) struct Document<'a> {
    /// The text, if errors are to name its lines.
    text: Option<&'a str>,
    table: DeTable<'a>,
}

/// A key with its value, or with one item of its list.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub name: &'a str,
    value: &'a Spanned<DeValue<'a>>,
    text: Option<&'a str>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str, has_lines: bool) -> Result<Self> {
        let table = DeTable::parse(text).map_err(|error| {
            let line = line_at(text, error.span().unwrap_or_default().start);
            on_line(line, format!("this is not TOML: {}", error.message()))
        })?;
        Ok(Self { text: has_lines.then_some(text), table: table.into_inner() })
    }

    pub fn fields(&self) -> Vec<Field<'_>> {
        fields(&self.table, self.text)
    }

    /// The field at the top that has this name, in any letter case.
    pub fn field(&self, name: &str) -> Option<Field<'_>> {
        self.fields().into_iter().find(|field| field.name.eq_ignore_ascii_case(name))
    }
}

fn fields<'a>(table: &'a DeTable<'a>, text: Option<&'a str>) -> Vec<Field<'a>> {
    table.iter().map(|(name, value)| Field { name: name.get_ref(), value, text }).collect()
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

impl<'a> Field<'a> {
    /// Puts this field's line in front of an error.
    pub fn locate<T>(&self, result: Result<T>) -> Result<T> {
        let Some(text) = self.text else { return result };
        let start = self.value.span().start;
        result.map_err(|error| error.at(format_args!("line {}", line_at(text, start))))
    }

    /// The items of a list, or a lone value as a list of one.
    pub fn items(&self) -> Result<Vec<Self>> {
        let items = self.items_if_any();
        if items.is_empty() { self.must_be("a list of at least one item") } else { Ok(items) }
    }

    /// As `items`, but an empty list is allowed.
    pub fn items_if_any(&self) -> Vec<Self> {
        match self.value.get_ref() {
            DeValue::Array(items) => items.iter().map(|value| Self { value, ..*self }).collect(),
            _ => vec![*self],
        }
    }

    pub fn fields(&self) -> Result<Vec<Self>> {
        match self.value.get_ref() {
            DeValue::Table(table) => Ok(fields(table, self.text)),
            _ => self.must_be("a table of keys"),
        }
    }

    pub fn text(&self) -> Result<&'a str> {
        self.value.get_ref().as_str().map_or_else(|| self.must_be("text in quotes"), Ok)
    }

    pub fn value(&self) -> Result<Value> {
        let number = |digits: &str| digits.parse().ok().map(Value::Number);
        let value = match self.value.get_ref() {
            DeValue::String(text) => Some(Value::Text(text.to_string())),
            DeValue::Boolean(flag) => Some(Value::Flag(*flag)),
            DeValue::Float(float) => number(float.as_str()),
            DeValue::Integer(whole) => match i64::from_str_radix(whole.as_str(), whole.radix()) {
                Ok(whole) => Some(Value::Whole(whole)),
                Err(_) => number(whole.as_str()),
            },
            _ => None,
        };
        value.map_or_else(|| self.must_be("a single number, word or flag"), Ok)
    }

    fn must_be<T>(&self, what: &str) -> Result<T> {
        self.locate(Err(Error::new(format!("`{}` must be {what}", self.name))))
    }
}
