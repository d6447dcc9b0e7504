//! Which instances a search trains on, and which are held out to judge its winner.
//!
//! | Scenario | Trained on | Held out |
//! |---|---|---|
//! | Generated | Instances whose index is past any that a run can have | The usual ones |
//! | Windows of a trace | The last half of them | The first half |
//! | Files | Half of the files, drawn by the seed | The rest |

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use gridsweep_core::{Result, Rng, require};
use gridsweep_store::{Design, ScenarioRecord};
use gridsweep_sweep::MAX_INSTANCES;

/// Where the indices of generated training instances start. An instance's seed is a hash of its
/// index, and no ordinary run has an index this high, so none draws a training instance.
const FIRST_TRAINING_INDEX: u64 = 1_000 * MAX_INSTANCES;
/// The indices that a scenario may train on, if nothing limits them.
pub(crate) const TRAINING_INDICES: Range<u64> = FIRST_TRAINING_INDEX..2 * FIRST_TRAINING_INDEX;

/// Some instances, or repeats, of one scenario.
pub(crate) struct Share {
    pub scenario: usize,
    pub indices: Range<u64>,
}

/// One instance of one scenario.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stage {
    pub scenario: usize,
    pub index: u64,
}

/// An experiment's instances, divided into those to train on and those to hold out. Each side has
/// its scenarios in a random order.
pub(crate) struct Split {
    pub training: Vec<Share>,
    /// The held-out shares, each of which starts at its scenario's first instance.
    pub held_out: Vec<Share>,
}

/// What limits a scenario's instances.
#[derive(PartialEq)]
enum Supply<'a> {
    Generated,
    Windows(u64),
    /// A fixed set of jobs, named by its file's hash or else by the record's `workload`. Scenarios
    /// with the same name have the same jobs, and so must be on the same side of the split.
    File(&'a str),
}

impl Split {
    /// `is_random` says whether the algorithm gives anything new when it is run again.
    pub fn new(design: &Design, is_random: bool, rng: &mut Rng) -> Result<Self> {
        require_one_cut_of_each_trace(design)?;
        let mut scenarios: Vec<usize> = (0..design.scenarios.len()).collect();
        rng.shuffle(&mut scenarios);
        let mut split = Self { training: Vec::new(), held_out: Vec::new() };
        let mut file_is_held_out = HashMap::new();
        for scenario in scenarios {
            let share = |indices| Share { scenario, indices };
            let usual = design.most_rows(scenario);
            match Supply::of(&design.scenarios[scenario]) {
                Supply::Generated => {
                    split.training.push(share(TRAINING_INDICES));
                    split.held_out.push(share(0..usual));
                }
                Supply::Windows(count) => {
                    split.training.push(share(count.div_ceil(2)..count));
                    split.held_out.push(share(0..usual.min(count.div_ceil(2))));
                }
                Supply::File(name) => {
                    let is_next_held_out = file_is_held_out.len().is_multiple_of(2);
                    let varies = is_random || design.runs_on_one_instance(scenario).is_none();
                    if *file_is_held_out.entry(name).or_insert(is_next_held_out) {
                        split.held_out.push(share(0..usual));
                    } else if varies {
                        split.training.push(share(TRAINING_INDICES));
                    } else {
                        split.training.push(share(0..1));
                    }
                }
            }
        }
        split.training.retain(|share| !share.indices.is_empty());
        require!(
            !split.training.is_empty(),
            "the experiment has only one workload, so none is left to judge a winner on; give it \
             several files, a `window` that fits its trace several times, or generated scenarios"
        );
        Ok(split)
    }

    /// Holds out no more than this many instances in all, as evenly as can be.
    pub fn hold_out_at_most(&mut self, instances: usize) {
        self.held_out.truncate(instances);
        let each = (instances / self.held_out.len()) as u64;
        for share in &mut self.held_out {
            share.indices.end = share.indices.end.min(each);
        }
        self.held_out.sort_by_key(|share| share.scenario);
    }

    /// Whether all that is held out is one fixed set of jobs.
    pub fn holds_out_one_file(&self, design: &Design) -> bool {
        let supply = |share: &Share| Supply::of(&design.scenarios[share.scenario]);
        let first = supply(&self.held_out[0]);
        matches!(first, Supply::File(_)) && self.held_out.iter().all(|it| supply(it) == first)
    }

    /// The course: the first `count` training instances, in the order that every candidate meets
    /// them. Each lap of it takes one instance from each scenario that has any left.
    pub fn course(&self, count: usize) -> Vec<Stage> {
        let mut course = Vec::new();
        let mut shares: Vec<&Share> = self.training.iter().collect();
        let mut lap = 0;
        while course.len() < count && !shares.is_empty() {
            for share in &shares {
                course.push(Stage { scenario: share.scenario, index: share.indices.start + lap });
            }
            lap += 1;
            shares.retain(|share| share.indices.start + lap < share.indices.end);
        }
        course.truncate(count);
        course
    }
}

