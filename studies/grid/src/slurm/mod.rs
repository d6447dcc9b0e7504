//! Slurm's scheduler, written from its documentation.
//!
//! Waiting jobs are in a [`queue`] by [`priority`], which draws on [`fair_tree`] and [`usage`]. Two
//! passes start them: the [`main_pass`], soon after each event, and [`backfill`], at intervals.
//! Both keep within the limits in the [`ledger`]. This file decides when each pass runs.

mod backfill;
mod books;
mod fair_tree;
mod ledger;
mod main_pass;
mod overrides;
mod plan;
mod priority;
mod queue;
#[cfg(test)]
mod snapshots;
mod usage;

use gridsweep_core::{Entry, Failure, Result, Settings, SimdLevel};

use self::backfill::backfill_pass;
use self::books::Books;
use self::main_pass::main_pass;
use self::overrides::Overrides;
use self::plan::{PlainPlan, Plan, TunedPlan};
use self::queue::{Queue, Waiting};
use crate::cluster::PARAMETERS;
use crate::engine::Nodes;
use crate::world::DAY;
use crate::{Ending, Grid, Policy, Request, Scope, Time};

/// Passes come at intervals, so a run's cost grows with the time that it covers.
const LONGEST_RUN: Time = 50 * 365 * DAY;

pub(crate) fn entry() -> Entry<dyn Policy> {
    Entry::<dyn Policy>::new(
        "slurm",
        "Slurm's priorities, main scheduler and backfill, as the cluster's slurm.conf sets them",
        build::<TunedPlan>,
    )
    .parameters(PARAMETERS)
    .citation("Yoo, Jette and Grondona 2003")
    .memory(|_, size| 128 * size.items)
}

/// The textbook twin of the policy, with the same parameters.
pub fn plain_slurm(parameters: &Settings) -> Result<Box<dyn Policy>> {
    build::<PlainPlan>(parameters)
}

fn build<P: Plan + Default + 'static>(parameters: &Settings) -> Result<Box<dyn Policy>> {
    let overrides = Overrides::new(parameters)?;
    Ok(Box::new(Slurm { overrides, plan: Box::new(P::default()), simd: SimdLevel::OFF, run: None }))
}

struct Slurm {
    overrides: Overrides,
    plan: Box<dyn Plan>,
    simd: SimdLevel,
    /// It is an error if the run cannot begin.
    run: Option<Result<Controller, Failure>>,
}

struct Controller {
    books: Books,
    queue: Queue,
    /// Every interval counts from this time.
    opening: Time,
    /// Whether priorities have been calculated since the queue was last put in order.
    is_out_of_order: bool,
    last_main_pass: Time,
    /// When each kind of pass next runs. A pass is due only if something has changed since the
    /// last of its kind, as it would otherwise start nothing.
    main_due: Option<Time>,
    full_due: Option<Time>,
    backfill_due: Option<Time>,
}

/// The nodes of a grid that has them.
fn nodes_of<'a, 'b>(grid: &'a Grid<'b>) -> &'a Nodes<'b> {
    grid.nodes().expect("`slurm` begins only on a cluster")
}

impl Slurm {
    fn controller(&mut self) -> Option<&mut Controller> {
        self.run.as_mut()?.as_mut().ok()
    }
}

impl Policy for Slurm {
    fn needs_nodes(&self) -> bool {
        true
    }

    fn begin(&mut self, grid: &Grid, scope: Scope) {
        self.simd = scope.simd;
        self.run = Some(Controller::new(grid, &self.overrides));
    }

    fn ended(&mut self, grid: &Grid, ending: &Ending) {
        let Some(controller) = self.controller() else { return };
        controller.catch_up(grid.now());
        controller.books.end(nodes_of(grid), ending.job, grid.now());
        controller.changed(grid.now(), !controller.books.rules.passes.defer);
    }

    fn site_changed(&mut self, grid: &Grid, _: usize) {
        if let Some(controller) = self.controller() {
            controller.call_periodic_passes(grid.now());
        }
    }

    fn arrive(&mut self, grid: &mut Grid, request: Request) {
        if let Some(controller) = self.controller() {
            controller.arrive(grid, request);
        }
    }

    fn decide(&mut self, grid: &mut Grid) -> Option<Time> {
        match self.run.as_mut()? {
            Ok(controller) => controller.decide(grid, &mut *self.plan, self.simd),
            Err(failure) => {
                grid.fail(failure.clone());
                None
            }
        }
    }

    fn withdraw(&mut self, grid: &Grid, request: &Request) -> bool {
        let Some(controller) = self.controller() else { return false };
        controller.changed(grid.now(), false);
        let partition = nodes_of(grid).jobs.class(request.job).partition;
        partition.is_some_and(|partition| controller.queue.remove(request.job, partition))
    }
}

impl Controller {
    fn new(grid: &Grid, overrides: &Overrides) -> Result<Self, Failure> {
        let Some(nodes) = grid.nodes() else {
            let cause =
                "`slurm` runs one cluster by itself, so it takes no broker, no further sites";
            return Err(Failure::fatal(format!("{cause}, and no outages or broken links")));
        };
        let mut rules = nodes.cluster.rules.clone();
        let mut partitions = nodes.cluster.partitions.clone();
        overrides.apply(&mut rules, Some(&mut partitions)).map_err(Failure::fatal)?;
        let tiers = partitions.iter().map(|partition| partition.tier).collect();
        Ok(Self {
            books: Books::new(rules, partitions, nodes),
            queue: Queue::new(tiers, grid.job_count()),
            opening: nodes.jobs.opening,
            is_out_of_order: false,
            last_main_pass: Time::MIN,
            main_due: None,
            full_due: None,
            backfill_due: None,
        })
    }

