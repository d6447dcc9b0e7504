//! TOML whose values know their line, so that every error can name it.

use gridsweep_core::{Error, Result, Value};
use gridsweep_input::on_line;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(super) struct Document<'a> {
    text: &'a str,
    table: DeTable<'a>,
}

/// A key with its value, or with one item of its list.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub name: &'a str,
    value: &'a Spanned<DeValue<'a>>,
    text: &'a str,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let table = DeTable::parse(text).map_err(|error| {
            let line = line_at(text, error.span().unwrap_or_default().start);
            on_line(line, format!("this is not TOML: {}", error.message()))
        })?;
        Ok(Self { text, table: table.into_inner() })
    }

    pub fn fields(&self) -> Vec<Field<'_>> {
        fields(&self.table, self.text)
    }
}

fn fields<'a>(table: &'a DeTable<'a>, text: &'a str) -> Vec<Field<'a>> {
    table.iter().map(|(name, value)| Field { name: name.get_ref(), value, text }).collect()
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

impl<'a> Field<'a> {
    /// Puts this field's line in front of an error.
    pub fn check<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| on_line(line_at(self.text, self.value.span().start), error))
    }

    /// The items of a list, or a lone value as a list of one.
    pub fn items(&self) -> Result<Vec<Self>> {
        match self.value.get_ref() {
            DeValue::Array(items) if items.is_empty() => {
                self.must_be("a list of at least one item")
            }
            DeValue::Array(items) => {
                Ok(items.iter().map(|value| Self { value, ..*self }).collect())
            }
            _ => Ok(vec![*self]),
        }
    }

    pub fn is_empty_list(&self) -> bool {
        self.value.get_ref().as_array().is_some_and(|items| items.is_empty())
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
        let value = match self.value.get_ref() {
            DeValue::String(text) => Some(Value::Text(text.to_string())),
            DeValue::Boolean(flag) => Some(Value::Flag(*flag)),
            DeValue::Float(number) => number.as_str().parse().ok().map(Value::Number),
            DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix())
                .map(Value::Whole)
                .ok()
                .or(whole.as_str().parse().ok().map(Value::Number)),
            _ => None,
        };
        value.map_or_else(|| self.must_be("a single number, word or flag"), Ok)
    }

    fn must_be<T>(&self, what: &str) -> Result<T> {
        self.check(Err(Error::new(format!("`{}` must be {what}", self.name))))
    }
}
