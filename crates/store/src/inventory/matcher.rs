//! Decides whether a part's rows are still rows of the experiment.

use std::collections::HashMap;

use gridsweep_core::{Dependency, Result};

use crate::part::{AlgorithmKey, Index};
use crate::{CellId, Design, Withdrawal};

/// Says whether something that the algorithm at this position once used is still as it was.
pub type IsCurrent<'a> = dyn Fn(usize, &Dependency) -> Result<bool> + 'a;

pub(super) const OTHER_PROGRAM: &str = "the program has changed";

/// What a stored chunk is to the experiment.
pub(super) enum Match {
    /// It holds rows of this cell.
    Current(CellId),
    /// It is of one of the experiment's cells, but the change described here has made it out of
    /// date.
    Outdated(String),
    /// The experiment does not have its scenario or its algorithm.
    Unrelated,
}

pub(super) struct Matcher<'a> {
    design: &'a Design,
    program: &'a str,
    /// Positions in the design, by identity.
    scenarios: HashMap<&'a str, usize>,
    algorithms: HashMap<&'a str, usize>,
}

impl<'a> Matcher<'a> {
    pub fn new(design: &'a Design, program: &'a str) -> Self {
        let scenarios = design.scenarios.iter().map(|scenario| scenario.identity.as_str());
        let algorithms = design.algorithms.iter().map(|algorithm| algorithm.identity.as_str());
        Self {
            design,
            program,
            scenarios: scenarios.zip(0..).collect(),
            algorithms: algorithms.zip(0..).collect(),
        }
    }

    /// Matches each of a part's chunks, in order. The `withdrawals` are those that concern the
    /// part.
    pub fn match_chunks(
        &self,
        index: &Index,
        withdrawals: &[&Withdrawal],
        is_current: &IsCurrent,
    ) -> Result<Vec<Match>> {
        let mut algorithm_changes = HashMap::new();
        for (&stored, key) in &index.algorithms {
            if let Some(&algorithm) = self.algorithms.get(key.identity.as_str()) {
                let withdrawal = withdrawals.iter().rfind(|it| it.covers(key.source.as_ref()));
                let change = match withdrawal {
                    Some(withdrawal) => Some(withdrawal.reason.clone()),
                    None => self.change_in_algorithm(key, algorithm, is_current)?,
                };
                algorithm_changes.insert(stored, (algorithm, change));
            }
        }
        let mut matches = Vec::with_capacity(index.chunks.len());
        for chunk in &index.chunks {
            matches.push(match algorithm_changes.get(&chunk.cell.algorithm) {
                Some((algorithm, change)) if index.study == self.design.study => {
                    self.match_cell(index, chunk.cell.scenario, *algorithm, change.as_deref())
                }
                _ => Match::Unrelated,
            });
        }
        Ok(matches)
    }

    fn change_in_algorithm(
        &self,
        key: &AlgorithmKey,
        algorithm: usize,
        is_current: &IsCurrent,
    ) -> Result<Option<String>> {
        if key.source != self.design.algorithms[algorithm].source {
            return Ok(Some("an algorithm's source has changed".to_owned()));
        }
        for dependency in &key.dependencies {
            if !is_current(algorithm, dependency)? {
                return Ok(Some(format!("{} has changed", dependency.name)));
            }
        }
        Ok(None)
    }

    fn match_cell(
        &self,
        index: &Index,
        stored_scenario: usize,
        algorithm: usize,
        change_in_algorithm: Option<&str>,
    ) -> Match {
        let Some(key) = index.scenarios.get(&stored_scenario) else { return Match::Unrelated };
        let Some(&scenario) = self.scenarios.get(key.identity.as_str()) else {
            return Match::Unrelated;
        };
        let change = if index.seed != self.design.seed {
            "the seed has changed"
        } else if index.options != self.design.options {
            "an option has changed"
        } else if index.referees != self.design.referees {
            "the source of the study or of a metric has changed"
        } else if key.inputs != self.design.scenarios[scenario].inputs {
            "an input file has changed"
        } else if let Some(change) = change_in_algorithm {
            change
        } else if index.program != self.program {
            OTHER_PROGRAM
        } else {
            return Match::Current(CellId { scenario, algorithm });
        };
        Match::Outdated(change.to_owned())
    }
}
