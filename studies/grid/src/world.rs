//! The full facts of an instance, most of which are hidden from a policy.

use std::sync::Arc;

use gridsweep_core::{Result, require};

use crate::{ClusterJobs, Failures};

/// A time or a length of time, in whole seconds.
pub type Time = i64;

pub(crate) const DAY: Time = 86_400;
/// The greatest time that a file may hold.
pub(crate) const MAX_TIME: Time = 1 << 40;
pub(crate) const MAX_JOBS: usize = 50_000_000;
pub(crate) const MAX_SITES: usize = 1 << 12;
pub(crate) const MAX_PROCESSORS: u32 = 1 << 24;

/// A rigid parallel job: it needs a fixed number of one site's processors for its whole run.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Job {
    /// When it arrives.
    pub submit: Time,
    /// The seconds that it really takes at a speed of 1. It is positive. It is past the estimate
    /// only where overruns are allowed.
    pub run: Time,
    /// The seconds that its user asked for, at a speed of 1.
    pub estimate: Time,
    /// When it should be done, or `Time::MAX` if it has no deadline.
    pub deadline: Time,
    /// The processors that it needs.
    pub width: u32,
    /// Who submitted it. Users are numbered from 0.
    pub user: u32,
    /// The site at which it is submitted.
    pub home: u32,
    /// A bit for each software tag that it needs.
    pub software: u32,
}

/// A cluster of like processors.
#[derive(Debug, Clone, PartialEq)]
pub struct Site {
    /// What output calls it.
    pub name: String,
    /// How many processors it has when all is up.
    pub processors: u32,
    /// How many nodes it has. They are the units that fail, and share the processors evenly.
    pub nodes: u32,
    /// Run times and estimates are divided by this.
    pub speed: f64,
    /// A bit for each software tag that it has.
    pub software: u32,
}

impl Site {
    /// How long something takes here that takes `seconds` at a speed of 1, rounded up.
    #[inline]
    pub fn duration(&self, seconds: Time) -> Time {
        if self.speed == 1.0 {
            return seconds;
        }
        // The small term keeps 33 / 1.1 from rounding up to 31.
        let exact = seconds as f64 / self.speed * (1.0 - 1e-15);
        // This rounds up by hand, because `ceil` would be a call into the C library.
        let whole = exact as Time;
        whole.saturating_add(Time::from((whole as f64) < exact))
    }

    /// Whether it has every one of these software tags.
    #[inline]
    pub(crate) fn has_software(&self, tags: u32) -> bool {
        tags & !self.software == 0
    }

    /// The processors of one node. The lowest nodes take any that are left over.
    pub(crate) fn processors_of(&self, node: u32) -> u32 {
        self.processors / self.nodes + u32::from(node < self.processors % self.nodes)
    }
}

/// Converts a sum of work or of times to a float. The sum nearly always fits in an `i64`, which
/// converts in one instruction, whereas an `i128` needs a slow call.
#[inline]
pub(crate) fn to_f64(sum: i128) -> f64 {
    /// The slow conversion is a function of its own, since the compiler would otherwise do both
    /// conversions every time and choose between them afterwards.
    #[cold]
    #[inline(never)]
    fn in_full(sum: i128) -> f64 {
        sum as f64
    }
    i64::try_from(sum).map_or_else(|_| in_full(sum), |sum| sum as f64)
}

pub(crate) fn total_processors(sites: &[Site]) -> f64 {
    sites.iter().map(|site| f64::from(site.processors)).sum()
}

/// The work that sites can do in a second.
pub(crate) fn capacity(sites: &[Site]) -> f64 {
    sites.iter().map(|site| f64::from(site.processors) * site.speed).sum()
}

/// How long the jobs could take one after another, if every attempt ran on the slowest site.
pub(crate) fn serial_time(jobs: &[Job], sites: &[Site], retries: u32) -> f64 {
    let slowest = sites.iter().map(|site| site.speed).fold(f64::INFINITY, f64::min);
    let longest_runs: f64 = jobs.iter().map(|job| job.estimate.max(job.run) as f64).sum();
    longest_runs / slowest * f64::from(retries + 1)
}

/// Checks that no time can overflow in a run that may last this long.
pub(crate) fn check_duration(seconds: f64) -> Result<()> {
    require!(
        seconds < 1e18,
        "run one after another, the jobs would go past the limit of 1e18 seconds"
    );
    Ok(())
}

/// The jobs, the sites and the failures of one instance.
#[derive(Debug, Clone)]
pub struct World {
    /// The jobs, by submit time. A job's number is its position here.
    pub jobs: Vec<Job>,
    /// The sites, which the instances of a scenario share.
    pub sites: Arc<[Site]>,
    /// What will go wrong, and when.
    pub failures: Failures,
    /// The nodes of its one site and what each job needs of them, unless sites are plain pools.
    pub cluster: Option<ClusterJobs>,
}

impl World {
    /// A world whose sites are plain pools of processors, and never fail.
    pub fn new(jobs: Vec<Job>, sites: impl Into<Arc<[Site]>>) -> Self {
        Self { jobs, sites: sites.into(), failures: Failures::default(), cluster: None }
    }

    /// Whether a job counts in the metrics.
    #[inline]
    pub(crate) fn is_scored(&self, job: usize) -> bool {
        self.cluster.as_ref().is_none_or(|cluster| cluster.needs[job].is_scored)
    }

    /// When a job's user cancels it, if at all.
    #[inline]
    pub(crate) fn cancel_time(&self, job: u32) -> Option<Time> {
        self.cluster.as_ref()?.needs[job as usize].cancel
    }

    /// When the policy takes over.
    pub(crate) fn opening(&self) -> Time {
        let first_submit = self.jobs.first().map_or(0, |job| job.submit);
        self.cluster.as_ref().map_or(first_submit, |cluster| cluster.opening)
    }
}
