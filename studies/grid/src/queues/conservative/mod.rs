//! Conservative backfilling (Mu'alem and Feitelson 2001): each arrival reserves its earliest slot.
//! After completions the schedule is *compressed*: each waiting job, in arrival order, is lifted
//! and placed again.
//!
//! This gives the schedule of [`crate::textbook::Conservative`] with less work. Each module
//! explains why its shortcut leaves the schedule unchanged.
//!
//! - `calendar` skips the sites on which no room has been freed.
//! - `memo` skips the stretches of a site's `availability` that earlier searches have ruled out.
//! - `burst` moves a row of like jobs in one sweep.
//!
//! Reservations are also made only once they can matter. While the jobs that wait for one site are
//! all equally wide, none can pass another: each has its slot where the jobs before it first leave
//! room. Those slots follow from the running jobs alone, whatever happened earlier. So such jobs
//! simply start in turn, and get their slots when a job of another width arrives.

mod availability;
mod burst;
mod calendar;
mod memo;

use std::collections::VecDeque;

pub use availability::AvailabilityProfile;
use burst::{Burst, Slot};
use calendar::Calendar;
use gridsweep_core::{Failure, Size, checkpoint};

use super::Entry;
use crate::{Ending, Grid, Policy, Request, Scope, Time};

pub(super) fn entry() -> Entry {
    Entry::new("conservative", "Every job has a reservation, which only moves earlier", |_| {
        Ok(Box::new(Conservative::default()))
    })
    .citation("Mu'alem and Feitelson 2001")
    .memory(|_, size| memory(size))
}

fn memory(size: Size) -> u64 {
    /// The most bursts that the estimate allows for. Each completion visits every burst, so a run
    /// with more than this at once would be too slow to finish anyway.
    const MANY_BURSTS: u64 = 1 << 20;
    let jobs = 2 * size_of::<Request>() as u64 * size.items;
    jobs + 400 * size.items.min(MANY_BURSTS) + 4096 * size.resources
}

#[derive(Default)]
struct Conservative {
    scope: Scope,
    calendar: Calendar,
    /// The jobs that have reservations, in the order of arrival.
    bursts: Vec<Burst>,
    /// Jobs of one width that need no reservation yet, in the order of arrival. While there are
    /// any, `bursts` is empty.
    unreserved: VecDeque<Request>,
    /// The jobs that cannot have a reservation, being too wide for the processors that are up.
    stranded: VecDeque<Request>,
    /// When the earliest reservation starts.
    next_start: Option<Time>,
    must_compress: bool,
    must_rebuild: bool,
}

impl Conservative {
    /// Puts a job behind all that wait.
    fn enqueue(&mut self, grid: &Grid, request: Request) {
        let can_pass_none = self.scope.sites.len() == 1
            && self.bursts.is_empty()
            && self.unreserved.front().is_none_or(|first| first.width == request.width);
        if can_pass_none {
            self.unreserved.push_back(request);
            return;
        }
        while let Some(earlier) = self.unreserved.pop_front() {
            self.reserve(grid, earlier);
        }
        self.reserve(grid, request);
    }

    fn earliest_slot(&mut self, grid: &Grid, request: &Request, rank: usize) -> Option<Slot> {
        let site = self.scope.sites[rank];
        if !grid.can_run(site, request) {
            return None;
        }
        let duration = grid.estimated_duration(site, request);
        let starts = grid.now()..Time::MAX;
        let start = self.calendar.earliest_start(rank, starts, request.width, duration)?;
        Some(Slot { start, rank, duration })
    }

    /// Gives a job its earliest slot on any site, behind all the reservations that there are.
    fn reserve(&mut self, grid: &Grid, request: Request) {
        checkpoint(self.bursts.len());
        let ranks = 0..self.scope.sites.len();
        let Some(slot) = ranks.filter_map(|rank| self.earliest_slot(grid, &request, rank)).min()
        else {
            self.stranded.push_back(request);
            return;
        };
        self.calendar.profile(slot.rank).reserve(slot.times(), request.width);
        if self.next_start.is_none_or(|next| slot.start < next) {
            self.next_start = Some(slot.start);
        }
        // With several sites, like jobs may go separate ways, so each is a burst of its own.
        if self.scope.sites.len() == 1
            && let Some(burst) = self.bursts.last_mut()
            && burst.is_continued_by(&request, slot)
        {
            burst.push(request, slot);
        } else {
            self.bursts.push(Burst::new(request, slot));
        }
    }

    /// Acts, once, on all the completions and failures of this instant.
    fn catch_up(&mut self, grid: &Grid) {
        if self.must_rebuild {
            self.must_rebuild = false;
            self.rebuild(grid);
        }
        if self.must_compress {
            self.must_compress = false;
            self.compress(grid);
        }
    }

