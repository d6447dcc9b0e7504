//! All that a run did.

use crate::Time;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Attempt {
    pub start: Time,
    pub end: Time,
    pub job: u32,
    pub site: u16,
    pub succeeded: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Done,
    Failed,
    Rejected,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Schedule {
    /// By start time.
    pub attempts: Vec<Attempt>,
    /// For each job.
    pub fates: Vec<Fate>,
    /// On sites that have outages: each attempt's position, a node, and the processors used there.
    pub placements: Vec<(usize, u32, u32)>,
    pub messages: u64,
    pub migrations: u64,
}
