//! Conservative backfilling (Mu'alem and Feitelson 2001): each arrival reserves its earliest slot.
//! After completions, each waiting job in arrival order is lifted and placed again.
//!
//! Two facts make that quick, with the same result. A job can move only into room that was freed
//! since its last turn, so only that room is searched. And like jobs that arrived in a row are
//! interchangeable, so when each would take the slot of the one before, only one slot changes.

mod profile;

use std::collections::VecDeque;
use std::ops::Range;

pub use profile::Profile;

use super::Entry;
use crate::{Ending, Grid, Policy, Request, Scope, Time};

pub(super) fn entry() -> Entry {
    Entry::new("conservative", "Every job has a reservation, which only moves earlier", |_| {
        Ok(Box::new(Conservative::default()))
    })
    .citation("Mu'alem and Feitelson 2001")
}

#[derive(Default)]
struct Conservative {
    scope: Scope,
    plan: Plan,
    /// In the order of arrival.
    runs: Vec<Run>,
    /// Too wide for the processors that are up.
    stranded: Vec<Request>,
    next_start: Option<Time>,
    must_compress: bool,
    must_rebuild: bool,
}

/// Sites go by their position in the scope, so the lower is the faster.
#[derive(Default)]
struct Plan {
    profiles: Vec<Profile>,
    /// What has been freed since the last pass began.
    freed: Vec<Freed>,
    /// The most that is free in any of that.
    roomiest: u32,
}

#[derive(Clone)]
struct Freed {
    place: usize,
    during: Range<Time>,
    room: u32,
}

/// Like jobs that arrived in a row. With several sites, it is always one job.
struct Run {
    width: u32,
    place: usize,
    duration: Time,
    /// How much of [`Plan::freed`] it has seen.
    seen: usize,
    last_start: Time,
    jobs: VecDeque<Request>,
    /// In order, one for each job.
    starts: VecDeque<Time>,
}

impl Plan {
    fn free(&mut self, place: usize, during: Range<Time>, width: u32) {
        let room = self.profiles[place].give(during.clone(), width);
        self.roomiest = self.roomiest.max(room);
        self.freed.extend((room > 0).then_some(Freed { place, during, room }));
    }
}

impl Run {
    /// Moves into freed room at its own site, until no job of it can start sooner there.
    fn advance(&mut self, plan: &mut Plan, now: Time, mut within: Range<Time>) {
        while let Some(room) = plan.profiles[self.place].stretch(
            now,
            within.start..within.end.min(self.last_start),
            self.width,
            self.duration,
        ) {
            // A job that starts before the room ends has its own slot to go on into.
            let is_whole = room.end - room.start == self.duration;
            let reached = if is_whole {
                self.starts.len()
            } else {
                self.starts.partition_point(|&start| start <= room.end)
            };
            let Some(old) = reached
                .checked_sub(1)
                .filter(|&at| self.starts[at] > room.start)
                .and_then(|at| self.starts.remove(at))
            else {
                within.start = room.end;
                continue;
            };
            let (new, duration) = (room.start, self.duration);
            self.starts.insert(self.starts.partition_point(|&start| start <= new), new);
            self.last_start = self.starts[self.starts.len() - 1];
            plan.profiles[self.place].take(new..old.min(new + duration), self.width);
            plan.free(self.place, old.max(new + duration)..old + duration, self.width);
        }
    }

    /// Moves its one job to freed room at another site, if it would start sooner there, or as soon
    /// and on a faster site.
    fn migrate(
        &mut self,
        plan: &mut Plan,
        now: Time,
        place: usize,
        mut within: Range<Time>,
        duration: Time,
    ) {
        while let Some(room) =
            plan.profiles[place].stretch(now, within.clone(), self.width, duration)
        {
            if (room.start, place) > (self.last_start, self.place) {
                return;
            }
            if room.end - room.start == duration {
                plan.profiles[place].take(room.clone(), self.width);
                plan.free(self.place, self.last_start..self.last_start + self.duration, self.width);
                (self.place, self.duration, self.last_start, self.starts[0]) =
                    (place, duration, room.start, room.start);
                return;
            }
            within.start = room.end;
        }
    }
}

impl Conservative {
    fn reserve(&mut self, grid: &Grid, request: Request) {
        let slot = |(place, &site): (usize, &usize)| {
            let duration = grid.sites()[site].duration(request.estimate);
            let start = grid.can_run(site, &request).then(|| {
                self.plan.profiles[place].earliest(grid.now(), request.width, duration)
            })??;
            Some((start, place, duration))
        };
        let Some((start, place, duration)) =
            self.scope.sites.iter().enumerate().filter_map(slot).min()
        else {
            return self.stranded.push(request);
        };
        self.plan.profiles[place].take(start..start + duration, request.width);
        self.next_start = Some(self.next_start.map_or(start, |next| next.min(start)));
        let is_like = |run: &&mut Run| {
            (run.width, run.duration) == (request.width, duration) && run.last_start <= start
        };
        if let Some(run) =
            self.runs.last_mut().filter(is_like).filter(|_| self.scope.sites.len() == 1)
        {
            run.jobs.push_back(request);
            run.starts.push_back(start);
            run.last_start = start;
        } else {
            let (jobs, starts, seen) = ([request].into(), [start].into(), self.plan.freed.len());
            self.runs.push(Run {
                width: request.width,
                place,
                duration,
                seen,
                last_start: start,
                jobs,
                starts,
            });
        }
    }

