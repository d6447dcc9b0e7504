//! Several folders read as one: more scenarios, more algorithms, or both.
//!
//! An instance depends only on the seed, its index and its scenario. So rows of two folders are
//! paired if they agree on those, and the checks here refuse anything else.

use std::collections::HashMap;

use gridsweep_core::{Metric, Result, require};

use crate::overhead::{EMPTY, Overhead};
use crate::{AlgorithmRecord, CellId, Design, Provenance, Results};

/// The results of another folder, with their positions in the combined design.
pub(crate) struct Annex {
    pub results: Results,
    pub places: Places,
}

/// The position in the combined design of each scenario and algorithm of an added design.
pub(crate) struct Places {
    pub scenarios: Vec<usize>,
    pub algorithms: Vec<usize>,
    /// The reverse of `scenarios`.
    own_scenarios: HashMap<usize, usize>,
    /// The reverse of `algorithms`.
    own_algorithms: HashMap<usize, usize>,
}

impl Places {
    /// The added design's cell that matches a `cell` of the combined design, if there is one.
    pub fn own_cell(&self, cell: CellId) -> Option<CellId> {
        Some(CellId {
            scenario: *self.own_scenarios.get(&cell.scenario)?,
            algorithm: *self.own_algorithms.get(&cell.algorithm)?,
        })
    }
}

impl Results {
    /// Combines these results with those of another folder, for [`Self::column`] and the curves. A
    /// cell that both have is read from `self`, and one that neither [has](Self::has) is all NaN.
    pub fn combine(mut self, other: Self) -> Result<Self> {
        require!(other.annexes.is_empty(), "combine results one folder at a time");
        let places = self.provenance.take_in(&other.provenance)?;
        self.annexes.push(Annex { results: other, places });
        Ok(self)
    }
}

impl Overhead {
    /// These timings with those of another folder, which must be from the same kind of machine.
    pub fn combine(mut self, other: Self) -> Result<Self> {
        require!(
            self.provenance.machines == other.provenance.machines,
            "they were timed on different machines"
        );
        let places = self.provenance.take_in(&other.provenance)?;
        let combined = &self.provenance.experiment;
        let design = &other.provenance.experiment;
        for mut timing in other.timings {
            let scenario = places.scenarios[design.find_scenario(&timing.scenario)?];
            timing.scenario.clone_from(&combined.scenarios[scenario].label);
            if timing.algorithm != EMPTY {
                let algorithm = places.algorithms[design.find_algorithm(&timing.algorithm)?];
                timing.algorithm.clone_from(&combined.algorithms[algorithm].label);
            }
            let mut known = self.timings.iter();
            if !known.any(|it| it.scenario == timing.scenario && it.algorithm == timing.algorithm) {
                self.timings.push(timing);
            }
        }
        Ok(self)
    }
}

impl Provenance {
    fn take_in(&mut self, other: &Self) -> Result<Places> {
        let places = self.experiment.take_in(&other.experiment)?;
        self.format_version = self.format_version.min(other.format_version);
        if self.program_version.split(" and ").all(|version| version != other.program_version) {
            self.program_version += &format!(" and {}", other.program_version);
        }
        self.machines.extend_from_slice(&other.machines);
        self.machines.sort();
        self.machines.dedup();
        Ok(places)
    }
}

