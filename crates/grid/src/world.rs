//! An instance: all that is true, most of which a policy may not see.

use std::sync::Arc;

use crate::Failures;

/// In seconds.
pub type Time = i64;

pub(crate) const DAY: Time = 86_400;
pub(crate) const MAX_TIME: Time = 1 << 40;
pub(crate) const MAX_JOBS: usize = 50_000_000;
pub(crate) const MAX_SITES: usize = 1 << 12;
pub(crate) const MAX_PROCESSORS: u32 = 1 << 24;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Job {
    pub submit: Time,
    /// At a speed of 1. It is positive, and at most the estimate.
    pub run: Time,
    pub estimate: Time,
    /// `Time::MAX` if it has none.
    pub deadline: Time,
    pub width: u32,
    /// Users are numbered from 0.
    pub user: u32,
    pub home: u32,
    /// A bit for each tag that it needs.
    pub software: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Site {
    pub name: String,
    pub processors: u32,
    /// The units that fail. The processors are spread evenly over them.
    pub nodes: u32,
    pub speed: f64,
    pub software: u32,
}

impl Site {
    /// How long something takes here, rounded up.
    #[inline]
    pub fn duration(&self, seconds: Time) -> Time {
        // The small term keeps 33 / 1.1 from rounding up to 31.
        if self.speed == 1.0 {
            seconds
        } else {
            (seconds as f64 / self.speed * (1.0 - 1e-15)).ceil() as Time
        }
    }

    pub(crate) fn processors_of(&self, node: u32) -> u32 {
        self.processors / self.nodes + u32::from(node < self.processors % self.nodes)
    }
}

/// The work that sites can do in a second.
pub(crate) fn capacity(sites: &[Site]) -> f64 {
    sites.iter().map(|site| f64::from(site.processors) * site.speed).sum()
}

#[derive(Debug, Clone)]
pub struct World {
    /// By submit time.
    pub jobs: Vec<Job>,
    pub sites: Arc<[Site]>,
    pub failures: Failures,
}
