//! Generated jobs and sites, and what may be added to a trace's jobs.

mod on_nodes;

use gridsweep_core::family::{List, Sheet, Span};
use gridsweep_core::{Rng, Seed};
pub(crate) use on_nodes::NodeWorkload;

use crate::world::{DAY, capacity};
use crate::{Job, Site, Time};

const PROCESSORS_A_NODE: u32 = 8;
/// How many software tags there are among generated sites. Even-numbered sites have the even tags,
/// and odd-numbered sites the odd ones.
pub(crate) const TAGS: u32 = 4;
/// What users ask for: a few round numbers.
const ESTIMATES: [Time; 10] = [300, 900, 1800, 3600, 7200, 14_400, 28_800, 43_200, DAY, 2 * DAY];
/// Run times are log-normal, with this median in seconds and this deviation of their logarithm.
const MEDIAN_RUN: f64 = 600.0;
const RUN_DEVIATION: f64 = 1.6;
const LONGEST_RUN: Time = 2 * DAY;
/// The rate of arrivals swings by this share of its mean over a day, and so peaks at 1.6 times it.
const DAILY_SWING: f64 = 0.6;
const PEAK_RATE: f64 = 1.6;

/// Makes sites with equal shares of the processors. Speeds go evenly from 1 to `speed_ratio`.
pub fn generate_sites(count: usize, processors: u32, speed_ratio: f64) -> Vec<Site> {
    let count = count as u32;
    let mut sites = Vec::new();
    for number in 0..count {
        let processors = processors / count + u32::from(number < processors % count);
        let tags = (0..TAGS).filter(|tag| (number + tag).is_multiple_of(2));
        sites.push(Site {
            name: number.to_string(),
            processors,
            nodes: processors.div_ceil(PROCESSORS_A_NODE),
            speed: 1.0 + (speed_ratio - 1.0) * f64::from(number) / f64::from((count - 1).max(1)),
            software: tags.map(|tag| 1 << tag).sum(),
        });
    }
    sites
}

/// Draws jobs that ask for the share `load` of what the sites can do. Each fits its home site.
pub fn generate_jobs(
    count: usize,
    users: usize,
    load: f64,
    sites: &[Site],
    seed: Seed,
) -> Vec<Job> {
    let mut rng = seed.rng();
    let draw_user = user_draws(users);
    let mut jobs = Vec::with_capacity(count);
    for _ in 0..count {
        let user = draw_user(&mut rng);
        let home = user % sites.len() as u32;
        let [run, estimate] = draw_times(&mut rng);
        let width = draw_width(sites[home as usize].processors, &mut rng);
        let deadline = Time::MAX;
        jobs.push(Job { submit: 0, run, estimate, deadline, width, user, home, software: 0 });
    }
    spread_out(&mut jobs, load, sites, &mut rng);
    jobs
}

/// Draws users, of whom the n-th submits about 1 / n as much as the first.
fn user_draws(users: usize) -> impl Fn(&mut Rng) -> u32 {
    let log_users = libm::log(users as f64 + 1.0);
    move |rng| (libm::exp(rng.unit() * log_users) as u32).clamp(1, users as u32) - 1
}

/// A run time, and its estimate.
#[inline]
fn draw_times(rng: &mut Rng) -> [Time; 2] {
    let run = MEDIAN_RUN * libm::exp(RUN_DEVIATION * rng.normal());
    let run = run.clamp(1.0, LONGEST_RUN as f64) as Time;
    [run, estimate_of(run, libm::exp(2.0 * rng.unit()))]
}

/// A user overestimates by a factor of up to e^2, and then asks for the next round number.
fn estimate_of(run: Time, factor: f64) -> Time {
    ESTIMATES.into_iter().find(|&round| round as f64 >= run as f64 * factor).unwrap_or(LONGEST_RUN)
}

fn widest_on(processors: u32) -> u32 {
    (processors / 2).max(1)
}

