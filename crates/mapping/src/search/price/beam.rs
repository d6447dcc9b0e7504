//! Decides a market's tasks one by one, and keeps the most promising partial plans.
//!
//! A partial plan is its *drift*: each machine's expected priced load, with idle time, less the
//! target. The undecided tasks can cancel a drift about as a normal variable would, so the log of
//! the number of ways to finish is, but for a constant, -(sum(d) + ½ dᵀAd), where A is the inverse
//! of their covariance. That *cost* changes by a few dot products at each step.

use super::Search;
use super::market::{CHOICES, Market, Task};
use super::symmetric::{Precision, dot};

/// A rarer choice would only crowd the beam.
const LEAST_CHANCE: f64 = 0.003;

/// One lane for each choice, then one for each direction in which deciding removes variance.
type Lanes = [f32; 2 * CHOICES];

/// What deciding one task does to any partial plan.
struct Step {
    task: Task,
    /// For each machine, what a unit of drift there adds to each lane.
    slopes: Vec<Lanes>,
    /// For each choice: its own cost, and what it adds to the drift of its machine.
    costs: [f32; CHOICES],
    sizes: [f32; CHOICES],
    /// A choice is barred if its machine's drift is above this: the load would be past the limit.
    ceilings: [f32; CHOICES],
}

/// Each of the market's tasks with its machine, all loads under `limit`, in about `effort` evaluations.
pub fn run(
    search: &mut Search,
    mut market: Market,
    limit: f64,
    effort: u64,
) -> Option<Vec<(usize, usize)>> {
    market.tasks.iter_mut().for_each(|task| task.drop_unlikely(LEAST_CHANCE));
    let (mut open, settled): (Vec<Task>, Vec<Task>) =
        market.tasks.iter().partition(|task| task.offers().len() > 1);
    let size = |task: &Task| task.offers()[0].time * market.prices[task.offers()[0].machine];
    // A little noise in the order makes each round a different search.
    open.sort_by_cached_key(|task| (size(task) * search.rng.between(1.0, 1.1)).to_bits());
    settled
        .iter()
        .map(|task| task.offers()[0])
        .for_each(|offer| market.ready[offer.machine] += offer.time);

    // Preparing a step costs as much as scoring a plan for each machine.
    let setup = (open.len() * market.prices.len()) as u64;
    search.spend_many(setup).then_some(())?;
    let (steps, drift) = prepare(&market, &open, limit);
    let children: usize = open.iter().map(|task| task.offers().len()).sum();
    let width = (effort.min(search.remaining()) as usize / children.max(1)).max(1);
    let mut beam = Beam { drifts: drift, costs: vec![0.0], ..Beam::default() };
    for step in &steps {
        search.spend_many((beam.costs.len() * step.task.offers().len()) as u64).then_some(())?;
        beam.advance(step, width);
    }

    let makespan = |drifts: &[f32]| {
        drifts
            .iter()
            .zip(&market.prices)
            .map(|(&drift, price)| (f64::from(drift) - 1.0) / price)
            .fold(f64::MIN, f64::max)
    };
    let makespans = beam.drifts.chunks_exact(market.prices.len()).map(makespan);
    let (mut at, _) = makespans.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))?;
    let mut choices: Vec<(usize, usize)> =
        settled.iter().map(|task| (task.id, task.offers()[0].machine)).collect();
    for (step, origins) in steps.iter().zip(&beam.history).rev() {
        choices.push((step.task.id, step.task.offers()[origins[at] as usize % CHOICES].machine));
        at = origins[at] as usize / CHOICES;
    }
    Some(choices)
}

