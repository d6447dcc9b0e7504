//! The reservations on all of a policy's sites, and where room has been freed lately.
//!
//! A *pass* offers every waiting job an earlier slot. A job already has the best slot that there
//! was at its last turn, so a better one must overlap room that has been freed since. A site with
//! such room is *loosened*. Room freed during a pass comes too late for the jobs that have had their
//! turn, so it counts in the following pass too.

use std::ops::Range;

use super::availability::AvailabilityProfile;
use super::memo::{NO_TIMES, SearchMemo, widen};
use crate::Time;

/// The reservations of each site, by *rank*. A site's rank is its position in the policy's scope,
/// so the lower rank is the faster site.
#[derive(Default)]
pub struct Calendar {
    /// There is a profile, and a memo of its searches, for each rank.
    profiles: Vec<AvailabilityProfile>,
    memos: Vec<SearchMemo>,
    freed: Vec<Freed>,
    /// The ranks that the present pass must look at.
    loosened: Vec<usize>,
    is_in_pass: bool,
}

/// Times that cover all the room on a site which a pass must look at.
#[derive(Clone)]
struct Freed {
    /// For the present pass, or between passes for the next.
    present: Range<Time>,
    following: Range<Time>,
}

impl Calendar {
    pub fn new(profiles: Vec<AvailabilityProfile>) -> Self {
        Self {
            memos: profiles.iter().map(|_| SearchMemo::default()).collect(),
            freed: vec![Freed { present: NO_TIMES, following: NO_TIMES }; profiles.len()],
            profiles,
            loosened: Vec::new(),
            is_in_pass: false,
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
        self.memos[rank].release(&mut self.profiles[rank], during.clone(), processors, now);
        if !self.is_loosened(rank) {
            self.loosened.push(rank);
        }
        widen(&mut self.freed[rank].present, during.clone());
        if self.is_in_pass {
            widen(&mut self.freed[rank].following, during);
        }
    }

    /// Whether a job may find an earlier slot on this site in the present pass.
    pub fn is_loosened(&self, rank: usize) -> bool {
        !self.freed[rank].present.is_empty()
    }

    /// Finds the first of the times `starts` that has a slot, for a job that had none among them
    /// at its last turn.
    #[inline]
    pub fn earliest_new_start(
        &mut self,
        rank: usize,
        starts: Range<Time>,
        width: u32,
        duration: Time,
    ) -> Option<Time> {
        let profile = &self.profiles[rank];
        if !profile.is_short() {
            return self.earliest_start(rank, starts, width, duration);
        }
        let freed = &self.freed[rank].present;
        let starts = starts.start.max(freed.start - duration)..starts.end.min(freed.end);
        if starts.is_empty() { None } else { profile.earliest_start(starts, width, duration) }
    }

    /// The ranks of the loosened sites. Any that become so during a pass are added at the end.
    pub fn loosened(&self) -> &[usize] {
        &self.loosened
    }

    pub fn begin_pass(&mut self) {
        self.is_in_pass = true;
    }

    pub fn end_pass(&mut self) {
        self.is_in_pass = false;
        self.loosened.retain(|&rank| {
            let freed = &mut self.freed[rank];
            freed.present = std::mem::replace(&mut freed.following, NO_TIMES);
            !freed.present.is_empty()
        });
    }
}
