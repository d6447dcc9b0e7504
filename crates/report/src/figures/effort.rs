//! The searches' best value so far, against the work or the time that they have spent.

use std::collections::{BTreeMap, HashMap};

use gridsweep_analysis::{Cell, Table};
use gridsweep_core::{Result, find_named};
use gridsweep_plot::{Line, LinePanel, Lines, Trace};
use gridsweep_store::RowId;

use super::axes::AxisRequest;
use super::drawing::{Drawing, PANEL, without_lone_panel};
use crate::document::{AxisScale, Fault, Outcome};
use crate::evidence::Evidence;
use crate::subject::Group;
use crate::wording::capitalized;

const ELAPSED: &str = "elapsed_ns";

/// What the searches' progress is drawn against.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Spent {
    Work,
    /// In nanoseconds.
    Time,
}

/// One algorithm's curves in one panel, summed so that memory does not grow with the runs.
#[derive(Default)]
struct CurveSum {
    runs: usize,
    /// The effort by which every run has a value. A mean before that would be of only some.
    latest_start: u64,
    /// The most effort that any run spent.
    end: u64,
    /// For each [coarse](Spent::coarse) effort, how much the sum of the runs' changes from the
    /// baseline moves at that effort. The running total of these gives the summed curve.
    steps: BTreeMap<u64, f64>,
}

/// The point of a curve that was read last.
struct PreviousPoint {
    row: RowId,
    change: f64,
}

impl CurveSum {
    fn add(&mut self, spent: Spent, effort: u64, change: f64, previous_change: Option<f64>) {
        self.end = self.end.max(effort);
        let effort = spent.coarse(effort);
        if previous_change.is_none() {
            self.runs += 1;
            self.latest_start = self.latest_start.max(effort);
        }
        *self.steps.entry(effort).or_default() += change - previous_change.unwrap_or(0.0);
    }

    /// Each effort with the mean change by then.
    fn means(&self) -> Vec<(u64, f64)> {
        let mut total = 0.0;
        let mut means = Vec::new();
        for (&effort, step) in &self.steps {
            total += step;
            if effort >= self.latest_start {
                means.push((effort.min(self.end), total / self.runs as f64));
            }
        }
        means
    }
}

pub fn draw(evidence: &Evidence) -> Outcome<Drawing> {
    let subject = evidence.subject;
    let design = subject.design;
    let measure = evidence.measure(true);
    if *measure.metric != design.metrics[0] {
        let cause = format!("searches record only their best {}", design.metrics[0].name);
        return Err(Fault::lack_of_data(cause));
    }
    if design.effort.is_empty() {
        return Err(Fault::lack_of_data("these results have no one measure of a search's effort"));
    }
    let groups = subject.panels()?;
    let spent = Spent::chosen(evidence)?;
    let sums = read_sums(evidence, &groups, spent)?;
    let mut searches = evidence.present_in_all(evidence.algorithms()?, &subject.scenarios)?;
    searches
        .retain(|&algorithm| (0..groups.len()).any(|panel| sums.contains_key(&(panel, algorithm))));
    if searches.is_empty() {
        return Err(Fault::lack_of_data("none of the algorithms is a search with such a curve"));
    }

    let contrast = measure.criterion.contrast;
    let (heading, effort, units_a_value) = match spent {
        Spent::Work => (&*design.effort, subject.wording.key(&design.effort), 1.0),
        Spent::Time => (ELAPSED, "time".into(), 1e9),
    };
    let mut data = Table::new([PANEL, "algorithm", heading, contrast.word()]);
    let mut lines_by_panel = Vec::new();
    for (panel, group) in groups.iter().enumerate() {
        let mut lines = Vec::new();
        for &algorithm in &searches {
            let mut means = sums.get(&(panel, algorithm)).map(CurveSum::means).unwrap_or_default();
            if group
                .scenarios
                .iter()
                .any(|&it| evidence.comparison().omission(it, algorithm).is_some())
            {
                subject.note_incomplete();
                means.clear();
            }
            let mut line = Line::default();
            for (effort, change) in means {
                let value = contrast.shown(change);
                let names = [group.title.as_str(), subject.label(algorithm)].map(Cell::from);
                data.push(names.into_iter().chain([(effort as usize).into(), value.into()]));
                line.points.push((effort as f64 / units_a_value, measure.shown(value)));
            }
            lines.push(line);
        }
        lines_by_panel.push(lines);
    }

    let all_lines = lines_by_panel.concat();
    let x_request = AxisRequest::x(subject.request).usually(AxisScale::Log);
    let y_request = AxisRequest::y(subject.request).of(&measure);
    let x = x_request.axis(&Line::xs(&all_lines), &[])?;
    let y = y_request.axis(&Line::ys(&all_lines), &[])?;
    let unit = if spent == Spent::Time { " (s)" } else { "" };
    let panel = |(group, lines): (Group, _)| LinePanel {
        title: group.title,
        x: x.clone(),
        y: y.clone(),
        lines,
    };
    let plot = Lines {
        legend: searches.iter().map(|&algorithm| subject.named(algorithm)).collect(),
        panels: groups.into_iter().zip(lines_by_panel).map(panel).collect(),
        x_label: x_request.label(capitalized(&effort) + unit, x.spacing),
        y_label: y_request.label(measure.label(), y.spacing),
        trace: Trace::Dense,
        reference: measure.no_change(),
    };
    let title = format!("Best {} so far, by {effort}", measure.noun());
    let caption = "Means over all runs, from where each has a first plan. A run that stopped early \
                   keeps its last value.";
    Ok(Drawing::new(subject, title, caption.to_owned(), plot, without_lone_panel(data)))
}

