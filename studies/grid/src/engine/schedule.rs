//! The record of all that a run did.

use crate::Time;
use crate::cluster::Share;

/// One try at running a job. It holds its processors from its start until just before its end.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Attempt {
    /// When it took its processors.
    pub start: Time,
    /// When it finished or was killed.
    pub end: Time,
    /// The job's position in the world.
    pub job: u32,
    /// The site's position in the world.
    pub site: u16,
    /// Whether it ran to its end.
    pub succeeded: bool,
}

/// The part of an attempt that ran on one node.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Placement {
    /// The attempt's position in the schedule.
    pub attempt: usize,
    /// The node's number within the attempt's site.
    pub node: u32,
    /// How many of the node's processors it used.
    pub processors: u32,
}

/// What became of a job in the end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// An attempt ran to its end.
    Done,
    /// It was killed on its first attempt and on every retry.
    Failed,
    /// The policy gave up on it.
    Rejected,
    /// Its user cancelled it, whether it had started or not.
    Cancelled,
}

/// All that a policy did in one world, from which the run is checked and scored.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Schedule {
    /// Every attempt, by start time.
    pub attempts: Vec<Attempt>,
    /// What became of each job.
    pub fates: Vec<Fate>,
    /// The nodes of each attempt on a cluster or on a site that has outages, in the order of the
    /// attempts.
    pub placements: Vec<Placement>,
    /// The position of each attempt that ran in a virtual machine, with the time that it booted.
    pub boots: Vec<(usize, Time)>,
    /// Each task that its array's throttle held back, and until when. Its wait counts from then.
    pub held_until: Vec<(u32, Time)>,
    /// How many messages went between sites and brokers.
    pub messages: u64,
    /// How often a waiting job moved to another site.
    pub migrations: u64,
}

impl Schedule {
    /// Each attempt with its placements.
    pub(crate) fn placed_attempts(&self) -> impl Iterator<Item = (&Attempt, &[Placement])> {
        let mut rest = &self.placements[..];
        self.attempts.iter().enumerate().map(move |(position, attempt)| {
            let count = rest.iter().take_while(|placement| placement.attempt == position).count();
            (attempt, rest.split_off(..count).unwrap_or_default())
        })
    }
}

impl Placement {
    pub(crate) fn share(&self) -> Share {
        Share { node: self.node, cpus: self.processors }
    }
}
