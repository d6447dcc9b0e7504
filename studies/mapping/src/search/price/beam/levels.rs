//! What deciding each task does to the cost of any partial plan.
//!
//! The cost is Σd + ½ dᵀAd, where d is the drift and A the *precision*: the inverse of the
//! covariance of all that is undecided. A choice adds some δ to the drift. It also takes the task's
//! variance away, so that the precision grows to A' = A + Σ uuᵀ, with one u for each offer but the
//! last. Multiplying out,
//!
//! new cost = cost + ½ Σ (u·d)² + (A'δ)·d + (Σδ + ½ δᵀA'δ).
//!
//! Only the dot products with d depend on the partial plan. A [`Level`] holds everything else.

use gridsweep_core::Size;

use super::soft_prices::SoftPrices;
use super::symmetric::{Precision, SparseEntry, dot};
use crate::search::price::offers::{CHOICES, Offer, Task};

/// One lane for the A'δ of each choice, and then one for each u.
pub type Lanes = [f32; 2 * CHOICES];

/// One level of the beam's tree, which decides one task.
pub struct Level {
    pub task: Task,
    /// For each machine, what a unit of drift there adds to each lane.
    pub slopes: Vec<Lanes>,
    /// For each choice, the part of its cost that is the same for all partial plans.
    pub costs: [f32; CHOICES],
    /// For each choice, the task's priced time.
    pub priced_times: [f32; CHOICES],
    /// For each choice, the drift of its machine at which it would take the load to the limit.
    pub ceilings: [f32; CHOICES],
}

/// The tree that the beam searches.
pub struct Tree {
    /// The levels, in the order in which they are decided.
    pub levels: Vec<Level>,
    /// Each machine's drift before any task is decided.
    pub root_drifts: Vec<f32>,
}

impl Tree {
    /// `open` lists the tasks in reverse order of decision, because each level needs the covariance
    /// of the tasks that are decided after it. No load may reach `limit`.
    pub fn new(soft: &SoftPrices, open: &[Task], limit: f64) -> Self {
        let machines = soft.prices.len();
        let mut undecided = Undecided {
            prices: &soft.prices,
            headroom: limit - soft.target,
            // At first there are only the priced idle times, each of mean 1 and variance 1.
            expected: vec![1.0; machines],
            precision: Precision::identity(machines),
            deviation: Vec::with_capacity(CHOICES),
            product: vec![0.0; machines],
        };
        let mut levels: Vec<Level> = open.iter().map(|task| undecided.add(task)).collect();
        levels.reverse();
        let mut root_drifts = Vec::with_capacity(machines);
        for ((price, ready), expected) in
            soft.prices.iter().zip(&soft.ready).zip(undecided.expected)
        {
            root_drifts.push((price * (ready - soft.target) + expected) as f32);
        }
        Self { levels, root_drifts }
    }
}

/// The most bytes that a tree takes, which is when every task is open.
pub fn memory(size: Size) -> u64 {
    let precision = 8 * size.resources * size.resources;
    size_of::<Level>() as u64 * size.items + size_of::<Lanes>() as u64 * size.cells() + precision
}

/// What the tasks of the later levels and the idle times add to the machines, in priced time.
struct Undecided<'a> {
    prices: &'a [f64],
    /// How far the limit on a load is above the target.
    headroom: f64,
    expected: Vec<f64>,
    precision: Precision,
    /// Scratch space for one δ.
    deviation: Vec<SparseEntry>,
    /// Scratch space for one A'δ or u.
    product: Vec<f64>,
}

impl Undecided<'_> {
    /// Makes the level just before those added so far, and counts its task as undecided.
    fn add(&mut self, task: &Task) -> Level {
        let offers = task.offers();
        let mut level = Level {
            task: *task,
            slopes: vec![Lanes::default(); self.prices.len()],
            costs: [0.0; CHOICES],
            priced_times: [0.0; CHOICES],
            ceilings: [0.0; CHOICES],
        };
        for (choice, offer) in offers.iter().enumerate() {
            self.set_deviation(offers, choice, 1.0, 1.0);
            self.precision.multiply(&self.deviation, &mut self.product);
            level.set_lane(choice, &self.product);
            let added: f64 = self.deviation.iter().map(|entry| entry.value).sum();
            level.costs[choice] = (added + 0.5 * dot(&self.deviation, &self.product)) as f32;

            let priced_time = offer.priced_time(self.prices);
            level.priced_times[choice] = priced_time as f32;
            self.expected[offer.machine] += offer.chance * priced_time;
            let at_limit =
                self.prices[offer.machine] * self.headroom + self.expected[offer.machine];
            level.ceilings[choice] = (at_limit - priced_time) as f32;
        }
        // A choice among several is a chain of "this one or a later one". Each link of the chain
        // varies in one direction, and so gives one u.
        for link in 0..offers.len() - 1 {
            let own_chance = offers[link].chance;
            let later_chance: f64 = offers[link + 1..].iter().map(|offer| offer.chance).sum();
            let total_chance = own_chance + later_chance;
            let spread = (own_chance * total_chance / later_chance).sqrt();
            self.set_deviation(&offers[link..], 0, total_chance, spread);
            self.precision.add_variance(&self.deviation, &mut self.product);
            level.set_lane(CHOICES + link, &self.product);
        }
        level
    }

    /// Sets `deviation` to `scale` x how far the priced loads are from their expectation if
    /// `offers[taken]` is taken. The chances of `offers` sum to `total_chance`.
    fn set_deviation(&mut self, offers: &[Offer], taken: usize, total_chance: f64, scale: f64) {
        self.deviation.clear();
        for (choice, offer) in offers.iter().enumerate() {
            let surprise = f64::from(choice == taken) - offer.chance / total_chance;
            let value = scale * offer.priced_time(self.prices) * surprise;
            self.deviation.push(SparseEntry { index: offer.machine, value });
        }
    }
}

impl Level {
    fn set_lane(&mut self, lane: usize, slopes: &[f64]) {
        for (lanes, &slope) in self.slopes.iter_mut().zip(slopes) {
            lanes[lane] = slope as f32;
        }
    }
}
