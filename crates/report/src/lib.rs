//! What a reader of results sees: comparisons and tables. It knows no study by name.

mod comparison;
mod growth;
pub mod number;
mod ranking;
mod table;

pub use comparison::{Comparison, Judgement, Question};
pub use growth::{growth_table, timing_table};
pub use ranking::{Standing, ranking_table, standings};
pub use table::{Cell, Table};
