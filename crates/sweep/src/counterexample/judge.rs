//! How badly the first algorithm does on an instance.

use gridsweep_core::{Direction, Failure, Outcome, Result, Scale, Seed, Sketched, Worker};
use gridsweep_stats::{Contrast, Rounding};

use super::{Candidate, Contest};
use crate::single::fatal_error;
use crate::{Host, algorithm_record};

/// A difference is measured against this share of the metric's usual size.
const UNIT_OF_A_DIFFERENCE: f64 = 0.1;

/// How two values of the metric are compared.
#[derive(Debug, Clone, Copy)]
pub struct Yardstick {
    /// By ratio, unless the metric may be zero or negative.
    pub contrast: Contrast,
    /// 1 if lower is better, and -1 if higher is.
    sign: f64,
    /// The size of a difference that begins to matter.
    unit: f64,
}

/// What a pilot has shown of a contest.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub yardstick: Yardstick,
    pub is_random: [bool; 2],
}

pub(super) enum Judgement {
    /// It is 0 for a tie, and grows as the logarithm of how much worse the first algorithm does.
    Badness(f64),
    /// The algorithm on this `side` has failed.
    Failed { side: usize, seed: Seed, failure: Failure },
    /// The metric has no value, or no ratio, or the two did not do the same work.
    Incomparable,
}

/// Runs a contest's algorithms on one thread.
pub(super) struct Judge<'a> {
    contest: &'a Contest<'a>,
    host: &'a Host,
    worker: Box<dyn Worker + 'a>,
    rules: Rules,
    /// Where the seeds of a random algorithm come from.
    stream: Seed,
    /// How many it has.
    seeds: u64,
    /// The position of the metric that counts the work done, if some may be left out.
    work_done: Option<usize>,
    has_bound: bool,
}

/// An algorithm's means over its seeds.
#[derive(Clone, Copy, Default)]
struct Means {
    value: f64,
    work_done: f64,
}

impl Yardstick {
    /// The ratio of the first value to the second, or their difference.
    pub fn compare(&self, [value, base]: [f64; 2]) -> f64 {
        match self.contrast {
            Contrast::Ratio if value == base => 1.0,
            Contrast::Ratio => value / base,
            Contrast::Difference => value - base,
        }
    }

    /// The badness of a ratio or a difference.
    pub fn badness(&self, compared: f64) -> f64 {
        self.sign
            * match self.contrast {
                Contrast::Ratio => libm::log(compared),
                Contrast::Difference => libm::asinh(compared / self.unit),
            }
    }
}

impl<'a> Judge<'a> {
    pub fn new(contest: &'a Contest<'a>, host: &'a Host) -> Self {
        let design = &contest.experiment.design;
        let metric = &design.metrics[contest.metric];
        let yardstick = Yardstick {
            contrast: if metric.scale == Scale::Ratio {
                Contrast::Ratio
            } else {
                Contrast::Difference
            },
            sign: if metric.direction == Direction::Higher { -1.0 } else { 1.0 },
            unit: 1.0,
        };
        Self {
            contest,
            host,
            worker: contest.experiment.study.worker(&contest.algorithms, Seed(0), host.simd),
            rules: Rules { yardstick, is_random: [false; 2] },
            stream: Seed(0),
            seeds: 1,
            work_done: design.metrics.iter().position(|it| Some(&it.name) == metric.among.as_ref()),
            has_bound: design.vocabulary.gap.as_deref() == Some(&metric.name),
        }
    }

