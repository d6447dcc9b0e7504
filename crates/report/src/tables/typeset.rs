//! A table's text as it is printed, and how it is fitted to a width.

use gridsweep_plot::Font;
use serde::Serialize;

/// The width, in ems, beyond which the text of a cell wraps.
const MAX_TEXT_WIDTH: f64 = 17.0;
/// A heading that is no longer than this stays on one line, in ems.
const SHORT_HEADING: f64 = 5.2;
/// The room for the sign of a verdict, in ems.
const SIGN_WIDTH: f64 = 1.0;
/// The least room between two columns, in ems.
const LEAST_GAP: f64 = 0.6;

#[derive(Default)]
pub struct Typeset {
    pub columns: Vec<Column>,
    /// How many of the first columns say what a row is. A table that is too wide is cut into bands
    /// of columns, and these are repeated in each band.
    pub key_columns: usize,
    pub rows: Vec<Row>,
}

#[derive(Clone, Serialize)]
pub struct Column {
    pub heading: String,
    pub is_numeric: bool,
    pub is_bold: bool,
}

#[derive(Default)]
pub struct Row {
    /// One for each column.
    pub entries: Vec<TypesetCell>,
    /// Whether it sums up those above. It then has a rule over it, and its first entry reaches
    /// across all the key columns.
    pub is_summary: bool,
}

#[derive(Clone, Default, Serialize)]
pub struct TypesetCell {
    pub text: String,
    pub is_bold: bool,
    pub is_underlined: bool,
    /// The sign of a verdict.
    pub sign: Option<char>,
}

/// A table's measures in one font.
pub struct Fit {
    /// By column, without the gaps.
    pub widths: Vec<f64>,
    least_gap: f64,
    key_columns: usize,
}

impl Column {
    pub fn text(heading: impl Into<String>) -> Self {
        Self { heading: heading.into(), is_numeric: false, is_bold: false }
    }

    pub fn number(heading: impl Into<String>) -> Self {
        Self { is_numeric: true, ..Self::text(heading) }
    }
}

impl TypesetCell {
    /// What stands where there is no value. A dash would look like the sign for "worse".
    pub fn none() -> Self {
        "n/a".into()
    }

    pub fn or_none(text: Option<String>) -> Self {
        text.map_or_else(Self::none, Self::from)
    }

    pub fn bold(self, is_bold: bool) -> Self {
        Self { is_bold, ..self }
    }
}

impl From<String> for TypesetCell {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl From<&str> for TypesetCell {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl Typeset {
    pub fn push(&mut self, entries: Vec<TypesetCell>) {
        debug_assert_eq!(entries.len(), self.columns.len());
        self.rows.push(Row { entries, is_summary: false });
    }

    pub fn has_signs(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row.entries[column].sign.is_some())
    }

    /// Whether a key only repeats the start of the row above, and so is better left blank.
    pub fn repeats(&self, row: usize, column: usize) -> bool {
        let keys = |row: usize| self.rows[row].entries[..=column].iter().map(|entry| &entry.text);
        let is_outer_key = column + 1 < self.key_columns && !self.columns[column].is_numeric;
        row > 0 && is_outer_key && keys(row).eq(keys(row - 1))
    }

    /// Measures each column in `font`, whose size is `em`.
    pub fn fit(&self, font: Font, em: f64) -> Fit {
        let mut widths = Vec::new();
        for (at, column) in self.columns.iter().enumerate() {
            let mut width: f64 = 0.0;
            for row in &self.rows {
                let TypesetCell { text, is_bold, .. } = &row.entries[at];
                let font = font.bold(*is_bold);
                let wanted = if row.is_summary && at < self.key_columns {
                    font.narrowest(text, 2) / self.key_columns as f64
                } else {
                    font.width(text)
                };
                width = width.max(wanted.min(MAX_TEXT_WIDTH * em));
            }
            if self.has_signs(at) {
                width += SIGN_WIDTH * em;
            }
            let font = font.bold(column.is_bold);
            let is_short = font.width(&column.heading) <= SHORT_HEADING * em;
            let heading = font.narrowest(&column.heading, if is_short { 1 } else { 3 });
            widths.push(width.max(heading.min(MAX_TEXT_WIDTH * em)));
        }
        Fit { widths, least_gap: LEAST_GAP * em, key_columns: self.key_columns }
    }
}

impl Fit {
    /// The width of some columns, without gaps.
    pub fn width(&self, columns: &[usize]) -> f64 {
        columns.iter().map(|&column| self.widths[column]).sum()
    }

    /// The columns of each band, when the table is cut into as few equal ones as fit in `room`.
    pub fn bands(&self, room: f64) -> Vec<Vec<usize>> {
        let rest: Vec<usize> = (self.key_columns..self.widths.len()).collect();
        let cut_into = |count: usize| -> Vec<Vec<usize>> {
            let pieces = rest.chunks(rest.len().div_ceil(count).max(1));
            pieces
                .map(|piece| (0..self.key_columns).chain(piece.iter().copied()).collect())
                .collect()
        };
        let fits =
            |band: &Vec<usize>| self.width(band) + self.least_gap * (band.len() - 1) as f64 <= room;
        let mut attempts = (1..rest.len()).map(cut_into);
        attempts.find(|bands| bands.iter().all(fits)).unwrap_or_else(|| cut_into(rest.len().max(1)))
    }
}
