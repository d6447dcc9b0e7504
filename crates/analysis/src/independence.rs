//! Which instances of different scenarios are independent of each other.
//!
//! Scenarios that differ only in a treatment meet the same instances, and scenarios that read one
//! file meet the same jobs. Whatever shares jobs goes into one *unit*, and units are independent:
//!
//! | Scenarios | Units |
//! |---|---|
//! | Of one generated workload, or the same windows of one trace | One for each instance |
//! | Of one fixed instance | One in all |
//! | That cut one trace in different ways | One in all |
//! | Imported, and not said to be independent | One for each instance's name |

use std::collections::HashMap;

use gridsweep_store::ScenarioRecord;

use crate::{Comparison, Sampling};

/// About how many units are held at once, over all algorithms. Past this, neighbouring instances
/// share a unit, so that memory does not grow with the rows. Their means are independent still.
const MAX_UNITS_HELD: usize = 1 << 21;
/// However many algorithms there are, each keeps this many units.
const LEAST_UNITS_KEPT: usize = 1000;

/// What scenarios have in common, if they are not independent.
#[derive(PartialEq, Eq, Hash)]
enum Origin<'a> {
    File(&'a str),
    Generated { workload: &'a str, is_sample: bool },
}

/// The scenarios of one origin.
struct Family<'a> {
    /// The workload of the family's first scenario.
    workload: &'a str,
    /// Whether each scenario has the same independent instances, in the same order.
    is_aligned: bool,
    /// The most instances that a scenario has.
    instances: usize,
    /// The instances of all its scenarios together.
    total_instances: usize,
    first_unit: usize,
    /// If its instances have names, the index that each has throughout the family.
    indices: HashMap<&'a str, usize>,
    /// How many of its scenarios have each of those.
    sharers: Vec<usize>,
}

/// The unit of each instance of a comparison.
pub(crate) struct Units<'a> {
    families: Vec<Family<'a>>,
    /// For each scenario, in the comparison's order, the index of its family in `families`.
    family_of: Vec<usize>,
    /// For each scenario likewise, the index in its family of each instance that has a name.
    indices: Vec<Vec<usize>>,
    instances_per_unit: usize,
    count: usize,
}

impl<'a> Units<'a> {
    pub fn new(comparison: &Comparison<'a>) -> Self {
        let mut known = HashMap::new();
        let mut families = Vec::new();
        let mut family_of = Vec::new();
        let mut indices = Vec::new();
        for &scenario in comparison.scenarios() {
            let record = &comparison.design.scenarios[scenario];
            let is_sample = comparison.sampling(scenario) == Sampling::Independent;
            let at = *known.entry(Origin::of(record, is_sample)).or_insert(families.len());
            if at == families.len() {
                families.push(Family::new(&record.workload));
            }
            let instances = if is_sample { comparison.design.shared_rows(scenario) } else { 1 };
            let family = &mut families[at];
            family.is_aligned &= is_sample && record.workload == family.workload;
            indices.push(family.take_in(if is_sample { &record.instance_names } else { &[] }));
            family.instances = family.instances.max(instances as usize).max(family.indices.len());
            family.total_instances += instances as usize;
            family_of.push(at);
        }

        let wanted: usize = families.iter().map(|family| family.units(1)).sum();
        let allowed = (MAX_UNITS_HELD / comparison.algorithms().len()).max(LEAST_UNITS_KEPT);
        let instances_per_unit = wanted.div_ceil(allowed).max(1);
        let mut count = 0;
        for family in &mut families {
            family.first_unit = count;
            count += family.units(instances_per_unit);
        }
        Self { families, family_of, indices, instances_per_unit, count }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Whether every instance is independent of all that have another index.
    pub fn are_aligned(&self) -> bool {
        self.families.iter().all(|family| family.is_aligned)
    }

    /// The greatest share of the scenarios that have one origin.
    pub fn share_of_largest_family(&self) -> f64 {
        let mut sizes = vec![0_usize; self.families.len()];
        for &family in &self.family_of {
            sizes[family] += 1;
        }
        sizes.into_iter().max().unwrap_or_default() as f64 / self.family_of.len() as f64
    }

    /// Whether the scenario that has this place in the comparison has a unit for each instance.
    pub fn is_aligned(&self, place: usize) -> bool {
        self.families[self.family_of[place]].is_aligned
    }

    /// The units of all scenarios for which `is_aligned` holds.
    pub fn aligned(&self) -> impl Iterator<Item = usize> {
        let families = self.families.iter().filter(|family| family.is_aligned);
        families.flat_map(|it| it.first_unit..it.first_unit + it.units(self.instances_per_unit))
    }

    /// The unit of an instance of the scenario that has this place in the comparison.
    pub fn unit(&self, place: usize, instance: usize) -> usize {
        let family = &self.families[self.family_of[place]];
        let instance = self.indices[place].get(instance).copied().unwrap_or(instance);
        family.first_unit + if family.is_aligned { instance / self.instances_per_unit } else { 0 }
    }

    /// How many instances count as one when all are pooled: the mean, over instances, of how many
    /// share an instance's jobs. This assumes the worst case, in which instances that share jobs
    /// all give the same result.
    pub fn dependence(&self) -> f64 {
        let mut instances = 0.0;
        let mut sharers = 0.0;
        for family in &self.families {
            let total = family.total_instances as f64;
            instances += total;
            sharers += if family.sharers.is_empty() {
                total * total / family.units(1) as f64
            } else {
                family.sharers.iter().map(|&count| (count * count) as f64).sum()
            };
        }
        sharers / instances
    }
}

impl<'a> Origin<'a> {
    fn of(record: &'a ScenarioRecord, is_sample: bool) -> Self {
        match &record.source {
            Some(hash) => Self::File(hash),
            None => Self::Generated { workload: &record.workload, is_sample },
        }
    }
}

impl<'a> Family<'a> {
    fn new(workload: &'a str) -> Self {
        Self {
            workload,
            is_aligned: true,
            instances: 0,
            total_instances: 0,
            first_unit: 0,
            indices: HashMap::new(),
            sharers: Vec::new(),
        }
    }

    /// Takes in the names of a scenario's instances, and gives the index of each.
    fn take_in(&mut self, names: &'a [String]) -> Vec<usize> {
        let mut indices = Vec::with_capacity(names.len());
        for name in names {
            let index = *self.indices.entry(name).or_insert(self.sharers.len());
            self.sharers.resize(self.indices.len(), 0);
            self.sharers[index] += 1;
            indices.push(index);
        }
        indices
    }

    fn units(&self, instances_per_unit: usize) -> usize {
        if self.is_aligned { self.instances.div_ceil(instances_per_unit) } else { 1 }
    }
}
