//! The reservations on all of a policy's sites, and where room has been freed lately.
//!
//! A *pass* offers every waiting job an earlier slot. A job already has the best slot that there
//! was at its last turn, so it can gain only on a site where room has been freed since. Such a site
//! is *loosened*. Room freed during a pass comes too late for the jobs that have had their turn, so
//! the site stays loosened until the end of the following pass.

use std::ops::Range;

use super::availability::AvailabilityProfile;
use super::memo::SearchMemo;
use crate::Time;

/// The reservations of each site, by *rank*. A site's rank is its position in the policy's scope,
/// so the lower rank is the faster site.
#[derive(Default)]
pub struct Calendar {
    /// There is a profile, and a memo of its searches, for each rank.
    profiles: Vec<AvailabilityProfile>,
    memos: Vec<SearchMemo>,
    /// For each rank, the last pass that must look at it.
    loosened_until: Vec<u64>,
    /// The ranks that the present pass must look at.
    loosened: Vec<usize>,
    /// The number of the present pass, or between passes of the next.
    pass: u64,
}

impl Calendar {
    pub fn new(profiles: Vec<AvailabilityProfile>) -> Self {
        Self {
            memos: profiles.iter().map(|_| SearchMemo::default()).collect(),
            loosened_until: vec![0; profiles.len()],
            profiles,
            loosened: Vec::new(),
            pass: 1,
        }
    }

    /// A site's profile, to read and to reserve in. A release must go through [`Self::release`].
    #[inline]
    pub fn profile(&mut self, rank: usize) -> &mut AvailabilityProfile {
        &mut self.profiles[rank]
    }

    /// Finds the first of the times `starts`, which begin at the present, that has a slot.
    #[inline]
    pub fn earliest_start(
        &mut self,
        rank: usize,
        starts: Range<Time>,
        width: u32,
        duration: Time,
    ) -> Option<Time> {
        self.memos[rank].earliest_start(&self.profiles[rank], starts, width, duration)
    }

    /// Frees processors on a site, and notes that jobs may now move there.
    pub fn release(&mut self, rank: usize, during: Range<Time>, processors: u32, now: Time) {
        if during.is_empty() {
            return;
        }
        self.memos[rank].release(&mut self.profiles[rank], during, processors, now);
        if !self.is_loosened(rank) {
            self.loosened.push(rank);
        }
        self.loosened_until[rank] = self.pass + 1;
    }

    /// Whether a job may find an earlier slot on this site in the present pass.
    pub fn is_loosened(&self, rank: usize) -> bool {
        self.loosened_until[rank] >= self.pass
    }

    /// The ranks of the loosened sites. Any that become so during a pass are added at the end.
    pub fn loosened(&self) -> &[usize] {
        &self.loosened
    }

    pub fn end_pass(&mut self) {
        self.pass += 1;
        self.loosened.retain(|&rank| self.loosened_until[rank] >= self.pass);
    }
}
