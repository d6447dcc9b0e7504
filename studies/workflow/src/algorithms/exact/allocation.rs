//! The tree over each task's machine.
//!
//! A node knows which machines each task may still have. For each such cell it works out a head and
//! a tail, as if no task had to wait for a machine, and rules out the cells that cannot beat the
//! best plan. The task with the fewest cells left is branched on.

use super::{Job, Search, one_machine_bound, ordering, target};
use crate::problem::{least, max, min};
use crate::{Link, Problem};

/// Searches the whole tree, or gives `None` if the budget ends first.
pub fn explore(search: &mut Search) -> Option<()> {
    let problem = search.problem;
    let cells = problem.tasks() * problem.machines();
    let mut tree = Tree {
        problem,
        twins: twins(problem),
        assigned: vec![None; problem.tasks()],
        loads: vec![0; problem.machines()],
        heads: vec![0.0; cells],
        tails: vec![0.0; cells],
        jobs: Vec::new(),
    };
    tree.branch(search, Vec::from_iter(problem.times.rows().flatten().copied()))
}

/// For each machine, the last one before it that no plan could tell from it.
fn twins(problem: &Problem) -> Vec<Option<usize>> {
    let are_alike = |first: usize, second: usize| {
        problem.network.is_uniform() && problem.times.rows().all(|row| row[first] == row[second])
    };
    let twin = |machine| (0..machine).rev().find(|&other| are_alike(machine, other));
    (0..problem.machines()).map(twin).collect()
}

struct Tree<'a> {
    problem: &'a Problem,
    twins: Vec<Option<usize>>,
    assigned: Vec<Option<usize>>,
    /// How many tasks each machine has.
    loads: Vec<usize>,
    /// For each cell, the least time before the task's start.
    heads: Vec<f64>,
    /// For each cell, the least time after its finish.
    tails: Vec<f64>,
    jobs: Vec<Job>,
}

impl Tree<'_> {
    /// `times` is the matrix, with infinity in each cell that is ruled out.
    fn branch(&mut self, search: &mut Search, mut times: Vec<f64>) -> Option<()> {
        let machines = self.problem.machines();
        search.spend(4 + machines as u64).then_some(())?;
        if !self.narrow(&mut times, target(search)) {
            return Some(());
        }
        let Some(task) = self.most_constrained(&times) else {
            return ordering::explore(
                search,
                &Vec::from_iter(self.assigned.iter().flatten().copied()),
            );
        };
        let row = task * machines..(task + 1) * machines;
        let mut choices = Vec::from_iter(self.choices(task, &times));
        let length = |cell: usize| self.heads[cell] + times[cell] + self.tails[cell];
        choices.sort_by(|first, second| {
            length(row.start + first).total_cmp(&length(row.start + second))
        });
        for machine in choices {
            let mut narrower = times.clone();
            narrower[row.clone()].fill(f64::INFINITY);
            narrower[row.start + machine] = times[row.start + machine];
            self.assigned[task] = Some(machine);
            self.loads[machine] += 1;
            self.branch(search, narrower)?;
            self.loads[machine] -= 1;
        }
        self.assigned[task] = None;
        Some(())
    }

    /// The machines to try for a task. Of several alike that have no task yet, one will do.
    fn choices(&self, task: usize, times: &[f64]) -> impl Iterator<Item = usize> {
        let row = &times[task * self.loads.len()..][..self.loads.len()];
        let is_needed =
            |machine: usize| self.twins[machine].is_none_or(|twin| self.loads[twin] > 0);
        (0..row.len()).filter(move |&machine| row[machine].is_finite() && is_needed(machine))
    }

    /// The open task with the fewest choices for what it weighs, in time and in transfers.
    fn most_constrained(&self, times: &[f64]) -> Option<usize> {
        let Problem { graph, network, times: matrix } = self.problem;
        let urgency = |task: usize| {
            let links = graph.parents(task).iter().chain(graph.children(task));
            let settled = links.filter(|link| self.assigned[link.task].is_some());
            let transfers: f64 = settled.map(|link| network.least_transfer(link.data)).sum();
            (least(matrix.row(task)) + transfers) / (self.choices(task, times).count() as f64 - 0.9)
        };
        let open = (0..graph.tasks()).filter(|&task| self.assigned[task].is_none());
        open.map(|task| (task, urgency(task))).max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    /// Rules out cells, and says whether a plan under `target` may be left.
    fn narrow(&mut self, times: &mut [f64], target: f64) -> bool {
        let graph = &*self.problem.graph;
        let machines = self.problem.machines();
        let mut heads = std::mem::take(&mut self.heads);
        let mut tails = std::mem::take(&mut self.tails);
        for &task in graph.order() {
            self.reach(&mut heads, times, task, graph.parents(task));
        }
        for &task in graph.order().iter().rev() {
            self.reach(&mut tails, times, task, graph.children(task));
        }
        self.heads = heads;
        self.tails = tails;

        let job = |cell: usize, time| Job { head: self.heads[cell], time, tail: self.tails[cell] };
        for machine in 0..machines {
            let cell = |task: usize| task * machines + machine;
            let own = (0..graph.tasks()).filter(|&task| self.assigned[task] == Some(machine));
            self.jobs.clear();
            self.jobs.extend(own.map(|task| job(cell(task), times[cell(task)])));
            if one_machine_bound(&mut self.jobs) >= target {
                return false;
            }
            let together = |all: Job, job: &Job| Job {
                head: min(all.head, job.head),
                time: all.time + job.time,
                tail: min(all.tail, job.tail),
            };
            let none = Job { head: f64::INFINITY, time: 0.0, tail: f64::INFINITY };
            let all = self.jobs.iter().fold(none, together);
            for task in (0..graph.tasks()).filter(|&task| self.assigned[task].is_none()) {
                let alone = job(cell(task), times[cell(task)]);
                if [alone, together(all, &alone)]
                    .iter()
                    .any(|it| it.head + it.time + it.tail >= target)
                {
                    times[cell(task)] = f64::INFINITY;
                }
            }
        }
        let work: f64 = times.chunks_exact(machines).map(least).sum();
        work / (machines as f64) < target
    }

    /// Fills a task's row of heads from its parents', or of tails from its children's.
    fn reach(&self, reaches: &mut [f64], times: &[f64], task: usize, links: &[Link]) {
        let machines = self.problem.machines();
        let row = task * machines;
        reaches[row..row + machines].fill(0.0);
        for link in links {
            let other = link.task * machines;
            let through =
                |reaches: &[f64], machine| reaches[other + machine] + times[other + machine];
            let anywhere = (0..machines).map(|it| through(reaches, it)).fold(f64::INFINITY, min);
            let elsewhere = anywhere + self.problem.network.least_transfer(link.data);
            for machine in 0..machines {
                let reach = min(through(reaches, machine), elsewhere);
                reaches[row + machine] = max(reaches[row + machine], reach);
            }
        }
        // Those that share its machine cannot run at the same time as each other.
        if let Some(machine) = self.assigned[task] {
            let beside = links.iter().filter(|link| self.assigned[link.task] == Some(machine));
            let mut cells = Vec::from_iter(beside.map(|link| link.task * machines + machine));
            cells.dedup();
            cells.sort_unstable_by(|&first, &second| reaches[first].total_cmp(&reaches[second]));
            let in_turn =
                cells.iter().fold(0.0, |end, &cell| max(end, reaches[cell]) + times[cell]);
            reaches[row + machine] = max(reaches[row + machine], in_turn);
        }
    }
}
