//! A partial plan, with what is known of the rest, and the means to take decisions back.

use crate::Problem;

/// Where the search stands. It looks for a plan in which no load is over `limit`.
pub struct Node<'a> {
    pub problem: &'a Problem,
    pub limit: f64,
    pub loads: Vec<f64>,
    /// The machine of each task that has one.
    pub plan: Vec<Option<usize>>,
    /// The tasks that have none, as [`Self::settle`] last found them.
    pub open: Vec<usize>,
    /// For each cell, whether it is shown that no plan with this node's assignments uses it.
    is_ruled_out: Vec<bool>,
    trail: Vec<Change>,
}

enum Change {
    Assigned { task: usize, earlier_load: f64 },
    RuledOut { cell: usize },
}

impl<'a> Node<'a> {
    /// The node at which nothing is decided.
    pub fn root(problem: &'a Problem, limit: f64) -> Self {
        Self {
            problem,
            limit,
            loads: problem.ready().to_vec(),
            plan: vec![None; problem.tasks()],
            open: Vec::new(),
            is_ruled_out: vec![false; problem.shape.cells()],
            trail: Vec::new(),
        }
    }

    /// Whether a task may still go to a machine.
    #[inline]
    pub fn admits(&self, task: usize, machine: usize) -> bool {
        !self.is_ruled_out[task * self.loads.len() + machine]
            && self.loads[machine] + self.problem.time(task, machine) <= self.limit
    }

    /// The machines that a task may still go to.
    pub fn options(&self, task: usize) -> impl Iterator<Item = usize> {
        (0..self.loads.len()).filter(move |&machine| self.admits(task, machine))
    }

    pub fn assign(&mut self, task: usize, machine: usize) {
        self.trail.push(Change::Assigned { task, earlier_load: self.loads[machine] });
        self.plan[task] = Some(machine);
        self.loads[machine] += self.problem.time(task, machine);
    }

    pub fn rule_out(&mut self, task: usize, machine: usize) {
        let cell = task * self.loads.len() + machine;
        if !std::mem::replace(&mut self.is_ruled_out[cell], true) {
            self.trail.push(Change::RuledOut { cell });
        }
    }

    /// Assigns each task that has only one option. Gives false if the node can have no plan.
    pub fn settle(&mut self) -> bool {
        if self.loads.iter().any(|&load| load > self.limit) {
            return false;
        }
        loop {
            let changes = self.changes();
            self.open.clear();
            for task in 0..self.plan.len() {
                if self.plan[task].is_some() {
                    continue;
                }
                let mut options = self.options(task);
                let first_two = [options.next(), options.next()];
                drop(options);
                match first_two {
                    [None, _] => return false,
                    [Some(only), None] => self.assign(task, only),
                    _ => self.open.push(task),
                }
            }
            if self.changes() == changes {
                return true;
            }
        }
    }

    /// How many changes have led here, for [`Self::go_back`].
    pub fn changes(&self) -> usize {
        self.trail.len()
    }

    /// Takes back all but the first `changes`.
    pub fn go_back(&mut self, changes: usize) {
        for change in self.trail.drain(changes..).rev() {
            match change {
                Change::Assigned { task, earlier_load } => {
                    let machine = self.plan[task].take().expect("it was assigned");
                    self.loads[machine] = earlier_load;
                }
                Change::RuledOut { cell } => self.is_ruled_out[cell] = false,
            }
        }
    }
}
