//! The algorithms in order over all scenarios.

use gridsweep_core::{Monitor, Result};
use gridsweep_stats::{Change, Contrast, Mean, Rounding, level};

use crate::{Comparison, Omission, Row, Verdict, VerdictCounts, overall};

/// Every algorithm of a comparison, over all its scenarios.
#[derive(Debug, Clone)]
pub struct Ranking {
    /// From the best. Those with a rank come first, and those that left work out come last.
    pub standings: Vec<Standing>,
}

/// One algorithm over all scenarios.
#[derive(Debug, Clone)]
pub struct Standing {
    /// Its position in the design.
    pub algorithm: usize,
    /// Its place, counted from 1. Algorithms that tie share a place. It has none if it lacks a
    /// `figure`, left work out, or cannot fairly be compared with the baseline.
    pub rank: Option<usize>,
    /// The geometric mean of its ratios to the baseline, or the mean of its differences, with each
    /// scenario counting alike. Figures that differ only by rounding are made equal.
    pub figure: Option<f64>,
    /// Its interval, test and verdict. The baseline has none.
    pub overall: Option<Row>,
    /// Its verdicts by scenario.
    pub verdicts: VerdictCounts,
    /// What it left out that some other algorithm did not.
    pub omission: Option<Omission>,
    /// The mean over scenarios of its mean time for an instance.
    pub mean_nanoseconds: Option<f64>,
}

impl Ranking {
    /// Judges each algorithm over all scenarios, which reads the metric once more.
    pub fn new(comparison: &Comparison, monitor: &Monitor) -> Result<Self> {
        let mut rows = overall::rows(comparison, monitor)?.into_iter();
        let mut standings = Vec::new();
        for &algorithm in comparison.algorithms() {
            let overall = if algorithm == comparison.baseline { None } else { rows.next() };
            standings.push(Standing::new(comparison, algorithm, overall));
        }
        level_figures(&mut standings, comparison.criterion.contrast);

        let sign = comparison.criterion.sign();
        let badness = |it: &Standing| it.figure.map_or(f64::INFINITY, |figure| sign * figure + 0.0);
        let tier = |it: &Standing| (it.omission.is_some(), !it.can_be_ranked());
        standings.sort_by(|a, b| tier(a).cmp(&tier(b)).then(badness(a).total_cmp(&badness(b))));

        let ranked = standings.partition_point(Standing::can_be_ranked);
        let mut rank = 1;
        for tied in standings[..ranked].chunk_by_mut(|a, b| a.figure == b.figure) {
            for standing in tied.iter_mut() {
                standing.rank = Some(rank);
            }
            rank += tied.len();
        }
        Ok(Self { standings })
    }

    /// The ranked algorithms that no other beats on both the metric and time, from the quickest.
    /// Those whose times include a pipe are left out.
    pub fn pareto_front(&self, comparison: &Comparison) -> Vec<&Standing> {
        let mut candidates: Vec<(f64, &Standing)> = Vec::new();
        for standing in &self.standings {
            if let Some(time) = standing.mean_nanoseconds
                && standing.rank.is_some()
                && !comparison.is_piped(standing.algorithm)
            {
                candidates.push((time, standing));
            }
        }
        // The sort is stable, so the better of two equally quick ones stays first.
        candidates.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let mut front: Vec<&Standing> = Vec::new();
        for (_, standing) in candidates {
            if front.last().is_none_or(|quicker| standing.rank < quicker.rank) {
                front.push(standing);
            }
        }
        front
    }
}

impl Standing {
    fn new(comparison: &Comparison, algorithm: usize, overall: Option<Row>) -> Self {
        let scenarios = || comparison.scenarios().iter().copied();
        let has_value = |scenario, algorithm| comparison.mean(scenario, algorithm).is_some();
        let mut judged = scenarios().filter(|&it| has_value(it, comparison.baseline));
        let figure = match &overall {
            Some(row) if judged.all(|it| has_value(it, algorithm)) => comparison.estimate(row),
            Some(_) => None,
            None => judged.next().map(|_| comparison.criterion.no_change()),
        };
        let omissions = scenarios().filter_map(|it| comparison.omission(it, algorithm));
        let times: Vec<f64> =
            scenarios().filter_map(|it| comparison.mean_nanoseconds(it, algorithm)).collect();
        Self {
            algorithm,
            rank: None,
            figure,
            overall,
            verdicts: VerdictCounts::of(comparison.rows_of(algorithm)),
            omission: omissions.reduce(Omission::and),
            mean_nanoseconds: Mean::of(&times).map(|mean| mean.value),
        }
    }

    /// Its verdict over all scenarios. The baseline has one only if it left work out.
    pub fn verdict(&self) -> Option<Verdict> {
        match &self.overall {
            Some(row) => Some(row.verdict),
            None => self.omission.map(|_| Verdict::Incomplete),
        }
    }

    fn can_be_ranked(&self) -> bool {
        let is_unfair =
            matches!(self.verdict(), Some(Verdict::Incomplete | Verdict::NotComparable));
        self.figure.is_some() && self.omission.is_none() && !is_unfair
    }

    fn mean_change(&self) -> Option<Change> {
        self.figure.and(self.overall.as_ref()?.paired.change)
    }
}

fn level_figures(standings: &mut [Standing], contrast: Contrast) {
    // The rounding error of a difference depends on the values that were subtracted, and not on its
    // own size. So ties are judged by the largest such error, or slack, of any algorithm.
    let changes = standings.iter().filter_map(Standing::mean_change);
    let slack = changes.map(|change| change.slack).fold(0.0, f64::max);
    let mut figures: Vec<f64> = standings.iter().filter_map(|it| it.figure).collect();
    level(&mut figures, |lower, higher| match contrast {
        Contrast::Ratio => Rounding::RELATIVE.ties(lower, higher),
        Contrast::Difference => higher - lower <= slack,
    });
    for (figure, levelled) in standings.iter_mut().filter_map(|it| it.figure.as_mut()).zip(figures)
    {
        *figure = levelled;
    }
}
