//! Clears the few overloads that belief propagation leaves, by moves and swaps among the offers.
//!
//! It lowers a weighted sum of the overloads. A machine whose overload no exchange helps gets more
//! weight, until it can pass the overload on to another, and so on to one that has room (Morris
//! 1993).

use super::network::{Link, Network};
use crate::Problem;
use crate::search::price::hunt::Hunt;

/// What the weight of a machine that is stuck is multiplied by, and how high it may go.
const WEIGHT_GROWTH: f64 = 1.3;
const MAX_WEIGHT: f64 = 1e100;
/// How many of a machine's links one step looks at. A fast machine may have thousands.
const SAMPLE: usize = 256;
/// The work of looking at one link or offer.
const LINK_WORK: usize = 4;

/// A plan under repair.
pub struct Repair<'a> {
    pub plan: Vec<usize>,
    problem: &'a Problem,
    network: &'a Network,
    loads: Vec<f64>,
    weights: Vec<f64>,
    target: f64,
    /// For each machine, its tasks that could come to the overloaded one in a swap.
    partners: Vec<Vec<Partner>>,
    /// The work that is not yet paid for.
    work: usize,
}

#[derive(Clone, Copy)]
struct Partner {
    task: usize,
    /// Its time on the overloaded machine.
    time_here: f64,
    /// Its time where it is now.
    time_there: f64,
}

/// A task's move off the overloaded machine. It is a swap if a task comes back.
struct Exchange {
    task: usize,
    to: usize,
    back: Option<usize>,
}

impl<'a> Repair<'a> {
    pub fn new<'p: 'a>(hunt: &Hunt<'_, 'p>, network: &'a Network, plan: Vec<usize>) -> Self {
        let problem = hunt.search.problem;
        Self {
            loads: problem.loads(&plan),
            plan,
            problem,
            network,
            weights: hunt.bound.prices.clone(),
            target: f64::INFINITY,
            partners: vec![Vec::new(); problem.machines()],
            work: 0,
        }
    }

    /// Tries to bring every load down to `target` within about `allowance` of work, and says
    /// whether it succeeded.
    pub fn run(&mut self, hunt: &mut Hunt, target: f64, mut allowance: usize) -> bool {
        self.target = target;
        let machines = self.loads.len();
        let mut machine = 0;
        loop {
            // Machines take turns, so that one that is stuck does not hold up the rest.
            let mut in_turn = (machine..machines).chain(0..machine);
            let Some(distance) = in_turn.position(|other| self.loads[other] > target) else {
                return true;
            };
            machine = (machine + distance) % machines;
            // A step's work starts with the scan above, at half a unit for each machine passed.
            // `best_exchange` adds its own, and the sum is charged to both `allowance` and `hunt`.
            self.work = LINK_WORK + distance / 2;
            let start = hunt.search.rng.below(self.network.links[machine].len());
            let exchange = self.best_exchange(machine, start);
            if self.work > allowance || !hunt.spend(self.work) {
                return false;
            }
            allowance -= self.work;
            if let Some(Exchange { task, to, back }) = exchange {
                self.shift(task, to);
                if let Some(back) = back {
                    self.shift(back, machine);
                }
            } else {
                self.weights[machine] = (self.weights[machine] * WEIGHT_GROWTH).min(MAX_WEIGHT);
                machine = (machine + 1) % machines;
            }
        }
    }

    fn shift(&mut self, task: usize, to: usize) {
        let from = std::mem::replace(&mut self.plan[task], to);
        self.loads[from] -= self.problem.time(task, from);
        self.loads[to] += self.problem.time(task, to);
    }

    /// What adding this much time to a machine adds to the weighted overload.
    fn change(&self, machine: usize, added: f64) -> f64 {
        let excess = self.loads[machine] - self.target;
        self.weights[machine] * ((excess + added).max(0.0) - excess.max(0.0))
    }

    /// The exchange off `from` that lowers the weighted overload most. It looks at a sample of the
    /// machine's links, from `start` on.
    fn best_exchange(&mut self, from: usize, start: usize) -> Option<Exchange> {
        // A machine's links are all the tasks with an offer on it, wherever the plan has them now.
        // Those that are elsewhere could come here in a swap, and those that are here could leave.
        let (earlier, later) = self.network.links[from].split_at(start);
        let sample = later.iter().chain(earlier).take(SAMPLE);
        for &Link { task, time, .. } in sample.clone() {
            let there = self.plan[task];
            if there != from {
                let time_there = self.problem.time(task, there);
                self.partners[there].push(Partner { task, time_here: time, time_there });
            }
            self.work += LINK_WORK;
        }

        let mut best = None;
        let mut least_change = 0.0;
        for &Link { task, time, .. } in sample.clone().filter(|it| self.plan[it.task] == from) {
            for to in self.network.machines_of(task).filter(|&to| to != from) {
                let new_time = self.problem.time(task, to);
                let change = self.change(from, -time) + self.change(to, new_time);
                if change < least_change {
                    least_change = change;
                    best = Some(Exchange { task, to, back: None });
                }
                for partner in &self.partners[to] {
                    let change = self.change(from, partner.time_here - time)
                        + self.change(to, new_time - partner.time_there);
                    if change < least_change {
                        least_change = change;
                        best = Some(Exchange { task, to, back: Some(partner.task) });
                    }
                }
                self.work += LINK_WORK + self.partners[to].len();
            }
        }

        for link in sample {
            self.partners[self.plan[link.task]].clear();
        }
        best
    }
}
