//! Decides the tasks one by one, and keeps the partial plans that have most ways to finish.
//!
//! A partial plan is held only as its drift and its cost, in `f32`. That is enough to rank it, and
//! the one plan that comes out is scored on the true times.

use gridsweep_core::Size;

use super::levels::{Lanes, Level, Tree};
use super::soft_prices::SoftPrices;
use crate::search::price::hunt::Hunt;
use crate::search::price::offers::{CHOICES, Task};

/// An offer with less than this chance is dropped, since it would only crowd the beam.
const LEAST_CHANCE: f64 = 0.003;

/// The best plan so far with the tasks of `soft` placed anew, in about `effort` evaluations.
/// Gives `None` if the budget ends, or if every partial plan takes some load to `limit`.
pub fn run(hunt: &mut Hunt, mut soft: SoftPrices, limit: f64, effort: u64) -> Option<Vec<usize>> {
    let mut plan = hunt.plan.clone();
    let mut open = Vec::with_capacity(soft.tasks.len());
    for task in &mut soft.tasks {
        task.drop_unlikely(LEAST_CHANCE);
        if let [only] = task.offers() {
            plan[task.id] = only.machine;
            soft.ready[only.machine] += only.time;
        } else {
            open.push(*task);
        }
    }
    // A little noise in the order makes each round a different search.
    open.sort_by_cached_key(|task: &Task| {
        let priced_time = task.offers()[0].priced_time(&soft.prices);
        (priced_time * hunt.search.rng.between(1.0, 1.1)).to_bits()
    });

    // Preparing a level costs about one evaluation for each machine.
    if !hunt.search.spend_many((open.len() * soft.prices.len()) as u64) {
        return None;
    }
    let Tree { levels, root_drifts } = Tree::new(&soft, &open, limit);
    let offers: usize = open.iter().map(|task| task.offers().len()).sum();
    let width = (effort.min(hunt.search.budget.remaining()) as usize / offers.max(1)).max(1);
    let mut beam = Beam { drifts: root_drifts, costs: vec![0.0], ..Beam::default() };
    for level in &levels {
        if !hunt.search.spend_many((beam.costs.len() * level.task.offers().len()) as u64) {
            return None;
        }
        beam.choose_children(level, width);
        beam.descend_to_children(level);
    }

    let mut position = beam.least_makespan(&soft.prices)?;
    for (level, origins) in levels.iter().zip(&beam.history).rev() {
        let origin = origins[position];
        plan[level.task.id] = level.task.offers()[origin.choice()].machine;
        position = origin.parent();
    }
    Some(plan)
}

/// The most bytes that a beam of this effort takes.
pub fn memory(size: Size, effort: u64) -> u64 {
    // Each open task has two offers or more, so at most half of the children are kept.
    let history = effort / 2 * size_of::<Origin>() as u64 + 32 * size.items;
    // A beam is widest when few tasks are open, but n open tasks make at most 8^n plans. Eight
    // tasks make enough to fill any beam, and they have 16 offers or more, so the width is at most
    // a sixteenth of the effort.
    let width = effort / 16;
    history + width * (8 * size.resources + 8 * CHOICES as u64)
}

/// The partial plans of one level.
#[derive(Default)]
struct Beam {
    /// A row for each partial plan, and a column for each machine.
    drifts: Vec<f32>,
    costs: Vec<f32>,
    /// For each level so far, where each plan that was kept came from.
    history: Vec<Vec<Origin>>,
    children: Vec<Child>,
    /// The parents' drifts, while their children's are written.
    parent_drifts: Vec<f32>,
}

