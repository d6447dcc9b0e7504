//! A schedule's metrics. Waits, responses and slowdowns are of the jobs that were done.

use gridsweep_core::{Direction, metrics, quotient};

use crate::scenario::Instance;
use crate::world::total_processors;
use crate::{Fate, Job, Schedule, Time, World};

/// A job shorter than this counts as this long in its slowdown.
const SHORT_RUN: Time = 10;

metrics! {
    /// What a policy achieves on one workload.
    pub struct Metrics {
        /// The mean of max(1, (wait + run) / max(run, 10 s)).
        mean_bounded_slowdown: Option<f64> = unit("").among("done"),
        /// From submit to the start that succeeded.
        mean_wait: Option<f64> = unit("s").among("done"),
        /// Its 95th percentile.
        p95_wait: Option<f64> = unit("s").among("done"),
        /// From submit to end.
        mean_response: Option<f64> = unit("s").among("done"),
        /// The last end less the first submit.
        makespan: Option<f64> = unit("s").whole().among("done"),
        /// CPU time used and wasted, over processors x makespan.
        utilization: Option<f64> = unit("").better(Direction::Higher).among("done"),
        /// Jobs kept.
        jobs: f64 = unit("").whole().by_difference(0.5).better(Direction::Neither),
        /// Jobs of the trace that could not be read, and those of the instance that were too wide.
        dropped: f64 = unit("").whole().by_difference(0.5).better(Direction::Neither),
        /// Jobs that ran to their end.
        done: f64 = unit("").whole().by_difference(0.5).better(Direction::Higher),
        /// Those of them that were cut short at their estimates.
        timed_out: f64 = unit("").whole().by_difference(0.5).better(Direction::Neither),
        /// Jobs killed once more than there are retries.
        failed: f64 = unit("").whole().by_difference(0.5),
        /// Jobs that the policy had no site for.
        rejected: f64 = unit("").whole().by_difference(0.5),
        /// The share of attempts that were killed.
        failure_rate: Option<f64> = unit("").by_difference(0.001).among("done"),
        /// By the attempts that succeeded.
        cpu_used: f64 = unit("processor-seconds").among("done"),
        /// By those that were killed.
        cpu_wasted: f64 = unit("processor-seconds").by_difference(1.0).among("done"),
        /// Jobs with a deadline that were not done by it.
        missed_deadlines: f64 = unit("").whole().by_difference(0.5),
        /// Jain's index of the users' mean bounded slowdowns.
        fairness: Option<f64> = unit("").better(Direction::Higher).among("done"),
        /// Between sites and brokers.
        messages: f64 = unit("").whole().by_difference(0.5).among("done"),
        /// Moves of a waiting job to another site.
        migrations: f64 = unit("").whole().by_difference(0.5).among("done"),
    }
}

/// Sums over a schedule's attempts.
#[derive(Default)]
struct Totals {
    /// The wait of each job that was done.
    waits: Vec<Time>,
    response: f64,
    cpu_used: f64,
    cpu_wasted: f64,
    met_deadlines: usize,
    /// One for each user, up to the last who had a job done.
    users: Vec<UserTotals>,
}

#[derive(Clone, Copy, Default)]
struct UserTotals {
    bounded_slowdown: f64,
    jobs_done: f64,
}

impl Totals {
    fn of(world: &World, schedule: &Schedule) -> Self {
        let mut totals = Self { waits: Vec::with_capacity(world.jobs.len()), ..Self::default() };
        for attempt in &schedule.attempts {
            let job = &world.jobs[attempt.job as usize];
            let cpu_time = f64::from(job.width) * (attempt.end - attempt.start) as f64;
            if attempt.succeeded {
                totals.cpu_used += cpu_time;
                totals.add_done_job(job, attempt.start, attempt.end);
            } else {
                totals.cpu_wasted += cpu_time;
            }
        }
        totals
    }

    #[inline]
    fn add_done_job(&mut self, job: &Job, start: Time, end: Time) {
        let response = (end - job.submit) as f64;
        self.waits.push(start - job.submit);
        self.response += response;
        if has_deadline(job) && end <= job.deadline {
            self.met_deadlines += 1;
        }
        let user = job.user as usize;
        if user >= self.users.len() {
            self.users.resize(user + 1, UserTotals::default());
        }
        let bounded_run = (end - start).max(SHORT_RUN) as f64;
        self.users[user].bounded_slowdown += (response / bounded_run).max(1.0);
        self.users[user].jobs_done += 1.0;
    }
}

fn has_deadline(job: &Job) -> bool {
    job.deadline < Time::MAX
}

/// Measures a valid schedule.
pub(crate) fn score(instance: &Instance, schedule: &Schedule) -> Metrics {
    let Instance { world, dropped, cut, .. } = instance;
    let mut totals = Totals::of(world, schedule);
    let done = totals.waits.len() as f64;
    let attempts = schedule.attempts.len() as f64;
    let total_slowdown = totals.users.iter().map(|user| user.bounded_slowdown).sum();
    let total_wait: i128 = totals.waits.iter().map(|&wait| i128::from(wait)).sum();
    let last_end = schedule.attempts.iter().map(|attempt| attempt.end).max();
    let makespan = last_end.map(|end| (end - world.jobs[0].submit) as f64);
    let cpu_offered = makespan.map(|makespan| total_processors(&world.sites) * makespan);
    let cpu_taken = totals.cpu_used + totals.cpu_wasted;
    let deadlines = world.jobs.iter().filter(|job| has_deadline(job)).count();
    let count = |fate: Fate| schedule.fates.iter().filter(|&&other| other == fate).count() as f64;
    Metrics {
        mean_bounded_slowdown: quotient(total_slowdown, done),
        mean_wait: quotient(total_wait as f64, done),
        p95_wait: percentile_95(&mut totals.waits),
        mean_response: quotient(totals.response, done),
        makespan,
        utilization: cpu_offered.and_then(|offered| quotient(cpu_taken, offered)),
        jobs: world.jobs.len() as f64,
        dropped: *dropped as f64,
        done: count(Fate::Done),
        timed_out: cut.iter().filter(|&&job| schedule.fates[job] == Fate::Done).count() as f64,
        failed: count(Fate::Failed),
        rejected: count(Fate::Rejected),
        failure_rate: quotient(attempts - done, attempts),
        cpu_used: totals.cpu_used,
        cpu_wasted: totals.cpu_wasted,
        missed_deadlines: (deadlines - totals.met_deadlines) as f64,
        fairness: jains_index(&totals.users),
        messages: schedule.messages as f64,
        migrations: schedule.migrations as f64,
    }
}

/// (Σx)² / (n·Σx²), where x is the mean bounded slowdown of each user who had a job done.
fn jains_index(users: &[UserTotals]) -> Option<f64> {
    let means: Vec<f64> =
        users.iter().filter_map(|user| quotient(user.bounded_slowdown, user.jobs_done)).collect();
    let sum: f64 = means.iter().sum();
    let sum_of_squares: f64 = means.iter().map(|mean| mean * mean).sum();
    quotient(sum * sum, means.len() as f64 * sum_of_squares)
}

/// Interpolates between the two nearest order statistics.
fn percentile_95(values: &mut [Time]) -> Option<f64> {
    if values.is_empty() {
        return None;
    }
    let position = 0.95 * (values.len() - 1) as f64;
    let (_, &mut below, greater) = values.select_nth_unstable(position as usize);
    let above = greater.iter().copied().min().unwrap_or(below);
    Some(below as f64 + position.fract() * (above - below) as f64)
}
