//! A spreadsheet's table. Its columns are found by their headings, in any order and any letter
//! case, and there may be other columns among them.

use gridsweep_core::{Error, Result, require};

use crate::columns::Place;
use crate::{
    Column, ColumnChoices, Numbers, Row, Rows, Separator, excerpt, folded, is_infinity,
    looks_numeric, make_room, on_line,
};

/// How far down the headings may be, under titles.
pub const MAX_TITLE_ROWS: usize = 64;
/// The most headings that a message lists.
const MOST_LISTED: usize = 12;

/// A kind of table.
#[derive(Debug, Clone, Copy)]
pub struct TableFormat {
    /// What a row is called, such as "job".
    pub noun: &'static str,
    /// The columns that it may have.
    pub columns: &'static [Column],
    /// The most rows that it may have.
    pub limit: usize,
}

/// What was read from a table.
#[derive(Debug)]
pub struct Table<T> {
    /// One for each row. There is at least one.
    pub items: Vec<T>,
    /// The columns that were used, such as "mips, memory_mb from `RAM`".
    pub columns: String,
    /// A note that names the columns that hold numbers but were not used.
    pub unused: Option<String>,
}

impl<T> Table<T> {
    /// Items from a file that has no headings.
    pub fn bare(items: Vec<T>) -> Self {
        Self { items, columns: String::new(), unused: None }
    }
}

/// One row under the headings.
pub struct Record<'a> {
    row: &'a Row,
    headings: &'a Headings,
    numbers: &'a mut Numbers,
}

impl Record<'_> {
    /// Its line in the file.
    pub fn line(&self) -> usize {
        self.row.line
    }

    /// A cell's text, unless it is empty or the table lacks the column.
    pub fn text(&self, column: Column) -> Option<&str> {
        let &position = self.headings.place(column)?.columns.first()?;
        Some(self.row.cell(position)).filter(|cell| !cell.is_empty())
    }

    /// A cell's number. Only an optional column can give `None`.
    pub fn number(&mut self, column: Column) -> Result<Option<f64>> {
        let Some(place) = self.headings.place(column) else { return Ok(None) };
        let mut cells = place.columns.iter().map(|&position| self.row.cell(position));
        if place.columns.is_empty() || (column.may_have_gaps && cells.clone().all(str::is_empty)) {
            return Ok(None);
        }
        if column.may_be_infinite && cells.clone().any(is_infinity) {
            return Ok(Some(f64::INFINITY));
        }
        let sum = cells.try_fold(0.0, |sum, cell| {
            let number = self.numbers.parse(cell, self.row.line, format_args!("`{}`", column.name));
            number.map(|number| sum + number)
        })?;
        // Adding zero turns -0 into 0.
        Ok(Some(sum * place.factor + 0.0))
    }

    /// A number from `least`, which is not negative, to `most`.
    pub fn amount(&mut self, column: Column, least: f64, most: f64) -> Result<Option<f64>> {
        let amount = self.number(column)?;
        if let Some(amount) = amount {
            check_amount(column.name, amount, least, most)
                .map_err(|error| on_line(self.row.line, error))?;
        }
        Ok(amount)
    }
}

/// Checks that the amount called `name` is from `least`, which is not negative, to `most`.
pub fn check_amount(name: &str, amount: f64, least: f64, most: f64) -> Result<()> {
    require!(!amount.is_nan(), "`{name}` is not a number");
    require!(amount >= 0.0, "`{name}` is negative: {amount}");
    require!(amount > 0.0 || least == 0.0, "`{name}` is zero");
    require!(amount >= least, "`{name}` is {amount:e}, under the limit of {least:e}");
    require!(amount <= most, "`{name}` is {amount:e}, past the limit of {most:e}");
    Ok(())
}

/// Reads a table, with `read` making an item of each row.
pub fn read_table<T>(
    mut rows: Rows,
    format: TableFormat,
    choices: &ColumnChoices,
    mut read: impl FnMut(&mut Record) -> Result<T>,
) -> Result<Table<T>> {
    let TableFormat { noun, limit, .. } = format;
    let separator = rows.separator();
    let mut numbers = Numbers::new(separator);
    let mut headings = Headings::find(&mut rows, format.columns, choices)?;
    let mut items = Vec::new();
    for row in rows {
        let row = row?;
        // The headings come again where tables are put together, or are merged over two rows.
        if headings.are_repeated_by(&row) {
            continue;
        }
        require!(items.len() < limit, "line {}: past the limit of {limit} {noun}s", row.line);
        check_width(&row, &headings.row, separator)?;
        headings.watch_unused(&row, format.columns)?;
        if !format.columns.iter().any(|column| column.holds_references) {
            refuse_summary(row.first(), noun, row.line)?;
        }
        make_room(&mut items, 1)?;
        items.push(read(&mut Record { row: &row, headings: &headings, numbers: &mut numbers })?);
    }
    numbers.finish()?;
    require!(
        !items.is_empty(),
        "line {}: there is no {noun} under the headings",
        headings.row.line
    );
    Ok(Table { items, columns: headings.describe(), unused: headings.describe_unused() })
}

/// Refuses a row whose cells cannot each be put under one of the `headings`.
pub fn check_width(row: &Row, headings: &Row, separator: Separator) -> Result<()> {
    let values = row.filled().end;
    let headings = headings.filled().end;
    let advice = match separator {
        // With spaces as separators, there is no telling which cell of a short row is empty.
        Separator::Spaces if values != headings => "part the columns by commas",
        Separator::Comma if values > headings => {
            "with decimal commas, part the columns by semicolons"
        }
        _ if values > headings => "give every column a heading",
        _ => return Ok(()),
    };
    Err(on_line(row.line, format!("{values} values under {headings} headings; {advice}")))
}