impl Beam {
    /// Leaves in `children` the `width` extensions of least cost.
    fn choose_children(&mut self, level: &Level, width: usize) {
        self.children.clear();
        let plans = self.drifts.chunks_exact(level.slopes.len()).zip(&self.costs);
        for (parent, (drifts, cost)) in plans.enumerate() {
            let mut lanes = Lanes::default();
            for (drift, slopes) in drifts.iter().zip(&level.slopes) {
                lanes = std::array::from_fn(|lane| lanes[lane] + drift * slopes[lane]);
            }
            // With less variance left, the same drift costs more, whatever the choice.
            let squares: f32 = lanes[CHOICES..].iter().map(|lane| lane * lane).sum();
            let shared_cost = cost + 0.5 * squares;
            for (choice, offer) in level.task.offers().iter().enumerate() {
                if drifts[offer.machine] < level.ceilings[choice] {
                    let cost = shared_cost + lanes[choice] + level.costs[choice];
                    self.children.push(Child::new(cost, Origin::new(parent, choice)));
                }
            }
        }
        if self.children.len() > width {
            self.children.select_nth_unstable(width);
            self.children.truncate(width);
        }
    }

    /// Makes the chosen children the beam's partial plans.
    fn descend_to_children(&mut self, level: &Level) {
        let offers = level.task.offers();
        let machines = level.slopes.len();
        std::mem::swap(&mut self.drifts, &mut self.parent_drifts);
        // The task's expected time leaves each drift, and its real time then joins one.
        for drifts in self.parent_drifts.chunks_exact_mut(machines) {
            for (offer, priced_time) in offers.iter().zip(level.priced_times) {
                drifts[offer.machine] -= offer.chance as f32 * priced_time;
            }
        }
        self.drifts.resize(self.children.len() * machines, 0.0);
        self.costs.clear();
        for (child, drifts) in self.children.iter().zip(self.drifts.chunks_exact_mut(machines)) {
            let origin = child.origin();
            drifts.copy_from_slice(&self.parent_drifts[origin.parent() * machines..][..machines]);
            drifts[offers[origin.choice()].machine] += level.priced_times[origin.choice()];
            self.costs.push(child.cost());
        }
        self.history.push(self.children.iter().map(|child| child.origin()).collect());
    }

    /// The position of the finished plan of least makespan, if any plan is left.
    fn least_makespan(&self, prices: &[f64]) -> Option<usize> {
        let overruns = self.drifts.chunks_exact(prices.len()).map(|drifts| overrun(drifts, prices));
        let (position, _) = overruns.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(position)
    }
}

/// A finished plan's makespan less the target. Its drifts still count a priced idle time of 1.
fn overrun(drifts: &[f32], prices: &[f64]) -> f64 {
    let overruns =
        drifts.iter().zip(prices).map(|(&drift, price)| (f64::from(drift) - 1.0) / price);
    overruns.fold(f64::MIN, f64::max)
}

/// A partial plan's parent in the level before, and the offer that it took.
#[derive(Clone, Copy)]
struct Origin(u32);

impl Origin {
    fn new(parent: usize, choice: usize) -> Self {
        Self((parent * CHOICES + choice) as u32)
    }

    fn parent(self) -> usize {
        self.0 as usize / CHOICES
    }

    fn choice(self) -> usize {
        self.0 as usize % CHOICES
    }
}

/// A cost in the high bits of an integer and an [`Origin`] in the low ones, so that children are
/// ranked by integer comparisons.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Child(u64);

impl Child {
    const SIGN: u32 = 1 << 31;

    fn new(cost: f32, origin: Origin) -> Self {
        // A float's bits sort in the order of its value once the sign bit is flipped. For a
        // negative float, all the other bits must be flipped too.
        let ones_if_negative = (cost.to_bits() as i32 >> 31) as u32;
        let rank = cost.to_bits() ^ (ones_if_negative | Self::SIGN);
        Self(u64::from(rank) << 32 | u64::from(origin.0))
    }

    fn cost(self) -> f32 {
        let rank = (self.0 >> 32) as u32;
        let ones_if_negative = (!rank as i32 >> 31) as u32;
        f32::from_bits(rank ^ (ones_if_negative | Self::SIGN))
    }

    fn origin(self) -> Origin {
        Origin(self.0 as u32)
    }
}
