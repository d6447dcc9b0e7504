//! Conservative backfilling (Mu'alem and Feitelson 2001): each arrival reserves its earliest slot.
//! After completions, each waiting job in arrival order is lifted and placed again.
//!
//! Like jobs that arrived in a row are interchangeable. So where each would take the slot of the
//! one before, only one slot changes here, and a thousand of them cost one sweep of the profile.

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
    /// For each, the number of the last pass that must look at it, since room was freed there.
    stale_until: Vec<u64>,
    /// Those that this pass must look at.
    stale: Vec<usize>,
    pass: u64,
}

/// Like jobs that arrived in a row. With several sites, it is always one job.
struct Run {
    width: u32,
    place: usize,
    duration: Time,
    last_start: Time,
    jobs: VecDeque<Request>,
    /// In order, one for each job.
    starts: VecDeque<Time>,
}

impl Plan {
    fn free(&mut self, place: usize, during: Range<Time>, width: u32) {
        if during.is_empty() {
            return;
        }
        self.profiles[place].give(during, width);
        // The jobs that have had their turn in this pass will see it in the next.
        if std::mem::replace(&mut self.stale_until[place], self.pass + 1) < self.pass {
            self.stale.push(place);
        }
    }
}

impl Run {
    /// Moves its jobs forward at its own site, until none can start sooner there.
    fn advance(&mut self, plan: &mut Plan, mut from: Time) {
        let (duration, mut passed) = (self.duration, 0);
        loop {
            // A job that starts before the room ends has its own slot to go on into.
            let is_usable = |room: &Range<Time>| {
                while self.starts[passed] <= room.start {
                    passed += 1;
                }
                room.end - room.start >= duration || self.starts[passed] <= room.end
            };
            let Some(room) =
                plan.profiles[self.place].find(from..self.last_start, self.width, is_usable)
            else {
                return;
            };
            let is_whole = room.end - room.start >= duration;
            let reached = if is_whole {
                self.starts.len()
            } else {
                self.starts.partition_point(|&start| start <= room.end)
            };
            let (new, old) = (room.start, self.starts.remove(reached - 1).expect("a later start"));
            self.starts.insert(passed, new);
            (from, self.last_start) = (new, self.starts[self.starts.len() - 1]);
            plan.profiles[self.place].take(new..old.min(new + duration), self.width);
            plan.free(self.place, old.max(new + duration)..old + duration, self.width);
        }
    }

    /// Moves its one job to another site if it would start sooner there, or as soon and that is faster.
    fn migrate(&mut self, plan: &mut Plan, now: Time, place: usize, duration: Time) {
        let before = self.last_start + Time::from(place < self.place);
        if let Some(Range { start, .. }) =
            plan.profiles[place]
                .find(now..before, self.width, |room| room.end - room.start >= duration)
        {
            plan.profiles[place].take(start..start + duration, self.width);
            plan.free(self.place, self.last_start..self.last_start + self.duration, self.width);
            (self.place, self.duration, self.last_start, self.starts[0]) =
                (place, duration, start, start);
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
            let (jobs, starts) = ([request].into(), [start].into());
            self.runs.push(Run {
                width: request.width,
                place,
                duration,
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
        for run in &mut self.runs {
            if plan.stale_until[run.place] >= plan.pass {
                run.advance(plan, now);
            }
            for at in 0..plan.stale.len() {
                let (place, site) = (plan.stale[at], self.scope.sites[plan.stale[at]]);
                if place != run.place && grid.can_run(site, &run.jobs[0]) {
                    run.migrate(
                        plan,
                        now,
                        place,
                        grid.sites()[site].duration(run.jobs[0].estimate),
                    );
                }
            }
        }
        plan.pass += 1;
        plan.stale.retain(|&place| plan.stale_until[place] >= plan.pass);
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
        let profiles = self.scope.sites.iter().map(profile).collect();
        self.plan = Plan {
            profiles,
            stale_until: vec![0; self.scope.sites.len()],
            stale: Vec::new(),
            pass: 1,
        };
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
