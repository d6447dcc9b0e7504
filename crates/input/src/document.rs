//! TOML whose values know their line, so that every error can name it.

use gridsweep_core::{Error, Result, Value};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::on_line;

/// A TOML file that has been parsed.
pub struct Document<'a> {
    table: DeTable<'a>,
    /// The position of each line's end.
    line_ends: Vec<usize>,
    has_lines: bool,
}

/// A key with its value, or with one item of its list.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// The key.
    pub name: &'a str,
    value: &'a Spanned<DeValue<'a>>,
    document: &'a Document<'a>,
}

impl<'a> Document<'a> {
    /// Parses `text`. Without `has_lines` no user has seen that text, so errors name no line.
    pub fn parse(text: &'a str, has_lines: bool) -> Result<Self> {
        let line_ends = text.match_indices('\n').map(|(position, _)| position).collect();
        let mut document = Self { table: DeTable::new(), line_ends, has_lines };
        let table = DeTable::parse(text).map_err(|error| {
            on_line(document.line_of(&error), format!("this is not TOML: {}", error.message()))
        })?;
        document.table = table.into_inner();
        Ok(document)
    }

    /// The fields at the top.
    pub fn fields(&self) -> Vec<Field<'_>> {
        fields(&self.table, self)
    }

    /// The field at the top that has this name, in any letter case.
    pub fn field(&self, name: &str) -> Option<Field<'_>> {
        self.fields().into_iter().find(|field| field.name.eq_ignore_ascii_case(name))
    }

    /// The line of an error that came of reading the same text.
    pub fn line_of(&self, error: &toml::de::Error) -> usize {
        self.line_at(error.span().unwrap_or_default().start)
    }

    fn line_at(&self, position: usize) -> usize {
        self.line_ends.partition_point(|&end| end < position) + 1
    }
}

fn fields<'a>(table: &'a DeTable<'a>, document: &'a Document<'a>) -> Vec<Field<'a>> {
    table.iter().map(|(name, value)| Field { name: name.get_ref(), value, document }).collect()
}

impl<'a> Field<'a> {
    /// The line on which its value starts.
    pub fn line(&self) -> usize {
        self.document.line_at(self.value.span().start)
    }

    /// Puts this field's line in front of an error.
    pub fn locate<T>(&self, result: Result<T>) -> Result<T> {
        if !self.document.has_lines {
            return result;
        }
        result.map_err(|error| error.at(format_args!("line {}", self.line())))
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

    /// The fields of a table.
    pub fn fields(&self) -> Result<Vec<Self>> {
        match self.value.get_ref() {
            DeValue::Table(table) => Ok(fields(table, self.document)),
            _ => self.must_be("a table of keys"),
        }
    }

    /// The value, which must be a string.
    pub fn text(&self) -> Result<&'a str> {
        self.value.get_ref().as_str().map_or_else(|| self.must_be("text in quotes"), Ok)
    }

    /// The value, which must not be a list or a table.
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
