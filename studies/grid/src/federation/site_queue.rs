//! One site's queue: its local policy, held to that site and to the jobs that wait there.

use super::offers::Offers;
use super::roster::Roster;
use crate::{Ending, Grid, Policy, Request, Time};

pub struct SiteQueue {
    site: usize,
    policy: Box<dyn Policy>,
    policy_name: String,
    /// The jobs that the site may offer to others. They are listed only if the dispatcher moves
    /// waiting jobs.
    pub offers: Option<Offers>,
}

impl SiteQueue {
    /// Makes an empty queue for a policy that has begun on this site.
    pub fn new(site: usize, policy: Box<dyn Policy>, policy_name: String) -> Self {
        Self { site, policy, policy_name, offers: None }
    }

    #[inline]
    pub fn ended(&mut self, grid: &Grid, ending: &Ending) {
        self.policy.ended(grid, ending);
    }

    pub fn site_changed(&mut self, grid: &Grid) {
        self.policy.site_changed(grid, self.site);
    }

    #[inline]
    pub fn arrive(&mut self, grid: &mut Grid, roster: &mut Roster, request: Request) {
        roster.add(grid, &request, self.site);
        self.supervise(grid, roster, |policy, grid| policy.arrive(grid, request));
        if let Some(offers) = &mut self.offers
            && roster.has(request.job, self.site, grid.now())
        {
            offers.add(request, grid.now());
        }
    }

    /// Lets the policy decide, and gives any later time at which it wants to decide again.
    #[inline]
    pub fn decide(&mut self, grid: &mut Grid, roster: &mut Roster) -> Option<Time> {
        let wake = self.supervise(grid, roster, |policy, grid| policy.decide(grid));
        wake.filter(|&time| time > grid.now())
    }

    /// Asks the policy to give up a waiting job, and gives whether it did.
    pub fn withdraw(&mut self, grid: &Grid, roster: &mut Roster, request: &Request) -> bool {
        self.policy.withdraw(grid, request) && roster.remove(request.job, self.site)
    }

    /// Calls the policy, and takes the jobs that it starts or rejects off the roster. The run fails
    /// unless all of them were waiting here, and all that it starts run here.
    #[inline]
    fn supervise<T>(
        &mut self,
        grid: &mut Grid,
        roster: &mut Roster,
        call: impl FnOnce(&mut dyn Policy, &mut Grid) -> T,
    ) -> T {
        let attempts_before = grid.attempts().len();
        let rejections_before = grid.rejections().len();
        let result = call(&mut *self.policy, grid);
        for position in attempts_before..grid.attempts().len() {
            let attempt = grid.attempts()[position];
            let job = attempt.job;
            if usize::from(attempt.site) != self.site {
                self.refuse(grid, &format!("started job {job} on site {}", attempt.site));
            } else if !roster.remove(job, self.site) {
                self.refuse(grid, &format!("started job {job}, which is not in its queue"));
            }
        }
        for position in rejections_before..grid.rejections().len() {
            let job = grid.rejections()[position];
            if !roster.remove(job, self.site) {
                self.refuse(grid, &format!("rejected job {job}, which is not in its queue"));
            }
        }
        result
    }

    #[cold]
    fn refuse(&self, grid: &mut Grid, deed: &str) {
        grid.refuse(format!(
            "the local policy `{}` of site {} {deed}",
            self.policy_name, self.site
        ));
    }
}
