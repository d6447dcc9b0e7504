//! The present state of the sites: what a policy may see and do.

mod cluster;

use std::fmt::Display;

use gridsweep_core::Failure;

use self::cluster::ClusterState;
use super::ends::{Ends, Seat};
use super::node_pool::NodePool;
use super::site_events::SiteEvent;
use super::site_state::SiteState;
use crate::cluster::Share;
use crate::world::to_f64;
use crate::{Attempt, Ending, Fate, Job, Outage, Request, Schedule, Site, Time, World};

/// An estimate that runs out is extended by at least this many seconds.
const LEAST_EXTENSION: Time = 60;

/// The sites at the present instant. A policy reads them and starts jobs through this, and it shows
/// nothing of the future: no run time, no arrival and no failure.
///
/// A call that breaks a rule does nothing, and the run then fails at the end of the instant.
pub struct Grid<'a> {
    world: &'a World,
    now: Time,
    sites: Vec<SiteState>,
    /// What only a cluster with nodes has.
    cluster: Option<Box<ClusterState<'a>>>,
    jobs: Vec<JobState>,
    /// How long each job is predicted to run, or 0. It is empty until a policy predicts.
    predictions: Vec<Time>,
    ends: Ends,
    /// The attempts that end in this instant, or reach their limits.
    ending_now: Vec<usize>,
    /// What each attempt holds while it runs.
    claims: Vec<Claim>,
    schedule: Schedule,
    /// The rejected jobs, in order.
    rejections: Vec<u32>,
    submissions: u64,
    /// How many jobs have no fate yet.
    unsettled_jobs: usize,
    /// The first thing that went wrong with the policy.
    failure: Option<Failure>,
}

#[derive(Clone, Copy, Default)]
struct JobState {
    attempts: u16,
    is_waiting: bool,
}

#[derive(Clone, Copy)]
struct Claim {
    /// When the attempt's estimate runs out.
    limit: Time,
    width: u32,
    seat: Seat,
}

/// What a policy uses.
impl<'a> Grid<'a> {
    /// The present time.
    #[inline]
    pub fn now(&self) -> Time {
        self.now
    }

    /// All the sites. A site's number is its position here.
    #[inline]
    pub fn sites(&self) -> &'a [Site] {
        &self.world.sites
    }

    /// A site's processors that are up and idle.
    #[inline]
    pub fn free(&self, site: usize) -> u32 {
        self.sites[site].free
    }

    /// A site's processors that work, whether busy or idle.
    #[inline]
    pub fn up(&self, site: usize) -> u32 {
        self.sites[site].up
    }

    /// Whether a site's link works.
    #[inline]
    pub fn is_reachable(&self, site: usize) -> bool {
        self.sites[site].is_reachable
    }

    /// Whether a site has the job's software and, when all is up and idle, room for it.
    #[inline]
    pub fn can_run(&self, site: usize, request: &Request) -> bool {
        let site = &self.world.sites[site];
        request.width <= site.processors
            && site.has_software(request.software)
            && self.nodes().is_none_or(|nodes| nodes.jobs.needs[request.job as usize].is_possible)
    }

    /// Whether a site could start the job at this instant.
    #[inline(always)]
    pub fn has_room(&self, site: usize, request: &Request) -> bool {
        request.width <= self.free(site)
            && self.world.sites[site].has_software(request.software)
            && self.nodes().is_none_or(|nodes| nodes.has_room(request.job))
    }

    /// How long a job would take on a site, by its estimate.
    #[inline]
    pub fn estimated_duration(&self, site: usize, request: &Request) -> Time {
        self.world.sites[site].duration(request.estimate)
    }

    /// Each time at which a site's running jobs reach their estimates, in order, with the
    /// processors that they then release.
    #[inline]
    pub fn releases(&self, site: usize) -> impl Iterator<Item = (Time, u32)> {
        self.sites[site].releases.iter()
    }

    /// The processor-seconds that a site's running jobs have left, by their estimates.
    #[inline]
    pub fn running_work(&self, site: usize) -> f64 {
        to_f64(self.sites[site].running_work(self.now))
    }

    /// Starts a waiting job now. The site must [have room](Self::has_room). On a cluster with
    /// nodes, the job goes to those that fit it best.
    #[inline]
    pub fn start(&mut self, job: u32, site: usize) {
        self.launch(job, site, None, None);
    }

    /// Starts a job in a virtual machine, which has any software but first takes time to boot.
    pub fn start_virtual(&mut self, job: u32, site: usize, boot: Time) {
        self.schedule.boots.push((self.schedule.attempts.len(), boot.max(0)));
        self.launch(job, site, Some(boot.max(0)), None);
    }

    /// Gives up on a waiting job for good.
    pub fn reject(&mut self, job: u32) {
        if self.take_waiting(job).is_some() {
            self.rejections.push(job);
            self.settle(job, Fate::Rejected);
        }
    }

    /// Adds to the `messages` metric.
    pub fn count_messages(&mut self, count: usize) {
        self.schedule.messages += count as u64;
    }

    /// Adds one to the `migrations` metric.
    pub fn count_migration(&mut self) {
        self.schedule.migrations += 1;
    }

    /// Ends the run after this instant, for a policy that cannot go on. The first failure is the
    /// one that the row shows, with the time put before its message.
    #[cold]
    pub fn fail(&mut self, mut failure: Failure) {
        if self.failure.is_none() {
            failure.message = format!("at time {}, {}", self.now, failure.message);
            self.failure = Some(failure);
        }
    }
}

