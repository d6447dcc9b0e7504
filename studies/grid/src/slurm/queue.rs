//! The waiting jobs, in the order in which Slurm tries them: by their partitions' tiers, then by
//! priority, and then by arrival.

use std::cmp::Reverse;
use std::collections::{BTreeMap, btree_map};
use std::iter::Peekable;

use super::priority::Priorities;
use crate::Time;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    tier: Reverse<u32>,
    priority: Reverse<u32>,
    job: u32,
}

/// What the scheduler keeps of a waiting job.
#[derive(Debug, Clone, Copy)]
pub struct Waiting {
    pub job: u32,
    pub class: u32,
    pub partition: usize,
    pub association: usize,
    pub eligible: Time,
    pub limit: Time,
    pub priority: u32,
    /// The part of the priority that never changes.
    pub fixed_terms: f64,
}

/// Each partition has its own order, so that a pass can drop one without reading through it.
pub struct Queue {
    partitions: Vec<BTreeMap<Rank, Waiting>>,
    tiers: Vec<u32>,
    /// The priority that each job is ranked by, by its number.
    priorities: Vec<u32>,
    count: usize,
}

/// Goes through the queue in order.
pub struct Scan<'a> {
    /// The rest of each partition that has jobs, and has not been dropped.
    partitions: Vec<Peekable<btree_map::Iter<'a, Rank, Waiting>>>,
    /// Which of them the last job was from.
    last: usize,
}

impl Queue {
    pub fn new(tiers: Vec<u32>, jobs: usize) -> Self {
        let partitions = vec![BTreeMap::new(); tiers.len()];
        Self { partitions, tiers, priorities: vec![0; jobs], count: 0 }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn insert(&mut self, waiting: Waiting) {
        self.priorities[waiting.job as usize] = waiting.priority;
        let rank = self.rank(waiting.job, waiting.partition);
        self.partitions[waiting.partition].insert(rank, waiting);
        self.count += 1;
    }

    /// Removes a job, and gives whether it was here.
    pub fn remove(&mut self, job: u32, partition: usize) -> bool {
        let rank = self.rank(job, partition);
        let was_here = self.partitions[partition].remove(&rank).is_some();
        self.count -= usize::from(was_here);
        was_here
    }

    /// Gives each job its priority as of the last calculation.
    pub fn reorder(&mut self, priorities: &Priorities) {
        for jobs in &mut self.partitions {
            let reranked = |(rank, mut waiting): (Rank, Waiting)| {
                let waited = priorities.calculated - waiting.eligible;
                waiting.priority = priorities.of(waiting.fixed_terms, waiting.association, waited);
                self.priorities[waiting.job as usize] = waiting.priority;
                (Rank { priority: Reverse(waiting.priority), ..rank }, waiting)
            };
            *jobs = std::mem::take(jobs).into_iter().map(reranked).collect();
        }
    }

    pub fn scan(&self) -> Scan<'_> {
        let with_jobs = self.partitions.iter().filter(|jobs| !jobs.is_empty());
        Scan { partitions: with_jobs.map(|jobs| jobs.iter().peekable()).collect(), last: 0 }
    }

    fn rank(&self, job: u32, partition: usize) -> Rank {
        let priority = Reverse(self.priorities[job as usize]);
        Rank { tier: Reverse(self.tiers[partition]), priority, job }
    }
}

impl Scan<'_> {
    /// Leaves out the rest of the last job's partition.
    pub fn drop_partition(&mut self) {
        drop(self.partitions.swap_remove(self.last));
    }
}

impl<'a> Iterator for Scan<'a> {
    type Item = &'a Waiting;

    #[inline]
    fn next(&mut self) -> Option<&'a Waiting> {
        let heads = self.partitions.iter_mut().enumerate();
        (_, self.last) = heads.filter_map(|(at, jobs)| Some((*jobs.peek()?.0, at))).min()?;
        self.partitions[self.last].next().map(|(_, waiting)| waiting)
    }
}
