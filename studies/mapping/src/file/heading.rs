//! Tells which row, if any, names a matrix's columns.

use gridsweep_core::{Result, require};
use gridsweep_input::{Row, Separator};

use super::labels::{
    are_a_series, could_be_ids, count_up, heads_names, in_series, is_name, is_text, number,
};

/// What the top of a matrix is.
pub enum Heading {
    /// The first row of numbers holds times, and nothing above it names the columns.
    Absent,
    /// The row above the numbers names the columns.
    Words(Row),
    /// The row above the numbers names every column but the first. R and pandas write such a
    /// heading when the first column holds the rows' names.
    Short(Row),
    /// The first row of numbers names the columns.
    Numbers(Row),
    /// The first row of numbers may be a heading or may hold times. The text gives the reason.
    Doubtful(&'static str),
}

impl Heading {
    /// Finds the heading. `above` is the last row before `body`, and `given` is whether the user
    /// says that there is a heading.
    pub fn find(
        above: Option<&Row>,
        body: &[Row],
        separator: Separator,
        given: Option<bool>,
    ) -> Result<Self> {
        if given == Some(false) {
            return Ok(Self::Absent);
        }
        // A corner that is merged over two rows shows that the second is a heading too.
        let corner = body[0].first();
        let shares_corner = is_text(corner) && above.is_some_and(|above| above.first() == corner);
        let first =
            if shares_corner { Self::Numbers(body[0].clone()) } else { Self::of_first_row(body) };
        let is_suspect = !matches!(first, Self::Absent);
        if let Some(above) = above.filter(|above| above.width() == 1 && body[0].width() == 2) {
            require!(
                given.is_none() || separator != Separator::Spaces || above.line + 1 < body[0].line,
                "line {}: this word may be a title, or the heading of the second column; remove \
                 it, or head the first column too",
                above.line
            );
        }
        if let Some(above) = above.filter(|_| !matches!(first, Self::Numbers(_))) {
            // Where spaces separate the cells, any title with the right number of words looks like
            // a heading.
            let may_be_title = separator == Separator::Spaces
                && !are_a_series(above.filled_cells().skip(usize::from(above.width() > 2)))
                && !heads_names(above.first());
            if !(may_be_title && is_suspect) {
                if let Some(heading) = Self::of_words(above, body) {
                    return Ok(heading);
                }
                require!(
                    given.is_none() || is_suspect || above.filled().len() < body[0].width(),
                    "line {}: it has too many cells for a heading; quote names with spaces in \
                     them, or remove it if it is a title",
                    above.line
                );
            }
        }
        if given.is_none() {
            return Ok(first);
        }
        let row = &body[0];
        require!(
            body.iter().all(|other| other.width() == 1) || row.width() > 1,
            "line {}: one cell cannot head several columns; write decimals with a point",
            row.line
        );
        Ok(Self::Numbers(row.clone()))
    }

    /// The row that names the columns.
    pub fn row(&self) -> Option<&Row> {
        match self {
            Self::Words(row) | Self::Short(row) | Self::Numbers(row) => Some(row),
            Self::Absent | Self::Doubtful(_) => None,
        }
    }

    /// The heading's label for a column, or an empty string if it has none.
    pub fn label(&self, column: usize) -> &str {
        match self {
            Self::Short(row) => column.checked_sub(1).map_or("", |column| row.cell(column)),
            _ => self.row().map_or("", |row| row.cell(column)),
        }
    }

    /// Reads a row of words as a heading. Gives `None` if the row does not fit the columns, and so
    /// is a title.
    fn of_words(row: &Row, body: &[Row]) -> Option<Self> {
        let end = body.iter().map(|row| row.filled().end).max()?;
        let width = body.iter().map(Row::width).max()?;
        let spares_last_names = row.filled().end + 1 == end
            && row.width() >= end
            && body.iter().all(|row| is_name(row.cell(end - 1)));
        if spares_last_names {
            Some(Self::Words(row.clone()))
        } else if row.filled().len() == 1 && row.filled().end < end {
            None
        } else if (end..=width).contains(&row.filled().end) {
            Some(Self::Words(row.clone()))
        } else if row.filled().end + 1 == end && row.width() < width {
            Some(Self::Short(row.clone()))
        } else {
            None
        }
    }

    /// What the first row of numbers is, by its own looks.
    fn of_first_row(body: &[Row]) -> Self {
        let [first, below @ ..] = body else { return Self::Absent };
        if below.is_empty() {
            return Self::Absent;
        }
        let start = body.iter().map(|row| row.filled().start).min().unwrap_or(0);
        let end = first.filled().end;
        let leading = first.cells(start..end).take_while(|cell| cell.is_empty() || is_text(cell));
        let values: Vec<f64> =
            first.cells(start + leading.clone().count()..end).map(number).collect();
        let corner = first.cell(start);
        let names = below.iter().map(|row| row.cell(start));
        let numbers: Vec<f64> = names.clone().map(number).collect();
        let is_named = names.clone().all(is_name);

        // Names after the numbers make a corner of their own.
        let is_later_corner = |column: usize| {
            let cell = first.cell(column);
            let names = below.iter().map(|row| row.cell(column));
            let numbers: Vec<f64> = values.iter().copied().filter(|it| !it.is_nan()).collect();
            is_name(cell)
                && names.clone().all(is_name)
                && !in_series(cell, below[0].cell(column))
                && (are_a_series(names) || could_be_ids(&numbers))
        };

        if first.filled_cells().any(heads_names) {
            Self::Numbers(first.clone())
        } else if corner.is_empty() && count_up(&values) && (is_named || count_up(&numbers)) {
            // This is how pandas saves an array, unless one time is missing from a tiny matrix.
            if values[0] == 0.0 || is_named {
                Self::Numbers(first.clone())
            } else {
                Self::Doubtful("this row may number the columns")
            }
        } else if corner.is_empty() && (is_named || could_be_ids(&numbers)) {
            Self::Doubtful("this row may be a heading with an empty corner")
        } else if is_text(corner) {
            let is_like_next = in_series(corner, below[0].cell(start));
            let is_odd_one_out = !is_named || are_a_series(names);
            if !is_like_next && (is_odd_one_out || could_be_ids(&values)) {
                Self::Doubtful("the numbers after this text may name the columns")
            } else {
                Self::Absent
            }
        } else if first.filled().any(is_later_corner) {
            Self::Doubtful("the numbers before the text in this row may name the columns")
        } else if values.len() > 1 && count_up(&values) {
            Self::Doubtful("this row may number the columns")
        } else {
            Self::Absent
        }
    }
}
