//! The optimum, with a proof: branch and bound, from the plans and the prices of `price-search`.
//!
//! The [`tree`] looks for a plan that ends before the best so far, and the [`relaxation`] rules
//! out most of its branches. When none is left, the best plan is optimal. Rounds of `price-search`
//! go on beside it, since on a matrix that is too large to prove they find the better plans. A
//! matrix of a few tasks is simply [`enumerate`]d.
//!
//! Sums are rounded, so the proof is that no plan is better by more than a [`tolerance`].

mod enumerate;
mod knapsack;
mod node;
mod relaxation;
mod tree;

use gridsweep_core::{Seed, Settings, SimdLevel, Size};
use tree::Tree;

use super::descent::descend;
use super::price::{self, EVALUATION_WORK, Hunt, PriceSearch, alternating, start_hunt};
use super::{Entry, Method, Search, method};
use crate::bound::rounding;
use crate::{Context, Mapper, Problem, Proved};

/// The work that it gets if no limit is given, which takes about a second.
const DEFAULT_WORK: u64 = 800_000_000;
/// A larger matrix gets no tree, which could not get past its first nodes.
const MOST_TASKS: u64 = 4096;
const MOST_CELLS: u64 = 1 << 17;

pub(super) fn entry() -> Entry {
    method::entry::<Exact>(
        "exact",
        "Branch and bound from `price-search`, which proves the optimum",
    )
    .citation("This project, with the bound of Fisher, Jaikumar and Van Wassenhove 1986")
    .cost("Exponential at worst")
    .exact()
}

/// What `exact` proves of a problem with its default budget. That is the same on any machine.
pub(crate) fn prove(problem: &Problem, simd: SimdLevel) -> Option<Proved> {
    let mut context = Context { seed: Seed(0), ..Context::new(simd) };
    method::with_defaults(Exact).map(problem, &mut context).expect("any matrix has a makespan");
    context.proved
}

/// The most bytes that [`prove`] takes.
pub(crate) fn memory_to_prove(size: Size) -> u64 {
    Exact.memory(size)
}

struct Exact;

impl Method for Exact {
    const IS_EXACT: bool = true;

    fn new(_: &Settings) -> Self {
        Self
    }

    fn run(&self, search: &mut Search) {
        if enumerate::suits(search.problem) && enumerate::run(search) {
            search.proved = Some(Proved::optimum(search.best_makespan));
        } else if let Some(mut hunt) = start_hunt(search) {
            let proved = hunt_down(&mut hunt);
            search.proved = Some(proved);
        } else {
            descend(search);
        }
    }

    fn evaluation_work(&self, _: &Problem) -> usize {
        EVALUATION_WORK
    }

    fn memory(&self, size: Size) -> u64 {
        PriceSearch.memory(size) + if has_tree(size) { Tree::memory(size) } else { 0 }
    }

    fn default_evaluations(&self, _: &Problem) -> u64 {
        DEFAULT_WORK / EVALUATION_WORK as u64
    }
}

fn hunt_down(hunt: &mut Hunt) -> Proved {
    let problem = hunt.search.problem;
    let mut tree =
        has_tree(Size::new(problem.tasks(), problem.machines())).then(|| Tree::new(hunt));
    let mut run_round = price::rounds(hunt);
    if let Some(tree) = &mut tree {
        let lead = -((PriceSearch.default_evaluations(problem) as usize * EVALUATION_WORK) as i64);
        let mut both = alternating(Box::new(|hunt| tree.grow(hunt)), run_round, lead);
        while !hunt.is_optimal() && both(hunt) {}
    } else {
        while run_round(hunt) {}
    }
    if hunt.is_optimal() {
        return Proved::optimum(hunt.makespan);
    }
    Proved { lower_bound: hunt.bound.value, is_optimum: false }
}

impl Hunt<'_, '_> {
    /// Whether the bound is met. This is stricter than [`Hunt::is_won`], since it makes a claim.
    fn is_optimal(&self) -> bool {
        self.makespan * (1.0 - tolerance(self.search.problem)) <= self.bound.value
    }
}

fn has_tree(size: Size) -> bool {
    size.items <= MOST_TASKS && size.cells() <= MOST_CELLS
}

