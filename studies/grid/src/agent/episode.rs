//! A simulation that stops for each of an agent's picks, and rewards them.
//!
//! The rewards add up to the goal's metric, with the sign that makes more better. Where that metric
//! grows with each second that a job waits, each step is charged for its own seconds, so that a
//! learner hears of a pick's cost soon after it. The last step makes up the rest.

use std::sync::Arc;

use gridsweep_core::{Direction, Failure, MetricSet, Result, Seed, SimdLevel, find_named, require};

use super::PickedQueue;
use super::observation::Row;
use crate::instance::Instance;
use crate::runs::SHORT_RUN;
use crate::score::score;
use crate::{Metrics, Request, Simulation, World, check};

/// The metric that an episode's rewards add up to.
#[derive(Debug, Clone, Copy)]
pub struct Goal {
    /// Its position among the study's metrics.
    metric: usize,
    accrual: Accrual,
}

/// What each second of a job's wait adds to the sum that the metric is a mean of.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Accrual {
    Nothing,
    One,
    OverRunTime,
}

self_cell::self_cell! {
    struct Paused {
        owner: Arc<Instance>,
        #[covariant]
        dependent: Simulation,
    }
}

/// One run of an instance, a pick at a time. It is the simulation that a sweep has.
pub struct Episode {
    paused: Paused,
    queue: PickedQueue,
    goal: Goal,
    /// What waiting has cost so far, and how much of that the rewards have told.
    cost: f64,
    cost_told: f64,
    /// They are known once its last step has been taken.
    metrics: Option<Metrics>,
}

impl Goal {
    /// The goal of making a metric of the grid study as good as it can be.
    pub fn named(name: &str) -> Result<Self> {
        let metric = find_named("metric", name, Metrics::ALL.iter().map(|metric| &*metric.name))?;
        let is_fixed = Metrics::ALL[metric].direction == Direction::Neither;
        require!(!is_fixed, "`{name}` is the same whatever a policy does, so it cannot be a goal");
        let accrual = match &*Metrics::ALL[metric].name {
            "mean_bounded_slowdown" => Accrual::OverRunTime,
            "mean_wait" | "mean_response" => Accrual::One,
            _ => Accrual::Nothing,
        };
        Ok(Self { metric, accrual })
    }

    /// How fast the metric grows while these jobs wait.
    fn rate<'a>(self, world: &World, waiting: impl Iterator<Item = &'a Request>) -> f64 {
        if self.accrual == Accrual::Nothing {
            return 0.0;
        }
        let mut sum = 0.0;
        for job in waiting.map(|job| job.job as usize).filter(|&job| world.is_scored(job)) {
            let run = world.jobs[job].run.max(SHORT_RUN) as f64;
            sum += if self.accrual == Accrual::One { 1.0 } else { 1.0 / run };
        }
        sum / world.jobs.len() as f64
    }

    /// The metric as a cost. One that has no value counts as 0.
    fn cost_of(self, metrics: &Metrics) -> f64 {
        let value = metrics.values()[self.metric].unwrap_or(0.0);
        if Metrics::ALL[self.metric].direction == Direction::Higher { -value } else { value }
    }
}

impl Episode {
    /// Runs an instance up to its first pick.
    pub fn begin(instance: Arc<Instance>, goal: Goal, backfills: bool) -> Result<Self> {
        let mut queue = PickedQueue::new(backfills);
        let paused = Paused::new(instance, |instance| {
            Simulation::begin(&instance.world, &mut queue, Seed(0), SimdLevel::OFF)
        });
        let mut episode = Self { paused, queue, goal, cost: 0.0, cost_told: 0.0, metrics: None };
        episode.run_to_next_pick().map_err(Failure::into_error)?;
        Ok(episode)
    }

    /// Fills in what the agent sees, a row for each slot. Gives how many of the rows have a job.
    pub fn observe(&self, rows: &mut [Row]) -> usize {
        self.queue.observe(self.paused.borrow_dependent().grid(), rows);
        self.queue.waiting.len().min(rows.len())
    }

    /// Picks the job in a slot, or the oldest if that is empty. Runs on to the next pick or to the
    /// end, and gives the reward.
    pub fn step(&mut self, slot: usize) -> Result<f64> {
        require!(self.metrics.is_none(), "the episode is over; reset it");
        if self.queue.wants_a_pick() {
            self.queue.pick(slot);
            let decided = self.paused.with_dependent_mut(|_, it| it.decide_again(&mut self.queue));
            decided.and_then(|()| self.run_to_next_pick()).map_err(Failure::into_error)?;
        }
        if !self.queue.wants_a_pick() {
            let instance = self.paused.borrow_owner();
            let schedule = self.paused.borrow_dependent().schedule();
            check(&instance.world, schedule).map_err(gridsweep_core::Error::new)?;
            self.cost = self.goal.cost_of(self.metrics.insert(score(instance, schedule)));
        }
        Ok(std::mem::replace(&mut self.cost_told, self.cost) - self.cost)
    }

    /// The metrics, once the last step has been taken.
    pub fn metrics(&self) -> Option<&Metrics> {
        self.metrics.as_ref()
    }

    fn run_to_next_pick(&mut self) -> Result<(), Failure> {
        let Self { paused, queue, goal, cost, .. } = self;
        paused.with_dependent_mut(|instance, simulation| {
            while !queue.wants_a_pick() && !simulation.is_over() {
                let waiting = queue.waiting.iter().map(|(job, _)| job).chain(&queue.head);
                let rate = goal.rate(&instance.world, waiting);
                let before = simulation.grid().now();
                simulation.step(queue)?;
                if rate > 0.0 {
                    *cost += rate * (simulation.grid().now() - before) as f64;
                }
            }
            Ok(())
        })
    }
}
