//! Annealing over each task's machine, and over one order of all tasks that each machine keeps to.

use gridsweep_core::Rng;

use crate::algorithms::state::Search;
use crate::problem::{max, mean};
use crate::replay::retime;
use crate::{Graph, Plan, Problem};

/// The range of a round's first temperature, as a share of the makespan that one task stands for.
/// Hot rounds start afresh, and cold ones polish.
const HEATS: [f64; 2] = [0.01, 1.5];
/// The last temperature of a round, over its first.
const COOLING: f64 = 0.05;
/// The weight of the machines' mean finish, which shows progress where the makespan is flat.
const SMOOTHING: f64 = 0.1;

struct State {
    order: Vec<usize>,
    plan: Plan,
}

/// Anneals from the best plan for this many evaluations, and says whether the search may go on.
pub(super) fn anneal(search: &mut Search, evaluations: u64) -> bool {
    let problem = search.problem;
    let fresh = || State { order: search.best.sequence(&problem.graph), plan: search.best.clone() };
    let [mut current, mut next] = [fresh(), fresh()];
    let mut ends = vec![0.0; problem.machines()];
    let (_, mut energy) = current.evaluate(problem, &mut ends);
    let heat = HEATS[0] * libm::pow(HEATS[1] / HEATS[0], search.rng.unit());
    let mut temperature = heat * search.best_makespan / problem.tasks() as f64;
    let cooling = libm::pow(COOLING, 1.0 / evaluations as f64);
    for _ in 0..evaluations {
        if !search.spend(1) {
            return false;
        }
        next.order.clone_from(&current.order);
        next.plan.0.clone_from(&current.plan.0);
        next.change(problem, &mut search.rng);
        let (makespan, next_energy) = next.evaluate(problem, &mut ends);
        if makespan < search.best_makespan {
            search.offer(&next.plan);
        }
        if next_energy <= energy
            || search.rng.chance(libm::exp((energy - next_energy) / temperature))
        {
            std::mem::swap(&mut current, &mut next);
            energy = next_energy;
        }
        temperature *= cooling;
    }
    true
}

impl State {
    /// Times the plan, and gives its makespan and the energy that is lowered.
    fn evaluate(&mut self, problem: &Problem, ends: &mut [f64]) -> (f64, f64) {
        ends.fill(0.0);
        retime(problem, &self.order, &mut self.plan.0, ends);
        let makespan = ends.iter().copied().fold(0.0, max);
        (makespan, makespan + SMOOTHING * mean(ends))
    }

    fn change(&mut self, problem: &Problem, rng: &mut Rng) {
        let graph = &problem.graph;
        let position = rng.below(graph.tasks());
        let task = self.order[position];
        let from = self.plan.0[task].machine;
        let to = match neighbour(graph, task, rng) {
            Some(other) if self.plan.0[other].machine != from && rng.chance(0.5) => {
                self.plan.0[other].machine
            }
            _ => rng.below(problem.machines()),
        };
        match rng.below(10) {
            0..2 => self.shift(graph, position, rng),
            2..5 => {
                self.plan.0[task].machine = to;
                if rng.chance(0.5) {
                    self.shift(graph, position, rng);
                }
            }
            5..7 => {
                let other_position = rng.below(graph.tasks());
                let other = self.order[other_position];
                self.plan.0[task].machine = self.plan.0[other].machine;
                self.plan.0[other].machine = from;
                if rng.chance(0.5) {
                    self.shift(graph, position, rng);
                }
            }
            7..9 => self.move_with_neighbours(graph, task, to, rng),
            _ => self.swap_from(position, [from, to]),
        }
    }

    /// Moves the task at a position to any other between its parents and its children.
    fn shift(&mut self, graph: &Graph, position: usize, rng: &mut Rng) {
        let task = self.order[position];
        // Links are sorted by task.
        let is_among =
            |links: &[crate::Link], other| links.binary_search_by_key(other, |it| it.task).is_ok();
        let (before, after) = (&self.order[..position], &self.order[position + 1..]);
        let back = before.iter().rev().take_while(|it| !is_among(graph.parents(task), it)).count();
        let ahead = after.iter().take_while(|it| !is_among(graph.children(task), it)).count();
        let target = position - back + rng.below(back + ahead + 1);
        if target < position {
            self.order[target..=position].rotate_right(1);
        } else {
            self.order[position..=target].rotate_left(1);
        }
    }

    /// Moves a task, and those on its machine that a short walk from it meets. Where transfers are
    /// slow, a task can seldom leave alone.
    fn move_with_neighbours(&mut self, graph: &Graph, mut task: usize, to: usize, rng: &mut Rng) {
        let from = std::mem::replace(&mut self.plan.0[task].machine, to);
        for _ in 0..2 + rng.below(10) {
            if let Some(other) = neighbour(graph, task, rng)
                && [from, to].contains(&self.plan.0[other].machine)
            {
                self.plan.0[other].machine = to;
                task = other;
            }
        }
    }

    /// Lets two machines swap all their tasks from a position on.
    fn swap_from(&mut self, position: usize, [first, second]: [usize; 2]) {
        for &task in &self.order[position..] {
            let machine = &mut self.plan.0[task].machine;
            if [first, second].contains(machine) {
                *machine = first + second - *machine;
            }
        }
    }
}

/// A random parent or child.
fn neighbour(graph: &Graph, task: usize, rng: &mut Rng) -> Option<usize> {
    let [parents, children] = [graph.parents(task), graph.children(task)];
    let position = rng.below((parents.len() + children.len()).max(1));
    parents.iter().chain(children).nth(position).map(|link| link.task)
}
