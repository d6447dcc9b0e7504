//! One machine's reply to its tasks: how much each would add to the cost of meeting the target.
//!
//! Each task has its own odds of coming to the machine, independently of the others. The machine's
//! load is then a sum of independent draws, and it meets the target with a *weight* of exp(-price x
//! idle time), or of nearly 0 if it is overloaded. A task's *surcharge* is the logarithm of the
//! expected weight if it stays away over that if it comes.
//!
//! Loads are measured from the *likely load*, which is that of the tasks with odds above 1. A task
//! *flips* if it does the unlikely thing. The sum of the flips is held on a grid, and one pass over
//! the doubtful tasks in each direction gives all of their surcharges, as for a knapsack. The grid
//! is exact if all times are small multiples of one unit. Otherwise it grows finer as doubts
//! shrink, and the likely load itself is never rounded. A sum of many flips is taken as normal,
//! which needs no grid.

use fearless_simd::{f32x16, prelude::*};

use super::rough::{exp, ln};

/// The most points of a grid.
const POINTS: usize = 128;
/// A row of the grid, with zeros on each side so that it can be read at any shift.
const PADDED: usize = 2 * POINTS;
const MARGIN: usize = POINTS / 2;
/// A task is in doubt while the logarithm of its odds is within this of 0.
const DOUBT: f32 = 5.0;
/// A grid holds this many standard deviations of the load, and one more task.
const DEVIATIONS: f32 = 2.5;
/// The weight of an overload. If it were 0, a machine that is sure to be overloaded would have
/// no reply.
const LEAST_WEIGHT: f32 = 1e-8;
/// About the greatest surcharge that this weight allows.
const MAX_SURCHARGE: f32 = 18.0;
/// A sum is taken as normal if it has more flips than this, and its variance is this many times the
/// square of the longest.
const NORMAL_FLIPS: usize = 16;
const NORMAL_VARIANCE: f32 = 4.0;

/// What a machine knows of its *callers*, the tasks that have it among their offers. All times are
/// multiplied by the machine's price.
pub struct Callers<'a> {
    pub times: &'a [f32],
    /// The logarithm of each one's odds of coming.
    pub odds: &'a [f32],
    /// The target less the likely load.
    pub slack: f32,
    /// What all times are multiples of, or 0.
    pub unit: f32,
}

/// How a machine's load stands against the target.
pub struct Spread {
    /// The expected load and idle time, less the target.
    pub drift: f32,
    /// The variance of the load and idle time.
    pub variance: f32,
    /// How many rows of the grid were worked out.
    pub rows: usize,
}

/// A task that may flip.
struct Flip {
    caller: usize,
    chance: f32,
    /// What it would add to the load.
    time: f32,
    /// The same in points of the grid.
    shift: isize,
}

/// Working memory for any machine.
#[derive(Default)]
pub struct Knapsack {
    flips: Vec<Flip>,
    /// Row k has the expected weight at each load, over the first k flips.
    weights: Vec<[f32; PADDED]>,
}

/// Evenly spaced loads, with the likely load in the middle.
struct LoadSteps {
    spacing: f32,
    points: usize,
}

impl LoadSteps {
    /// A grid that extends to `reach` on each side of the likely load.
    #[inline(always)]
    fn new(reach: f32, unit: f32) -> Self {
        let finest = reach / (MARGIN - 1) as f32;
        if unit >= finest {
            Self { spacing: unit, points: (2 * (reach / unit) as usize + 2).next_multiple_of(16) }
        } else {
            Self { spacing: finest, points: POINTS }
        }
    }

    #[inline(always)]
    fn shift(&self, time: f32) -> isize {
        (time / self.spacing + 0.5_f32.copysign(time)) as isize
    }

    /// The points of a row, moved by `shift`.
    #[inline(always)]
    fn of<'a>(&self, row: &'a [f32; PADDED], shift: isize) -> &'a [f32] {
        &row[MARGIN.wrapping_add_signed(shift)..][..self.points]
    }
}

impl Knapsack {
    /// The most bytes that it holds for each caller.
    pub const BYTES_A_CALLER: usize = 2 * (size_of::<Flip>() + size_of::<[f32; PADDED]>());