impl<'a> Supply<'a> {
    fn of(record: &'a ScenarioRecord) -> Self {
        match (&record.source, record.most_instances) {
            (_, Some(count)) if record.repeats.is_none() => Self::Windows(count),
            (Some(hash), _) => Self::File(hash),
            (None, _) if record.repeats.is_some() || record.copies => Self::File(&record.workload),
            (None, _) => Self::Generated,
        }
    }
}

/// Refuses scenarios that cut one trace into windows in different ways, since a job could then be
/// in one scenario's training windows and in another's held-out ones.
fn require_one_cut_of_each_trace(design: &Design) -> Result<()> {
    let has_windows = |record: &&ScenarioRecord| matches!(Supply::of(record), Supply::Windows(_));
    let mut first_cuts = HashMap::new();
    for record in design.scenarios.iter().filter(has_windows) {
        first_cuts.entry(&record.source).or_insert(record);
    }
    for record in &design.scenarios {
        if let Some(first) = first_cuts.get(&record.source) {
            require!(
                first.workload == record.workload,
                "{} and {} cut one trace in different ways, so its jobs cannot be kept apart for \
                 judging; tune on one of them",
                first.label,
                record.label
            );
        }
    }
    Ok(())
}

/// What each share is, in words for the user.
pub(crate) fn describe(shares: &[Share], design: &Design) -> Vec<String> {
    let mut sorted: Vec<&Share> = shares.iter().collect();
    sorted.sort_by_key(|share| share.scenario);
    let mut descriptions = Vec::new();
    for Share { scenario, indices } in sorted {
        let record = &design.scenarios[*scenario];
        let last = indices.end - 1;
        descriptions.push(match Supply::of(record) {
            Supply::File(_) => record.label.clone(),
            Supply::Windows(_) => {
                format!("windows {} to {last} of {}", indices.start, record.label)
            }
            Supply::Generated if indices.start == 0 => format!("generated instances 0 to {last}"),
            Supply::Generated => "generated instances that no run ever draws".to_owned(),
        });
    }
    let mut seen = HashSet::new();
    descriptions.retain(|description| seen.insert(description.clone()));
    descriptions
}

#[cfg(test)]
mod tests {
    use gridsweep_core::Seed;

    use super::*;

    fn split(scenarios: Vec<ScenarioRecord>) -> Result<Split> {
        Split::new(
            &Design { instances: 100, scenarios, ..Design::default() },
            false,
            &mut Seed(1).rng(),
        )
    }

    fn file(hash: usize) -> ScenarioRecord {
        ScenarioRecord { source: Some(hash.to_string()), repeats: Some(1), ..Default::default() }
    }

    fn windows(count: u64) -> ScenarioRecord {
        let workload = count.to_string();
        ScenarioRecord { workload, repeats: None, most_instances: Some(count), ..file(0) }
    }

    #[test]
    fn generated_scenarios_take_turns_on_indices_that_no_run_has() {
        let course = split(vec![ScenarioRecord::default(); 2]).unwrap().course(5);
        assert!(course.iter().all(|stage| stage.index > MAX_INSTANCES));
        assert_ne!(course[0].scenario, course[1].scenario);
        assert_eq!(course[2], Stage { index: course[0].index + 1, ..course[0] });
    }

    #[test]
    fn all_scenarios_of_one_file_are_on_one_side() {
        let split = split((0..12).map(|scenario| file(scenario / 2)).collect()).unwrap();
        let files = |shares: &[Share]| -> HashSet<usize> {
            shares.iter().map(|share| share.scenario / 2).collect()
        };
        assert!(files(&split.training).is_disjoint(&files(&split.held_out)));
        assert_eq!((split.course(100).len(), split.held_out.len()), (6, 6));
    }

    #[test]
    fn windows_are_halved() {
        let split = split(vec![windows(7)]).unwrap();
        assert_eq!([&split.held_out[0].indices, &split.training[0].indices], [&(0..4), &(4..7)]);
    }

    #[test]
    fn jobs_that_cannot_be_kept_apart_are_refused() {
        let message = |scenarios| split(scenarios).err().unwrap().to_string();
        assert!(message(vec![file(0), file(0)]).contains("only one workload"));
        assert!(message(vec![windows(1)]).contains("only one workload"));
        assert!(message(vec![windows(7), windows(9)]).contains("in different ways"));
        assert!(message(vec![file(0), windows(9)]).contains("in different ways"));
    }
}