/// What only the built-in policies use. An attempt records when it will end, so these methods would
/// show users' policies the future.
impl Grid<'_> {
    /// How often an attempt has started or ended on a site, or the site has failed or been
    /// mended.
    #[inline]
    pub(crate) fn changes(&self, site: usize) -> u64 {
        self.sites[site].changes
    }

    /// How many jobs there are, counting those that are yet to come.
    pub(crate) fn job_count(&self) -> usize {
        self.jobs.len()
    }

    /// When the first job arrives.
    pub(crate) fn first_submit(&self) -> Time {
        self.world.opening()
    }

    /// How long a job really takes at a speed of 1.
    pub(crate) fn true_run(&self, job: u32) -> Time {
        self.world.jobs[job as usize].run
    }

    /// Says how long a waiting job is expected to run. That stands for its estimate in
    /// [`Self::releases`], until it has run for so long.
    pub(crate) fn predict(&mut self, job: u32, seconds: Time) {
        self.predictions.resize(self.jobs.len(), 0);
        self.predictions[job as usize] = seconds;
    }

    /// What was last [predicted](Self::predict) for a job.
    #[inline]
    pub(crate) fn prediction(&self, job: u32) -> Option<Time> {
        self.predictions.get(job as usize).copied().filter(|&seconds| seconds > 0)
    }

    /// What a policy may know of a job, apart from its ticket.
    #[inline]
    pub(crate) fn request(&self, job: u32) -> Request {
        let Job { submit, estimate, deadline, width, user, home, software, .. } =
            self.world.jobs[job as usize];
        Request { job, submit, width, estimate, ticket: 0, deadline, user, home, software }
    }

    /// When a running attempt's estimate runs out, as far as it has been extended.
    pub(crate) fn limit_of(&self, attempt: usize) -> Time {
        self.claims[attempt].limit
    }

    /// Every attempt so far, in order.
    pub(crate) fn attempts(&self) -> &[Attempt] {
        &self.schedule.attempts
    }

    /// Every job rejected so far, in order.
    pub(crate) fn rejections(&self) -> &[u32] {
        &self.rejections
    }

    /// Fails the run, because a decision broke the rules.
    #[cold]
    pub(crate) fn refuse(&mut self, cause: impl Display) {
        self.fail(Failure::invalid_plan(cause));
    }
}

/// What the event loop uses.
impl<'a> Grid<'a> {
    pub(super) fn new(world: &'a World) -> Self {
        let mut sites: Vec<SiteState> = world.sites.iter().map(SiteState::new).collect();
        for outage in &world.failures.outages {
            let site = &world.sites[outage.site];
            sites[outage.site].nodes.get_or_insert_with(|| NodePool::new(site));
        }
        let jobs = world.jobs.len();
        let mut grid = Self {
            world,
            now: Time::MIN,
            sites,
            cluster: world.cluster.as_ref().map(|jobs| Box::new(ClusterState::new(jobs))),
            jobs: vec![JobState::default(); jobs],
            predictions: Vec::new(),
            ends: Ends::new(),
            ending_now: Vec::new(),
            claims: Vec::with_capacity(jobs),
            schedule: Schedule {
                attempts: Vec::with_capacity(jobs),
                fates: vec![Fate::Done; jobs],
                ..Schedule::default()
            },
            rejections: Vec::new(),
            submissions: 0,
            unsettled_jobs: jobs,
            failure: None,
        };
        grid.start_underway_jobs();
        grid
    }

