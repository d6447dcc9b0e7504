//! The tree over each machine's order, once every task has its machine. It visits only plans in
//! which no task could start sooner without delaying another (Giffler and Thompson 1960).

use super::{Job, Search, one_machine_bound, target};
use crate::problem::max;
use crate::scheduler::ready_time;
use crate::{Plan, Problem, Slot};

/// Searches the whole tree, or gives `None` if the budget ends first.
pub(super) fn explore(search: &mut Search, machines: &[usize]) -> Option<()> {
    let problem = search.problem;
    let mut tails = vec![0.0; problem.tasks()];
    for &task in problem.graph.order().iter().rev() {
        for child in problem.graph.children(task) {
            let to = machines[child.task];
            let transfer = problem.network.transfer(child.data, machines[task], to);
            let rest = problem.times.time(child.task, to) + tails[child.task];
            tails[task] = max(tails[task], transfer + rest);
        }
    }
    let mut tree = Tree {
        problem,
        tails,
        plan: Plan(machines.iter().map(|&machine| Slot { machine, ..Slot::NONE }).collect()),
        is_placed: vec![false; problem.tasks()],
        ends: vec![0.0; problem.machines()],
        jobs: vec![Vec::new(); problem.machines()],
    };
    tree.branch(search)
}

struct Tree<'a> {
    problem: &'a Problem,
    tails: Vec<f64>,
    /// A task that is not placed has the earliest slot that it could get.
    plan: Plan,
    is_placed: Vec<bool>,
    ends: Vec<f64>,
    jobs: Vec<Vec<Job>>,
}

impl Tree<'_> {
    fn branch(&mut self, search: &mut Search) -> Option<()> {
        search.spend(4).then_some(())?;
        if self.bound() >= target(search) {
            return Some(());
        }
        let graph = &self.problem.graph;
        let is_ready = |&task: &usize| {
            !self.is_placed[task] && graph.parents(task).iter().all(|it| self.is_placed[it.task])
        };
        let mut ready =
            Vec::from_iter((0..graph.tasks()).filter(is_ready).map(|it| (it, self.plan.0[it])));
        let Some(&(first, soonest)) = ready.iter().min_by(|a, b| a.1.finish.total_cmp(&b.1.finish))
        else {
            search.offer(&self.plan);
            return Some(());
        };
        // Of the tasks that would overlap the one that can end soonest, one must go next there.
        let machine = soonest.machine;
        ready.retain(|&(task, slot)| {
            task == first || (slot.machine == machine && slot.start < soonest.finish)
        });
        ready.sort_by(|a, b| self.tails[b.0].total_cmp(&self.tails[a.0]));
        let end = self.ends[machine];
        for (task, slot) in ready {
            self.plan.0[task] = slot;
            self.is_placed[task] = true;
            self.ends[machine] = slot.finish;
            self.branch(search)?;
            self.is_placed[task] = false;
        }
        self.ends[machine] = end;
        Some(())
    }

    /// Gives each task that is not placed its earliest slot, and bounds the makespan.
    fn bound(&mut self) -> f64 {
        for jobs in &mut self.jobs {
            jobs.clear();
        }
        for &task in self.problem.graph.order().iter().filter(|&&task| !self.is_placed[task]) {
            let machine = self.plan.0[task].machine;
            let head =
                max(self.ends[machine], ready_time(self.problem, &self.plan.0, task, machine));
            let time = self.problem.times.time(task, machine);
            self.plan.0[task] = Slot { machine, start: head, finish: head + time };
            self.jobs[machine].push(Job { head, time, tail: self.tails[task] });
        }
        let of_machines = self.jobs.iter_mut().map(|jobs| one_machine_bound(jobs));
        of_machines.chain(self.ends.iter().copied()).fold(0.0, max)
    }
}