    /// Acts on the completions and failures of this instant.
    fn update(&mut self, grid: &Grid) {
        if std::mem::take(&mut self.must_rebuild) {
            self.rebuild(grid);
        }
        if std::mem::take(&mut self.must_compress) {
            self.compress(grid);
        }
    }

    fn compress(&mut self, grid: &Grid) {
        let (plan, now) = (&mut self.plan, grid.now());
        let old = plan.freed.len();
        for run in &mut self.runs {
            if run.width > plan.roomiest {
                run.seen = plan.freed.len();
            }
            while let Some(Freed { place, during, room }) = plan.freed.get(run.seen).cloned() {
                run.seen += 1;
                let site = self.scope.sites[place];
                if room < run.width {
                    continue;
                } else if place == run.place && during.start < run.last_start {
                    run.advance(plan, now, during);
                } else if place != run.place && grid.can_run(site, &run.jobs[0]) {
                    run.migrate(
                        plan,
                        now,
                        place,
                        during,
                        grid.sites()[site].duration(run.jobs[0].estimate),
                    );
                }
            }
        }
        plan.freed.drain(..old);
        plan.roomiest = plan.freed.iter().map(|freed| freed.room).max().unwrap_or(0);
        self.runs.iter_mut().for_each(|run| run.seen -= old);
        self.next_start = self.runs.iter().map(|run| run.starts[0]).min();
    }

    /// Nobody knows when a failure will end, so reservations count only on what works now.
    fn rebuild(&mut self, grid: &Grid) {
        let profile = |&site: &usize| {
            let mut profile = Profile::new(if self.scope.is_local || grid.is_reachable(site) {
                grid.up(site)
            } else {
                0
            });
            grid.releases(site).for_each(|(limit, width)| profile.take(grid.now()..limit, width));
            profile
        };
        self.plan =
            Plan { profiles: self.scope.sites.iter().map(profile).collect(), ..Plan::default() };
        let mut jobs: Vec<Request> =
            self.runs.drain(..).flat_map(|run| run.jobs).chain(self.stranded.drain(..)).collect();
        jobs.sort_unstable_by_key(|request| request.ticket);
        self.next_start = None;
        jobs.into_iter().for_each(|request| self.reserve(grid, request));
    }
}

impl Policy for Conservative {
    fn begin(&mut self, grid: &Grid, scope: Scope) {
        *self = Self { scope, ..Self::default() };
        self.rebuild(grid);
    }

    fn ended(&mut self, grid: &Grid, ending: &Ending) {
        if let Some(place) = self.scope.sites.iter().position(|&site| site == ending.site) {
            self.plan.profiles[place].forget(grid.now());
            self.plan.free(place, grid.now()..ending.limit, ending.width);
            self.must_compress = true;
        }
    }

    fn site_changed(&mut self, _: &Grid, _: usize) {
        self.must_rebuild = true;
    }

    fn arrive(&mut self, grid: &mut Grid, request: Request) {
        self.update(grid);
        if self.scope.admits(grid, &request) {
            self.reserve(grid, request);
        }
    }

    fn decide(&mut self, grid: &mut Grid) -> Option<Time> {
        self.update(grid);
        let now = grid.now();
        if self.next_start == Some(now) {
            self.runs.retain_mut(|run| {
                while let Some(request) = run
                    .starts
                    .pop_front_if(|start| *start == now)
                    .and_then(|_| run.jobs.pop_front())
                {
                    grid.start(request.job, self.scope.sites[run.place]);
                }
                !run.jobs.is_empty()
            });
            self.next_start = self.runs.iter().map(|run| run.starts[0]).min();
        }
        self.next_start
    }

    fn withdraw(&mut self, _: &Grid, request: &Request) -> bool {
        let holder = self
            .runs
            .iter_mut()
            .find_map(|run| Some((run.jobs.iter().position(|job| job == request)?, run)));
        let Some((position, run)) = holder else {
            return self.stranded.extract_if(.., |job| job == request).count() > 0;
        };
        // Those behind it move up, so it is the last slot that is given up.
        run.jobs.remove(position);
        run.starts.pop_back();
        self.plan.free(run.place, run.last_start..run.last_start + run.duration, run.width);
        run.last_start = run.starts.back().copied().unwrap_or_default();
        self.runs.retain(|run| !run.jobs.is_empty());
        self.must_compress = true;
        true
    }
}