/// The steps in order, and the first drift. `open` is in the reverse order, since each step needs
/// the covariance of those after it.
fn prepare(market: &Market, open: &[Task], limit: f64) -> (Vec<Step>, Vec<f32>) {
    let Market { prices, ready, target, .. } = market;
    let (mut precision, mut product) = (Precision::identity(prices.len()), vec![0.0; prices.len()]);
    // What the undecided tasks and the idle time are expected to add.
    let mut expected = vec![1.0; prices.len()];
    let (mut steps, mut vector) = (Vec::with_capacity(open.len()), Vec::with_capacity(CHOICES));
    for task in open {
        let (offers, blank) = (task.offers(), [0.0; CHOICES]);
        let size = |choice: usize| offers[choice].time * prices[offers[choice].machine];
        let mut step = Step {
            task: *task,
            slopes: vec![Lanes::default(); prices.len()],
            costs: blank,
            sizes: blank,
            ceilings: blank,
        };
        let mut set_lane = |lane: usize, values: &[f64]| {
            step.slopes.iter_mut().zip(values).for_each(|(lanes, &it)| lanes[lane] = it as f32)
        };
        // The change of drift from taking `choice`, when the choices from `first` on have `chance`.
        let change = |vector: &mut Vec<(usize, f64)>,
                      choice: usize,
                      first: usize,
                      chance: f64,
                      scale: f64| {
            let entry = |at: usize| {
                (
                    offers[at].machine,
                    scale * size(at) * (f64::from(at == choice) - offers[at].chance / chance),
                )
            };
            vector.clear();
            vector.extend((first..offers.len()).map(entry));
        };
        for (choice, offer) in offers.iter().enumerate() {
            change(&mut vector, choice, 0, 1.0, 1.0);
            precision.times(&vector, &mut product);
            set_lane(choice, &product);
            step.costs[choice] = (vector.iter().map(|entry| entry.1).sum::<f64>()
                + 0.5 * dot(&vector, &product)) as f32;
            step.sizes[choice] = size(choice) as f32;
            expected[offer.machine] += offer.chance * size(choice);
            step.ceilings[choice] = (prices[offer.machine] * (limit - target)
                + expected[offer.machine]
                - size(choice)) as f32;
        }
        // A choice among several is a chain of "this one or a later one", each with one direction.
        for choice in 0..offers.len() - 1 {
            let later: f64 = offers[choice + 1..].iter().map(|offer| offer.chance).sum();
            let (own, reached) = (offers[choice].chance, offers[choice].chance + later);
            change(&mut vector, choice, choice, reached, (own * reached / later).sqrt());
            precision.widen(&vector, &mut product);
            set_lane(CHOICES + choice, &product);
        }
        steps.push(step);
    }
    steps.reverse();
    let drift =
        |machine: usize| (prices[machine] * (ready[machine] - target) + expected[machine]) as f32;
    (steps, (0..prices.len()).map(drift).collect())
}

#[derive(Default)]
struct Beam {
    /// A row for each partial plan.
    drifts: Vec<f32>,
    costs: Vec<f32>,
    /// For each step and each plan kept, its parent x `CHOICES` + its choice.
    history: Vec<Vec<u32>>,
    children: Vec<u64>,
    spare: Vec<f32>,
}

impl Beam {
    fn advance(&mut self, step: &Step, width: usize) {
        let (offers, machines) = (step.task.offers(), step.slopes.len());
        self.children.clear();
        for (parent, (drifts, cost)) in
            self.drifts.chunks_exact(machines).zip(&self.costs).enumerate()
        {
            let mut lanes = Lanes::default();
            for (drift, slopes) in drifts.iter().zip(&step.slopes) {
                lanes = std::array::from_fn(|lane| lanes[lane] + drift * slopes[lane]);
            }
            let stiffened =
                cost + 0.5 * lanes[CHOICES..].iter().map(|lane| lane * lane).sum::<f32>();
            for (choice, offer) in offers.iter().enumerate() {
                if drifts[offer.machine] < step.ceilings[choice] {
                    let cost = stiffened + lanes[choice] + step.costs[choice];
                    self.children
                        .push(u64::from(sortable(cost)) << 32 | (parent * CHOICES + choice) as u64);
                }
            }
        }
        if self.children.len() > width {
            self.children.select_nth_unstable(width);
            self.children.truncate(width);
        }

        std::mem::swap(&mut self.drifts, &mut self.spare);
        for drifts in self.spare.chunks_exact_mut(machines) {
            offers
                .iter()
                .zip(step.sizes)
                .for_each(|(offer, size)| drifts[offer.machine] -= offer.chance as f32 * size);
        }
        self.drifts.resize(self.children.len() * machines, 0.0);
        self.costs.clear();
        for (&child, drifts) in self.children.iter().zip(self.drifts.chunks_exact_mut(machines)) {
            let (parent, choice) = (child as u32 as usize / CHOICES, child as usize % CHOICES);
            drifts.copy_from_slice(&self.spare[parent * machines..][..machines]);
            drifts[offers[choice].machine] += step.sizes[choice];
            self.costs.push(unsorted((child >> 32) as u32));
        }
        self.history.push(self.children.iter().map(|&child| child as u32).collect());
    }
}

/// Bits that order as the number does.
fn sortable(number: f32) -> u32 {
    number.to_bits() ^ ((number.to_bits() as i32 >> 31) as u32 | 1 << 31)
}

fn unsorted(bits: u32) -> f32 {
    f32::from_bits(bits ^ ((!bits as i32 >> 31) as u32 | 1 << 31))
}
