//! The four kinds of failure. They are drawn once for an instance, so every policy meets the same.

use std::ops::Range;

use gridsweep_core::{Rng, Seed};

use crate::world::DAY;
use crate::{Job, Site, Time};

/// The share of a site's nodes that a drawn outage takes.
const OUTAGE_SHARE: f64 = 0.25;
/// How many times as long work takes on a slow site.
const SLOWDOWN: Time = 2;
/// A longer or harsher instance has no more of each kind than this.
pub(crate) const MAX_EVENTS: f64 = 1e7;

#[derive(Debug, Clone, PartialEq)]
pub struct Outage {
    pub site: usize,
    pub during: Range<Time>,
    pub nodes: Vec<Range<u32>>,
}

#[derive(Debug, Clone, Default)]
pub struct Failures {
    /// How often a killed job is submitted again.
    pub retries: u32,
    pub outages: Vec<Outage>,
    /// For each site, when it cannot be reached and when it is slow, in order. Either may be empty.
    pub(crate) cuts: Vec<Vec<Range<Time>>>,
    slow_spells: Vec<Vec<Range<Time>>>,
    faults: Option<(f64, Seed)>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct FailureRates {
    /// The chance that an attempt stops part way.
    pub fault: f64,
    /// These three are for a site and a day.
    pub outage: f64,
    pub link: f64,
    pub slowness: f64,
    /// The mean length of those three.
    pub repair_time: f64,
    pub retries: u32,
}

impl FailureRates {
    pub(crate) fn is_zero(&self) -> bool {
        self.fault + self.outage + self.link + self.slowness == 0.0
    }

    /// Failures go on for as long again after the last arrival, and then stop, so every run ends.
    pub(crate) fn horizon(span: Time) -> Time {
        2 * span + DAY
    }

    pub fn draw(&self, jobs: &[Job], sites: &[Site], seed: Seed) -> Failures {
        let (first, last) = (jobs[0].submit, jobs[jobs.len() - 1].submit);
        let period = first..first + Self::horizon(last - first);
        let spells = |kind: &str, rate: f64| -> Vec<Vec<Range<Time>>> {
            let of_site = |site: usize| {
                self.spells(rate, &period, &mut seed.named(kind).numbered(site as u64).rng())
            };
            (0..sites.len()).map(of_site).collect()
        };
        let (mut rng, mut outages) = (seed.named("nodes").rng(), Vec::new());
        for (site, spells) in spells("outage", self.outage).into_iter().enumerate() {
            let count = (f64::from(sites[site].nodes) * OUTAGE_SHARE).ceil() as u32;
            for during in spells {
                let first = rng.below((sites[site].nodes - count + 1) as usize) as u32;
                outages.push(Outage {
                    site,
                    during,
                    nodes: std::iter::once(first..first + count).collect(),
                });
            }
        }
        Failures {
            retries: self.retries,
            outages,
            cuts: spells("link", self.link),
            slow_spells: spells("slowness", self.slowness),
            faults: (self.fault > 0.0).then(|| (self.fault, seed.named("fault"))),
        }
    }

    /// Good and bad stretches in turn, each of exponential length.
    fn spells(&self, rate: f64, period: &Range<Time>, rng: &mut Rng) -> Vec<Range<Time>> {
        let mut length =
            |mean: f64| (-libm::log(1.0 - rng.unit()) * mean).ceil().clamp(1.0, 1e15) as Time;
        let (mut spells, mut now) = (Vec::new(), period.start);
        while rate > 0.0 && now < period.end {
            let start = now + length(DAY as f64 / rate);
            now = start + length(self.repair_time);
            spells.extend((start < period.end).then_some(start..now));
        }
        spells
    }
}

impl Failures {
    /// If this attempt has a program fault, the share of its run time that it lasts.
    pub(crate) fn fault(&self, job: u32, attempt: u32) -> Option<f64> {
        let (chance, seed) = self.faults?;
        let draw = seed.numbered(u64::from(job) << 32 | u64::from(attempt)).rng().unit();
        (draw < chance).then(|| draw / chance)
    }

    /// When work that takes `duration` at the site's usual speed ends.
    #[inline]
    pub(crate) fn finish(&self, site: usize, mut now: Time, mut duration: Time) -> Time {
        let spells = self.slow_spells.get(site).map_or(&[][..], Vec::as_slice);
        for spell in &spells[spells.partition_point(|spell| spell.end <= now)..] {
            let from = spell.start.max(now);
            if now + duration <= from {
                break;
            }
            (duration, now) = (duration - (from - now), from);
            let done = duration.min((spell.end - now) / SLOWDOWN);
            if done == duration {
                return now + duration * SLOWDOWN;
            }
            (duration, now) = (duration - done, spell.end);
        }
        now + duration
    }
}
