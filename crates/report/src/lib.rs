//! What a reader of results sees. It knows no study by name.
//!
//! An [`Analysis`] holds the statistics of a results folder. `figures` turns those into `plots`,
//! which lay themselves out with `draw`, and a [`Report`] gathers them with the findings and tables.

mod analysis;
mod chart;
mod comparison;
mod draw;
mod figures;
mod findings;
mod growth;
mod latex;
mod methods;
pub mod number;
mod overall;
mod page;
mod plots;
mod ranking;
mod table;
mod worst;

pub use analysis::Analysis;
pub use chart::{ImageFormat, draw_charts};
pub use comparison::{Comparison, Judgement, Question};
pub use findings::foreign_times;
pub use growth::{growth_table, timing_table};
pub use page::Report;
pub use ranking::{Standing, ranking_table, standings};
pub use table::{Cell, Table};
pub use worst::{Worst, worst_instance};
