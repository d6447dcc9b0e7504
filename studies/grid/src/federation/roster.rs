//! Which jobs wait at which site, and since when.
//!
//! This is kept outside the sites' policies, so that dispatchers can read it whatever those are.
//! It also shows when a user's policy reaches for another site's job.

use crate::world::to_f64;
use crate::{Grid, Request, Time};

#[derive(Default)]
pub struct Roster {
    /// For each job, its last stay in a site's queue.
    stays: Vec<Stay>,
    /// For each site, the sums over the jobs that wait there.
    totals: Vec<Totals>,
}

#[derive(Clone, Copy, Default)]
struct Stay {
    since: Time,
    duration: Time,
    width: u32,
    /// The site where the job waits, or `None` if it is not waiting at any.
    site: Option<u16>,
}

#[derive(Clone, Copy, Default)]
struct Totals {
    jobs: i64,
    work: i128,
    since: i128,
}

/// The processor-seconds of a job.
#[inline]
pub fn work(width: u32, duration: Time) -> i128 {
    i128::from(width) * i128::from(duration)
}

/// The seconds that a site's working processors would need for some processor-seconds of work. A
/// site that is all down counts as having a sliver of one processor.
#[inline]
pub fn seconds_for(grid: &Grid, site: usize, work: f64) -> f64 {
    work / f64::from(grid.up(site)).max(1e-3)
}

impl Roster {
    /// Makes a roster in which no job waits.
    pub fn new(grid: &Grid) -> Self {
        let totals = vec![Totals::default(); grid.sites().len()];
        Self { stays: vec![Stay::default(); grid.job_count()], totals }
    }

    /// The processor-seconds that wait at a site, by the estimates.
    #[inline]
    pub fn queued_work(&self, site: usize) -> f64 {
        to_f64(self.totals[site].work)
    }

    /// How long the jobs that wait at a site have been there, on average. With none it is 0.
    #[inline]
    pub fn mean_age(&self, site: usize, now: Time) -> f64 {
        let Totals { jobs, since, .. } = self.totals[site];
        to_f64(i128::from(now) * i128::from(jobs) - since) / jobs.max(1) as f64
    }

    /// Whether a job is waiting at this site, and joined its queue at exactly the time `since`.
    #[inline]
    pub fn has(&self, job: u32, site: usize, since: Time) -> bool {
        let stay = &self.stays[job as usize];
        stay.site == Some(site as u16) && stay.since == since
    }

    /// Enters a job that joins a site's queue now.
    #[inline]
    pub fn add(&mut self, grid: &Grid, request: &Request, site: usize) {
        let duration = grid.estimated_duration(site, request);
        let stay =
            Stay { since: grid.now(), duration, width: request.width, site: Some(site as u16) };
        self.stays[request.job as usize] = stay;
        let totals = &mut self.totals[site];
        totals.jobs += 1;
        totals.work += work(stay.width, stay.duration);
        totals.since += i128::from(stay.since);
    }

    /// Strikes a job off, and gives whether it was waiting at this site.
    #[inline]
    pub fn remove(&mut self, job: u32, site: usize) -> bool {
        let stay = &mut self.stays[job as usize];
        if stay.site != Some(site as u16) {
            return false;
        }
        stay.site = None;
        let totals = &mut self.totals[site];
        totals.jobs -= 1;
        totals.work -= work(stay.width, stay.duration);
        totals.since -= i128::from(stay.since);
        true
    }
}