impl Design {
    /// Adds the scenarios and algorithms that only `other` has, after its own.
    fn take_in(&mut self, other: &Self) -> Result<Places> {
        require!(
            self.is_imported() == other.is_imported(),
            "only one of them was imported, so their instances are not known to be paired"
        );
        require!(
            self.study == other.study,
            "it is of the {} study, not of the {} study",
            other.study,
            self.study
        );
        require!(
            self.seed == other.seed,
            "its seed is {}, not {}, so its instances are not paired with theirs",
            other.seed,
            self.seed
        );
        for metric in &self.metrics {
            let is_alike = |it: &Metric| it.name == metric.name && it.direction == metric.direction;
            require!(
                !self.is_imported() || other.metrics.iter().any(is_alike),
                "it lacks `{}`, or takes it the other way; import both with the same metrics",
                metric.name
            );
            require!(
                other
                    .metrics
                    .iter()
                    .any(|it| it.name == metric.name && it.revision == metric.revision),
                "it is from a release that measures `{}` differently; run both with one release",
                metric.name
            );
        }
        if self.effort != other.effort {
            // The curves of the two cannot share an axis.
            self.effort.clear();
        }
        let scenarios = self.take_in_scenarios(other)?;
        let algorithms: Result<Vec<usize>> =
            other.algorithms.iter().map(|algorithm| self.take_in_algorithm(algorithm)).collect();
        let algorithms = algorithms?;
        // Where each algorithm stopped is recorded by its position.
        require!(
            !other.has_stops() || algorithms.iter().copied().eq(0..algorithms.len()),
            "it ran until it was settled, so it needs the same algorithms in the same order"
        );
        let reversed = |places: &[usize]| places.iter().copied().zip(0..).collect();
        Ok(Places {
            own_scenarios: reversed(&scenarios),
            own_algorithms: reversed(&algorithms),
            scenarios,
            algorithms,
        })
    }

    fn take_in_scenarios(&mut self, other: &Self) -> Result<Vec<usize>> {
        // The two may have different numbers of instances, so each scenario keeps its own.
        for scenario in 0..self.scenarios.len() {
            self.scenarios[scenario].most_instances = Some(self.most_rows(scenario));
        }
        self.instances = self.instances.max(other.instances);
        let by_identity: HashMap<_, _> =
            self.scenarios.iter().map(|it| it.identity.clone()).zip(0..).collect();
        let by_label: HashMap<_, _> =
            self.scenarios.iter().map(|it| it.label.clone()).zip(0..).collect();

        let mut places = Vec::new();
        for (scenario, record) in other.scenarios.iter().enumerate() {
            let rows = other.most_rows(scenario);
            let namesake = by_label.get(&record.label).copied();
            // One file may have been reached by two paths.
            let same_file = namesake.filter(|&it: &usize| {
                record.repeats.is_some() && self.scenarios[it].inputs == record.inputs
            });
            let Some(place) = by_identity.get(&record.identity).copied().or(same_file) else {
                let mut added = record.clone();
                added.most_instances = Some(rows);
                if namesake.is_some() {
                    added.label.clone_from(&record.identity);
                }
                places.push(self.scenarios.len());
                self.scenarios.push(added);
                continue;
            };
            let own = &self.scenarios[place];
            require!(
                own.instance_names == record.instance_names,
                "it has other instances of {}, so they are unpaired",
                record.label
            );
            let is_drawn_alike = own.repeats.is_some() || own.workload == record.workload;
            require!(
                own.inputs == record.inputs && own.revision == record.revision && is_drawn_alike,
                "its instances of {} are from another file or release, so they are unpaired",
                record.label
            );
            require!(
                own.stops.is_none() && record.stops.is_none(),
                "both have {}, and a run that stops once it is settled leaves instances unpaired",
                record.label
            );
            require!(
                self.most_rows(place) == rows,
                "it has {rows} instances of {}, not {}, so some are unpaired",
                record.label,
                self.most_rows(place)
            );
            places.push(place);
        }
        Ok(places)
    }

    fn take_in_algorithm(&mut self, record: &AlgorithmRecord) -> Result<usize> {
        let is_namesake =
            |it: &AlgorithmRecord| it.identity == record.identity || it.label == record.label;
        let Some(place) = self.algorithms.iter().position(is_namesake) else {
            self.algorithms.push(record.clone());
            return Ok(self.algorithms.len() - 1);
        };
        let own = &self.algorithms[place];
        require!(
            own.source == record.source
                && own.revision == record.revision
                && own.random == record.random,
            "its `{}` is other code; run both with one version of it",
            record.label
        );
        Ok(place)
    }
}
