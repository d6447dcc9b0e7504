//! Who gains and who loses: what some plans achieve for each group of jobs.

use std::path::Path;

use gridsweep_analysis::{Cell, Table};
use gridsweep_core::{Breakdown, Monitor, Result, Wants, quotient};
use gridsweep_report::{ImageFormat, draw_breakdown};
use gridsweep_store::replace_file;

use crate::{InstanceKeys, Library, Solved};

/// Some plans of one workload, each broken down into the same groups.
#[derive(Debug)]
pub struct Breakdowns {
    /// Each plan with its label. The others are held against the first.
    pub plans: Vec<(String, Breakdown)>,
}

impl Library {
    /// Solves an instance, and breaks each plan down by what `by` names, such as `user`. If the
    /// keys ask a what-if, the plans without it come first, so that its effect shows.
    pub fn solve_by(
        &self,
        keys: InstanceKeys,
        seed: u64,
        algorithms: &[impl AsRef<str>],
        by: &str,
    ) -> Result<(Solved, Breakdowns)> {
        let wants = Wants { plan: true, chart: false };
        let unchanged = keys.without_what_ifs()?;
        let mut solved = self.solve(&self.read(keys, seed)?, algorithms, wants)?;
        let mut plans = broken_down(&solved, by)?;
        if let Some((keys, changes)) = unchanged {
            for (label, _) in &mut plans {
                *label += &format!(" with {changes}");
            }
            let quiet = self.clone().with_monitor(Monitor::default());
            let before = self.solve(&quiet.read(keys, seed)?, algorithms, wants)?;
            plans.splice(..0, broken_down(&before, by)?);
            solved.fidelity = before.fidelity;
        }
        Ok((solved, Breakdowns { plans }))
    }
}

fn broken_down(solved: &Solved, by: &str) -> Result<Vec<(String, Breakdown)>> {
    solved.answers.iter().map(|it| Ok((it.algorithm.clone(), it.plan()?.breakdown(by)?))).collect()
}

impl Breakdowns {
    /// A row for each group and plan, with its first metric also as a difference from the first
    /// plan's and as a ratio to it.
    pub fn table(&self) -> Table {
        let (_, first) = &self.plans[0];
        let metrics = first.metrics.iter().map(|metric| &*metric.name);
        let mut columns: Vec<&str> = [first.by, "algorithm"].into_iter().chain(metrics).collect();
        columns.splice(3..3, ["difference", "ratio"]);
        let mut table = Table::new(columns);
        for (position, base) in first.groups.iter().enumerate() {
            for (number, (label, plan)) in self.plans.iter().enumerate() {
                let values = &plan.groups[position].values;
                let pair = values[0].zip(base.values[0]).filter(|_| number > 0);
                let difference = pair.map(|(value, base)| value - base);
                let ratio = pair.and_then(|(value, base)| quotient(value, base));
                let mut row = vec![Cell::from(base.name.as_str()), label.as_str().into()];
                row.extend(
                    first.metrics.iter().zip(values).map(|(metric, &it)| Cell::of(metric, it)),
                );
                row.splice(3..3, [difference.into(), ratio.into()]);
                table.push(row);
            }
        }
        table
    }

    /// Draws the first metric of each group and plan, in the format that the path's extension
    /// names.
    pub fn write_plot(&self, path: &Path) -> Result<()> {
        let image = draw_breakdown(&self.plans, ImageFormat::of(path)?)?;
        replace_file(path, |file| file.write_all(&image))
    }
}
