//! What a broker knows of the sites: a report from each that it can reach, renewed now and then,
//! plus what it has sent there since.

use gridsweep_core::{Key, Kind, Settings, first_least};

use super::network::Network;
use super::roster::{seconds_for, work};
use crate::world::to_f64;
use crate::{Grid, Request, Time};

pub const VIEW_AGE: Key<Time> = Key::new(
    "view_age",
    Kind::Whole(0, 1_000_000_000),
    "Seconds before the broker asks the sites again",
)
.or("300");

pub struct View {
    max_age: Time,
    /// When the sites were last asked, if they have been in this run.
    asked_at: Option<Time>,
    reports: Vec<Report>,
    /// The fewest working processors that any site reported. A job that is no wider, and needs only
    /// `common_software`, can go to any site without further checks.
    least_up: u32,
    common_software: u32,
}

#[derive(Clone, Copy, Default)]
struct Report {
    /// The seconds of queued and running work for each working processor.
    backlog: f64,
    /// The working processors. A site that did not answer seems to have none.
    up: u32,
}

impl View {
    pub fn new(parameters: &Settings) -> Self {
        let max_age = parameters.get(&VIEW_AGE);
        Self { max_age, asked_at: None, reports: Vec::new(), least_up: 0, common_software: 0 }
    }

    /// Forgets an earlier run.
    pub fn forget(&mut self) {
        self.asked_at = None;
    }

    /// Asks every site for a report if the last ones are too old, but at most once an instant.
    #[inline]
    pub fn renew_if_stale(&mut self, grid: &mut Grid, network: &Network) {
        let now = grid.now();
        if self.asked_at.is_some_and(|time| now - time < self.max_age.max(1)) {
            return;
        }
        self.renew(grid, network);
    }

    fn renew(&mut self, grid: &mut Grid, network: &Network) {
        self.asked_at = Some(grid.now());
        self.reports.clear();
        self.least_up = u32::MAX;
        self.common_software = u32::MAX;
        for site in 0..grid.sites().len() {
            let work = network.roster().queued_work(site) + grid.running_work(site);
            let up = if grid.is_reachable(site) { grid.up(site) } else { 0 };
            self.reports.push(Report { backlog: seconds_for(grid, site, work), up });
            self.least_up = self.least_up.min(up);
            self.common_software &= grid.sites()[site].software;
        }
        grid.count_messages(self.reports.len());
    }

    #[inline]
    pub fn backlog(&self, site: usize) -> f64 {
        self.reports[site].backlog
    }

    /// Fills `candidates` with the sites that could run a job, fastest first. Sites that reported
    /// too few working processors are left out, unless that would leave none.
    pub fn find_candidates(
        &self,
        grid: &Grid,
        network: &Network,
        request: &Request,
        candidates: &mut Vec<usize>,
    ) {
        let sites = &network.scope().sites;
        candidates.clone_from(sites);
        if request.width <= self.least_up && request.software & !self.common_software == 0 {
            return;
        }
        let is_able = |&site: &usize| grid.can_run(site, request);
        let is_working = |&site: &usize| request.width <= self.reports[site].up;
        candidates.retain(|site| is_working(site) && is_able(site));
        if candidates.is_empty() {
            candidates.extend(sites.iter().copied().filter(is_able));
        }
    }

    /// What a job would add to a site's backlog.
    #[inline]
    pub fn added_backlog(&self, grid: &Grid, site: usize, request: &Request) -> f64 {
        let work = work(request.width, grid.estimated_duration(site, request));
        to_f64(work) / f64::from(self.reports[site].up.max(request.width))
    }

    /// The candidate with the least backlog, and the first of them on a tie.
    pub fn least_backlogged(&self, candidates: &[usize]) -> usize {
        let (least, _) = first_least(candidates.iter().map(|&site| self.backlog(site)));
        candidates[least]
    }

    /// Sends a job to a site, and counts it in that site's backlog.
    #[inline]
    pub fn assign(
        &mut self,
        grid: &mut Grid,
        network: &mut Network,
        request: Request,
        site: usize,
    ) {
        self.reports[site].backlog += self.added_backlog(grid, site, &request);
        network.send(grid, request, site);
    }
}
