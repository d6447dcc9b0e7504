//! What a grid policy is, and what it is told.

use gridsweep_core::{Seed, SimdLevel};

use crate::{Grid, Site, Time};

/// At each instant its methods are called in the order given here. It must in the end start or
/// reject every job that arrives.
pub trait Policy {
    /// Forgets any earlier run.
    fn begin(&mut self, grid: &Grid, scope: Scope);

    fn ended(&mut self, _grid: &Grid, _ending: &Ending) {}

    /// Processors went down or came back there, or its link did.
    fn site_changed(&mut self, _grid: &Grid, _site: usize) {}

    /// A new job, or a killed one that is submitted again.
    fn arrive(&mut self, grid: &mut Grid, request: Request);

    /// May give a later time at which to decide again, if nothing else happens first.
    fn decide(&mut self, grid: &mut Grid) -> Option<Time>;

    /// Takes a waiting job out of its queue, if it can.
    fn withdraw(&mut self, _grid: &Grid, _request: &Request) -> bool {
        false
    }
}

/// A job without its run time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Request {
    pub job: u32,
    pub width: u32,
    pub estimate: Time,
    /// Counts submissions, so it gives the order of arrival.
    pub ticket: u64,
    pub deadline: Time,
    pub user: u32,
    pub home: u32,
    pub software: u32,
}

#[derive(Debug, Clone, Copy)]
pub struct Ending {
    pub job: u32,
    pub site: usize,
    pub width: u32,
    /// When its estimate would have run out.
    pub limit: Time,
    pub succeeded: bool,
    pub will_retry: bool,
}

/// The sites that a policy runs, and its means.
#[derive(Debug, Clone)]
pub struct Scope {
    /// From the fastest.
    pub sites: Vec<usize>,
    /// A policy at a site can start jobs there even while its link is broken.
    pub is_local: bool,
    pub seed: Seed,
    pub simd: SimdLevel,
}

impl Default for Scope {
    fn default() -> Self {
        Self::everywhere(&[], Seed(0), SimdLevel::OFF)
    }
}

impl Scope {
    pub(crate) fn everywhere(sites: &[Site], seed: Seed, simd: SimdLevel) -> Self {
        let mut order: Vec<usize> = (0..sites.len()).collect();
        order.sort_by(|&a, &b| sites[b].speed.total_cmp(&sites[a].speed));
        Self { sites: order, is_local: false, seed, simd }
    }

    /// Those of its sites that it can start jobs on now.
    #[inline]
    pub fn usable<'a>(&'a self, grid: &'a Grid) -> impl Iterator<Item = usize> + 'a {
        self.sites.iter().copied().filter(|&site| self.is_local || grid.is_reachable(site))
    }

    #[inline]
    pub fn fastest_with_room(&self, grid: &Grid, request: &Request) -> Option<usize> {
        self.usable(grid)
            .find(|&site| request.width <= grid.free(site) && grid.can_run(site, request))
    }

    /// Rejects the job unless one of its sites could run it.
    #[inline]
    pub fn admits(&self, grid: &mut Grid, request: &Request) -> bool {
        let is_possible = self.sites.iter().any(|&site| grid.can_run(site, request));
        if !is_possible {
            grid.reject(request.job);
        }
        is_possible
    }

    /// The site where a job that fits nowhere now could start soonest, by the estimates; when; and
    /// how many processors would be spare then.
    pub fn reservation(&self, grid: &Grid, request: &Request) -> Option<(usize, Time, u32)> {
        let on = |site: usize| {
            let mut free = grid.free(site);
            let mut is_enough = |&(_, released): &(Time, u32)| {
                free += released;
                free >= request.width
            };
            let (time, _) = grid.releases(site).find(|release| is_enough(release))?;
            Some((site, time, free - request.width))
        };
        self.usable(grid)
            .filter(|&site| grid.can_run(site, request))
            .filter_map(on)
            .min_by_key(|&(_, time, _)| time)
    }
}
