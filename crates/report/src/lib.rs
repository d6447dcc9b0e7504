//! What a reader of results sees: figures, tables, methods and a page. It knows no study by name.
//!
//! One engine makes them all, from the entries of a `paper.toml`. A report is that engine on a
//! default file, with a page around the result. Each entry goes through these steps:
//!
//! | Module | Step |
//! |---|---|
//! | `document` | Reads and checks the file, and remembers each key's line |
//! | `sources` | Opens the results, several folders as one |
//! | `subject` | Chooses scenarios and algorithms, with their `wording` and `styles` |
//! | `evidence`, `timings` | Look up their numbers and verdicts |
//! | `figures`, `tables`, `methods` | Arrange those, one kind to a file |
//! | `render`, `latex`, `report` | Write them for print or for the page |

mod chart;
mod document;
mod engine;
mod evidence;
mod figures;
mod latex;
mod measure;
mod methods;
mod paper;
mod render;
mod report;
mod sources;
mod styles;
mod subject;
mod tables;
mod timings;
mod wording;

pub use chart::{Audience, draw_breakdown, draw_charts, draw_worst_cases};
pub use document::{ImageFormat, PaperOptions};
use gridsweep_core::{AnyStudy, Error, Monitor, Result};
pub use paper::Made;
pub use report::ReportOptions;

/// The entry point for making papers and reports.
pub struct Press<'a> {
    /// The studies that results may be of. Their lists give built-in algorithms their styles, and
    /// keys their defaults and definitions. Results of any other study are drawn without those.
    pub studies: Vec<&'a dyn AnyStudy>,
    /// How many threads draw figures.
    pub threads: usize,
    /// Where progress and notes go.
    pub monitor: &'a Monitor,
}

impl Press<'_> {
    fn pool(&self) -> Result<rayon::ThreadPool> {
        rayon::ThreadPoolBuilder::new().num_threads(self.threads).build().map_err(Error::new)
    }
}
