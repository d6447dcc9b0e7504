//! What to compare, and by what measure.

use std::collections::HashSet;

use gridsweep_core::{Direction, Metric, Result, Scale, require};
use gridsweep_stats::{Change, Contrast, Paired, Rounding};
use gridsweep_store::Design;

/// A ratio within this share of 1 does not matter in practice.
pub(crate) const NEGLIGIBLE_RATIO: f64 = 0.005;

/// What to compare. Whatever is left out comes from the experiment and its study.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Question {
    /// The algorithm that the rest are held against.
    pub baseline: Option<String>,
    /// The metric's name.
    pub metric: Option<String>,
    /// The margin for "equivalent": a share for a ratio, and an amount for a difference.
    pub negligible: Option<f64>,
    /// Only these scenarios, by their positions in the design, and in this order.
    pub scenarios: Option<Vec<usize>>,
    /// Only these algorithms, likewise. The baseline comes first if it is not among them.
    pub algorithms: Option<Vec<usize>>,
}

/// How the values of one metric are judged.
#[derive(Debug, Clone, Copy)]
pub struct Criterion {
    /// Whether by ratio or by difference.
    pub contrast: Contrast,
    /// Which values tie.
    pub rounding: Rounding,
    /// The margin for "equivalent", as in a [`Question`].
    pub negligible: f64,
    /// Whether higher values are the better ones.
    pub higher_is_better: bool,
}

impl Criterion {
    fn new(metric: &Metric, negligible: Option<f64>) -> Result<Self> {
        let (contrast, usual_margin) = match metric.scale {
            Scale::Ratio => (Contrast::Ratio, NEGLIGIBLE_RATIO),
            Scale::Difference { negligible } => (Contrast::Difference, negligible),
        };
        let negligible = negligible.unwrap_or(usual_margin);
        let limit = if contrast == Contrast::Ratio { 1.0 } else { f64::INFINITY };
        require!(
            (0.0..limit).contains(&negligible),
            "--negligible cannot be {negligible}; for a ratio it is a share, such as 0.005"
        );
        let higher_is_better = metric.direction == Direction::Higher;
        Ok(Self { contrast, rounding: rounding_of(metric), negligible, higher_is_better })
    }

    /// The factor that makes lower values the better ones: 1 or -1.
    pub fn sign(&self) -> f64 {
        if self.higher_is_better { -1.0 } else { 1.0 }
    }

    /// The ratio or the difference of two equal values: 1 or 0.
    pub fn no_change(&self) -> f64 {
        self.contrast.shown(0.0)
    }

    /// The margin for "equivalent" that applies to `paired`. It is 0 where a zero value forced
    /// differences to replace ratios, since a margin for ratios means nothing for differences.
    pub(crate) fn margin_for(&self, paired: &Paired) -> f64 {
        if paired.contrast == self.contrast { self.negligible } else { 0.0 }
    }

    /// The change from `base` to `value`. `None` if either is missing.
    pub fn change(&self, value: f64, base: f64) -> Option<Change> {
        self.contrast.change(value, base, self.rounding)
    }
}

/// How much rounding error to allow in a metric's values. One that may be zero or negative, such as
/// a gap, usually comes from a subtraction, so its error does not shrink with its size.
pub(crate) fn rounding_of(metric: &Metric) -> Rounding {
    match metric.scale {
        Scale::Ratio => Rounding::RELATIVE,
        Scale::Difference { .. } => Rounding::AFTER_SUBTRACTION,
    }
}

impl Question {
    /// The metric that it is about, which must be one on which an algorithm can be better.
    pub fn find_metric<'a>(&self, design: &'a Design) -> Result<&'a Metric> {
        let metric = match &self.metric {
            Some(name) => design.find_metric(name)?,
            None => &design.metrics[0],
        };
        require!(
            metric.direction != Direction::Neither,
            "`{}` describes the instance, not the algorithm, so there is nothing to compare",
            metric.name
        );
        Ok(metric)
    }

    pub(crate) fn find_baseline(&self, design: &Design) -> Result<usize> {
        design.find_algorithm(self.baseline.as_ref().unwrap_or(&design.baseline))
    }

    /// How it judges the values of this metric.
    pub fn criterion(&self, metric: &Metric) -> Result<Criterion> {
        Criterion::new(metric, self.negligible)
    }

    pub(crate) fn chosen_scenarios(&self, design: &Design) -> Result<Selection> {
        Selection::new("scenario", self.scenarios.clone(), design.scenarios.len())
    }

    pub(crate) fn chosen_algorithms(&self, design: &Design, baseline: usize) -> Result<Selection> {
        let mut chosen = self.algorithms.clone();
        if let Some(chosen) = &mut chosen
            && !chosen.contains(&baseline)
        {
            chosen.insert(0, baseline);
        }
        Selection::new("algorithm", chosen, design.algorithms.len())
    }
}

/// Some of a design's scenarios or algorithms, in an order of their own.
pub(crate) struct Selection {
    /// Each one's position in the design.
    pub chosen: Vec<usize>,
    /// For each position in the design, its index in `chosen`, or `None` if it was not chosen.
    places: Vec<Option<usize>>,
}

impl Selection {
    fn new(noun: &str, chosen: Option<Vec<usize>>, count: usize) -> Result<Self> {
        let mut chosen = chosen.unwrap_or_else(|| (0..count).collect());
        require!(!chosen.is_empty(), "no {noun} is chosen, so there is nothing to compare");
        let mut seen = HashSet::new();
        chosen.retain(|&position| seen.insert(position));
        let mut places = vec![None; count];
        for (place, &position) in chosen.iter().enumerate() {
            require!(position < count, "there is no {noun} {position}; the results have {count}");
            places[position] = Some(place);
        }
        Ok(Self { chosen, places })
    }

    /// The index in `chosen` of this position in the design. Panics if it was not chosen.
    pub fn place(&self, position: usize) -> usize {
        self.places[position].expect("a scenario or algorithm that the question chose")
    }
}