    fn compress(&mut self, grid: &Grid) {
        let calendar = &mut self.calendar;
        calendar.begin_pass();
        let mut next_start = Time::MAX;
        for burst in &mut self.bursts {
            if calendar.is_loosened(burst.rank()) {
                burst.move_forward(calendar, grid.now());
            }
            for position in 0..calendar.loosened().len() {
                let rank = calendar.loosened()[position];
                let site = self.scope.sites[rank];
                if rank != burst.rank() && grid.can_run(site, burst.first_job()) {
                    let duration = grid.estimated_duration(site, burst.first_job());
                    burst.try_site(calendar, grid.now(), rank, duration);
                }
            }
            next_start = next_start.min(burst.first_start());
        }
        calendar.end_pass();
        self.next_start = (!self.bursts.is_empty()).then_some(next_start);
    }

    /// Makes every reservation anew, after a failure, a repair or an overrun.
    fn rebuild(&mut self, grid: &Grid) {
        let profiles = self.scope.sites.iter().map(|&site| self.unreserved_profile(grid, site));
        self.calendar = Calendar::new(profiles.collect());
        self.next_start = None;
        let mut jobs: Vec<Request> = self.bursts.drain(..).flat_map(Burst::into_jobs).collect();
        jobs.extend(self.unreserved.drain(..));
        jobs.extend(self.stranded.drain(..));
        jobs.sort_unstable_by_key(|request| request.ticket);
        for request in jobs {
            self.enqueue(grid, request);
        }
    }

    /// A site's profile with only its running jobs. Nobody knows when a failure will end, so it
    /// counts only on what works now.
    fn unreserved_profile(&self, grid: &Grid, site: usize) -> AvailabilityProfile {
        let processors = if self.scope.reaches(grid, site) { grid.up(site) } else { 0 };
        let mut profile = AvailabilityProfile::new(processors);
        for (limit, width) in grid.releases(site) {
            profile.reserve(grid.now()..limit, width);
        }
        profile
    }

    fn start_unreserved_jobs(&mut self, grid: &mut Grid) {
        while let Some(request) = self.unreserved.front()
            && let Some(site) = self.scope.fastest_with_room(grid, request)
        {
            let limit = grid.now() + grid.estimated_duration(site, request);
            self.calendar.profile(0).reserve(grid.now()..limit, request.width);
            grid.start(request.job, site);
            self.unreserved.pop_front();
        }
    }

    fn start_due_jobs(&mut self, grid: &mut Grid) {
        self.bursts.retain_mut(|burst| {
            let site = self.scope.sites[burst.rank()];
            if let Some(jobs) = burst.take_due(grid.now()) {
                for request in jobs {
                    grid.start(request.job, site);
                }
            }
            !burst.is_empty()
        });
        self.next_start = self.bursts.iter().map(Burst::first_start).min();
    }
}

impl Policy for Conservative {
    fn begin(&mut self, grid: &Grid, scope: Scope) {
        *self = Self { scope, ..Self::default() };
        self.rebuild(grid);
    }

    fn ended(&mut self, grid: &Grid, ending: &Ending) {
        if let Some(rank) = self.scope.sites.iter().position(|&site| site == ending.site) {
            self.calendar.profile(rank).forget_before(grid.now());
            self.calendar.release(rank, grid.now()..ending.limit, ending.width, grid.now());
            self.must_compress = true;
        }
    }

    fn site_changed(&mut self, _: &Grid, _: usize) {
        self.must_rebuild = true;
    }

    fn arrive(&mut self, grid: &mut Grid, request: Request) {
        if grid.nodes().is_some() {
            let cause = "`conservative` plans for pools of processors; on nodes, `slurm` reserves";
            return grid.fail(Failure::fatal(format!("{cause} for every job")));
        }
        self.catch_up(grid);
        if self.scope.admits(grid, &request) {
            self.enqueue(grid, request);
        }
    }

    fn decide(&mut self, grid: &mut Grid) -> Option<Time> {
        self.catch_up(grid);
        self.start_unreserved_jobs(grid);
        if self.next_start == Some(grid.now()) {
            self.start_due_jobs(grid);
        }
        self.next_start
    }

    fn withdraw(&mut self, grid: &Grid, request: &Request) -> bool {
        for (position, burst) in self.bursts.iter_mut().enumerate() {
            if burst.withdraw(&mut self.calendar, grid.now(), request) {
                if burst.is_empty() {
                    self.bursts.remove(position);
                }
                self.must_compress = true;
                return true;
            }
        }
        remove(&mut self.unreserved, request) || remove(&mut self.stranded, request)
    }
}

/// Takes a job from a list, and gives whether it was there.
fn remove(jobs: &mut VecDeque<Request>, request: &Request) -> bool {
    let position = jobs.iter().position(|job| job == request);
    position.and_then(|position| jobs.remove(position)).is_some()
}