    fn arrive(&mut self, grid: &mut Grid, request: Request) {
        self.catch_up(grid.now());
        let nodes = nodes_of(grid);
        let Request { job, submit, .. } = request;
        let estimate = grid.estimated_duration(0, &request);
        let needs = &nodes.jobs.needs[job as usize];
        let class = nodes.jobs.class(job);
        let is_allowed =
            self.books.ledger.one_job[needs.class as usize].allows(&needs.demand, estimate);
        let Some(partition) = class.partition.filter(|_| grid.can_run(0, &request) && is_allowed)
        else {
            return grid.reject(job);
        };
        let priorities = &self.books.priorities;
        let fixed_terms = priorities.fixed_terms(class, partition, &needs.demand, estimate);
        self.queue.insert(Waiting {
            job,
            class: needs.class,
            partition,
            association: class.association,
            eligible: submit,
            limit: estimate,
            priority: priorities.of(fixed_terms, class.association, priorities.calculated - submit),
            fixed_terms,
        });
        self.changed(grid.now(), false);
    }

    fn decide(&mut self, grid: &mut Grid, plan: &mut dyn Plan, simd: SimdLevel) -> Option<Time> {
        let now = grid.now();
        if now - self.opening > LONGEST_RUN {
            grid.fail(Failure::fatal("the run is past the limit of 50 years"));
        }
        self.catch_up(now);
        let is_due = |due: &mut Option<Time>| due.take_if(|due| *due <= now).is_some();
        let is_full = is_due(&mut self.full_due);
        let is_backfill_due = is_due(&mut self.backfill_due);
        if is_due(&mut self.main_due) || is_full {
            let depth =
                if is_full { usize::MAX } else { self.books.rules.passes.default_queue_depth };
            self.main_due = None;
            self.last_main_pass = now;
            self.run_pass(grid, |grid, queue, books| main_pass(grid, queue, books, depth));
        }
        if is_backfill_due {
            self.run_pass(grid, |grid, queue, books| backfill_pass(grid, queue, books, plan, simd));
        }
        if self.queue.len() == 0 || grid.free(0) == 0 {
            return None;
        }
        if grid.free(0) == grid.up(0) && self.main_due.is_none() {
            self.clear_deadlock(grid);
        }
        let priorities = &self.books.priorities;
        let calculation = priorities.are_changing().then(|| priorities.next_calculation());
        [self.main_due, self.full_due, self.backfill_due, calculation].into_iter().flatten().min()
    }

    fn run_pass(
        &mut self,
        grid: &mut Grid,
        pass: impl FnOnce(&mut Grid, &Queue, &mut Books) -> Vec<Waiting>,
    ) {
        if self.queue.len() == 0 || grid.free(0) == 0 {
            return;
        }
        if std::mem::take(&mut self.is_out_of_order) {
            self.queue.reorder(&self.books.priorities);
        }
        let started = pass(grid, &self.queue, &mut self.books);
        for waiting in &started {
            self.queue.remove(waiting.job, waiting.partition);
        }
        if !started.is_empty() {
            self.call_periodic_passes(grid.now() + 1);
        }
    }

    /// Rejects the jobs that cannot start though nothing runs. What they would be given is past a
    /// limit that their requests were within, as a whole node may be, so they would wait for ever.
    fn clear_deadlock(&mut self, grid: &mut Grid) {
        let nodes = nodes_of(grid);
        let is_stuck = |waiting: &&Waiting| {
            let shares = nodes.fit(waiting.job, |_| true);
            !shares.is_some_and(|shares| self.books.allow(nodes, waiting, &shares))
        };
        let stuck: Vec<Waiting> = self.queue.scan().filter(is_stuck).copied().collect();
        for waiting in stuck {
            self.queue.remove(waiting.job, waiting.partition);
            grid.reject(waiting.job);
        }
        self.changed(grid.now() + 1, false);
    }

    /// Calculates priorities if that is due. It must come before any change in what runs.
    fn catch_up(&mut self, now: Time) {
        let priorities = &mut self.books.priorities;
        if priorities.catch_up(now, self.opening) && priorities.are_changing() {
            self.is_out_of_order = true;
            self.call_periodic_passes(now);
        }
    }

    /// Calls for every kind of pass. The main pass is at once if `is_urgent`, and otherwise when
    /// the last one is `batch_sched_delay` old.
    fn changed(&mut self, now: Time, is_urgent: bool) {
        let rules = &self.books.rules.passes;
        let delayed = now.max(self.last_main_pass + rules.batch_sched_delay);
        let due = if is_urgent { now } else { delayed };
        self.main_due = Some(self.main_due.map_or(due, |earlier| earlier.min(due)).max(now));
        self.call_periodic_passes(now);
    }

    /// Makes each periodic pass due at its next time from `earliest` on.
    fn call_periodic_passes(&mut self, earliest: Time) {
        let rules = &self.books.rules;
        let next = |interval: Time| earliest + (self.opening - earliest).rem_euclid(interval);
        self.full_due = rules.passes.sched_interval.map(next);
        self.backfill_due = rules.passes.bf_interval.filter(|_| rules.backfills).map(next);
    }
}
