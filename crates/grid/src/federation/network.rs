//! The sites' own queues, and the jobs on their way to them.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Grid, Policy, Request, Scope, Time};

pub struct Network {
    pub scope: Scope,
    pub latency: Time,
    make_local: Box<dyn Fn() -> Box<dyn Policy>>,
    sites: Vec<Station>,
    /// By time of arrival and ticket, each with its site and whether it needs that site's link.
    in_transit: BTreeMap<(Time, u64), (Request, usize, bool)>,
    /// When each site's queue next wants to decide.
    wakes: BTreeSet<(Time, usize)>,
    /// Sites where something has happened in this instant.
    stirred: Vec<usize>,
}

struct Station {
    policy: Box<dyn Policy>,
    /// By job.
    queue: BTreeMap<u32, Queued>,
    /// Sums over the queue, of processor-seconds by the estimates and of arrival times.
    queued_work: i128,
    arrivals: i128,
    /// Jobs that wait for its link to be mended.
    held: Vec<Request>,
    wake: Option<Time>,
}

#[derive(Clone, Copy)]
pub struct Queued {
    pub request: Request,
    pub since: Time,
    pub last_offered: Option<Time>,
}

/// The processor-seconds that a job would take on a site, by its estimate.
pub fn work(grid: &Grid, site: usize, request: &Request) -> i128 {
    i128::from(request.width) * i128::from(grid.sites()[site].duration(request.estimate))
}

/// The seconds that a site's working processors would need for some work. One that is all down
/// counts as having a sliver of one.
pub fn per_processor(grid: &Grid, site: usize, work: f64) -> f64 {
    work / f64::from(grid.up(site)).max(1e-3)
}

impl Network {
    pub fn new(make_local: Box<dyn Fn() -> Box<dyn Policy>>, latency: Time) -> Self {
        Self {
            scope: Scope::default(),
            latency,
            make_local,
            sites: Vec::new(),
            in_transit: BTreeMap::new(),
            wakes: BTreeSet::new(),
            stirred: Vec::new(),
        }
    }

    pub fn begin(&mut self, grid: &Grid, scope: Scope) {
        let station = |site: usize| {
            let mut policy = (self.make_local)();
            policy.begin(
                grid,
                Scope {
                    sites: vec![site],
                    is_local: true,
                    seed: scope.seed.numbered(site as u64),
                    simd: scope.simd,
                },
            );
            Station {
                policy,
                queue: BTreeMap::new(),
                queued_work: 0,
                arrivals: 0,
                held: Vec::new(),
                wake: None,
            }
        };
        self.sites = (0..grid.sites().len()).map(station).collect();
        (self.scope, self.in_transit, self.wakes, self.stirred) =
            (scope, BTreeMap::new(), BTreeSet::new(), Vec::new());
    }

    /// A site's policy, which will then decide in this instant.
    pub fn stir(&mut self, site: usize) -> &mut dyn Policy {
        self.stirred.push(site);
        &mut *self.sites[site].policy
    }

    /// Whether any site has seen anything in this instant.
    pub fn is_stirred(&self, now: Time) -> bool {
        !self.stirred.is_empty()
            || self.in_transit.first_key_value().is_some_and(|(key, _)| key.0 <= now)
    }

    /// Over the site's link, as a message.
    pub fn send(&mut self, grid: &mut Grid, request: Request, site: usize) {
        grid.count_messages(1);
        self.in_transit.insert((grid.now() + self.latency, request.ticket), (request, site, true));
    }

    /// From within the site.
    pub fn keep(&mut self, grid: &Grid, request: Request, site: usize) {
        self.in_transit.insert((grid.now(), request.ticket), (request, site, false));
    }

    pub fn withdraw(&mut self, grid: &Grid, request: &Request, site: usize) -> bool {
        let is_withdrawn = self.stir(site).withdraw(grid, request);
        if is_withdrawn {
            self.sites[site].dequeue(grid, site, request.job);
        }
        is_withdrawn
    }

    pub fn queue(&mut self, site: usize) -> impl Iterator<Item = &mut Queued> {
        self.sites[site].queue.values_mut()
    }

    pub fn queued_work(&self, site: usize) -> f64 {
        self.sites[site].queued_work as f64
    }

    /// How long the jobs in a site's queue have been there, on average.
    pub fn mean_age(&self, site: usize, now: Time) -> f64 {
        let Station { queue, arrivals, .. } = &self.sites[site];
        (i128::from(now) * queue.len() as i128 - arrivals) as f64 / queue.len().max(1) as f64
    }

    /// Delivers what is due and lets the sites decide. Gives when it next has something to do.
    pub fn run(&mut self, grid: &mut Grid) -> Option<Time> {
        let now = grid.now();
        let mut due = Vec::new();
        for &site in self.stirred.iter().filter(|&&site| grid.is_reachable(site)) {
            due.extend(self.sites[site].held.drain(..).map(|request| (request, site, true)));
        }
        due.extend(std::iter::from_fn(|| {
            self.in_transit.first_entry().filter(|it| it.key().0 <= now).map(|it| it.remove())
        }));
        for (request, site, needs_link) in due {
            if needs_link && !grid.is_reachable(site) {
                self.sites[site].held.push(request);
            } else {
                self.sites[site].enqueue(grid, site, request);
                self.stirred.push(site);
            }
        }
        self.stirred.extend(self.wakes.range(..=(now, usize::MAX)).map(|&(_, site)| site));
        self.stirred.sort_unstable();
        self.stirred.dedup();
        for site in self.stirred.drain(..) {
            let station = &mut self.sites[site];
            let wake = station.with_policy(grid, site, |policy, grid| policy.decide(grid));
            if let Some(old) = std::mem::replace(&mut station.wake, wake) {
                self.wakes.remove(&(old, site));
            }
            self.wakes.extend(wake.map(|wake| (wake, site)));
        }
        self.in_transit
            .keys()
            .next()
            .map(|key| key.0)
            .into_iter()
            .chain(self.wakes.first().map(|wake| wake.0))
            .min()
    }
}

impl Station {
    fn enqueue(&mut self, grid: &mut Grid, site: usize, request: Request) {
        self.queue.insert(request.job, Queued { request, since: grid.now(), last_offered: None });
        self.queued_work += work(grid, site, &request);
        self.arrivals += i128::from(grid.now());
        self.with_policy(grid, site, |policy, grid| policy.arrive(grid, request));
    }

    fn dequeue(&mut self, grid: &Grid, site: usize, job: u32) {
        if let Some(Queued { request, since, .. }) = self.queue.remove(&job) {
            self.queued_work -= work(grid, site, &request);
            self.arrivals -= i128::from(since);
        }
    }

    /// Calls the policy, and takes the jobs that it starts off the queue.
    fn with_policy<T>(
        &mut self,
        grid: &mut Grid,
        site: usize,
        call: impl FnOnce(&mut dyn Policy, &mut Grid) -> T,
    ) -> T {
        let before = grid.started(usize::MAX).0;
        let result = call(&mut *self.policy, grid);
        grid.started(before).1.for_each(|job| self.dequeue(grid, site, job));
        result
    }
}
