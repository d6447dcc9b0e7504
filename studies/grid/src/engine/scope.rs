//! The sites that a policy is in charge of, and the searches over them that most policies need.

use gridsweep_core::{Seed, SimdLevel};

use super::NodeReservation;
use crate::{Grid, Request, Site, Time};

/// The sites that a policy runs: all of them, or one if it is a `local` policy.
#[derive(Debug, Clone)]
pub struct Scope {
    /// The sites' numbers, from the fastest.
    pub sites: Vec<usize>,
    /// Whether the policy is at its site, and so can start jobs there while the link is broken.
    pub is_local: bool,
    /// The policy's own random stream.
    pub seed: Seed,
    /// The widest vector instructions that it may use.
    pub simd: SimdLevel,
}

/// Where and when a blocked job can start, by the running jobs' estimates.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reservation {
    /// The site where it can start soonest.
    pub site: usize,
    /// When enough processors are free there.
    pub shadow_time: Time,
    /// The processors that are free then beyond the job's width. On a cluster with nodes it is 0,
    /// since a count cannot say which are spare.
    pub spare: u32,
}

impl Default for Scope {
    fn default() -> Self {
        Self::everywhere(&[], Seed(0), SimdLevel::OFF)
    }
}

impl Scope {
    pub(crate) fn everywhere(sites: &[Site], seed: Seed, simd: SimdLevel) -> Self {
        let mut fastest_first: Vec<usize> = (0..sites.len()).collect();
        fastest_first.sort_by(|&a, &b| sites[b].speed.total_cmp(&sites[a].speed));
        Self { sites: fastest_first, is_local: false, seed, simd }
    }

    /// The scope of one site's own policy.
    pub(crate) fn local_to(&self, site: usize) -> Self {
        let seed = self.seed.numbered(site as u64);
        Self { sites: vec![site], is_local: true, seed, simd: self.simd }
    }

    /// Whether the policy can start jobs now on this site of its own.
    #[inline]
    pub(crate) fn reaches(&self, grid: &Grid, site: usize) -> bool {
        self.is_local || grid.is_reachable(site)
    }

    /// The sites that the policy can start jobs on now, from the fastest.
    #[inline]
    pub fn usable<'a>(&'a self, grid: &'a Grid) -> impl Iterator<Item = usize> + 'a {
        self.sites.iter().copied().filter(|&site| self.reaches(grid, site))
    }

    /// The fastest usable site that could start the job now.
    #[inline]
    pub fn fastest_with_room(&self, grid: &Grid, request: &Request) -> Option<usize> {
        let mut sites = self.sites.iter().copied();
        sites.find(|&site| grid.has_room(site, request) && self.reaches(grid, site))
    }

    /// Gives whether one of the sites could ever run the job, and rejects the job if none could.
    #[inline]
    pub fn admits(&self, grid: &mut Grid, request: &Request) -> bool {
        let is_possible = self.sites.iter().any(|&site| grid.can_run(site, request));
        if !is_possible {
            grid.reject(request.job);
        }
        is_possible
    }

    /// Finds the soonest start for a job that fits nowhere now, on the faster site if two tie.
    /// There is none while failures leave every site too small or out of reach.
    #[inline]
    pub fn reservation(&self, grid: &Grid, request: &Request) -> Option<Reservation> {
        if let Some(nodes) = grid.nodes() {
            let shadow_time = NodeReservation::new(nodes, request.job)?.shadow_time;
            return Some(Reservation { site: 0, shadow_time, spare: 0 });
        }
        let mut soonest: Option<Reservation> = None;
        for site in self.usable(grid) {
            if grid.can_run(site, request) {
                let too_late = soonest.map_or(Time::MAX, |soonest| soonest.shadow_time);
                soonest = reservation_on(grid, site, request.width, too_late).or(soonest);
            }
        }
        soonest
    }
}

#[inline]
fn reservation_on(grid: &Grid, site: usize, width: u32, too_late: Time) -> Option<Reservation> {
    let mut free = grid.free(site);
    for (time, released) in grid.releases(site) {
        if time >= too_late {
            break;
        }
        free += released;
        if free >= width {
            return Some(Reservation { site, shadow_time: time, spare: free - width });
        }
    }
    None
}