/// The jobs that could be drawn: each one's wait for its arrival, run time, overestimate, width
/// and user.
pub(crate) fn job_list(count: usize, users: usize, sites: &[Site]) -> List {
    let widest = sites.iter().map(|site| widest_on(site.processors)).max().unwrap_or(1);
    let spans = [
        Span::whole(0, LONGEST_RUN as usize),
        Span::whole(1, LONGEST_RUN as usize),
        Span::any(1.0, libm::exp(2.0)),
        Span::whole(1, widest as usize),
        Span::whole(0, users - 1),
    ];
    List::up_to(count, &spans)
}

/// The jobs in a sheet of a [`job_list`].
pub(crate) fn sketched_jobs(sheet: &Sheet, sites: &[Site]) -> Vec<Job> {
    let mut submit = -(sheet[0][0] as Time);
    let job = |row: usize| {
        let [gap, run, factor, width, user] = [0, 1, 2, 3, 4].map(|column| sheet[column][row]);
        submit += gap as Time;
        let run = run as Time;
        let user = user as u32;
        let home = user % sites.len() as u32;
        let width = widest_on(sites[home as usize].processors).min(width as u32);
        let estimate = estimate_of(run, factor);
        Job { submit, run, estimate, deadline: Time::MAX, width, user, home, software: 0 }
    };
    (0..sheet[0].len()).map(job).collect()
}

/// A third of the jobs are serial. The rest are log-uniform up to half the site, and three in four
/// of those are powers of two.
fn draw_width(processors: u32, rng: &mut Rng) -> u32 {
    if rng.chance(1.0 / 3.0) {
        return 1;
    }
    let widest = widest_on(processors);
    let mut exponent = rng.unit() * libm::log2(f64::from(widest));
    if rng.chance(0.75) {
        exponent = exponent.round();
    }
    (libm::exp2(exponent).round() as u32).clamp(1, widest)
}

/// Draws Poisson arrivals for a load, with a daily cycle, by thinning arrivals at the peak rate.
fn spread_out(jobs: &mut [Job], load: f64, sites: &[Site], rng: &mut Rng) {
    let mean_gap = span_at(jobs, load, sites) / jobs.len() as f64;
    let gap_at_peak = mean_gap / PEAK_RATE;
    let mut now = 0.0_f64;
    for job in jobs {
        job.submit = now as Time;
        loop {
            now -= gap_at_peak * libm::log(1.0 - rng.unit());
            let time_of_day = (now / DAY as f64).fract();
            let rate = 1.0 + DAILY_SWING * libm::sin(time_of_day * std::f64::consts::TAU);
            if rng.chance(rate / PEAK_RATE) {
                break;
            }
        }
    }
}

/// Stretches or squeezes the times between arrivals, so that the jobs ask for `load`.
/// Gives the function by which it moved them, for other times that must move with them.
pub(crate) fn scale_load(
    jobs: &mut [Job],
    load: f64,
    sites: &[Site],
) -> impl Fn(Time) -> Time + use<> {
    let first = jobs[0].submit;
    let span = jobs[jobs.len() - 1].submit - first;
    let factor = span_at(jobs, load, sites) / span.max(1) as f64;
    // The cap is past any job's time, and keeps a far later outage from overflowing.
    let scaled = move |time: Time| {
        time.min(first) + ((time - first).max(0) as f64 * factor).min(2e18).round() as Time
    };
    for job in jobs {
        job.submit = scaled(job.submit);
    }
    scaled
}

/// The seconds over which the jobs must arrive in order to ask for `load`.
pub(crate) fn span_at(jobs: &[Job], load: f64, sites: &[Site]) -> f64 {
    let work: f64 = jobs.iter().map(|job| f64::from(job.width) * job.run as f64).sum();
    work / capacity(sites) / load
}

/// Gives a share of the jobs a deadline, which is 2 to 10 times their estimate after they arrive.
/// Gives another share a software need: one of the sites' tags, or an extra tag that no site has.
pub(crate) fn add_needs(
    jobs: &mut [Job],
    deadline_share: f64,
    software_share: f64,
    tags: u32,
    seed: Seed,
) {
    let mut rng = seed.rng();
    for job in jobs {
        if rng.chance(deadline_share) {
            job.deadline = job.submit + (job.estimate as f64 * rng.between(2.0, 10.0)) as Time;
        }
        if rng.chance(software_share) {
            job.software = 1 << rng.below(tags as usize + 1);
        }
    }
}