/// Refuses a row or a column whose name says that it sums up the others.
pub fn refuse_summary(name: &str, noun: &str, line: usize) -> Result<()> {
    const SUMMARIES: [&str; 7] =
        ["total", "totals", "grand total", "sum", "mean", "average", "avg"];
    let word = name.trim_end_matches(':');
    require!(
        !SUMMARIES.iter().any(|summary| word.eq_ignore_ascii_case(summary)),
        "line {line}: {} looks like a summary, not a {noun}; remove it or rename it",
        excerpt(name)
    );
    Ok(())
}

struct Headings {
    row: Row,
    places: Vec<(&'static str, Place)>,
    /// The file's columns that are not read, and have shown no number so far.
    others: Vec<usize>,
    /// The file's columns that are not read, but have shown a number. The user is told of these.
    unused: Vec<usize>,
}

impl Headings {
    /// Takes rows up to the first that has every required column.
    fn find(rows: &mut Rows, columns: &[Column], choices: &ColumnChoices) -> Result<Self> {
        let mut likeliest: Option<Self> = None;
        for row in rows.take(MAX_TITLE_ROWS) {
            let headings = Self::new(row?, columns, choices)?;
            if headings.first_missing(columns).is_none() && headings.has_any() {
                return Ok(headings);
            }
            if likeliest.as_ref().is_none_or(|best| headings.places.len() > best.places.len()) {
                likeliest = Some(headings);
            }
        }
        let headings = likeliest.ok_or_else(|| Error::new("it is empty"))?;
        let name = headings.first_missing(columns).unwrap_or(columns[0].name);
        let found = headings.list(headings.row.filled());
        let cause = format!("the column `{name}` is missing; this line has {found}");
        let advice = format!("if one of them is it, give --column {name}=HEADING");
        Err(on_line(headings.row.line, cause).advise(advice))
    }

    fn new(row: Row, columns: &[Column], choices: &ColumnChoices) -> Result<Self> {
        let mut places = Vec::new();
        let mut others: Vec<usize> = (0..row.filled().end).collect();
        for column in columns {
            if let Some(place) = choices.place(column, &row)? {
                others.retain(|position| !place.columns.contains(position));
                places.push((column.name, place));
            }
        }
        Ok(Self { row, places, others, unused: Vec::new() })
    }

    fn place(&self, column: Column) -> Option<&Place> {
        self.places.iter().find(|(name, _)| *name == column.name).map(|(_, place)| place)
    }

    fn are_repeated_by(&self, row: &Row) -> bool {
        let mut used = self.places.iter().flat_map(|(_, place)| &place.columns);
        used.all(|&column| {
            row.cell(column) == self.row.cell(column) && !looks_numeric(row.cell(column))
        })
    }

    fn has_any(&self) -> bool {
        self.places.iter().any(|(_, place)| !place.columns.is_empty())
    }

    fn first_missing(&self, columns: &[Column]) -> Option<&'static str> {
        let missing = columns.iter().find(|it| it.is_required && self.place(**it).is_none());
        missing.map(|column| column.name)
    }

    /// Notes the unread columns in which this row has a number. It is an error if the heading of
    /// one resembles a column that the table lacks, since ignoring it would silently change the
    /// result.
    fn watch_unused(&mut self, row: &Row, columns: &[Column]) -> Result<()> {
        let has_number = |position: &mut usize| {
            let cell = row.cell(*position).trim_start_matches(['-', '+', '.', '$']);
            cell.starts_with(|c: char| c.is_ascii_digit())
        };
        let found: Vec<usize> = self.others.extract_if(.., has_number).collect();
        for position in found {
            let heading = self.row.cell(position);
            let mut absent = columns.iter().filter(|column| self.place(**column).is_none());
            if let Some(Column { name, .. }) = absent.find(|column| column.resembles(heading)) {
                let cause = format!("is the column {} meant as `{name}`?", excerpt(heading));
                // With underscores the advice needs no quotes in a shell. It still matches the
                // heading, since only letters and digits are compared.
                let word = heading.replace(|c: char| !c.is_alphanumeric(), "_");
                let advice = format!(
                    "Give --column {name}={word} if so, with *FACTOR after it for another unit, or \
                     --column {name}=none if not (`column` in a scenario)"
                );
                return Err(on_line(self.row.line, format!("{cause} {advice}")));
            }
            self.unused.push(position);
        }
        Ok(())
    }

    /// Whether a column is under its own name.
    fn is_named(&self, name: &str, place: &Place) -> bool {
        matches!(place.columns[..], [only] if folded(self.row.cell(only)) == folded(name))
    }

    fn describe(&self) -> String {
        let mut parts = Vec::new();
        for (name, place) in &self.places {
            if self.is_named(name, place) {
                parts.push((*name).to_owned());
            } else if !place.columns.is_empty() {
                parts.push(format!("{name} from {}", self.list(place.columns.iter().copied())));
            }
        }
        parts.join(", ")
    }

    fn describe_unused(&self) -> Option<String> {
        let names: Vec<String> = self.unused.iter().map(|&at| self.name(at)).collect();
        (!names.is_empty()).then(|| format!("columns of numbers not used: {}", names.join(", ")))
    }

    fn list(&self, positions: impl Iterator<Item = usize>) -> String {
        let names: Vec<String> = positions.take(MOST_LISTED).map(|at| self.name(at)).collect();
        names.join(", ")
    }

    fn name(&self, position: usize) -> String {
        match self.row.cell(position) {
            "" => format!("column {}", position + 1),
            heading => excerpt(heading),
        }
    }
}
