//! What a caller says of a report.

use std::path::PathBuf;
use std::time::Duration;

use gridsweep_analysis::Question;

/// What a report is of, and where it goes.
#[derive(Debug, Clone)]
pub struct ReportOptions {
    /// Its metric, baseline and margin.
    pub question: Question,
    /// A treatment whose values it is to compare first. The question's baseline is then a value.
    pub across: Option<String>,
    /// What the share study's timings are set against.
    pub quantum: Duration,
    /// Its folder, in place of `report` within the results.
    pub out: Option<PathBuf>,
}

impl Default for ReportOptions {
    fn default() -> Self {
        let quantum = Duration::from_millis(1);
        Self { question: Question::default(), across: None, quantum, out: None }
    }
}
