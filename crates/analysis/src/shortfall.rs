//! Whether an experiment has enough instances for any verdict, which is known before it runs.

use std::fmt;

use gridsweep_stats::least_pairs;
use gridsweep_store::Design;

use crate::number::counted;
use crate::{Comparison, Sampling};

/// Too few pairs to pass Holm's adjustment, however large the differences are.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Shortfall {
    /// How many comparisons share the error rate.
    pub comparisons: usize,
    /// The fewest pairs with which one of those can pass.
    pub needed: usize,
    /// The fewest that a scenario has.
    pub fewest: usize,
    /// How many scenarios have too few.
    pub scenarios: usize,
    lacks_instances: bool,
    lacks_repeats: bool,
    lacks_windows: bool,
    is_imported: bool,
}

/// What the experiment lacks for a verdict against its own baseline, if anything.
pub fn shortfall(design: &Design) -> Option<Shortfall> {
    let baseline = design.algorithms.iter().position(|it| it.label == design.baseline)?;
    let scenarios: Vec<usize> = (0..design.scenarios.len()).collect();
    let algorithms: Vec<usize> = (0..design.algorithms.len()).collect();
    Shortfall::among(design, &scenarios, &algorithms, baseline)
}

impl Shortfall {
    pub(crate) fn of(comparison: &Comparison) -> Option<Self> {
        let Comparison { design, baseline, .. } = *comparison;
        Self::among(design, comparison.scenarios(), comparison.algorithms(), baseline)
    }

    fn among(
        design: &Design,
        scenarios: &[usize],
        algorithms: &[usize],
        baseline: usize,
    ) -> Option<Self> {
        let is_random = |algorithm: usize| design.algorithms[algorithm].random;
        let rivals = algorithms.iter().filter(|&&algorithm| algorithm != baseline);
        let left_to_chance = rivals.filter(|&&it| is_random(it) || is_random(baseline)).count();
        let tests_in = |scenario: usize| match Sampling::declared(design, scenario) {
            Sampling::Independent | Sampling::Alike => algorithms.len() - 1,
            Sampling::OneInstance => left_to_chance,
            Sampling::Overlapping => 0,
        };
        let comparisons = scenarios.iter().map(|&scenario| tests_in(scenario)).sum();
        let mut shortfall = Self {
            comparisons,
            needed: least_pairs(comparisons),
            fewest: usize::MAX,
            scenarios: 0,
            lacks_instances: false,
            lacks_repeats: false,
            lacks_windows: false,
            is_imported: design.is_imported(),
        };
        for &scenario in scenarios {
            let pairs = design.most_rows(scenario);
            if tests_in(scenario) == 0 || pairs >= shortfall.needed as u64 {
                continue;
            }
            shortfall.scenarios += 1;
            shortfall.fewest = shortfall.fewest.min(pairs as usize);
            if design.scenarios[scenario].repeats.is_some() {
                shortfall.lacks_repeats = true;
            } else if pairs < design.instances && !design.is_imported() {
                shortfall.lacks_windows = true;
            } else {
                shortfall.lacks_instances = true;
            }
        }
        (shortfall.scenarios > 0).then_some(shortfall)
    }
}

impl fmt::Display for Shortfall {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { needed, fewest, .. } = self;
        let mut remedies = Vec::new();
        if self.is_imported {
            remedies.push("a table with more".to_owned());
        } else if self.lacks_instances {
            remedies.push(format!("`--instances {needed}` or more"));
        }
        if self.lacks_repeats {
            remedies.push(format!("`repeats = {needed}` or more for the random algorithms"));
        }
        if self.lacks_windows {
            remedies.push("shorter windows, so that more fit".to_owned());
        }
        write!(
            formatter,
            "With {}, a verdict of better or worse takes at least {needed} {} in a scenario, \
             however large the difference, and {} {} as few as {fewest}. Use {}.",
            counted(self.comparisons as u64, "comparison"),
            if self.lacks_instances || self.lacks_windows { "instances" } else { "repeats" },
            counted(self.scenarios as u64, "scenario"),
            if self.scenarios == 1 { "has" } else { "have" },
            remedies.join(", and "),
        )
    }
}