    /// Sees on some random instances which algorithms are random, and whether values have ratios.
    pub fn draw_up_rules(&mut self, sample: impl Iterator<Item = Candidate>) -> Result<Rules> {
        let mut rules = self.rules;
        for (is_random, algorithm) in rules.is_random.iter_mut().zip(&self.contest.algorithms) {
            *is_random = algorithm_record(algorithm)?.random && !algorithm.description.exact;
        }
        let mut sizes = Vec::new();
        for candidate in sample {
            self.load(&candidate);
            let mut values = [f64::NAN; 2];
            for (side, value) in values.iter_mut().enumerate() {
                match self.run(side, Seed(0))? {
                    Ok(outcome) => {
                        *value = outcome.metrics[self.contest.metric].unwrap_or(f64::NAN)
                    }
                    Err(failure) if super::simplify::is_dear(&failure) => return Ok(rules),
                    Err(_) => {}
                }
                rules.is_random[side] |= self.worker.conduct().drew;
            }
            if !values.iter().any(|value| value.is_nan()) {
                sizes.extend(values.map(f64::abs));
                if lacks_ratio(values) {
                    rules.yardstick.contrast = Contrast::Difference;
                }
            }
        }
        let unit = UNIT_OF_A_DIFFERENCE * sizes.iter().sum::<f64>() / sizes.len() as f64;
        if unit > 0.0 {
            rules.yardstick.unit = unit;
        }
        Ok(rules)
    }

    /// Judges by these rules from now on, and gives a random algorithm this many seeds.
    pub fn adopt(&mut self, rules: Rules, stream: Seed, seeds: u64) {
        self.rules = rules;
        self.stream = stream.named("algorithms");
        self.seeds = seeds;
    }

    pub fn judge(&mut self, candidate: &Candidate) -> Result<Judgement> {
        self.load(candidate);
        let mut means = [Means::default(); 2];
        for (side, mean) in means.iter_mut().enumerate() {
            let count = if self.rules.is_random[side] { self.seeds } else { 1 };
            for number in 0..count {
                let seed = self.stream.numbered(2 * number + side as u64);
                let metrics = match self.run(side, seed)? {
                    Ok(outcome) => outcome.metrics,
                    Err(failure) => return Ok(Judgement::Failed { side, seed, failure }),
                };
                mean.value += metrics[self.contest.metric].unwrap_or(f64::NAN);
                mean.work_done += self.work_done.and_then(|it| metrics[it]).unwrap_or(0.0);
            }
            mean.value /= count as f64;
            mean.work_done /= count as f64;
        }
        let yardstick = self.rules.yardstick;
        let values = means.map(|mean| mean.value);
        let badness = yardstick.badness(yardstick.compare(values));
        // The other algorithm must gain nothing by leaving work out.
        let is_fair = means[1].work_done >= means[0].work_done;
        let has_meaning = yardstick.contrast == Contrast::Difference || !lacks_ratio(values);
        Ok(if is_fair && has_meaning && badness.is_finite() {
            Judgement::Badness(badness)
        } else {
            Judgement::Incomparable
        })
    }

    /// How one algorithm fails on an instance, if it does.
    pub fn failure(
        &mut self,
        candidate: &Candidate,
        side: usize,
        seed: Seed,
    ) -> Result<Option<Failure>> {
        self.load(candidate);
        Ok(self.run(side, seed)?.err())
    }

    fn load(&mut self, candidate: &Candidate) {
        let sketched = Sketched { has_bound: self.has_bound, ..candidate.sketched() };
        self.worker.load_sketch(self.contest.scenario, sketched);
    }

    fn run(&mut self, side: usize, seed: Seed) -> Result<Result<Outcome, Failure>> {
        gridsweep_core::checkpoint(RUN_WORK);
        let result = self.worker.run_on_sketch(side, seed);
        fatal_error(&result, &self.contest.algorithms[side], self.host)?;
        Ok(result)
    }
}

/// What a run counts for at a checkpoint. One in Python has none of its own.
const RUN_WORK: usize = 1 << 16;

/// As in `compare`, two values have no ratio if one is negative, or only one is zero.
fn lacks_ratio([value, base]: [f64; 2]) -> bool {
    value.min(base) <= 0.0 && !Rounding::RELATIVE.ties(value, base)
}