    pub(super) fn unsettled_jobs(&self) -> usize {
        self.unsettled_jobs
    }

    /// When the next running attempt ends, or reaches its limit.
    #[inline]
    pub(super) fn next_end(&self) -> Time {
        self.ends.next_time()
    }

    /// Moves the clock to the next event, and adds the attempts that end then to `endings`. The
    /// site of each attempt that goes on past its estimate is added to `changed_sites`.
    #[inline]
    pub(super) fn advance(
        &mut self,
        now: Time,
        endings: &mut Vec<Ending>,
        changed_sites: &mut Vec<usize>,
    ) {
        self.now = now;
        self.ending_now.clear();
        while let Some(attempt) = self.ends.pop_at(now) {
            self.ending_now.push(attempt);
        }
        // Attempts that end together do so in the order in which they started.
        self.ending_now.sort_unstable();
        for position in 0..self.ending_now.len() {
            let attempt = self.ending_now[position];
            if self.schedule.attempts[attempt].end == now {
                self.release(attempt, endings);
            } else {
                changed_sites.extend(self.extend(attempt));
            }
        }
    }

    /// Gives an attempt that has reached its limit a later one. A prediction that runs out becomes
    /// the estimate. An estimate that does grows by as long as the job has run, and then this gives
    /// the site. The new limit must not depend on the run time, since policies see it.
    #[cold]
    fn extend(&mut self, attempt: usize) -> Option<usize> {
        let Attempt { start, end, site, job, .. } = self.schedule.attempts[attempt];
        let site = usize::from(site);
        let estimated_end = start + self.estimated_duration(site, &self.request(job));
        let has_overrun = estimated_end <= self.now;
        let extended = self.now + (self.now - start).max(LEAST_EXTENSION);
        let limit = if has_overrun { extended } else { estimated_end };
        let claim = &mut self.claims[attempt];
        self.sites[site].vacate(claim.width, claim.limit);
        self.sites[site].occupy(claim.width, limit);
        if let Some(cluster) = &mut self.cluster {
            cluster.extend(attempt, claim.limit, limit);
        }
        claim.limit = limit;
        claim.seat = self.ends.add(attempt, end.min(limit));
        has_overrun.then_some(site)
    }

    /// Applies an event, adds the attempts that it kills to `endings`, and gives its site.
    pub(super) fn apply(&mut self, event: SiteEvent, endings: &mut Vec<Ending>) -> usize {
        let outages = &self.world.failures.outages;
        let site = match event {
            SiteEvent::OutageBegins { outage } => {
                self.begin_outage(&outages[outage], endings);
                outages[outage].site
            }
            SiteEvent::OutageEnds { outage } => {
                let site = outages[outage].site;
                for node in outages[outage].each_node() {
                    self.sites[site].repair_node(node);
                }
                site
            }
            SiteEvent::LinkCut { site } => {
                self.sites[site].is_reachable = false;
                site
            }
            SiteEvent::LinkMended { site } => {
                self.sites[site].is_reachable = true;
                site
            }
        };
        self.sites[site].changes += 1;
        site
    }

    /// Marks a job as waiting, and gives what a policy may know of it.
    #[inline]
    pub(super) fn submit(&mut self, job: u32) -> Request {
        self.jobs[job as usize].is_waiting = true;
        self.submissions += 1;
        let request = Request { ticket: self.submissions, ..self.request(job) };
        match &mut self.cluster {
            None => request,
            Some(cluster) => cluster.submit(request),
        }
    }

    #[inline]
    pub(super) fn take_failure(&mut self) -> Option<Failure> {
        self.failure.take()
    }

    pub(super) fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    pub(super) fn into_schedule(self) -> Schedule {
        self.schedule
    }

