//! The figures that rank the algorithms on every instance: profiles, mean ranks and wins.

use std::rc::Rc;

use gridsweep_analysis::number::counted;
use gridsweep_analysis::{Analysis, Cell, MeanRank, Table};
use gridsweep_plot::{
    Axis, HeatCell, Heatmap, Line, LinePanel, Lines, RankDiagram, Spacing, Tile, Tiles, Trace,
};
use gridsweep_stats::{Interval, ProfilePoint};

use super::axes::AxisRequest;
use super::drawing::{Drawing, PANEL, without_lone_panel};
use super::shading::Shading;
use crate::document::{AxisScale, Fault, Outcome};
use crate::evidence::Evidence;

const PERCENT: Interval = Interval { low: 0.0, high: 100.0 };
/// The percentage of instances that counts as nearly all. A profile's axis runs half as far again
/// as the median algorithm needs to reach it.
const NEARLY_ALL: f64 = 95.0;

/// Some algorithms against each other, panel by panel.
struct Contests<'a> {
    algorithms: Vec<usize>,
    panels: Vec<Contest<'a>>,
}

struct Contest<'a> {
    title: String,
    analysis: Rc<Analysis<'a>>,
}

impl<'a> Contests<'a> {
    fn new(evidence: &Evidence<'_, 'a>) -> Outcome<Self> {
        let subject = evidence.subject;
        let algorithms = evidence.present_in_all(evidence.algorithms()?, &subject.scenarios)?;
        if algorithms.len() < 2 {
            return Err(Fault::lack_of_data("it takes two algorithms to rank them"));
        }
        let mut panels = Vec::new();
        for group in subject.panels()? {
            let analysis = evidence.contest(&group.scenarios, &algorithms)?;
            if analysis.pooled.ranks.instances() == 0 {
                return Err(Fault::lack_of_data("no instance has a value"));
            }
            if analysis.ranking.standings.iter().any(|standing| standing.omission.is_some()) {
                subject.note("A run that failed or left work out ranks last.");
            }
            panels.push(Contest { title: group.title, analysis });
        }
        Ok(Self { algorithms, panels })
    }

    /// `12,000 instances`.
    fn instances(&self) -> String {
        let counts = self.panels.iter().map(|panel| panel.analysis.pooled.ranks.instances() as u64);
        counted(counts.sum(), "instance")
    }
}

impl Contest<'_> {
    /// An algorithm's place among the pooled ones.
    fn place(&self, algorithm: usize) -> usize {
        let place = self.analysis.pooled.algorithms.iter().position(|&it| it == algorithm);
        place.expect("no more algorithms than can be pooled")
    }

    /// The start of a row of data.
    fn names(&self, algorithm: usize) -> impl Iterator<Item = Cell> {
        [self.title.as_str(), self.analysis.comparison.label(algorithm)].map(Cell::from).into_iter()
    }
}

pub fn profiles(evidence: &Evidence) -> Outcome<Drawing> {
    let subject = evidence.subject;
    let contests = Contests::new(evidence)?;
    let measure = evidence.measure(true);
    let no_change = measure.criterion.no_change();
    let mut data = Table::new([PANEL, "algorithm", "within", "share"]);
    let mut lines_by_panel = Vec::new();
    for contest in &contests.panels {
        let mut lines = Vec::new();
        for &algorithm in &contests.algorithms {
            let mut line = Line::through(vec![(no_change, 0.0)]);
            for ProfilePoint { distance, share } in
                contest.analysis.pooled.profiles[contest.place(algorithm)].points()
            {
                data.push(
                    contest.names(algorithm).chain([(no_change + distance).into(), share.into()]),
                );
                line.points.push((measure.shown(no_change + distance), 100.0 * share));
            }
            lines.push(line);
        }
        lines_by_panel.push(lines);
    }

    let request = AxisRequest::only(subject.request).of(&measure);
    let x = request.axis(&[no_change, profile_reach(&lines_by_panel.concat(), no_change)], &[])?;
    let y = Axis::new(Spacing::Linear, [PERCENT.low, PERCENT.high]);
    let panel = |(contest, lines): (&Contest, _)| LinePanel {
        title: contest.title.clone(),
        x: x.clone(),
        y: y.clone(),
        lines,
    };
    let plot = Lines {
        legend: contests.algorithms.iter().map(|&algorithm| subject.named(algorithm)).collect(),
        panels: contests.panels.iter().zip(lines_by_panel).map(panel).collect(),
        x_label: request.label(measure.label_against(Some("the best on each instance")), x.spacing),
        y_label: AxisRequest::y(subject.request)
            .label("Instances within that (%)".to_owned(), Spacing::Linear),
        trace: Trace::Steps,
        reference: None,
    };
    let caption = format!(
        "The share of {} on which an algorithm is within a given distance of the best (Dolan and \
         Moré 2002). Higher is better, and the height at the left is how often it is the best.",
        contests.instances()
    );
    Ok(Drawing::new(
        subject,
        "Performance profiles".to_owned(),
        caption,
        plot,
        without_lone_panel(data),
    ))
}

