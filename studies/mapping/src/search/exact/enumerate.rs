//! Tries every plan of a few tasks, which is quicker than finding prices for them.

use super::tolerance;
use crate::Problem;
use crate::problem::least;
use crate::search::Search;

/// The most tasks, and the most branches. If that many do not end it, the tree takes over.
const MOST_TASKS: usize = 14;
const MOST_BRANCHES: u64 = 20_000;

pub fn suits(problem: &Problem) -> bool {
    problem.tasks() <= MOST_TASKS
}

/// Gives whether it has tried them all.
pub fn run(search: &mut Search) -> bool {
    let problem = search.problem;
    let mut tasks: Vec<(usize, f64)> = problem.rows().map(least).enumerate().collect();
    tasks.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    let mut enumeration = Enumeration {
        loads: problem.ready().to_vec(),
        plan: vec![0; problem.tasks()],
        branches_left: MOST_BRANCHES,
        search,
    };
    enumeration.place(&tasks)
}

struct Enumeration<'s, 'a> {
    search: &'s mut Search<'a>,
    loads: Vec<f64>,
    plan: Vec<usize>,
    branches_left: u64,
}

impl Enumeration<'_, '_> {
    /// Tries every way to place these tasks, each given with its least time, unless it gives false.
    fn place(&mut self, tasks: &[(usize, f64)]) -> bool {
        let problem = self.search.problem;
        let Some((&(task, _), rest)) = tasks.split_first() else {
            self.search.score(&self.plan);
            return true;
        };
        if self.branches_left == 0 || !self.search.spend() {
            return false;
        }
        self.branches_left -= 1;
        for machine in 0..problem.machines() {
            let limit = self.search.best_makespan * (1.0 - tolerance(problem));
            let load = self.loads[machine];
            let end = load + problem.time(task, machine);
            if end >= limit || self.has_earlier_twin(machine, tasks) {
                continue;
            }
            self.loads[machine] = end;
            self.plan[task] = machine;
            let is_complete = !self.has_room_for(rest, limit) || self.place(rest);
            self.loads[machine] = load;
            if !is_complete {
                return false;
            }
        }
        true
    }

    /// Whether every load is under the limit, and the tasks' least times fit in what is left.
    fn has_room_for(&self, tasks: &[(usize, f64)], limit: f64) -> bool {
        let shortest = tasks.last().map_or(0.0, |&(_, time)| time);
        let rooms = self.loads.iter().map(|load| limit - load);
        let usable: f64 = rooms.clone().filter(|&room| room >= shortest).sum();
        rooms.clone().all(|room| room > 0.0)
            && tasks.iter().map(|(_, time)| time).sum::<f64>() <= usable
    }

    /// Whether an earlier machine is the same as this one, for all these tasks.
    fn has_earlier_twin(&self, machine: usize, tasks: &[(usize, f64)]) -> bool {
        let problem = self.search.problem;
        (0..machine).any(|other| {
            self.loads[other] == self.loads[machine]
                && tasks
                    .iter()
                    .all(|&(task, _)| problem.time(task, other) == problem.time(task, machine))
        })
    }
}
