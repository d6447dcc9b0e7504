//! The columns that a table may have, and how each is found among a file's headings.

use std::cell::Cell;

use gridsweep_core::{Error, Result, find_named, require};

use crate::{Row, excerpt, on_line};

/// A column that a reader looks for.
#[derive(Debug, Clone, Copy)]
pub struct Column {
    /// Its own heading, which names its unit.
    pub name: &'static str,
    pub(crate) is_required: bool,
    pub(crate) may_have_gaps: bool,
    pub(crate) may_be_infinite: bool,
    pub(crate) holds_references: bool,
    aliases: &'static [&'static str],
    hints: &'static [&'static str],
}

impl Column {
    /// A column that every table has, with a value in every row.
    pub const fn required(name: &'static str) -> Self {
        Self {
            name,
            is_required: true,
            may_have_gaps: false,
            may_be_infinite: false,
            holds_references: false,
            aliases: &[],
            hints: &[],
        }
    }

    /// A column that a table may lack, and a row may leave empty.
    pub const fn optional(name: &'static str) -> Self {
        Self { may_have_gaps: true, ..Self::all_or_none(name) }
    }

    /// A column that a table may lack, but a row may not leave empty. It suits a price, where an
    /// empty cell taken as 0 would make its row the best of all.
    pub const fn all_or_none(name: &'static str) -> Self {
        Self { is_required: false, ..Self::required(name) }
    }

    /// Says that its cells name the rows of another table. The reader checks those names, so no row
    /// of totals can slip in, and `sum` is a name like any other.
    pub const fn of_references(self) -> Self {
        Self { holds_references: true, ..self }
    }

    /// Accepts `inf`, for no limit.
    pub const fn or_infinite(self) -> Self {
        Self { may_be_infinite: true, ..self }
    }

    /// Accepts other headings, whose meaning and unit are plainly the same.
    pub const fn or(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    /// Sets fragments of headings that suggest this column, but leave its unit or meaning open.
    /// Such a heading is never accepted, but may make the reader ask the user about it.
    pub const fn hinted_by(self, hints: &'static [&'static str]) -> Self {
        Self { hints, ..self }
    }

    /// Whether a heading that is not accepted might still be meant as this column.
    pub(crate) fn resembles(&self, heading: &str) -> bool {
        let is_like = |a: &str, b: &str| strsim::normalized_damerau_levenshtein(a, b) >= 0.8;
        let first_word = |text: &str| folded(text.split([' ', '_', '(']).next().unwrap_or(text));
        let whole = folded(heading);
        self.hints.iter().any(|hint| whole.contains(hint))
            || is_like(&whole, &folded(self.name))
            || is_like(&first_word(heading), &first_word(self.name))
    }

    fn has_alias(&self, heading: &str) -> bool {
        // Only the letter case tells megabytes a second from megabits.
        let is_in_bytes = heading.contains("MBps") || heading.contains("MB/s");
        !is_in_bytes && self.aliases.iter().any(|alias| folded(alias) == folded(heading))
    }
}

/// What a second of a machine's or a resource's work costs.
pub const PRICE: Column = Column::all_or_none("price_per_s")
    .or(&["cost_per_s", "price_per_sec", "cost_per_sec", "price_per_second", "cost_per_second"])
    .hinted_by(&["price", "cost"]);

/// A heading's letters and digits in lower case, so that `Length (MI)` is `length_mi`.
pub fn folded(heading: &str) -> String {
    /// No heading that a reader knows is this long.
    const LONGEST: usize = 200;
    let kept = heading.chars().filter(|c| c.is_alphanumeric()).take(LONGEST);
    kept.flat_map(char::to_lowercase).collect()
}

/// Where a column's values are in a file.
#[derive(Debug, Clone)]
pub(crate) struct Place {
    /// The file's columns that add up to it. There are none if the user says that it is absent.
    pub columns: Vec<usize>,
    /// What their sum is multiplied by.
    pub factor: f64,
}

/// What the user says the columns are, as in `data_mbit=FileSize+OutputSize*8, priority=none`.
#[derive(Debug, Default)]
pub struct ColumnChoices(Vec<Choice>);

#[derive(Debug)]
struct Choice {
    name: &'static str,
    source: String,
    is_used: Cell<bool>,
}

impl ColumnChoices {
    /// Reads choices that are parted by commas. `tables` holds each table's columns.
    pub fn parse(text: Option<&str>, tables: &[&[Column]]) -> Result<Self> {
        let mut names: Vec<&str> = tables.concat().iter().map(|column| column.name).collect();
        names.sort_unstable();
        names.dedup();
        let mut choices = Vec::new();
        for pair in text.into_iter().flat_map(|text| text.split(',')) {
            let (name, source) = pair.split_once('=').ok_or_else(|| {
                Error::new(format!("`column` takes NAME=HEADING, not {}", excerpt(pair.trim())))
            })?;
            let name = names[find_named("column", name.trim(), names.iter().copied())?];
            choices.push(Choice { name, source: source.trim().to_owned(), is_used: false.into() });
        }
        Ok(Self(choices))
    }

    /// Checks, once all tables are read, that each choice applied to one of them.
    pub fn finish(self) -> Result<()> {
        for Choice { name, source, is_used } in self.0 {
            require!(
                is_used.get(),
                "`column` takes `{name}` from {}, but no table that can have it has that heading",
                excerpt(&source)
            );
        }
        Ok(())
    }

    /// Finds a column: where the user says, or else by its own name, or else by an alias.
    pub(crate) fn place(&self, column: &Column, heading: &Row) -> Result<Option<Place>> {
        for choice in self.0.iter().filter(|choice| choice.name == column.name) {
            if let Some(place) = choice.place(heading, column.is_required) {
                choice.is_used.set(true);
                return Ok(Some(place));
            }
        }
        let mut columns = headed(heading, column.name);
        if columns.is_empty() {
            let is_chosen = |cell: &str| self.0.iter().any(|it| folded(&it.source) == folded(cell));
            columns = heading.filled().collect();
            columns
                .retain(|&at| column.has_alias(heading.cell(at)) && !is_chosen(heading.cell(at)));
        }
        if let [first, second, ..] = columns[..] {
            let [first, second] = [first, second].map(|at| excerpt(heading.cell(at)));
            let cause = format!("both {first} and {second} could be `{}`", column.name);
            return Err(on_line(heading.line, cause).advise("rename one, or give --column"));
        }
        Ok((!columns.is_empty()).then_some(Place { columns, factor: 1.0 }))
    }
}

impl Choice {
    fn place(&self, heading: &Row, is_required: bool) -> Option<Place> {
        if self.source.eq_ignore_ascii_case("none") && !is_required {
            return Some(Place { columns: Vec::new(), factor: 1.0 });
        }
        let (sum, factor) = match self.source.rsplit_once('*') {
            Some((sum, factor)) => {
                (sum, factor.trim().parse().ok().filter(|it: &f64| it.is_finite())?)
            }
            None => (self.source.as_str(), 1.0),
        };
        let only = |name| match headed(heading, name)[..] {
            [column] => Some(column),
            _ => None,
        };
        let columns = sum.split('+').map(only).collect::<Option<_>>()?;
        Some(Place { columns, factor })
    }
}

/// The positions of the cells in the `heading` row that match `name`.
fn headed(heading: &Row, name: &str) -> Vec<usize> {
    let name = folded(name);
    heading.filled().filter(|&column| folded(heading.cell(column)) == name).collect()
}