/// The share by which a plan must be better to count. It is about 1e-13 for 30 tasks, and several
/// times the error of any sum, so that rounding can hide no plan that is better by twice as much.
fn tolerance(problem: &Problem) -> f64 {
    4.0 * rounding(problem)
}

#[cfg(test)]
mod tests {
    use gridsweep_core::Rng;

    use super::*;
    use crate::problem::cheapest_machine;
    use crate::{Shape, lower_bound};

    /// The tree alone, from a poor plan and a bound of 0, so that it must do all of the work.
    struct TreeAlone;

    impl Method for TreeAlone {
        fn new(_: &Settings) -> Self {
            Self
        }

        fn run(&self, search: &mut Search) {
            let problem = search.problem;
            let bound = crate::Bound { value: 0.0, ..lower_bound(problem, search.scratch) };
            let mut hunt = Hunt::new(search, bound);
            let alike = vec![1.0; problem.machines()];
            hunt.offer(&Vec::from_iter(problem.rows().map(|row| cheapest_machine(row, &alike))));
            let mut tree = Tree::new(&hunt);
            let mut raised = None;
            while !hunt.is_optimal() && tree.grow(&mut hunt) {
                raised.get_or_insert_with(|| {
                    tree::raise_bound(&mut hunt);
                    hunt.bound.value
                });
            }
            assert!(hunt.is_optimal() && raised <= Some(hunt.makespan));
        }

        fn evaluation_work(&self, _: &Problem) -> usize {
            EVALUATION_WORK
        }

        fn default_evaluations(&self, _: &Problem) -> u64 {
            u32::MAX.into()
        }
    }

    /// A small matrix, with any mixture of ties, near ties, twins, zeros, forbidden cells and ready
    /// times.
    fn awkward(rng: &mut Rng) -> Problem {
        let machines = 2 + rng.below(3);
        let tasks = 1 + rng.below([13, 9, 7][machines - 2]);
        let law = rng.below(7);
        let time = |rng: &mut Rng| match law {
            0 => rng.below(4) as f64,
            1 => rng.below(5000) as f64,
            2 => rng.below(30) as f64 / 10.0,
            3 => (1 + rng.below(3)) as f64 + 1e-10 * rng.unit(),
            4 => libm::pow(10.0, rng.between(-9.0, 9.0)),
            5 => 1e-310 * rng.unit(),
            _ => rng.between(1.0, 3.0),
        };
        let [twin_tasks, twin_machines, forbidden, busy] =
            [0; 4].map(|_| 0.5 * rng.below(2) as f64);
        let repeats_last: Vec<bool> =
            (0..machines).map(|it| it > 0 && rng.chance(2.0 * twin_machines - 0.2)).collect();
        let mut times: Vec<f64> = Vec::new();
        for task in 0..tasks {
            if task > 0 && rng.chance(twin_tasks) {
                times.extend_from_within((task - 1) * machines..);
                continue;
            }
            for (machine, &repeats) in repeats_last.iter().enumerate() {
                times.push(match times.last() {
                    Some(&last) if repeats => last,
                    _ if machine > 0 && rng.chance(forbidden) => f64::INFINITY,
                    _ => time(rng),
                });
            }
        }
        let ready = (0..machines).map(|_| if rng.chance(busy) { time(rng) } else { 0.0 }).collect();
        Problem::new(Shape::new(tasks, machines).unwrap(), times)
            .unwrap()
            .with_ready(ready)
            .unwrap()
    }

    #[test]
    fn the_tree_and_the_enumeration_agree_with_brute_force() {
        let mut context = Context::new(SimdLevel::detect());
        for seed in 0..6000 {
            let problem = awkward(&mut Seed(seed).rng());
            let optimum = crate::textbook::least_makespan(&problem);
            let by_tree = method::with_defaults(TreeAlone).map(&problem, &mut context).unwrap();
            let by_exact = method::with_defaults(Exact).map(&problem, &mut context).unwrap();
            assert_eq!(context.proved, Some(Proved::optimum(problem.makespan(&by_exact))));
            for plan in [by_tree, by_exact] {
                assert!(problem.makespan(&plan) <= optimum * (1.0 + 1e-12), "{seed}: {problem:?}");
            }
        }
    }
}