/// The sums, by panel and algorithm.
fn read_sums(
    evidence: &Evidence,
    groups: &[Group],
    spent: Spent,
) -> Result<HashMap<(usize, usize), CurveSum>> {
    let comparison = evidence.comparison();
    let mut panel_of = HashMap::new();
    for (panel, group) in groups.iter().enumerate() {
        panel_of.extend(group.scenarios.iter().map(|&scenario| (scenario, panel)));
    }
    let mut column = comparison.results.column(comparison.metric);
    let mut baseline_scenario = None;
    let mut baseline_values = Vec::new();
    let mut previous: Option<PreviousPoint> = None;
    let mut sums: HashMap<(usize, usize), CurveSum> = HashMap::new();
    comparison.results.for_each_point(spent.column(), |row, effort, value| {
        let Some(&panel) = panel_of.get(&row.scenario) else { return Ok(()) };
        if effort.is_nan() || row.instance >= comparison.design.shared_rows(row.scenario) {
            return Ok(());
        }
        if baseline_scenario != Some(row.scenario) {
            baseline_values = column.cell(row.scenario, comparison.baseline)?;
            baseline_scenario = Some(row.scenario);
        }
        // On a fixed instance, a baseline that ran once stands against every repeat.
        let base = baseline_values[row.instance as usize % baseline_values.len()];
        if let Some(change) = comparison.criterion.change(value, base) {
            let previous_change = previous.as_ref().filter(|it| it.row == row).map(|it| it.change);
            let sum = sums.entry((panel, row.algorithm)).or_default();
            sum.add(spent, (effort as u64).max(1), change.amount, previous_change);
            previous = Some(PreviousPoint { row, change: change.amount });
        }
        Ok(())
    })?;
    Ok(sums)
}

impl Spent {
    /// What the request's `x` names. Otherwise it is work, unless that is not known of some search.
    fn chosen(evidence: &Evidence) -> Outcome<Self> {
        if let Some(name) = &evidence.subject.request.x {
            let position = find_named("`x` value", name, ["work", "time", ELAPSED])?;
            return Ok(if position == 0 { Self::Work } else { Self::Time });
        }
        let mut spent = Self::Work;
        evidence.comparison().results.for_each_point(Self::Work.column(), |row, work, _| {
            if work.is_nan() && evidence.subject.algorithms.contains(&row.algorithm) {
                spent = Self::Time;
            }
            Ok(())
        })?;
        Ok(spent)
    }

    fn column(self) -> &'static str {
        if self == Self::Work { "effort" } else { ELAPSED }
    }

    /// Rounds an effort up. Each run ends at an effort of its own, so without this a sum would have
    /// a step for every run. Work is recorded at 1, 2, 5, 10 and so on, but time at any value.
    fn coarse(self, effort: u64) -> u64 {
        let decade = 10_u64.pow(effort.ilog10());
        let factors: &[u64] =
            if self == Self::Work { &[1, 2, 5, 10] } else { &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10] };
        let mut steps = factors.iter().map(|&factor| decade.saturating_mul(factor));
        steps.find(|&step| step >= effort).unwrap_or(effort)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mean_starts_once_every_run_has_a_value_and_ends_with_the_last() {
        let mut sum = CurveSum::default();
        sum.add(Spent::Work, 1, 8.0, None);
        sum.add(Spent::Work, 4, 2.0, Some(8.0));
        sum.add(Spent::Work, 2, 4.0, None);
        assert_eq!(sum.means(), [(2, 6.0), (4, 3.0)]);
    }
}
