//! A scenario's family: all the instances that it could have, as numbers within ranges.
//!
//! A search for a counterexample changes those numbers, and knows nothing of what they mean. A
//! study says only what its [`Family`] is, and which instance a [`Sketch`] stands for.

use std::ops::RangeInclusive;

use crate::{Key, Kind, Seed};

/// The scenario key that gives one instance of a family that is [`Family::Mutations`].
pub const MUTATIONS: Key<Option<String>> =
    Key::new("mutations", Kind::Text, "The seed of one instance, and of each change made to it");

/// One instance of a family, as a [`Sheet`] for each of its lists.
pub type Sketch = Vec<Sheet>;
/// The values of a list, column by column.
pub type Sheet = Vec<Vec<f64>>;

/// What may differ between the instances of a scenario.
#[derive(Debug, Clone)]
pub enum Family {
    /// The length and the values of these lists, such as one of tasks and one of speeds.
    Lists(Vec<List>),
    /// Only the study knows how to change an instance. A sketch has a single column, with the seed
    /// of each change that has been made to a drawn one.
    Mutations,
}

/// Things of one kind, with a row for each.
#[derive(Debug, Clone)]
pub struct List {
    /// How many there may be. That is at least one.
    pub rows: RangeInclusive<usize>,
    /// The span of each column. The last also serves for any further columns.
    pub spans: Vec<Span>,
    /// How many columns there may be, as a matrix has one for each machine.
    pub columns: RangeInclusive<usize>,
}

/// The values that a number may have, both ends included.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Span {
    /// The least, which is not negative.
    pub low: f64,
    /// The greatest.
    pub high: f64,
    /// Whether it must be a whole number.
    pub is_whole: bool,
}

impl List {
    /// Up to this many rows, with a column for each span.
    pub fn up_to(rows: usize, spans: &[Span]) -> Self {
        Self { rows: 1..=rows, spans: spans.to_vec(), columns: spans.len()..=spans.len() }
    }

    /// Just this many rows.
    pub fn of(rows: usize, spans: &[Span]) -> Self {
        Self { rows: rows..=rows, ..Self::up_to(rows, spans) }
    }

    /// The span of the column at this position.
    pub fn span(&self, column: usize) -> Span {
        self.spans[column.min(self.spans.len() - 1)]
    }
}

impl Span {
    /// Any number in a range.
    pub fn any(low: f64, high: f64) -> Self {
        Self { low, high, is_whole: false }
    }

    /// The whole numbers in a range.
    pub fn whole(low: usize, high: usize) -> Self {
        Self { low: low as f64, high: high as f64, is_whole: true }
    }

    /// The nearest of its values.
    #[inline]
    pub fn nearest(self, value: f64) -> f64 {
        let value = value.clamp(self.low, self.high);
        if self.is_whole { (value + 0.5) as u64 as f64 } else { value }
    }
}

/// The value of [`MUTATIONS`], for the instance that is drawn from `seed` and then changed.
pub fn write_mutations(seed: Seed, sketch: &Sketch) -> String {
    let changes = sketch[0][0].iter().map(|&change| change as u64);
    Vec::from_iter([seed.0].into_iter().chain(changes).map(|it| format!("{it:x}"))).join(" ")
}

/// The reverse of [`write_mutations`].
pub fn read_mutations(text: &str) -> Option<(Seed, Vec<u32>)> {
    let mut words = text.split_whitespace();
    let seed = u64::from_str_radix(words.next()?, 16).ok()?;
    let changes = words.map(|word| u32::from_str_radix(word, 16).ok()).collect::<Option<_>>()?;
    Some((Seed(seed), changes))
}
