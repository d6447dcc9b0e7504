//! The machines' loads, and what one task's times come to on top of them.
//!
//! The last group is filled up with infinite loads. Whatever is added to those is never least, so
//! a task's times can be read 16 at once, on into the next task's.

use std::hint::select_unpredictable;
use std::ops::{DerefMut, Index, IndexMut};

use fearless_simd::prelude::*;

use super::group::{GROUP, Group, Lanes, NEVER, StoredGroup};
use crate::Problem;

/// Each machine's load.
pub struct Loads<Groups = Vec<StoredGroup>> {
    pub groups: Groups,
}

/// The machine that a task was given, and what that choice cost.
#[derive(Clone, Copy)]
pub struct Choice {
    pub machine: usize,
    pub cost: f64,
}

/// A task's two least completions. They are equal if two machines tie.
#[derive(Clone, Copy)]
pub struct BestTwo {
    pub best: f64,
    pub second: f64,
}

/// A task's times, followed by those of all later tasks.
#[inline(always)]
pub fn times_from(problem: &Problem, task: usize) -> &[f64] {
    &problem.times[task * problem.machines()..]
}

impl Loads {
    /// The loads before any task is mapped.
    pub fn new(problem: &Problem) -> Self {
        let mut loads = Self { groups: vec![NEVER; problem.machines().div_ceil(GROUP)] };
        for (machine, &ready) in problem.ready().iter().enumerate() {
            loads[machine] = ready;
        }
        loads
    }

    /// Loads of 0, on top of which a task's completions are just its times.
    pub fn idle(problem: &Problem) -> Self {
        let mut loads = Self::new(problem);
        for machine in 0..problem.machines() {
            loads[machine] = 0.0;
        }
        loads
    }
}

impl<Groups: DerefMut<Target = [StoredGroup]>> Loads<Groups> {
    /// The least load.
    #[inline(always)]
    pub fn least<S: Simd>(&self, simd: S) -> f64 {
        let mut least = Group::load(simd, &self.groups[0]);
        for loads in &self.groups[1..] {
            least = least.min(Group::load(simd, loads));
        }
        least.least()
    }

    /// Adds a task to the machine where it completes soonest.
    #[inline(always)]
    pub fn add_to_soonest<S: Simd>(&mut self, simd: S, times: &[f64]) -> Choice {
        self.add_to_cheapest(
            simd,
            times,
            #[inline(always)]
            |times, loads| times + loads,
        )
    }

    /// The machine where a task completes soonest.
    #[inline(always)]
    pub fn soonest<S: Simd>(&self, simd: S, times: &[f64]) -> Choice {
        let (group, least) = self.cheapest_group(
            simd,
            times,
            #[inline(always)]
            |times, loads| times + loads,
        );
        let lane = self.completions(simd, times, group).equal_to(least).first();
        Choice { machine: group * GROUP + lane, cost: least }
    }

    /// The position of the first of `tasks` that would complete before `deadline`, and where it
    /// completes soonest.
    #[inline(always)]
    pub fn first_before<S: Simd>(
        &self,
        simd: S,
        problem: &Problem,
        tasks: &[usize],
        deadline: f64,
    ) -> Option<(usize, Choice)> {
        for (position, &task) in tasks.iter().enumerate() {
            let times = times_from(problem, task);
            for group in 0..self.groups.len() {
                if self.completions(simd, times, group).folded().simd_lt(deadline).any_true() {
                    return Some((position, self.soonest(simd, times)));
                }
            }
        }
        None
    }

    /// The first group that has the least cost, and that cost.
    #[inline(always)]
    fn cheapest_group<S: Simd>(
        &self,
        simd: S,
        times: &[f64],
        cost: impl Fn(Group<S>, Group<S>) -> Group<S>,
    ) -> (usize, f64) {
        let mut cheapest =
            (0, cost(Group::padded(simd, times), Group::load(simd, &self.groups[0])).least());
        for group in 1..self.groups.len() {
            let times = Group::padded(simd, &times[group * GROUP..]);
            let least = cost(times, Group::load(simd, &self.groups[group])).least();
            cheapest = select_unpredictable(least < cheapest.1, (group, least), cheapest);
        }
        cheapest
    }

    /// Adds a task to the machine of least cost, the lowest on a tie. `cost` is given a group's
    /// times and loads, and must be infinite wherever either is.
    #[inline(always)]
    pub fn add_to_cheapest<S: Simd>(
        &mut self,
        simd: S,
        times: &[f64],
        cost: impl Fn(Group<S>, Group<S>) -> Group<S> + Copy,
    ) -> Choice {
        let (group, least) = self.cheapest_group(simd, times, cost);
        let times = Group::padded(simd, &times[group * GROUP..]);
        let loads = Group::load(simd, &self.groups[group]);
        let cheapest = cost(times, loads).equal_to(least);
        let machine = self.set_first(simd, group, cheapest, loads + times);
        Choice { machine, cost: least }
    }

    /// Gives the first of some lanes of a group its new load, and says which machine that is.
    #[inline(always)]
    pub fn set_first<S: Simd>(
        &mut self,
        simd: S,
        group: usize,
        lanes: Lanes<S>,
        new_loads: Group<S>,
    ) -> usize {
        let loads = Group::load(simd, &self.groups[group]);
        let lane = lanes.first();
        // Without a tie, the mask alone updates the loads, so the next task need not wait for
        // `lane` to be worked out. `black_box` keeps the compiler from turning the branch into a
        // selection, which would wait.
        let mut changed = lanes.select(new_loads, loads);
        if lanes.bits().count_ones() > 1 {
            std::hint::cold_path();
            changed = Lanes::only(simd, std::hint::black_box(lane)).select(changed, loads);
        }
        // A store to one lane would stall the next vector load.
        changed.store(&mut self.groups[group]);
        group * GROUP + lane
    }

    /// A task's completions on one group of machines.
    #[inline(always)]
    pub fn completions<S: Simd>(&self, simd: S, times: &[f64], group: usize) -> Group<S> {
        Group::padded(simd, &times[group * GROUP..]) + Group::load(simd, &self.groups[group])
    }

    /// A task's two least completions.
    #[inline(always)]
    pub fn best_two<S: Simd>(&self, simd: S, times: &[f64]) -> BestTwo {
        let mut bests = self.completions(simd, times, 0);
        let mut seconds = Group::load(simd, &NEVER);
        for group in 1..self.groups.len() {
            let completions = self.completions(simd, times, group);
            seconds = seconds.min(bests.max(completions));
            bests = bests.min(completions);
        }
        let best = bests.least();
        let winners = bests.equal_to(best);
        let runner_up = winners.select(seconds, bests).least();
        BestTwo {
            best,
            second: select_unpredictable(winners.bits().count_ones() > 1, best, runner_up),
        }
    }
}

impl<Groups: DerefMut<Target = [StoredGroup]>> Index<usize> for Loads<Groups> {
    type Output = f64;

    #[inline(always)]
    fn index(&self, machine: usize) -> &f64 {
        &self.groups[machine / GROUP].0[machine % GROUP]
    }
}

impl IndexMut<usize> for Loads {
    #[inline(always)]
    fn index_mut(&mut self, machine: usize) -> &mut f64 {
        &mut self.groups[machine / GROUP].0[machine % GROUP]
    }
}
