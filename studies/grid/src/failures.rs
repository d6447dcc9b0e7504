//! The four kinds of failure: program faults, outages, broken links and slow spells. They are drawn
//! once for an instance, so every policy meets the same failures.

use std::ops::Range;

use gridsweep_core::{Rng, Seed};

use crate::world::DAY;
use crate::{Job, Site, Time};

/// The share of a site's nodes that a drawn outage takes.
const OUTAGE_SHARE: f64 = 0.25;
/// How many times as long work takes on a slow site.
const SLOWDOWN: Time = 2;
/// The most failures of each kind that an instance may have.
pub(crate) const MAX_EVENTS: f64 = 1e7;

/// A time during which some nodes of a site are down. The jobs on them are killed when it begins.
#[derive(Debug, Clone, PartialEq)]
pub struct Outage {
    /// The site's number.
    pub site: usize,
    /// From the failure until the repair. It must not be empty.
    pub during: Range<Time>,
    /// The nodes' numbers within the site.
    pub nodes: Vec<Range<u32>>,
}

impl Outage {
    pub(crate) fn each_node(&self) -> impl Iterator<Item = u32> {
        self.nodes.iter().cloned().flatten()
    }
}

/// All that goes wrong in one instance. The default is that nothing does.
#[derive(Debug, Clone, Default)]
pub struct Failures {
    /// How often a killed job is submitted again.
    pub retries: u32,
    /// Whether a job goes on when its estimate runs out. Otherwise it is killed.
    pub allows_overruns: bool,
    /// The outages of all sites, in any order. They may overlap.
    pub outages: Vec<Outage>,
    /// For each site, the times when it cannot be reached, in order.
    pub(crate) cuts: Vec<Vec<Range<Time>>>,
    /// For each site, the times when it is slow, in order.
    pub(crate) slow_spells: Vec<Vec<Range<Time>>>,
    pub(crate) program_faults: Option<ProgramFaults>,
}

/// Each attempt's fault is drawn from its own stream, so it is the same under every policy.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ProgramFaults {
    pub chance: f64,
    pub seed: Seed,
}

/// How often each kind of failure happens.
#[derive(Debug, Clone, Copy, Default)]
pub struct FailureRates {
    /// The chance that an attempt stops part way.
    pub fault: f64,
    /// The outages that a site has in a day. Like the next two, it does not count the time that
    /// repairs take.
    pub outage: f64,
    /// The times that a site's link breaks in a day.
    pub link: f64,
    /// The times that a site turns slow in a day.
    pub slowness: f64,
    /// The mean seconds that an outage, a broken link or a slow spell lasts.
    pub repair_time: f64,
    /// How often a killed job is submitted again.
    pub retries: u32,
}

impl FailureRates {
    pub(crate) fn is_zero(&self) -> bool {
        self.fault + self.outage + self.link + self.slowness == 0.0
    }

    /// How long failures go on for, if the arrivals take `span`. They last as long again after the
    /// last arrival, and then stop, so every run ends.
    pub(crate) fn horizon(span: Time) -> Time {
        2 * span + DAY
    }

    /// Draws the failures that these jobs will meet. There must be at least one job.
    pub fn draw(&self, jobs: &[Job], sites: &[Site], seed: Seed) -> Failures {
        let first_submit = jobs[0].submit;
        let span = jobs[jobs.len() - 1].submit - first_submit;
        let period = first_submit..first_submit + Self::horizon(span);
        let spells_by_site = |kind: &str, rate: f64| -> Vec<Vec<Range<Time>>> {
            let seeds = (0..sites.len()).map(|site| seed.named(kind).numbered(site as u64));
            seeds.map(|seed| self.draw_spells(rate, &period, seed)).collect()
        };
        let faults = ProgramFaults { chance: self.fault, seed: seed.named("fault") };
        Failures {
            retries: self.retries,
            allows_overruns: false,
            outages: draw_nodes(spells_by_site("outage", self.outage), sites, seed.named("nodes")),
            cuts: spells_by_site("link", self.link),
            slow_spells: spells_by_site("slowness", self.slowness),
            program_faults: (self.fault > 0.0).then_some(faults),
        }
    }

    /// Draws good and bad stretches in turn, and gives the bad ones that begin within `period`.
    fn draw_spells(&self, rate: f64, period: &Range<Time>, seed: Seed) -> Vec<Range<Time>> {
        let mut spells = Vec::new();
        if rate <= 0.0 {
            return spells;
        }
        let mut rng = seed.rng();
        let mut now = period.start;
        loop {
            let start = now + exponential_seconds(DAY as f64 / rate, &mut rng);
            if start >= period.end {
                return spells;
            }
            now = start + exponential_seconds(self.repair_time, &mut rng);
            spells.push(start..now);
        }
    }
}

/// Draws an exponential length of time. It is at least a second, and is capped so that no sum of
/// times overflows.
fn exponential_seconds(mean: f64, rng: &mut Rng) -> Time {
    (-libm::log(1.0 - rng.unit()) * mean).ceil().clamp(1.0, 1e15) as Time
}

/// Makes each site's spells into outages, each of which takes a random range of its nodes.
fn draw_nodes(spells_by_site: Vec<Vec<Range<Time>>>, sites: &[Site], seed: Seed) -> Vec<Outage> {
    let mut rng = seed.rng();
    let mut outages = Vec::with_capacity(spells_by_site.iter().map(Vec::len).sum());
    for (site, spells) in spells_by_site.into_iter().enumerate() {
        let count = (f64::from(sites[site].nodes) * OUTAGE_SHARE).ceil() as u32;
        for during in spells {
            let first = rng.below((sites[site].nodes - count + 1) as usize) as u32;
            let row = first..first + count;
            outages.push(Outage { site, during, nodes: vec![row] });
        }
    }
    outages
}

impl Failures {
    /// If this attempt of a job has a program fault, gives the seconds that it runs before the
    /// fault.
    #[inline]
    pub(crate) fn run_until_fault(&self, job: u32, attempt: u32, run: Time) -> Option<Time> {
        let ProgramFaults { chance, seed } = self.program_faults?;
        let draw = seed.numbered(u64::from(job) << 32 | u64::from(attempt)).rng().unit();
        if draw >= chance {
            return None;
        }
        // Given that the draw is under `chance`, it is uniform between 0 and `chance`, so it can
        // also decide how far into the run the fault comes.
        let share = draw / chance;
        Some(((run as f64 * share) as Time).max(1))
    }

    /// When work ends that begins at `start`, and would take `duration` with no slow spell.
    #[inline]
    pub(crate) fn finish_time(&self, site: usize, start: Time, duration: Time) -> Time {
        let Some(spells) = self.slow_spells.get(site) else { return start + duration };
        let mut now = start;
        let mut work_left = duration;
        let past = spells.partition_point(|spell| spell.end <= start);
        for spell in &spells[past..] {
            let slow_from = spell.start.max(now);
            if now + work_left <= slow_from {
                break;
            }
            work_left -= slow_from - now;
            let work_in_spell = (spell.end - slow_from) / SLOWDOWN;
            if work_left <= work_in_spell {
                return slow_from + work_left * SLOWDOWN;
            }
            work_left -= work_in_spell;
            now = spell.end;
        }
        now + work_left
    }
}
