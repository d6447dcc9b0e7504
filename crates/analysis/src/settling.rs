//! When a run may stop giving an algorithm more instances.
//!
//! A run that goes on until its verdicts are settled works in rounds. After each, the rows so far
//! are judged exactly as `compare` would judge them, and only the comparisons that are still open
//! go on. Such verdicts rest on [betting](gridsweep_stats::anytime_p_value), a test that stays
//! valid however often the results are looked at. Its p-value never rises with more rows, so the
//! adjusted p-value of a comparison that has stopped cannot rise either. Its interval allows for a
//! rare large change, so a streak of ties or of small wins does not end a comparison.

use gridsweep_core::{Result, require};
use gridsweep_stats::least_anytime_pairs;
use gridsweep_store::{CellId, Design, Measurements, Stops};

use crate::number::{counted, grouped};
use crate::{Comparison, Criterion, Row, Verdict};

/// Each round adds the number of instances so far divided by this, rounded up.
const GROWTH_DIVISOR: u64 = 5;

/// The round that a run has reached.
#[derive(Debug, Clone, Copy)]
pub struct Round {
    /// The first instance that it computes.
    pub start: u64,
    /// How many instances each open comparison has after it.
    pub end: u64,
}

impl Round {
    /// Cuts `design` down to the first round, which is as short as could settle anything. A
    /// scenario that has no more instances than that is left whole, and judged as usual.
    pub fn first(design: &mut Design) -> Result<Self> {
        let algorithms = design.algorithms.len();
        require!(algorithms > 1, "--until-settled needs an algorithm beside the baseline");
        let end = least_anytime_pairs(design.scenarios.len() * (algorithms - 1)) as u64;
        for scenario in 0..design.scenarios.len() {
            if design.most_rows(scenario) > end {
                design.scenarios[scenario].stops = Some(Stops::new(end, algorithms));
            }
        }
        Ok(Self { start: 0, end })
    }

    /// The cells that this round has left open, and that can have more rows. `comparison`
    /// must be of the rows so far, on the default question.
    pub fn open_cells(self, comparison: &Comparison<impl Measurements>) -> Vec<CellId> {
        let mut open = Vec::new();
        for &scenario in comparison.scenarios() {
            for algorithm in comparison.rivals() {
                let row = comparison.row(scenario, algorithm).expect("a rival has a row");
                let can_go_on = comparison.design.stop(scenario, algorithm) == self.end
                    && comparison.design.most_rows(scenario) > self.end;
                if can_go_on && !is_settled(row, &comparison.criterion) {
                    open.push(CellId { scenario, algorithm });
                }
            }
        }
        open
    }

    /// Extends `design` by one round, in the cells that are `open` and in their baselines.
    pub fn next(self, design: &mut Design, open: &[CellId]) -> Result<Self> {
        let end = self.end + self.end.div_ceil(GROWTH_DIVISOR);
        let baseline = design.find_algorithm(&design.baseline)?;
        for cells in open.chunk_by(|a, b| a.scenario == b.scenario) {
            let scenario = cells[0].scenario;
            let rows = end.min(design.most_rows(scenario));
            let stops = design.scenarios[scenario].stops.as_mut().expect("an open cell has a stop");
            stops.extend(cells.iter().map(|cell| cell.algorithm).chain([baseline]), rows);
        }
        Ok(Self { start: self.end, end })
    }
}

/// Whether a comparison needs no more instances. One whose difference is significant, but so far
/// too small to matter, stays open, because more instances may show it to be `equivalent`.
fn is_settled(row: &Row, criterion: &Criterion) -> bool {
    match row.verdict {
        Verdict::Unresolved => false,
        Verdict::Better | Verdict::Worse => !row.is_negligible(criterion),
        Verdict::Equivalent | Verdict::Incomplete | Verdict::NotComparable => true,
    }
}

/// Sentences for a paper on how a run stopped and was judged, if it ran until it was settled.
pub fn stopping_method(design: &Design) -> Option<String> {
    let stops = design.scenarios.iter().filter_map(|scenario| scenario.stops.as_ref());
    let first_look = stops.clone().next()?.first_look;
    let longest = stops.clone().map(Stops::longest).max()?;
    Some(format!(
        "In {}, each algorithm ran on the instances in order until its verdict on {} against {} \
         was settled, or else until the instances ran out, which leaves it unresolved. We judged \
         the results after {} instances and then each time their number had grown by 20%, and the \
         longest comparison took {}. For these scenarios the test and the 95% interval are by \
         betting (Waudby-Smith and Ramdas 2024), with each pair's change clipped at a bound that \
         is set from the earlier pairs. The test's bound is at least eight times their root mean \
         square, so its p-value holds at any stopping time if the changes are symmetric. The \
         interval's bound is at least a factor of two in the metric, so it holds at any stopping \
         time if no change lies farther than that from the mean. It does not allow for a larger \
         change that was never seen. Means, ranks and distributions use only the instances that \
         all algorithms ran on.",
        counted(stops.count() as u64, "scenario"),
        design.metrics[0].name,
        design.baseline,
        grouped(first_look),
        grouped(longest),
    ))
}