/// How far the axis should go. The worst algorithms' distances would leave the best no room.
fn profile_reach(lines: &[Line], start: f64) -> f64 {
    let reach_of = |line: &Line| {
        let reached = line.points.iter().find(|&&(_, share)| share >= NEARLY_ALL);
        reached.or(line.points.last()).map(|&(distance, _)| distance)
    };
    let mut reaches: Vec<f64> =
        lines.iter().filter_map(reach_of).filter(|&reach| reach > start).collect();
    reaches.sort_by(f64::total_cmp);
    reaches.get(reaches.len() / 2).map_or(start, |median| start + 1.5 * (median - start))
}

pub fn critical_difference(evidence: &Evidence) -> Outcome<Drawing> {
    let subject = evidence.subject;
    let contests = Contests::new(evidence)?;
    let request = AxisRequest::only(subject.request).usually(AxisScale::Linear);
    let axis = request.axis(&[1.0, contests.algorithms.len() as f64], &[])?;
    if axis.spacing != Spacing::Linear {
        return Err(Fault::new(
            "scale",
            "a critical difference has one length only on a linear axis",
        ));
    }
    let mut data = Table::new([PANEL, "algorithm", "mean_rank", "critical_difference"]);
    let mut tiles = Vec::new();
    for contest in &contests.panels {
        let pooled = &contest.analysis.pooled;
        let Some(critical_difference) = pooled.ranks.critical_difference() else {
            return Err(Fault::lack_of_data(
                "there are too few instances for a critical difference",
            ));
        };
        let mut ranks = Vec::new();
        for MeanRank { algorithm, rank } in pooled.mean_ranks() {
            data.push(contest.names(algorithm).chain([rank.into(), critical_difference.into()]));
            ranks.push((subject.named(algorithm), rank));
        }
        let plot = RankDiagram { ranks, critical_difference, axis: axis.clone() };
        tiles.push(Tile { title: contest.title.clone(), plot: Box::new(plot) });
    }
    let caption = format!(
        "Mean ranks over {}, where 1 is best. A bar joins algorithms that Nemenyi's test cannot \
         tell apart at the 5% level. Ranks ignore the size of a difference.",
        contests.instances()
    );
    let plot = Tiles { tiles, footer: None };
    Ok(Drawing::new(subject, "Mean ranks".to_owned(), caption, plot, without_lone_panel(data)))
}

pub fn wins(evidence: &Evidence) -> Outcome<Drawing> {
    let subject = evidence.subject;
    let contests = Contests::new(evidence)?;
    let algorithms = &contests.algorithms;
    let request = AxisRequest::only(subject.request).usually(AxisScale::Linear);
    let spacing = request.spacing(&[PERCENT.low, PERCENT.high])?;
    let shading = Shading::new(spacing, request.limits.unwrap_or(PERCENT), None, true);
    let mut data = Table::new([PANEL, "algorithm", "opponent", "wins", "instances"]);
    let mut tiles = Vec::new();
    for contest in &contests.panels {
        let ranks = &contest.analysis.pooled.ranks;
        let mut cells = Vec::new();
        for &algorithm in algorithms {
            for &opponent in algorithms {
                let wins = ranks.wins(contest.place(algorithm), contest.place(opponent)) as usize;
                let rest = [subject.label(opponent).into(), wins.into(), ranks.instances().into()];
                data.push(contest.names(algorithm).chain(rest));
                let percent = 100.0 * wins as f64 / ranks.instances() as f64;
                let cell =
                    HeatCell { text: format!("{percent:.0}"), shade: Some(shading.shade(percent)) };
                cells.push((algorithm != opponent).then_some(cell));
            }
        }
        let rows = subject.algorithm_rows(algorithms);
        let map = Heatmap {
            columns: algorithms.iter().map(|&algorithm| subject.name(algorithm)).collect(),
            column_title: String::new(),
            emphasized_column: rows.emphasized,
            rows,
            cells,
        };
        tiles.push(Tile { title: contest.title.clone(), plot: Box::new(map) });
    }
    let meaning = "Instances on which the row beats the column (%)".to_owned();
    let key = shading.key(meaning, |percent| format!("{percent:.0}"));
    let caption = format!(
        "The share of {} on which the row is strictly better than the column. Ties count for \
         neither.",
        contests.instances()
    );
    let plot = Tiles { tiles, footer: Some(Box::new(key)) };
    Ok(Drawing::new(subject, "Pairwise wins".to_owned(), caption, plot, without_lone_panel(data)))
}
