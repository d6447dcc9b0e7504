//! Whether the best entry of each row of a table is better than the others.
//!
//! The signs in a table are against the baseline, and say nothing of that. So each row's best is
//! tested against each other entry, with Holm's adjustment over all such tests of the table.

use std::collections::HashSet;

use gridsweep_analysis::Verdict;
use gridsweep_core::Result;
use gridsweep_store::CellId;

use crate::evidence::Evidence;
use crate::measure::{Measure, Reading};

/// What the tests show of one row.
#[derive(Default)]
pub struct Lead {
    /// The algorithm with the best mean, if there are at least two to choose from.
    leader: Option<usize>,
    /// The algorithms that were not shown to be worse than it.
    unbeaten: HashSet<usize>,
}

impl Lead {
    pub fn is_led_by(&self, algorithm: usize) -> bool {
        self.leader == Some(algorithm)
    }

    /// Whether this algorithm was shown to be better than every other.
    pub fn is_held_by(&self, algorithm: usize) -> bool {
        self.is_led_by(algorithm) && self.unbeaten.is_empty()
    }

    pub fn is_unbeaten(&self, algorithm: usize) -> bool {
        self.unbeaten.contains(&algorithm)
    }

    /// The lead before any test, in which all the other complete entries are unbeaten.
    fn untested(
        measure: &Measure,
        readings: impl Iterator<Item = (usize, Option<Reading>)>,
    ) -> Self {
        let mut complete = Vec::new();
        for (algorithm, reading) in readings {
            if let Some(Reading { value, is_incomplete: false, .. }) = reading {
                complete.push((algorithm, measure.criterion.sign() * value));
            }
        }
        let best = complete.iter().min_by(|(_, one), (_, other)| one.total_cmp(other));
        let Some(&(leader, _)) = best.filter(|_| complete.len() > 1) else {
            return Self::default();
        };
        let others = complete.iter().map(|&(algorithm, _)| algorithm).filter(|&it| it != leader);
        Self { leader: Some(leader), unbeaten: others.collect() }
    }
}

/// The lead among `algorithms` in each of the scenarios.
pub fn by_scenario(
    evidence: &Evidence,
    measure: &Measure,
    scenarios: &[usize],
    algorithms: &[usize],
) -> Result<Vec<Lead>> {
    let mut leads = Vec::new();
    let mut pairs = Vec::new();
    let mut places = Vec::new();
    for (place, &scenario) in scenarios.iter().enumerate() {
        let readings = algorithms.iter().map(|&it| (it, evidence.reading(measure, scenario, it)));
        let lead = Lead::untested(measure, readings);
        if let Some(leader) = lead.leader {
            for &algorithm in algorithms.iter().filter(|&&it| lead.is_unbeaten(it)) {
                pairs.push([algorithm, leader].map(|algorithm| CellId { scenario, algorithm }));
                places.push(place);
            }
        }
        leads.push(lead);
    }
    for (row, place) in evidence.comparison().of_pairs(&pairs)?.iter().zip(places) {
        if row.verdict == Verdict::Worse {
            leads[place].unbeaten.remove(&row.algorithm);
        }
    }
    Ok(leads)
}

/// The lead over all chosen scenarios. `readings` are those, by position in the design.
pub fn overall(
    evidence: &Evidence,
    measure: &Measure,
    readings: &[Option<Reading>],
    algorithms: &[usize],
) -> Result<Lead> {
    let mut lead = Lead::untested(measure, algorithms.iter().map(|&it| (it, readings[it])));
    let Some(leader) = lead.leader else { return Ok(lead) };
    let others: Vec<usize> =
        algorithms.iter().copied().filter(|&it| lead.is_unbeaten(it)).collect();
    for standing in evidence.ranking_against(leader, others)?.standings {
        if standing.verdict() == Some(Verdict::Worse) {
            lead.unbeaten.remove(&standing.algorithm);
        }
    }
    Ok(lead)
}