    /// Sets each caller's surcharge.
    #[inline(always)]
    pub fn reply<S: Simd>(&mut self, simd: S, callers: &Callers, surcharges: &mut [f32]) -> Spread {
        self.flips.clear();
        for (caller, (&time, &odds)) in callers.times.iter().zip(callers.odds).enumerate() {
            if odds.abs() < DOUBT {
                let chance = 1.0 / (1.0 + exp(odds.abs()));
                self.flips.push(Flip { caller, chance, time: flipped(time, odds), shift: 0 });
            }
        }
        // A priced idle time has a mean of 1 and a variance of 1.
        let mut mean = 0.0;
        let mut variance = 1.0;
        let mut longest: f32 = 0.0;
        for &Flip { chance, time, .. } in &self.flips {
            mean += chance * time;
            variance += chance * (1.0 - chance) * time * time;
            longest = longest.max(time.abs());
        }
        let mut spread = Spread { drift: mean + 1.0 - callers.slack, variance, rows: 0 };
        if variance > NORMAL_VARIANCE * longest * longest && self.flips.len() > NORMAL_FLIPS {
            reply_as_normal(callers, &spread, surcharges);
        } else {
            let reach =
                mean.abs().max(callers.slack.abs()) + DEVIATIONS * variance.sqrt() + longest;
            let grid = LoadSteps::new(reach, callers.unit);
            self.weigh_loads(simd, &grid, callers.slack);
            self.reply_to_the_sure(&grid, callers, surcharges);
            self.reply_to_the_doubtful(simd, &grid, callers, surcharges);
            spread.rows = self.flips.len() + 1;
        }
        spread
    }

    /// Fills `weights`.
    #[inline(always)]
    fn weigh_loads<S: Simd>(&mut self, simd: S, grid: &LoadSteps, mut slack: f32) {
        for flip in &mut self.flips {
            flip.shift = grid.shift(flip.time);
            // What rounding takes from the loads on average, it takes from the slack too.
            slack -= flip.chance * (flip.time - flip.shift as f32 * grid.spacing);
        }
        if self.weights.len() <= self.flips.len() {
            self.weights.resize(self.flips.len() + 1, [0.0; PADDED]);
        }
        let first = &mut self.weights[0][MARGIN..];
        let first_idle = slack + (grid.points / 2) as f32 * grid.spacing;
        // On a coarse grid, a point stands for all the loads around it.
        let blur = if grid.spacing > 1.0 { grid.spacing } else { 0.0 };
        for (weight, point) in first[..grid.points].iter_mut().zip(0_i32..) {
            let idle = first_idle - point as f32 * grid.spacing;
            *weight = if idle >= 0.0 {
                LEAST_WEIGHT + exp(-(idle - blur).max(0.0))
            } else {
                LEAST_WEIGHT
            };
        }
        first[grid.points..][..MARGIN].fill(0.0);
        for (count, flip) in self.flips.iter().enumerate() {
            let (before, after) = self.weights.split_at_mut(count + 1);
            mix(simd, grid, &before[count], flip.chance, flip.shift, &mut after[0]);
        }
    }

    /// Sets the surcharges of the tasks that are not in doubt. No row includes such a task, so the
    /// last row, which covers every flip, serves for all of them.
    #[inline(always)]
    fn reply_to_the_sure(&self, grid: &LoadSteps, callers: &Callers, surcharges: &mut [f32]) {
        let weights = &self.weights[self.flips.len()];
        let middle = (MARGIN + grid.points / 2) as f32;
        let last = (MARGIN + grid.points) as f32;
        let likely = ln(weights[middle as usize].max(LEAST_WEIGHT));
        for ((weight, &time), &odds) in surcharges.iter_mut().zip(callers.times).zip(callers.odds) {
            let point = (middle + 0.5 + flipped(time, odds) / grid.spacing).min(last);
            *weight = weights[point as usize % PADDED];
        }
        for (surcharge, &odds) in surcharges.iter_mut().zip(callers.odds) {
            *surcharge = flipped(likely - ln(surcharge.max(LEAST_WEIGHT)), odds);
        }
    }

    /// Sets the surcharges of the tasks in doubt. It goes backwards through the flips, and keeps
    /// the distribution of the load that the later flips add.
    #[inline(always)]
    fn reply_to_the_doubtful<S: Simd>(
        &self,
        simd: S,
        grid: &LoadSteps,
        callers: &Callers,
        surcharges: &mut [f32],
    ) {
        let mut chances = &mut [0.0; PADDED];
        let mut next_chances = &mut [0.0; PADDED];
        chances[MARGIN + grid.points / 2] = 1.0;
        for (flip, weights) in self.flips.iter().zip(&self.weights).rev() {
            let if_kept = dot(simd, grid.of(chances, 0), grid.of(weights, 0));
            let if_flipped = dot(simd, grid.of(chances, 0), grid.of(weights, flip.shift));
            let cost_of_flip = ln(if_kept.max(LEAST_WEIGHT) / if_flipped.max(LEAST_WEIGHT));
            surcharges[flip.caller] = flipped(cost_of_flip, callers.odds[flip.caller]);
            mix(simd, grid, chances, flip.chance, -flip.shift, next_chances);
            std::mem::swap(&mut chances, &mut next_chances);
        }
    }
}

