//! The hybrid of Thamarai Selvi et al. 2010, reconstructed from a survey.
//!
//! A job is *urgent* once its slack, which is deadline - now - estimate, is at most its estimate.
//! Urgent jobs go first, by deadline. Of the others, those up to their median estimate go shortest
//! first, and the rest longest first. Jobs start in that order until one does not fit. One whose
//! software no site has runs in a virtual machine.

use std::collections::BTreeMap;

use gridsweep_core::{Key, Kind};

use super::Entry;
use crate::{Grid, Policy, Request, Scope, Time};

const BOOT: Key<Time> =
    Key::new("boot", Kind::Whole(0, 1_000_000), "Seconds for a virtual machine to start").or("120");

pub(super) fn entry() -> Entry {
    let summary = "Urgent jobs, then short, then long; virtual machines for missing software";
    Entry::new("hybrid", summary, |parameters| {
        Ok(Box::new(Hybrid { boot: parameters.get(&BOOT), ..Hybrid::default() }))
    })
    .parameters(&[BOOT])
    .citation("Thamarai Selvi et al. 2010")
    .reconstruction()
    // A job is in two trees, which may be half full.
    .memory(|_, size| 272 * size.items)
}

/// Jobs sorted by some time, and then by ticket.
type SortedJobs = BTreeMap<(Time, u64), Request>;

#[derive(Default)]
struct Hybrid {
    boot: Time,
    scope: Scope,
    /// The urgent jobs.
    by_deadline: SortedJobs,
    /// The jobs that are not yet urgent.
    by_estimate: SortedJobs,
    /// The same jobs as in `by_estimate`, by when they become urgent.
    by_urgency: SortedJobs,
}

fn deadline_key(request: &Request) -> (Time, u64) {
    (request.deadline, request.ticket)
}

fn estimate_key(request: &Request) -> (Time, u64) {
    (request.estimate, request.ticket)
}

fn urgency_key(request: &Request) -> (Time, u64) {
    (request.deadline - 2 * request.estimate, request.ticket)
}

/// The job as it is to a virtual machine, which has any software.
fn without_software(request: &Request) -> Request {
    Request { software: 0, ..*request }
}

impl Hybrid {
    fn promote_urgent_jobs(&mut self, now: Time) {
        while let Some(first) = self.by_urgency.first_entry() {
            let (urgent_from, _) = *first.key();
            if urgent_from > now {
                break;
            }
            let request = first.remove();
            self.by_estimate.remove(&estimate_key(&request));
            self.by_deadline.insert(deadline_key(&request), request);
        }
    }

    /// Starts jobs in the policy's order, until one does not fit.
    fn start_in_order(&mut self, grid: &mut Grid) {
        while let Some((_, &request)) = self.by_deadline.first_key_value() {
            if !self.try_to_start(grid, &request) {
                return;
            }
        }
        // The short jobs are the lower half by estimate, with any that tie with the last of those.
        let mut left_in_lower_half = self.by_estimate.len().div_ceil(2);
        let mut last_estimate = 0;
        while let Some((_, &request)) = self.by_estimate.first_key_value()
            && (left_in_lower_half > 0 || request.estimate == last_estimate)
        {
            if !self.try_to_start(grid, &request) {
                return;
            }
            left_in_lower_half = left_in_lower_half.saturating_sub(1);
            last_estimate = request.estimate;
        }
        while let Some(request) = self.oldest_of_the_longest() {
            if !self.try_to_start(grid, &request) {
                return;
            }
        }
    }

    fn oldest_of_the_longest(&self) -> Option<Request> {
        let (_, longest) = self.by_estimate.last_key_value()?;
        let (_, &oldest) = self.by_estimate.range((longest.estimate, 0)..).next()?;
        Some(oldest)
    }

    fn try_to_start(&mut self, grid: &mut Grid, request: &Request) -> bool {
        let is_virtual = request.software != 0
            && !self.scope.sites.iter().any(|&site| grid.can_run(site, request));
        let needs = if is_virtual { without_software(request) } else { *request };
        let Some(site) = self.scope.fastest_with_room(grid, &needs) else { return false };
        if is_virtual {
            grid.start_virtual(request.job, site, self.boot);
        } else {
            grid.start(request.job, site);
        }
        self.withdraw(grid, request);
        true
    }
}

impl Policy for Hybrid {
    fn begin(&mut self, _: &Grid, scope: Scope) {
        *self = Self { boot: self.boot, scope, ..Self::default() };
    }

    fn arrive(&mut self, grid: &mut Grid, request: Request) {
        if self.scope.admits(grid, &without_software(&request)) {
            self.by_estimate.insert(estimate_key(&request), request);
            self.by_urgency.insert(urgency_key(&request), request);
        }
    }

    fn decide(&mut self, grid: &mut Grid) -> Option<Time> {
        self.promote_urgent_jobs(grid.now());
        self.start_in_order(grid);
        None
    }

    fn withdraw(&mut self, _: &Grid, request: &Request) -> bool {
        self.by_urgency.remove(&urgency_key(request));
        self.by_estimate.remove(&estimate_key(request)).is_some()
            || self.by_deadline.remove(&deadline_key(request)).is_some()
    }
}