    fn begin_outage(&mut self, outage: &Outage, endings: &mut Vec<Ending>) {
        for node in outage.each_node() {
            while let Some(attempt) = self.sites[outage.site].first_attempt_on(node) {
                let killed = &mut self.schedule.attempts[attempt];
                killed.end = self.now;
                killed.succeeded = false;
                self.ends.remove(self.claims[attempt].seat);
                self.release(attempt, endings);
            }
            self.sites[outage.site].fail_node(node);
        }
    }

    /// Ends a job's wait. If it was not waiting, the run fails.
    #[inline]
    fn take_waiting(&mut self, job: u32) -> Option<&'a Job> {
        if let Some(state) = self.jobs.get_mut(job as usize)
            && state.is_waiting
        {
            state.is_waiting = false;
            return Some(&self.world.jobs[job as usize]);
        }
        self.refuse(format!("job {job} is not waiting"));
        None
    }

    /// Starts an attempt. `boot` is the time to start its virtual machine, if it has one.
    /// `shares` are its nodes, if the policy chose them.
    fn launch(
        &mut self,
        number: u32,
        site_number: usize,
        boot: Option<Time>,
        shares: Option<Vec<Share>>,
    ) {
        let Some(job) = self.take_waiting(number) else { return };
        let Some(site) = self.world.sites.get(site_number) else {
            self.refuse(format!("there is no site {site_number} for job {number}"));
            return;
        };
        let has_software = boot.is_some() || site.has_software(job.software);
        if job.width > self.sites[site_number].free || !has_software {
            self.refuse(format!(
                "site {site_number} lacks the free processors or the software for job {number}"
            ));
            return;
        }

        // The attempt's end is worked out now. Only an outage can change it later.
        let failures = &self.world.failures;
        let earlier_attempts = self.jobs[number as usize].attempts;
        let run_until_fault = failures.run_until_fault(number, earlier_attempts.into(), job.run);
        let booted = self.now + boot.unwrap_or(0);
        let duration = site.duration(run_until_fault.unwrap_or(job.run));
        let finish = failures.finish_time(site_number, booted, duration);
        let estimated_end = booted + site.duration(job.estimate);
        let limit = self.prediction(number).map_or(estimated_end, |it| booted + site.duration(it));
        let mut end = if failures.allows_overruns { finish } else { finish.min(estimated_end) };
        let mut succeeded = run_until_fault.is_none() && finish == end;
        let mut width = job.width;
        let attempt = self.schedule.attempts.len();
        if self.cluster.is_some() {
            let Some(held) = self.place(number, attempt, limit, shares) else { return };
            width = held;
            if let Some(cancel) = self.world.cancel_time(number) {
                end = end.min(cancel.max(self.now + 1));
                succeeded = false;
            }
        }

        let state = &mut self.sites[site_number];
        state.occupy(width, limit);
        if let Some(nodes) = &mut state.nodes {
            self.schedule.placements.extend_from_slice(nodes.place(attempt, job.width));
        }
        self.jobs[number as usize].attempts += 1;
        self.schedule.attempts.push(Attempt {
            start: self.now,
            end,
            job: number,
            site: site_number as u16,
            succeeded,
        });
        let seat = self.ends.add(attempt, end.min(limit));
        self.claims.push(Claim { limit, width, seat });
    }

    /// Frees an attempt's processors, and adds it to `endings`. The job is given its final fate,
    /// unless it will be submitted again.
    #[inline]
    fn release(&mut self, attempt: usize, endings: &mut Vec<Ending>) {
        let Attempt { job, site, succeeded, .. } = self.schedule.attempts[attempt];
        let Claim { limit, width, .. } = self.claims[attempt];
        let state = &mut self.sites[usize::from(site)];
        state.vacate(width, limit);
        if let Some(nodes) = &mut state.nodes {
            nodes.release(attempt);
        }
        if let Some(cluster) = &mut self.cluster {
            cluster.release(attempt, limit, self.now);
        }
        let will_retry = !succeeded
            && u32::from(self.jobs[job as usize].attempts) <= self.world.failures.retries;
        if !will_retry {
            self.settle(job, if succeeded { Fate::Done } else { Fate::Failed });
        }
        endings.push(Ending { job, site: site.into(), width, limit, succeeded, will_retry });
    }

    #[inline]
    fn settle(&mut self, job: u32, fate: Fate) {
        self.schedule.fates[job as usize] = fate;
        self.unsettled_jobs -= 1;
        if self.cluster.is_some() {
            self.settle_on_cluster(job);
        }
    }
}
