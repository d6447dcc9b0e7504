//! `run --until-settled`: rounds of computing, each followed by a look at the verdicts.

use std::path::PathBuf;

use gridsweep_analysis::number::{counted, grouped};
use gridsweep_analysis::{Comparison, Question, Round, Row, Verdict};
use gridsweep_core::Result;
use gridsweep_sweep::{Experiment, Sweep};

use crate::run::FailureLog;
use crate::{Library, Run, RunOptions};

impl Library {
    /// Runs rounds of instances until no comparison is left open. Which comparisons go on depends
    /// only on the rows of earlier rounds, so a run that is started again after being killed makes
    /// the same decisions, and finds their rows stored.
    pub(crate) fn run_until_settled(
        &self,
        whole: &Experiment,
        folder: PathBuf,
        mut log: FailureLog,
    ) -> Result<Run> {
        let monitor = self.monitor();
        let mut experiment = whole.clone();
        let mut round = Round::first(&mut experiment.design)?;
        if !experiment.design.has_stops() {
            monitor.note(format_args!(
                "note: nothing can stop before {} instances, and no scenario has more; raise \
                 --instances, which is only an upper limit",
                round.end
            ));
            return self.run_whole(whole, folder, &RunOptions::default(), log);
        }
        let mut computed = 0;
        loop {
            let mut sweep = Sweep::open(&experiment, &folder, None, &self.host)?;
            let reasons = sweep.reasons_to_recompute();
            let wanted = |_| round.start..round.end;
            let rows =
                sweep.compute_cells(wanted, &mut |row, why| log.note(&whole.design, row, why))?;
            if computed == 0 && rows > 0 {
                self.note_recomputing(reasons);
            }
            computed += rows;
            // What is known of a program's randomness decides its rows and its verdicts, so the
            // rounds so far are gone through again.
            if let Some(informed) = whole.informed_by(sweep.inventory()) {
                return self.run_until_settled(&informed, folder, log);
            }

            let comparison =
                Comparison::monitored(sweep.inventory(), &Question::default(), monitor)?;
            let open = round.open_cells(&comparison);
            if open.is_empty() {
                let needed = experiment.design.total_rows();
                monitor.note(format_args!(
                    "{} of at most {}: reused {}, computed {}",
                    counted(needed, "row"),
                    grouped(whole.design.total_rows()),
                    grouped(needed - computed),
                    grouped(computed),
                ));
                self.note_unresolved(&comparison.rows);
                return self.finish(&sweep, folder, None, log);
            }
            monitor.note(format_args!(
                "After {} instances: {} still open",
                grouped(round.end),
                counted(open.len() as u64, "comparison")
            ));
            drop(sweep);
            round = round.next(&mut experiment.design, &open)?;
        }
    }

    fn note_unresolved(&self, rows: &[Row]) {
        let count = rows.iter().filter(|row| row.verdict == Verdict::Unresolved).count();
        if count > 0 {
            self.monitor().note(format_args!(
                "note: {} ran out of instances unresolved; a run with more --instances reuses \
                 these rows",
                counted(count as u64, "comparison")
            ));
        }
    }
}
