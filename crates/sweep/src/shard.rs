//! One of several processes' share of an experiment.

use std::ops::Range;
use std::str::FromStr;

use gridsweep_core::{Error, Result, require};

use crate::Design;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    pub const MAX_COUNT: u64 = 100_000;
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    pub fn new(index: u64, count: u64) -> Result<Self> {
        require!(
            (1..=Self::MAX_COUNT).contains(&count),
            "there may be 1 to 100,000 shards, not {count}"
        );
        require!(index < count, "shards count from 0, so the last of {count} is {}", count - 1);
        Ok(Self { index, count })
    }

    pub fn index(self) -> u64 {
        self.index
    }

    pub fn count(self) -> u64 {
        self.count
    }

    /// The one of `count` shards that owns an instance.
    pub(crate) fn owner(count: u64, design: &Design, scenario: usize, instance: u64) -> Self {
        Self {
            index: (instance * count / design.most_rows(scenario) + scenario as u64) % count,
            count,
        }
    }

    /// A slice of each scenario, whatever is cached. Turning by one at each scenario spreads those
    /// that have fewer instances than there are shards.
    pub(crate) fn instances(self, design: &Design, scenario: usize) -> Range<u64> {
        let slice = (self.index + self.count - scenario as u64 % self.count) % self.count;
        let edge = |slice: u64| (design.most_rows(scenario) * slice).div_ceil(self.count);
        edge(slice)..edge(slice + 1)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers =
            text.split_once('/').and_then(|(i, n)| Some((i.parse().ok()?, n.parse().ok()?)));
        let (index, count) = numbers.ok_or_else(|| Error::new("a shard is I/N, as 0/8"))?;
        Self::new(index, count)
    }
}
