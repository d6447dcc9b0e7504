//! Reading results: tables and verdicts. None of this runs anybody's code.

use std::path::Path;

use gridsweep_analysis::{Analysis, Comparison, Fidelity, Question, Ranking, Table};
use gridsweep_core::Result;
use gridsweep_store::Results;

use crate::{Library, Run};

/// A run's ranking of its algorithms against the baseline, on the study's primary metric.
#[derive(Debug, Clone)]
pub struct RankingTable {
    /// What the table shows.
    pub caption: String,
    /// A row for each algorithm, from the best.
    pub table: Table,
    /// How close the simulations are to what their inputs recorded.
    pub fidelity: Fidelity,
}

impl Library {
    /// Opens a finished results folder, and checks its tables against their hashes.
    pub fn load(&self, folder: &Path) -> Result<Results> {
        Results::open(folder)
    }

    /// The ranking of a run that has written its tables.
    pub fn ranking(&self, run: &Run) -> Result<RankingTable> {
        let results = self.load(&run.folder)?;
        let comparison = Comparison::monitored(&results, &Question::default(), self.monitor())?;
        let ranking = Ranking::new(&comparison, self.monitor())?;
        Ok(RankingTable {
            caption: ranking.caption(&comparison),
            table: ranking.table(&comparison),
            fidelity: comparison.fidelity,
        })
    }

    /// Judges each algorithm against the baseline, in each scenario and overall.
    pub fn compare<'a>(&self, results: &'a Results, question: &Question) -> Result<Analysis<'a>> {
        Analysis::new(results, question, self.monitor())
    }

    /// Judges each algorithm against itself, across the values of a treatment. The question's
    /// baseline is a value of `key`.
    pub fn compare_across<'a>(
        &self,
        results: &'a Results,
        key: &str,
        question: &Question,
    ) -> Result<Comparison<'a>> {
        Comparison::across(results, key, question, self.monitor())
    }
}