/// The surcharges if the sum of the other tasks and the idle time is normal.
#[inline(always)]
fn reply_as_normal(callers: &Callers, spread: &Spread, surcharges: &mut [f32]) {
    for ((surcharge, &time), &odds) in surcharges.iter_mut().zip(callers.times).zip(callers.odds) {
        let flip_chance = if odds.abs() < DOUBT { 1.0 / (1.0 + exp(odds.abs())) } else { 0.0 };
        let chance = if odds > 0.0 { 1.0 - flip_chance } else { flip_chance };
        let drift = spread.drift - chance * time;
        let variance = (spread.variance - chance * (1.0 - chance) * time * time).max(1.0);
        *surcharge = (time * (drift + 0.5 * time) / variance).clamp(-MAX_SURCHARGE, MAX_SURCHARGE);
    }
}

/// Turns an amount that a task adds by coming into the change that its flip makes. A task that is
/// likely to come flips by staying away, so its amount is negated.
#[inline(always)]
fn flipped(amount: f32, odds: f32) -> f32 {
    if odds > 0.0 { -amount } else { amount }
}

/// Sets each point of `mixed` to (1 - chance) x the same point of `row`, plus chance x the point of
/// `row` that is `shift` further on.
#[inline(always)]
fn mix<S: Simd>(
    simd: S,
    grid: &LoadSteps,
    row: &[f32; PADDED],
    chance: f32,
    shift: isize,
    mixed: &mut [f32; PADDED],
) {
    let (points, rest) = mixed[MARGIN..].split_at_mut(grid.points);
    let sources = grid.of(row, 0).as_chunks().0.iter().zip(grid.of(row, shift).as_chunks().0);
    for (target, (kept, shifted)) in points.as_chunks_mut().0.iter_mut().zip(sources) {
        let kept = f32x16::load_array_ref(simd, kept) * (1.0 - chance);
        (kept + f32x16::load_array_ref(simd, shifted) * chance).store_array(target);
    }
    // The padding must be zero, and a wider grid may have left its values there.
    rest[..MARGIN].fill(0.0);
}

/// The sum runs down 16 fixed lanes, so it is the same on every SIMD level.
#[inline(always)]
fn dot<S: Simd>(simd: S, left: &[f32], right: &[f32]) -> f32 {
    let mut sum = f32x16::splat(simd, 0.0);
    for (left, right) in left.as_chunks().0.iter().zip(right.as_chunks().0) {
        sum += f32x16::load_array_ref(simd, left) * f32x16::load_array_ref(simd, right);
    }
    sum.reduce_sum()
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use gridsweep_core::{Seed, SimdLevel};

    use super::*;

    /// A caller's surcharge, from every subset of the others.
    fn by_enumeration(callers: &Callers, caller: usize) -> f32 {
        let likely = callers.times.iter().zip(callers.odds).filter(|(_, odds)| **odds > 0.0);
        let room = callers.slack + likely.map(|(time, _)| time).sum::<f32>();
        let mut weights = [0.0; 2];
        for subset in 0..1_usize << callers.times.len() {
            let mut idle = room;
            let mut chance = 1.0;
            for (task, (time, odds)) in callers.times.iter().zip(callers.odds).enumerate() {
                let comes = subset >> task & 1 == 1;
                if comes {
                    idle -= time;
                }
                if task != caller {
                    chance /= 1.0 + if comes { -odds } else { *odds }.exp();
                }
            }
            let weight = if idle >= 0.0 { (-idle).exp() } else { 0.0 };
            weights[subset >> caller & 1] += chance * (weight + LEAST_WEIGHT);
        }
        (weights[0] / weights[1]).ln()
    }

    #[test]
    fn surcharges_agree_with_enumeration() {
        let mut knapsack = Knapsack::default();
        for seed in 0..20 {
            let mut rng = Seed(seed).rng();
            let times: Vec<f32> = (0..6).map(|_| (1 + rng.below(6)) as f32 / 2.0).collect();
            let mut odds: Vec<f32> = (0..6).map(|_| rng.between(-2.0, 2.0) as f32).collect();
            odds[0] = if seed % 2 == 0 { 20.0 } else { -20.0 };
            let callers = Callers { times: &times, odds: &odds, slack: 3.25, unit: 0.5 };
            let mut surcharges = [0.0; 6];
            let level = SimdLevel::detect().0;
            dispatch!(level, simd => knapsack.reply(simd, &callers, &mut surcharges));
            for (caller, surcharge) in surcharges.into_iter().enumerate() {
                let expected = by_enumeration(&callers, caller);
                assert!((surcharge - expected).abs() < 0.05, "{seed}: {surcharge} for {expected}");
            }
        }
    }
}
