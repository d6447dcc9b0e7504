//! Algorithms that build one plan and stop. Ties go to the lowest task, then the lowest machine.

mod batch;
mod bpisg;
mod immediate;
mod kpb;
mod min_mean;
mod switching;

use gridsweep_core::first_least;

use crate::problem::completions;
use crate::{Mapper, Problem, Step};

type Entry = gridsweep_core::Entry<dyn Mapper>;

pub(crate) const BRAUN: &str = "Braun et al. 2001";
const MAHESWARAN: &str = "Maheswaran et al. 1999";

pub(crate) fn entries() -> Vec<Entry> {
    vec![
        immediate::olb(),
        immediate::met(),
        immediate::mct(),
        kpb::entry(),
        switching::entry(),
        batch::min_min(),
        batch::max_min(),
        batch::duplex(),
        batch::sufferage(),
        batch::sufferage_single(),
        min_mean::plain(),
        min_mean::improved(),
        bpisg::entry(),
    ]
}

/// Maps tasks in order, each to the machine that `choose` picks from its times and the loads.
fn in_order(problem: &Problem, mut choose: impl FnMut(&[f64], &[f64]) -> usize) -> Vec<usize> {
    let mut loads = problem.ready().to_vec();
    let place = |row: &[f64]| {
        let machine = choose(row, &loads);
        loads[machine] += row[machine];
        machine
    };
    problem.rows().map(place).collect()
}

/// A plan that a second phase is about to improve.
struct Draft<'a> {
    problem: &'a Problem,
    assignment: Vec<usize>,
    loads: Vec<f64>,
}

impl<'a> Draft<'a> {
    /// The draft, and each machine's tasks in the order mapped.
    fn new(problem: &'a Problem, steps: &[Step]) -> (Self, Vec<Vec<usize>>) {
        let mut loads = problem.ready().to_vec();
        let mut queues = vec![Vec::new(); problem.machines()];
        for &Step { task, machine } in steps {
            loads[machine] += problem.time(task, machine);
            queues[machine].push(task);
        }
        (Self { problem, assignment: Step::assignment(steps), loads }, queues)
    }

    /// The lower machine comes first on a tie, in either direction.
    fn machines_by_load(&self, descending: bool) -> Vec<usize> {
        let sign = if descending { -1.0 } else { 1.0 };
        let mut machines: Vec<usize> = (0..self.loads.len()).collect();
        machines.sort_by(|&a, &b| (sign * self.loads[a]).total_cmp(&(sign * self.loads[b])));
        machines
    }

    /// Moves a task to where it completes soonest, if that is before `deadline`. The deadline is
    /// at most its present machine's load, so that machine never qualifies.
    fn move_if_before(&mut self, task: usize, deadline: f64) {
        let row = self.problem.row(task);
        let (to, completion) = first_least(completions(row, &self.loads));
        if completion < deadline {
            let from = std::mem::replace(&mut self.assignment[task], to);
            self.loads[from] -= row[from];
            self.loads[to] = completion;
        }
    }
}
