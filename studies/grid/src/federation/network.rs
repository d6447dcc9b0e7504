//! The sites' queues, and the jobs on their way to them.
//!
//! A site's policy decides only in the instants when the site is *active*: when a job arrives or
//! ends there or is withdrawn, when the site fails or is mended, or when the policy asked to wake.
//! An instant therefore costs nothing for the sites that it does not touch.

use std::collections::{BTreeSet, VecDeque};

use gridsweep_core::{Failure, Nested};

use super::earlier;
use super::offers::Offers;
use super::roster::Roster;
use super::site_queue::SiteQueue;
use crate::{Ending, Grid, GridStudy, Request, Scope, Time};

pub struct Network {
    /// The policy that each site runs.
    local: Nested<GridStudy>,
    latency: Time,
    scope: Scope,
    sites: Vec<Station>,
    roster: Roster,
    /// The jobs on their way, each with its time of arrival. All take equally long, so they arrive
    /// in this order.
    in_transit: VecDeque<(Time, Transfer)>,
    /// The jobs that reach a site in this instant.
    due: Vec<Transfer>,
    /// Each time at which a policy has asked to wake, with its site.
    wakes: BTreeSet<(Time, usize)>,
    /// The sites that are active in this instant. One may be listed several times.
    active_sites: Vec<usize>,
    /// Why the sites' policies could not be made. `begin` has no way to fail the run, so the
    /// failure is kept here for `has_begun` to report.
    failure_to_begin: Option<Failure>,
}

/// A site's end of the network.
struct Station {
    queue: SiteQueue,
    /// The jobs that came while its link was broken.
    held: Vec<Request>,
    /// Its entry in [`Network::wakes`].
    wake: Option<Time>,
}

/// A job on its way to a site.
struct Transfer {
    request: Request,
    site: usize,
    /// Whether it comes from outside the site.
    needs_link: bool,
}

/// What a dispatcher uses.
impl Network {
    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// The seconds that a message takes.
    pub fn latency(&self) -> Time {
        self.latency
    }

    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// Whether any site has been active in this instant, or is about to receive a job in it.
    #[inline]
    pub fn has_activity(&self, now: Time) -> bool {
        !self.active_sites.is_empty()
            || !self.due.is_empty()
            || self.next_delivery().is_some_and(|time| time <= now)
    }

    /// Sends a job over a site's link, as a message.
    #[inline]
    pub fn send(&mut self, grid: &mut Grid, request: Request, site: usize) {
        grid.count_messages(1);
        let transfer = Transfer { request, site, needs_link: true };
        self.in_transit.push_back((grid.now() + self.latency, transfer));
    }

    /// Queues a job at the site where it already is, which takes no message and no time.
    pub fn keep(&mut self, request: Request, site: usize) {
        self.due.push(Transfer { request, site, needs_link: false });
    }

    /// Fills `jobs` with those that a site offers now. See [`Offers::take_due`].
    pub fn offer_older_jobs(
        &mut self,
        site: usize,
        now: Time,
        rest: Time,
        jobs: &mut Vec<Request>,
    ) {
        let offers = self.sites[site].queue.offers.as_mut().expect("a dispatcher that moves jobs");
        offers.take_due(&self.roster, now, rest, jobs);
    }

    /// Takes a job back from a site's queue, and gives whether the site's policy let it go.
    pub fn withdraw(&mut self, grid: &Grid, request: &Request, site: usize) -> bool {
        self.active_sites.push(site);
        self.sites[site].queue.withdraw(grid, &mut self.roster, request)
    }
}

/// What the federation uses.
impl Network {
    pub fn new(local: Nested<GridStudy>, latency: Time) -> Self {
        Self {
            local,
            latency,
            scope: Scope::default(),
            sites: Vec::new(),
            roster: Roster::default(),
            in_transit: VecDeque::new(),
            due: Vec::new(),
            wakes: BTreeSet::new(),
            active_sites: Vec::new(),
            failure_to_begin: None,
        }
    }

    /// Forgets any earlier run, and gives each site a fresh policy.
    pub fn begin(&mut self, grid: &Grid, scope: Scope) {
        self.sites.clear();
        self.roster = Roster::new(grid);
        self.in_transit.clear();
        self.due.clear();
        self.wakes.clear();
        self.active_sites.clear();
        self.scope = scope;
        self.failure_to_begin = self.add_stations(grid).err();
    }

