//! Shards, which divide an experiment among several processes.

use std::ops::Range;
use std::str::FromStr;

use gridsweep_core::{Error, Result, require};
use gridsweep_store::Design;

/// One of several equal shares of each scenario's instances. Which rows a shard owns does not
/// depend on what is stored already, so shards need not know of each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// The most shards that an experiment may be divided among.
    pub const MAX_COUNT: u64 = 100_000;
    /// The whole experiment.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Share `index` of `count`, counting from 0.
    pub fn new(index: u64, count: u64) -> Result<Self> {
        require!(
            (1..=Self::MAX_COUNT).contains(&count),
            "there may be 1 to 100,000 shards, not {count}"
        );
        require!(index < count, "shards count from 0, so the last of {count} is {}", count - 1);
        Ok(Self { index, count })
    }

    /// Which share it is.
    pub fn index(self) -> u64 {
        self.index
    }

    /// How many shares there are.
    pub fn count(self) -> u64 {
        self.count
    }

    /// The one of `count` shards that owns an instance.
    pub(crate) fn owner(count: u64, design: &Design, scenario: usize, instance: u64) -> Self {
        let slice = instance * count / design.most_rows(scenario);
        Self { index: (slice + scenario as u64) % count, count }
    }

    /// The instances that this shard owns in a scenario. The slices rotate by one shard from each
    /// scenario to the next, so that scenarios with few instances do not all fall to the same
    /// shards.
    pub(crate) fn instances(self, design: &Design, scenario: usize) -> Range<u64> {
        let slice = (self.index + self.count - scenario as u64 % self.count) % self.count;
        let edge = |slice: u64| (design.most_rows(scenario) * slice).div_ceil(self.count);
        edge(slice)..edge(slice + 1)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some((index, count)) = text.split_once('/')
            && let (Ok(index), Ok(count)) = (index.parse(), count.parse())
        {
            return Self::new(index, count);
        }
        Err(Error::new("a shard is I/N, as 0/8"))
    }
}

#[cfg(test)]
mod tests {
    use gridsweep_store::ScenarioRecord;

    use super::*;

    fn design(instances: u64, scenarios: usize) -> Design {
        let scenarios = vec![ScenarioRecord::default(); scenarios];
        Design { instances, scenarios, ..Design::default() }
    }

    #[test]
    fn each_instance_belongs_to_one_shard_which_is_its_owner() {
        for (instances, count) in [(1, 1), (1, 5), (7, 3), (10, 10), (4, 9), (100, 7)] {
            let design = design(instances, 4);
            for scenario in 0..4 {
                let mut owned = Vec::new();
                for index in 0..count {
                    let shard = Shard::new(index, count).unwrap();
                    for instance in shard.instances(&design, scenario) {
                        assert_eq!(Shard::owner(count, &design, scenario, instance), shard);
                        owned.push(instance);
                    }
                }
                owned.sort_unstable();
                assert_eq!(owned, Vec::from_iter(0..instances));
            }
        }
    }

    #[test]
    fn scenarios_of_one_instance_go_to_different_shards() {
        let design = design(1, 3);
        let owners = [0, 1, 2].map(|scenario| Shard::owner(3, &design, scenario, 0).index());
        assert_eq!(owners, [0, 1, 2]);
    }

    #[test]
    fn the_largest_experiment_does_not_overflow() {
        let design = design(crate::MAX_INSTANCES, 1);
        let last = Shard::new(Shard::MAX_COUNT - 1, Shard::MAX_COUNT).unwrap();
        assert_eq!(last.instances(&design, 0), 999_990_000..1_000_000_000);
    }
}
