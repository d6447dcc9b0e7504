//! The event loop, an instant at a time.

use gridsweep_core::{Failure, Seed, SimdLevel, checkpoint};

use super::NEVER;
use super::site_events::SiteEvents;
use crate::{Ending, Grid, Job, Policy, Schedule, Scope, Time, World};

/// A run in progress. [`simulate`](crate::simulate) takes one to its end.
pub struct Simulation<'a> {
    jobs: &'a [Job],
    grid: Grid<'a>,
    site_events: SiteEvents,
    /// The first job that has not arrived.
    next_job: usize,
    /// A job that was submitted before this time arrives at it.
    opening: Time,
    /// When the policy has asked to decide again.
    next_wake: Time,
    /// What has happened in this instant. They are empty between steps, and kept for their room.
    endings: Vec<Ending>,
    changed_sites: Vec<usize>,
}

impl<'a> Simulation<'a> {
    /// Begins a run of the policy, which must be the one that each step is then given.
    pub fn begin(world: &'a World, policy: &mut dyn Policy, seed: Seed, simd: SimdLevel) -> Self {
        let grid = Grid::new(world);
        policy.begin(&grid, Scope::everywhere(&world.sites, seed, simd));
        Self {
            jobs: &world.jobs,
            site_events: SiteEvents::new(&world.failures),
            // Any job that is underway has started already.
            next_job: grid.attempts().len(),
            opening: world.opening(),
            grid,
            next_wake: NEVER,
            endings: Vec::new(),
            changed_sites: Vec::new(),
        }
    }

    /// The sites, as the last step left them.
    pub fn grid(&self) -> &Grid<'a> {
        &self.grid
    }

    /// Whether every job has its fate.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.grid.unsettled_jobs() == 0
    }

    /// Goes to the next instant. There it releases all that ended, applies failures, queues all
    /// that arrived, and lets the policy decide once. Once the run is over, it does nothing.
    ///
    /// It fails if the policy breaks a rule, calls [`Grid::fail`], or leaves jobs waiting for ever.
    #[inline]
    pub fn step(&mut self, policy: &mut dyn Policy) -> Result<(), Failure> {
        if self.is_over() {
            return Ok(());
        }
        // A policy may look at every job that has arrived.
        checkpoint(self.next_job);
        let now = self.next_instant();
        let Self { grid, endings, changed_sites, .. } = self;
        if now == NEVER {
            let cause = format!("it left {} jobs waiting for ever", grid.unsettled_jobs());
            return Err(Failure::invalid_plan(cause));
        }

        grid.advance(now, endings, changed_sites);
        while let Some(event) = self.site_events.pop_at(now) {
            changed_sites.push(grid.apply(event, endings));
        }
        for ending in endings.iter() {
            policy.ended(grid, ending);
        }
        for site in changed_sites.drain(..) {
            policy.site_changed(grid, site);
        }
        for ending in endings.drain(..) {
            if ending.will_retry {
                let request = grid.submit(ending.job);
                policy.arrive(grid, request);
            }
        }
        if grid.nodes().is_some() {
            self.arrive_on_cluster(policy);
        }
        let grid = &mut self.grid;
        while self.jobs.get(self.next_job).is_some_and(|job| job.submit == now) {
            let request = grid.submit(self.next_job as u32);
            policy.arrive(grid, request);
            self.next_job += 1;
        }
        self.decide_again(policy)
    }

    /// Lets the policy decide, without moving the clock. That is for one that has been told
    /// something since the last step, as an agent's queue is told its pick.
    #[inline]
    pub fn decide_again(&mut self, policy: &mut dyn Policy) -> Result<(), Failure> {
        let grid = &mut self.grid;
        self.next_wake = policy.decide(grid).filter(|&time| time > grid.now()).unwrap_or(NEVER);
        grid.take_failure().map_or(Ok(()), Err)
    }

    /// The record of the run so far. An attempt that is running already has its end in it.
    pub fn schedule(&self) -> &Schedule {
        self.grid.schedule()
    }

    /// Takes out the jobs that are cancelled, and queues those that arrive or are released.
    #[inline(never)]
    fn arrive_on_cluster(&mut self, policy: &mut dyn Policy) {
        let grid = &mut self.grid;
        while let Some(request) = grid.take_cancelled() {
            if policy.withdraw(grid, &request) {
                grid.reject(request.job);
            }
        }
        while self.jobs.get(self.next_job).is_some_and(|job| job.submit <= grid.now()) {
            if !grid.is_held_back(self.next_job as u32) {
                let request = grid.submit(self.next_job as u32);
                policy.arrive(grid, request);
            }
            self.next_job += 1;
        }
        while let Some(task) = grid.take_released() {
            let request = grid.submit(task);
            policy.arrive(grid, request);
        }
    }

    /// The record of the run, which is complete once that is over.
    pub fn into_schedule(self) -> Schedule {
        self.grid.into_schedule()
    }

    #[inline]
    fn next_instant(&self) -> Time {
        let next_arrival = self.jobs.get(self.next_job).map_or(NEVER, |job| job.submit);
        let next_site_event = self.site_events.next_time().unwrap_or(NEVER);
        let next = next_arrival.min(self.grid.next_end()).min(next_site_event).min(self.next_wake);
        if self.grid.nodes().is_none() {
            return next;
        }
        next.max(self.opening).min(self.grid.next_cluster_event())
    }
}
