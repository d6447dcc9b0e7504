//! The scenarios of a table, which are the distinct values of some of its columns.

use std::collections::HashMap;

use gridsweep_core::{Result, Value};
use gridsweep_input::{Numbers, Row, is_infinity, is_missing, looks_numeric};

use crate::layout::Layout;

/// The scenarios that have been met, in that order.
#[derive(Default)]
pub(crate) struct Scenarios {
    /// Each one's value of each scenario column. An empty cell has none.
    pub values: Vec<Vec<Option<Value>>>,
    /// Positions by the cells as they were written, which spares reading them again.
    by_spelling: HashMap<String, usize>,
    /// Positions by the values, under which `2` and `2.0` are one scenario.
    by_values: HashMap<String, usize>,
    spelling: String,
}

impl Scenarios {
    /// The position of a row's scenario.
    pub fn position(&mut self, row: &Row, layout: &Layout, numbers: &mut Numbers) -> Result<usize> {
        self.spelling.clear();
        for &column in &layout.scenario {
            self.spelling.extend([row.cell(column), "\0"]);
        }
        if let Some(&position) = self.by_spelling.get(&self.spelling) {
            return Ok(position);
        }
        let mut values = Vec::new();
        for &column in &layout.scenario {
            values.push(value_of(row.cell(column), row.line, &layout.name(column), numbers)?);
        }
        let position = *self.by_values.entry(format!("{values:?}")).or_insert(self.values.len());
        if position == self.values.len() {
            self.values.push(values);
        }
        self.by_spelling.insert(self.spelling.clone(), position);
        Ok(position)
    }
}

fn value_of(cell: &str, line: usize, what: &str, numbers: &mut Numbers) -> Result<Option<Value>> {
    let is_finite = !is_missing(cell) && !is_infinity(cell.trim_start_matches('-'));
    let value = if cell.is_empty() {
        return Ok(None);
    } else if let Ok(flag) = cell.to_lowercase().parse() {
        Value::Flag(flag)
    } else if is_finite && looks_numeric(cell) {
        let number = numbers.parse(cell, line, what)?;
        // The text goes first, since a long whole number has more digits than a float.
        let whole = cell.parse().ok().or((number as i64 as f64 == number).then_some(number as i64));
        whole.map_or(Value::Number(number), Value::Whole)
    } else {
        Value::from(cell)
    };
    Ok(Some(value))
}
