//! The plain twins of the backfilling policies: oracles in tests, and baselines in benchmarks.

use std::ops::Range;

use crate::queues::AvailabilityProfile;
pub use crate::slurm::plain_slurm as slurm;
use crate::{Ending, Grid, Policy, Request, Reservation, Scope, Time};

/// EASY with a vector for the queue, which it scans at each event.
#[derive(Default)]
pub struct Easy {
    scope: Scope,
    queue: Vec<Request>,
}

impl Policy for Easy {
    fn begin(&mut self, _: &Grid, scope: Scope) {
        *self = Self { scope, queue: Vec::new() };
    }

    fn arrive(&mut self, grid: &mut Grid, request: Request) {
        if self.scope.admits(grid, &request) {
            self.queue.push(request);
        }
    }

    fn decide(&mut self, grid: &mut Grid) -> Option<Time> {
        let scope = &self.scope;
        let most_free = scope.usable(grid).map(|site| grid.free(site)).max().unwrap_or(0);
        if most_free == 0 {
            return None;
        }
        // The head is the first job that cannot start now, and it alone may get a reservation.
        // Jobs are started inside `retain`, which keeps those that must go on waiting.
        let mut head_is_blocked = false;
        let mut reservation = None;
        self.queue.retain(|request| {
            if head_is_blocked && request.width > most_free {
                return true;
            }
            let has_started = try_to_start(grid, scope, request, &mut reservation);
            if !has_started && !head_is_blocked {
                head_is_blocked = true;
                reservation = scope.reservation(grid, request);
            }
            !has_started
        });
        None
    }
}

/// Starts a job on the fastest site where it fits and does not delay the reservation, if any does.
fn try_to_start(
    grid: &mut Grid,
    scope: &Scope,
    request: &Request,
    reservation: &mut Option<Reservation>,
) -> bool {
    for &site in &scope.sites {
        if !scope.reaches(grid, site) || !grid.has_room(site, request) {
            continue;
        }
        // A job that would still be running when the reserved job is due to start, at the shadow
        // time, may take only the processors that the reserved job leaves spare.
        if let Some(reservation) = reservation
            && reservation.site == site
            && grid.now() + grid.estimated_duration(site, request) > reservation.shadow_time
        {
            if request.width > reservation.spare {
                continue;
            }
            reservation.spare -= request.width;
        }
        grid.start(request.job, site);
        return true;
    }
    false
}

/// Conservative backfilling that lifts every waiting job and places it again. It is only for sites
/// that never fail.
#[derive(Default)]
pub struct Conservative {
    scope: Scope,
    profiles: Vec<AvailabilityProfile>,
    queue: Vec<Booking>,
    must_compress: bool,
    has_overrun: bool,
}

/// A waiting job and its slot.
#[derive(Clone)]
struct Booking {
    request: Request,
    site: usize,
    during: Range<Time>,
}

impl Conservative {
    fn earliest_on(&self, grid: &Grid, request: Request, site: usize) -> Option<Booking> {
        let duration = grid.estimated_duration(site, &request);
        let starts = grid.now()..Time::MAX;
        let start = self.profiles[site].earliest_start(starts, request.width, duration)?;
        Some(Booking { request, site, during: start..start + duration })
    }

    fn book(&mut self, grid: &Grid, request: Request) -> Booking {
        let sites = self.scope.sites.iter().copied();
        let booking = sites
            .filter(|&site| grid.can_run(site, &request))
            .filter_map(|site| self.earliest_on(grid, request, site))
            .min_by_key(|booking| booking.during.start)
            .expect("a site that can run it");
        self.profiles[booking.site].reserve(booking.during.clone(), request.width);
        booking
    }

    /// Forgets every booking, since a job that overran may be in their way, and makes them again.
    fn book_anew(&mut self, grid: &Grid) {
        for (site, profile) in self.profiles.iter_mut().enumerate() {
            *profile = AvailabilityProfile::new(grid.up(site));
            for (limit, width) in grid.releases(site) {
                profile.reserve(grid.now()..limit, width);
            }
        }
        for position in 0..self.queue.len() {
            self.queue[position] = self.book(grid, self.queue[position].request);
        }
    }

    /// If a job has ended since the last call, books each waiting job again in order of arrival,
    /// so that it can move up into any time that was freed.
    fn compress(&mut self, grid: &Grid) {
        if self.has_overrun {
            self.has_overrun = false;
            self.book_anew(grid);
        }
        if !self.must_compress {
            return;
        }
        self.must_compress = false;
        for position in 0..self.queue.len() {
            let Booking { request, site, during } = self.queue[position].clone();
            self.profiles[site].release(during, request.width);
            self.queue[position] = self.book(grid, request);
        }
    }
}

impl Policy for Conservative {
    fn begin(&mut self, grid: &Grid, scope: Scope) {
        let profiles = grid.sites().iter().map(|site| AvailabilityProfile::new(site.processors));
        *self = Self { scope, profiles: profiles.collect(), ..Self::default() };
    }

    fn ended(&mut self, grid: &Grid, ending: &Ending) {
        self.profiles[ending.site].release(grid.now()..ending.limit, ending.width);
        self.must_compress = true;
    }

    fn site_changed(&mut self, _: &Grid, _: usize) {
        self.has_overrun = true;
    }

    fn arrive(&mut self, grid: &mut Grid, request: Request) {
        self.compress(grid);
        if self.scope.admits(grid, &request) {
            let booking = self.book(grid, request);
            self.queue.push(booking);
        }
    }

    fn decide(&mut self, grid: &mut Grid) -> Option<Time> {
        self.compress(grid);
        let now = grid.now();
        for booking in self.queue.extract_if(.., |booking| booking.during.start == now) {
            grid.start(booking.request.job, booking.site);
        }
        self.queue.iter().map(|booking| booking.during.start).min()
    }
}
