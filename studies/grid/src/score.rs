//! A schedule's metrics. Waits, responses and slowdowns are of the jobs that were done.

use gridsweep_core::{Direction, metrics, quotient};

use crate::instance::Instance;
use crate::recorded::Agreement;
use crate::runs::{Run, mean, percentile_95, runs};
use crate::world::total_processors;
use crate::{Fate, Job, Schedule, Time, World};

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
        timed_out: f64 = unit("").whole().by_difference(0.5),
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
        /// Jobs that their users cancelled while the log shows them waiting.
        cancelled: f64 = unit("").whole().by_difference(0.5).better(Direction::Neither),
        /// The mean of the waits that the trace recorded.
        recorded_mean_wait: Option<f64> = unit("s").better(Direction::Neither),
        /// Their 95th percentile.
        recorded_p95_wait: Option<f64> = unit("s").better(Direction::Neither),
        /// The rank correlation of the jobs' simulated and recorded waits.
        wait_correlation: Option<f64> = unit("").by_difference(0.01).better(Direction::Higher),
        /// The mean absolute difference between them.
        wait_error: Option<f64> = unit("s").among("done"),
    }
}

/// Sums over the attempts of the scored jobs.
#[derive(Default)]
struct Totals {
    /// The wait of each job that was done.
    waits: Vec<Time>,
    /// The same by job, if there are recorded waits to compare them with.
    waits_by_job: Vec<Option<Time>>,
    response: f64,
    cpu_used: f64,
    cpu_wasted: f64,
    /// Those of a job that its user cancelled are not counted.
    attempts: f64,
    last_end: Option<Time>,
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
    fn of(instance: &Instance, schedule: &Schedule) -> Self {
        let world = &instance.world;
        let mut totals = Self { waits: Vec::with_capacity(world.jobs.len()), ..Self::default() };
        if instance.is_as_recorded && instance.origins.iter().any(|it| it.recorded_wait().is_some())
        {
            totals.waits_by_job = vec![None; world.jobs.len()];
        }
        for run in runs(world, schedule).filter(|run| run.is_scored) {
            let attempt = run.attempt;
            let cpu_time = f64::from(run.processors) * (attempt.end - attempt.start) as f64;
            totals.last_end = totals.last_end.max(Some(attempt.end));
            if attempt.succeeded {
                totals.attempts += 1.0;
                totals.cpu_used += cpu_time;
                totals.add_done_job(&world.jobs[run.job()], &run);
            } else {
                totals.attempts += f64::from(world.cancel_time(attempt.job).is_none());
                totals.cpu_wasted += cpu_time;
            }
        }
        totals
    }

    #[inline]
    fn add_done_job(&mut self, job: &Job, run: &Run) {
        self.waits.push(run.wait());
        if let Some(wait) = self.waits_by_job.get_mut(run.job()) {
            *wait = Some(run.wait());
        }
        self.response += run.response();
        if has_deadline(job) && run.attempt.end <= job.deadline {
            self.met_deadlines += 1;
        }
        let user = job.user as usize;
        if user >= self.users.len() {
            self.users.resize(user + 1, UserTotals::default());
        }
        self.users[user].bounded_slowdown += run.bounded_slowdown();
        self.users[user].jobs_done += 1.0;
    }
}

/// The processor-seconds that the jobs which are not scored take, from the opening until `end`.
fn cpu_of_other_jobs(world: &World, schedule: &Schedule, end: Time) -> f64 {
    if world.cluster.is_none() {
        return 0.0;
    }
    let cpu_time = |Run { attempt, processors, .. }: Run| {
        let seconds = attempt.end.min(end) - attempt.start.max(world.opening());
        f64::from(processors) * seconds.max(0) as f64
    };
    runs(world, schedule).filter(|run| !run.is_scored).map(cpu_time).sum()
}

fn has_deadline(job: &Job) -> bool {
    job.deadline < Time::MAX
}

/// Measures a valid schedule.
pub(crate) fn score(instance: &Instance, schedule: &Schedule) -> Metrics {
    let Instance { world, dropped, cut, .. } = instance;
    let mut totals = Totals::of(instance, schedule);
    let done = totals.waits.len() as f64;
    let attempts = totals.attempts;
    let total_slowdown = totals.users.iter().map(|user| user.bounded_slowdown).sum();
    let makespan = totals.last_end.map(|end| (end - world.opening()) as f64);
    let cpu_offered = makespan.map(|makespan| total_processors(&world.sites) * makespan);
    let cpu_of_others = totals.last_end.map_or(0.0, |end| cpu_of_other_jobs(world, schedule, end));
    let cpu_taken = totals.cpu_used + totals.cpu_wasted + cpu_of_others;
    let scored = || (0..world.jobs.len()).filter(|&job| world.is_scored(job));
    let deadlines = scored().filter(|&job| has_deadline(&world.jobs[job])).count();
    let mut fates = [0_usize; 4];
    for job in scored() {
        fates[schedule.fates[job] as usize] += 1;
    }
    let count = |fate: Fate| fates[fate as usize] as f64;
    let has_timed_out = |&&job: &&usize| schedule.fates[job] == Fate::Done && world.is_scored(job);
    let agreement = Agreement::of(instance, &totals.waits_by_job);
    Metrics {
        mean_bounded_slowdown: quotient(total_slowdown, done),
        mean_wait: mean(&totals.waits),
        p95_wait: percentile_95(&mut totals.waits),
        mean_response: quotient(totals.response, done),
        makespan,
        utilization: cpu_offered.and_then(|offered| quotient(cpu_taken, offered)),
        jobs: fates.iter().sum::<usize>() as f64,
        dropped: *dropped as f64,
        done: count(Fate::Done),
        timed_out: cut.iter().filter(has_timed_out).count() as f64,
        failed: count(Fate::Failed),
        rejected: count(Fate::Rejected),
        failure_rate: quotient(attempts - done, attempts),
        cpu_used: totals.cpu_used,
        cpu_wasted: totals.cpu_wasted,
        missed_deadlines: (deadlines - totals.met_deadlines) as f64,
        fairness: jains_index(&totals.users),
        messages: schedule.messages as f64,
        migrations: schedule.migrations as f64,
        cancelled: count(Fate::Cancelled),
        recorded_mean_wait: agreement.recorded_mean,
        recorded_p95_wait: agreement.recorded_p95,
        wait_correlation: agreement.correlation,
        wait_error: agreement.mean_difference,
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
