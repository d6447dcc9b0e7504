//! The machines that Sufferage's tasks may bid for.
//!
//! Of equal machines, only the two least loaded can give a task its best or its second-best
//! completion, so the rest are not on offer.

use std::ops::{Deref, DerefMut};

use super::loads::Loads;
use super::progress::horizon;
use super::rank::Rank;
use super::repeats::Kinds;
use crate::Problem;

/// A machine that is on offer.
#[derive(Clone, Copy)]
pub struct Offer {
    pub machine: usize,
    pub kind: usize,
    pub load: f64,
    /// Its highest bid so far.
    pub highest: Rank,
    /// A value that each task copies from its best offer. `Auction::award_each_machine` packs the
    /// offer's position and its highest bid into it.
    pub label: i64,
}

/// The present offers, in the order of the machines.
pub struct Offers {
    pub kinds: Kinds,
    /// Two loads that differ by more than this never round to one completion.
    rounding: f64,
    lows: Vec<LowLoads>,
    /// There is room for all machines, and the first `count` are on offer.
    offers: Vec<Offer>,
    count: usize,
}

/// The two least loads among the machines of one kind.
#[derive(Clone, Copy)]
struct LowLoads {
    least: f64,
    second: f64,
    /// How many of the machines so far have the least load.
    tied: usize,
}

impl Offer {
    const fn new(machine: usize, kind: usize, load: f64) -> Self {
        Self { machine, kind, load, highest: Rank::NONE, label: 0 }
    }
}

impl Offers {
    #[inline(always)]
    pub fn new(problem: &Problem, kinds: Kinds) -> Self {
        let rounding =
            if kinds.are_all_different() { 0.0 } else { 4.0 * f64::EPSILON * horizon(problem) };
        let offers = vec![Offer::new(0, 0, 0.0); problem.machines()];
        Self { kinds, rounding, lows: Vec::new(), offers, count: 0 }
    }

    /// Makes new offers at these loads, with no bids.
    pub fn renew(&mut self, loads: &Loads) {
        if self.kinds.are_all_different() {
            for (machine, offer) in self.offers.iter_mut().enumerate() {
                *offer = Offer::new(machine, machine, loads[machine]);
            }
            self.count = self.offers.len();
            return;
        }
        let none = LowLoads { least: f64::INFINITY, second: f64::INFINITY, tied: 0 };
        self.lows.clear();
        self.lows.resize(self.kinds.examples.len(), none);
        for (machine, &kind) in self.kinds.of_machine.iter().enumerate() {
            let low = &mut self.lows[kind];
            low.second = lesser(low.second, greater(low.least, loads[machine]));
            low.least = lesser(low.least, loads[machine]);
        }
        let mut count = 0;
        for (machine, &kind) in self.kinds.of_machine.iter().enumerate() {
            let load = loads[machine];
            let low = &mut self.lows[kind];
            // Rounding may hide a slightly higher load, and then the lower machine wins.
            let is_low = load <= greater(low.second, low.least + self.rounding);
            let is_needed = is_low & (low.tied < 2);
            low.tied += usize::from(load == low.least);
            // An offer that is not needed is overwritten, which saves a branch.
            self.offers[count] = Offer::new(machine, kind, load);
            count += usize::from(is_needed);
        }
        self.count = count;
    }
}

impl Deref for Offers {
    type Target = [Offer];

    #[inline(always)]
    fn deref(&self) -> &[Offer] {
        &self.offers[..self.count]
    }
}

impl DerefMut for Offers {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Offer] {
        &mut self.offers[..self.count]
    }
}

/// Unlike `f64::min`, this spends nothing on NaN.
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
