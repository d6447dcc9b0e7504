//! The plain twins of the two backfilling policies: oracles in tests, and baselines in benchmarks.

use crate::queues::Profile;
use crate::{Ending, Grid, Policy, Request, Scope, Time};

/// EASY with a vector for the queue, scanned at each event.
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
        // `None` until a job is blocked; then its reservation, if it can have one.
        let mut blocked: Option<Option<(usize, Time, u32)>> = None;
        let widest =
            self.scope.usable(grid).map(|site| grid.free(site)).max().filter(|&free| free > 0)?;
        self.queue.retain(|request| {
            if request.width > widest && blocked.is_some() {
                return true;
            }
            let end = |site: usize| grid.now() + grid.sites()[site].duration(request.estimate);
            let is_harmless = |site: usize| {
                blocked.flatten().is_none_or(|(at, shadow, spare)| {
                    at != site || end(site) <= shadow || request.width <= spare
                })
            };
            let has_room = |&site: &usize| {
                request.width <= grid.free(site) && grid.can_run(site, request) && is_harmless(site)
            };
            let Some(site) = self.scope.usable(grid).find(has_room) else {
                blocked.get_or_insert_with(|| self.scope.reservation(grid, request));
                return true;
            };
            if let Some(Some((_, _, spare))) = blocked
                .as_mut()
                .filter(|it| it.is_some_and(|(at, shadow, _)| at == site && end(site) > shadow))
            {
                *spare -= request.width;
            }
            grid.start(request.job, site);
            false
        });
        None
    }
}

/// Conservative backfilling that lifts every waiting job and places it again, for sites that never fail.
#[derive(Default)]
pub struct Conservative {
    scope: Scope,
    profiles: Vec<Profile>,
    /// Each job with its site and start.
    queue: Vec<(Request, usize, Time)>,
    must_compress: bool,
}

impl Conservative {
    fn reserve(&mut self, grid: &Grid, request: Request) -> (Request, usize, Time) {
        let duration = |site: usize| grid.sites()[site].duration(request.estimate);
        let slot = |site: usize| {
            Some((site, self.profiles[site].earliest(grid.now(), request.width, duration(site))?))
        };
        let able = self.scope.sites.iter().copied().filter(|&site| grid.can_run(site, &request));
        let (site, start) =
            able.filter_map(slot).min_by_key(|&(_, start)| start).expect("a site that can run it");
        self.profiles[site].take(start..start + duration(site), request.width);
        (request, site, start)
    }

    fn compress(&mut self, grid: &Grid) {
        for at in 0..if std::mem::take(&mut self.must_compress) { self.queue.len() } else { 0 } {
            let (request, site, start) = self.queue[at];
            self.profiles[site]
                .give(start..start + grid.sites()[site].duration(request.estimate), request.width);
            self.queue[at] = self.reserve(grid, request);
        }
    }
}

impl Policy for Conservative {
    fn begin(&mut self, grid: &Grid, scope: Scope) {
        *self = Self {
            scope,
            profiles: grid.sites().iter().map(|site| Profile::new(site.processors)).collect(),
            ..Self::default()
        };
    }

    fn ended(&mut self, grid: &Grid, ending: &Ending) {
        self.profiles[ending.site].give(grid.now()..ending.limit, ending.width);
        self.must_compress = true;
    }

    fn arrive(&mut self, grid: &mut Grid, request: Request) {
        self.compress(grid);
        if self.scope.admits(grid, &request) {
            let reservation = self.reserve(grid, request);
            self.queue.push(reservation);
        }
    }

    fn decide(&mut self, grid: &mut Grid) -> Option<Time> {
        self.compress(grid);
        let now = grid.now();
        self.queue
            .extract_if(.., |(.., start)| *start == now)
            .for_each(|(request, site, _)| grid.start(request.job, site));
        self.queue.iter().map(|&(.., start)| start).min()
    }
}