    /// Makes each site keep a list of the jobs that it may offer.
    pub fn keep_offers(&mut self) {
        for (site, station) in self.sites.iter_mut().enumerate() {
            station.queue.offers = Some(Offers::new(site));
        }
    }

    /// Fails the run if [`Self::begin`] could not make every site's policy. Nothing else may be
    /// called unless this gives true.
    #[inline]
    pub fn has_begun(&self, grid: &mut Grid) -> bool {
        if let Some(failure) = &self.failure_to_begin {
            grid.fail(failure.clone());
        }
        self.failure_to_begin.is_none()
    }

    #[inline]
    pub fn ended(&mut self, grid: &Grid, ending: &Ending) {
        self.active_sites.push(ending.site);
        self.sites[ending.site].queue.ended(grid, ending);
    }

    pub fn site_changed(&mut self, grid: &Grid, site: usize) {
        // If `begin` failed, the site may have no station. An outage can come before `has_begun`
        // has had a chance to fail the run.
        if self.failure_to_begin.is_none() {
            self.active_sites.push(site);
            self.sites[site].queue.site_changed(grid);
        }
    }

    /// Delivers what is due, and lets the active sites decide. Gives when it next has work to do.
    #[inline]
    pub fn step(&mut self, grid: &mut Grid) -> Option<Time> {
        let now = grid.now();
        if self.has_activity(now) || self.next_wake().is_some_and(|time| time <= now) {
            self.deliver_held_jobs(grid);
            self.deliver_due_jobs(grid);
            self.let_active_sites_decide(grid);
        }
        earlier(self.next_delivery(), self.next_wake())
    }

    fn add_stations(&mut self, grid: &Grid) -> Result<(), Failure> {
        let name = &self.local.label;
        for site in 0..grid.sites().len() {
            let mut policy = self.local.build().map_err(|error| {
                let cause = format!("the local policy `{name}` of site {site} cannot be made");
                Failure::new("error", format!("{cause}: {error}"))
            })?;
            policy.begin(grid, self.scope.local_to(site));
            let queue = SiteQueue::new(site, policy, name.clone());
            self.sites.push(Station { queue, held: Vec::new(), wake: None });
        }
        Ok(())
    }

    #[inline]
    fn next_delivery(&self) -> Option<Time> {
        self.in_transit.front().map(|&(time, _)| time)
    }

    #[inline]
    fn next_wake(&self) -> Option<Time> {
        self.wakes.first().map(|&(time, _)| time)
    }

    /// Delivers the jobs that were held up by a link that now works again. Mending a link makes its
    /// site active, so only the active sites need looking at.
    #[inline]
    fn deliver_held_jobs(&mut self, grid: &mut Grid) {
        for &site in &self.active_sites {
            let station = &mut self.sites[site];
            if !station.held.is_empty() && grid.is_reachable(site) {
                for request in station.held.drain(..) {
                    station.queue.arrive(grid, &mut self.roster, request);
                }
            }
        }
    }

    #[inline]
    fn deliver_due_jobs(&mut self, grid: &mut Grid) {
        let now = grid.now();
        while let Some((_, transfer)) = self.in_transit.pop_front_if(|(time, _)| *time <= now) {
            self.due.push(transfer);
        }
        self.due.sort_unstable_by_key(|transfer| transfer.request.ticket);
        for &Transfer { request, site, needs_link } in &self.due {
            if needs_link && !grid.is_reachable(site) {
                self.sites[site].held.push(request);
            } else {
                self.active_sites.push(site);
                self.sites[site].queue.arrive(grid, &mut self.roster, request);
            }
        }
        self.due.clear();
    }

    #[inline]
    fn let_active_sites_decide(&mut self, grid: &mut Grid) {
        if self.next_wake().is_some_and(|time| time <= grid.now()) {
            let due = self.wakes.range(..=(grid.now(), usize::MAX));
            self.active_sites.extend(due.map(|&(_, site)| site));
        }
        if self.active_sites.len() > 1 {
            self.active_sites.sort_unstable();
            self.active_sites.dedup();
        }
        for &site in &self.active_sites {
            let station = &mut self.sites[site];
            if let Some(time) = station.wake {
                self.wakes.remove(&(time, site));
            }
            station.wake = station.queue.decide(grid, &mut self.roster);
            if let Some(time) = station.wake {
                self.wakes.insert((time, site));
            }
        }
        self.active_sites.clear();
    }
}
