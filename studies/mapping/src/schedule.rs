//! A plan that can be edited, for users who write a local search of their own.

use std::sync::Arc;

use gridsweep_core::{Result, require};

use crate::problem::greatest;
use crate::{Problem, Step};

/// A valid plan with its loads.
///
/// A load is always summed afresh in task order, and never kept as a running total. So every figure
/// is exactly what the study would score, and a search that takes only gains cannot go round in
/// circles on rounding errors. A move or a swap, made or only tried, costs the number of tasks on
/// its two machines plus the number of machines.
///
/// ```
/// use gridsweep_mapping::{Problem, Schedule};
///
/// let problem = Problem::from_rows(&[[4.0, 5.0], [1.0, 9.0], [2.0, 4.0]])?;
/// let mut schedule = Schedule::new(problem.into(), vec![0, 0, 0])?;
/// assert_eq!(schedule.makespan_after_move(0, 1)?, 5.0);
/// assert_eq!(schedule.loads(), [7.0, 0.0]);
/// schedule.move_task(0, 1)?;
/// assert_eq!(schedule.loads(), [3.0, 5.0]);
/// # Ok::<(), gridsweep_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Schedule {
    problem: Arc<Problem>,
    assignment: Vec<usize>,
    /// The tasks of each machine, in rising order.
    queues: Vec<Vec<usize>>,
    loads: Vec<f64>,
}

impl Schedule {
    /// Fails unless `assignment` is a valid plan for `problem`.
    pub fn new(problem: Arc<Problem>, assignment: Vec<usize>) -> Result<Self> {
        problem.check_plan(&assignment).map_err(|error| error.at("the plan"))?;
        let mut queues = vec![Vec::new(); problem.machines()];
        for (task, &machine) in assignment.iter().enumerate() {
            queues[machine].push(task);
        }
        Ok(Self { loads: problem.loads(&assignment), problem, assignment, queues })
    }

    /// The problem that the plan is for.
    pub fn problem(&self) -> &Arc<Problem> {
        &self.problem
    }

    /// The machine of each task.
    pub fn assignment(&self) -> &[usize] {
        &self.assignment
    }

    /// Each machine's ready time plus the times of its tasks.
    pub fn loads(&self) -> &[f64] {
        &self.loads
    }

    /// The greatest load.
    pub fn makespan(&self) -> f64 {
        greatest(&self.loads)
    }

    /// A machine's tasks, in rising order.
    pub fn tasks_on(&self, machine: usize) -> Result<&[usize]> {
        let last = self.queues.len() - 1;
        require!(machine <= last, "there is no machine {machine}; the machines are 0 to {last}");
        Ok(&self.queues[machine])
    }

    /// Moves a task to a machine. If it cannot run there, this fails and changes nothing.
    pub fn move_task(&mut self, task: usize, machine: usize) -> Result<()> {
        self.apply(&[self.step_of_move(task, machine)?])
    }

    /// Gives each of two tasks the other's machine. If either cannot run there, this fails and
    /// changes nothing.
    pub fn swap(&mut self, first: usize, second: usize) -> Result<()> {
        self.apply(&self.steps_of_swap(first, second)?)
    }

    /// The makespan that [`Self::move_task`] would leave. It is infinity for a forbidden cell.
    pub fn makespan_after_move(&self, task: usize, machine: usize) -> Result<f64> {
        Ok(greatest(&self.loads_after_move(task, machine)?))
    }

    /// The makespan that [`Self::swap`] would leave. It is infinity for a forbidden cell.
    pub fn makespan_after_swap(&self, first: usize, second: usize) -> Result<f64> {
        Ok(greatest(&self.loads_after_swap(first, second)?))
    }

    /// The loads that [`Self::move_task`] would leave.
    pub fn loads_after_move(&self, task: usize, machine: usize) -> Result<Vec<f64>> {
        Ok(self.loads_after(&[self.step_of_move(task, machine)?]))
    }

    /// The loads that [`Self::swap`] would leave.
    pub fn loads_after_swap(&self, first: usize, second: usize) -> Result<Vec<f64>> {
        Ok(self.loads_after(&self.steps_of_swap(first, second)?))
    }

    fn machine_of(&self, task: usize) -> Result<usize> {
        let last = self.assignment.len() - 1;
        require!(task <= last, "there is no task {task}; the tasks are 0 to {last}");
        Ok(self.assignment[task])
    }

    fn step_of_move(&self, task: usize, machine: usize) -> Result<Step> {
        self.machine_of(task)?;
        Ok(Step { task, machine: self.problem.machine_at(task, machine)? })
    }

    fn steps_of_swap(&self, first: usize, second: usize) -> Result<[Step; 2]> {
        Ok([
            Step { task: first, machine: self.machine_of(second)? },
            Step { task: second, machine: self.machine_of(first)? },
        ])
    }

    /// The loads that `steps` would leave. The steps are those of one move or one swap, so the
    /// first step is enough to find both machines that change.
    fn loads_after(&self, steps: &[Step]) -> Vec<f64> {
        let mut loads = self.loads.clone();
        let from = self.assignment[steps[0].task];
        let to = steps[0].machine;
        if from != to {
            let back = steps.get(1).map(|step| step.task);
            loads[from] = self.load_after(from, Some(steps[0].task), back);
            loads[to] = self.load_after(to, back, Some(steps[0].task));
        }
        loads
    }

    /// A machine's load if one task left it and another arrived.
    fn load_after(&self, machine: usize, leaving: Option<usize>, arriving: Option<usize>) -> f64 {
        let queue = &self.queues[machine];
        let place = queue.partition_point(|&task| Some(task) < arriving);
        let mut load = self.problem.ready()[machine];
        for &task in queue[..place].iter().chain(&arriving).chain(&queue[place..]) {
            if Some(task) != leaving {
                load += self.problem.time(task, machine);
            }
        }
        load
    }

    fn apply(&mut self, steps: &[Step]) -> Result<()> {
        for &Step { task, machine } in steps {
            let is_allowed = self.problem.allows(task, machine);
            require!(is_allowed, "task {task} cannot run on machine {machine}");
        }
        self.loads = self.loads_after(steps);
        for &Step { task, machine } in steps {
            let from = std::mem::replace(&mut self.assignment[task], machine);
            self.queues[from].retain(|&other| other != task);
            let queue = &mut self.queues[machine];
            queue.insert(queue.partition_point(|&other| other < task), task);
        }
        Ok(())
    }
}
