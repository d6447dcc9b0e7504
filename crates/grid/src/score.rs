//! A schedule's metrics. Waits, responses and slowdowns are of the jobs that were done.

use gridsweep_core::{Direction, Metric, quotient};

use crate::{Fate, Schedule, World};

/// A job shorter than this counts as this long in its slowdown.
const SHORT_RUN: i64 = 10;

const fn count(name: &'static str, help: &'static str) -> Metric {
    Metric::new(name, "", help).whole().by_difference(0.5)
}

pub(crate) const METRICS: &[Metric] = &[
    Metric::new("mean_bounded_slowdown", "", "The mean of max(1, (wait + run) / max(run, 10 s))")
        .among("done"),
    Metric::new("mean_wait", "s", "From submit to the start that succeeded").among("done"),
    Metric::new("p95_wait", "s", "Its 95th percentile").among("done"),
    Metric::new("mean_response", "s", "From submit to end").among("done"),
    Metric::new("makespan", "s", "The last end less the first submit").whole(),
    Metric::new("utilization", "", "CPU time used and wasted, over processors x makespan")
        .better(Direction::Higher),
    count("jobs", "Jobs kept").better(Direction::Neither),
    count("dropped", "Jobs of the trace that could not be used").better(Direction::Neither),
    count("done", "Jobs that ran to their end").better(Direction::Higher),
    count("failed", "Jobs killed once more than there are retries"),
    count("rejected", "Jobs that the policy had no site for"),
    Metric::new("failure_rate", "", "The share of attempts that were killed").by_difference(0.001),
    Metric::new("cpu_used", "processor-seconds", "By the attempts that succeeded"),
    Metric::new("cpu_wasted", "processor-seconds", "By those that were killed").by_difference(1.0),
    count("missed_deadlines", "Jobs with a deadline that were not done by it"),
    Metric::new("fairness", "", "Jain's index of the users' mean bounded slowdowns")
        .among("done")
        .better(Direction::Higher),
    count("messages", "Between sites and brokers"),
    count("migrations", "Moves of a waiting job to another site"),
];

pub(crate) fn score(world: &World, dropped: usize, schedule: &Schedule) -> Vec<Option<f64>> {
    let (mut waits, mut users) = (Vec::with_capacity(world.jobs.len()), Vec::<(f64, f64)>::new());
    let [mut response, mut used, mut wasted] = [0.0; 3];
    let mut missed = world.jobs.iter().filter(|job| job.deadline < i64::MAX).count();
    for attempt in &schedule.attempts {
        let (job, run) = (&world.jobs[attempt.job as usize], attempt.end - attempt.start);
        *(if attempt.succeeded { &mut used } else { &mut wasted }) +=
            f64::from(job.width) * run as f64;
        if attempt.succeeded {
            waits.push(attempt.start - job.submit);
            response += (attempt.end - job.submit) as f64;
            missed -= usize::from(job.deadline < i64::MAX && attempt.end <= job.deadline);
            users.resize(users.len().max(job.user as usize + 1), (0.0, 0.0));
            let (slowdowns, jobs) = &mut users[job.user as usize];
            *slowdowns += ((attempt.end - job.submit) as f64 / run.max(SHORT_RUN) as f64).max(1.0);
            *jobs += 1.0;
        }
    }
    let done = waits.len() as f64;
    let makespan = schedule
        .attempts
        .iter()
        .map(|attempt| (attempt.end - world.jobs[0].submit) as f64)
        .reduce(f64::max);
    let processors: f64 = world.sites.iter().map(|site| f64::from(site.processors)).sum();
    let fated = |fate: Fate| Some(schedule.fates.iter().filter(|&&it| it == fate).count() as f64);
    let means: Vec<f64> =
        users.iter().filter_map(|&(slowdowns, jobs)| quotient(slowdowns, jobs)).collect();
    let (attempts, squares) =
        (schedule.attempts.len() as f64, means.iter().map(|mean| mean * mean).sum::<f64>());
    vec![
        quotient(users.iter().map(|user| user.0).sum(), done),
        quotient(waits.iter().map(|&wait| i128::from(wait)).sum::<i128>() as f64, done),
        percentile_95(&mut waits),
        quotient(response, done),
        makespan,
        makespan.and_then(|makespan| quotient(used + wasted, processors * makespan)),
        Some(world.jobs.len() as f64),
        Some(dropped as f64),
        fated(Fate::Done),
        fated(Fate::Failed),
        fated(Fate::Rejected),
        quotient(attempts - done, attempts),
        Some(used),
        Some(wasted),
        Some(missed as f64),
        quotient(
            means.iter().sum::<f64>() * means.iter().sum::<f64>(),
            means.len() as f64 * squares,
        ),
        Some(schedule.messages as f64),
        Some(schedule.migrations as f64),
    ]
}

/// Interpolated between order statistics.
fn percentile_95(values: &mut [i64]) -> Option<f64> {
    let position = 0.95 * values.len().checked_sub(1)? as f64;
    let (_, &mut below, above) = values.select_nth_unstable(position as usize);
    Some(below as f64 + position.fract() * (above.iter().min().unwrap_or(&below) - below) as f64)
}
