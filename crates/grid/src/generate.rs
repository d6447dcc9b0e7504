//! Generated jobs and sites, and what may be added to a trace's jobs.

use gridsweep_core::{Rng, Seed};

use crate::world::{DAY, capacity};
use crate::{Job, Site, Time};

const PROCESSORS_A_NODE: u32 = 8;
/// Generated sites each have every second one of this many tags.
pub(crate) const TAGS: u32 = 4;
/// What users ask for: a few round numbers.
const ESTIMATES: [Time; 10] = [300, 900, 1800, 3600, 7200, 14_400, 28_800, 43_200, DAY, 2 * DAY];

/// Equal shares of the processors. Speeds are evenly spaced from 1 to `speed_ratio`.
pub fn generate_sites(count: usize, processors: u32, speed_ratio: f64) -> Vec<Site> {
    let site = |at: u32| {
        let processors = processors / count as u32 + u32::from(at < processors % count as u32);
        Site {
            name: at.to_string(),
            processors,
            nodes: processors.div_ceil(PROCESSORS_A_NODE),
            speed: 1.0 + (speed_ratio - 1.0) * f64::from(at) / (count - 1).max(1) as f64,
            software: (0..TAGS)
                .filter(|tag| (at + tag).is_multiple_of(2))
                .map(|tag| 1 << tag)
                .sum(),
        }
    };
    (0..count as u32).map(site).collect()
}

/// Jobs that ask for `load` of what the sites can do. Each fits its home.
pub fn generate_jobs(
    count: usize,
    users: usize,
    load: f64,
    sites: &[Site],
    seed: Seed,
) -> Vec<Job> {
    let mut rng = seed.rng();
    let log_users = libm::log(users as f64 + 1.0);
    let job = |_| {
        // The n-th user submits about 1 / n as much as the first.
        let user = (libm::exp(rng.unit() * log_users) as u32).clamp(1, users as u32) - 1;
        let home = user % sites.len() as u32;
        let run = (600.0 * libm::exp(1.6 * rng.normal())).clamp(1.0, (2 * DAY) as f64) as Time;
        let wanted = run as f64 * libm::exp(2.0 * rng.unit());
        let estimate =
            ESTIMATES.into_iter().find(|&round| round as f64 >= wanted).unwrap_or(2 * DAY);
        let width = width(sites[home as usize].processors, &mut rng);
        Job { submit: 0, run, estimate, deadline: Time::MAX, width, user, home, software: 0 }
    };
    let mut jobs: Vec<Job> = (0..count).map(job).collect();

    // Arrivals at the peak rate are thinned to a daily cycle, from 0.4 to 1.6 times the mean.
    let (peak_gap, mut now) = (work(&jobs) / capacity(sites) / load / count as f64 / 1.6, 0.0_f64);
    for job in &mut jobs {
        job.submit = now as Time;
        loop {
            now -= peak_gap * libm::log(1.0 - rng.unit());
            if rng.chance(
                (1.0 + 0.6 * libm::sin((now / DAY as f64).fract() * std::f64::consts::TAU)) / 1.6,
            ) {
                break;
            }
        }
    }
    jobs
}

/// A third are serial. The rest are log-uniform up to half the site, and mostly powers of two.
fn width(processors: u32, rng: &mut Rng) -> u32 {
    if rng.chance(1.0 / 3.0) {
        return 1;
    }
    let most = (processors / 2).max(1);
    let exponent = rng.unit() * libm::log2(f64::from(most));
    (libm::exp2(if rng.chance(0.75) { exponent.round() } else { exponent }).round() as u32)
        .clamp(1, most)
}

fn work(jobs: &[Job]) -> f64 {
    jobs.iter().map(|job| f64::from(job.width) * job.run as f64).sum()
}

/// Stretches or squeezes the times between arrivals, so that the jobs ask for `load`.
/// Gives where it moves any time to.
pub(crate) fn scale_load(
    jobs: &mut [Job],
    load: f64,
    sites: &[Site],
) -> impl Fn(Time) -> Time + use<> {
    let (first, span) = (jobs[0].submit, jobs[jobs.len() - 1].submit - jobs[0].submit);
    let factor = span_at(jobs, load, sites) / span.max(1) as f64;
    // The cap is past any job's time, and keeps a far later outage from overflowing.
    let scaled = move |time: Time| {
        time.min(first) + ((time - first).max(0) as f64 * factor).min(2e18).round() as Time
    };
    jobs.iter_mut().for_each(|job| job.submit = scaled(job.submit));
    scaled
}

pub(crate) fn span_at(jobs: &[Job], load: f64, sites: &[Site]) -> f64 {
    work(jobs) / capacity(sites) / load
}

/// Gives a share of the jobs a deadline, of 2 to 10 estimates after they arrive, and a share a
/// software need: one of the sites' tags, or one more that no site has.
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
