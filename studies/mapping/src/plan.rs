//! Checks and measures plans that come from outside. A plan is the machine of each task.

use std::fmt::Display;

use gridsweep_core::{Error, Result, require};

use crate::Problem;
use crate::problem::greatest;

/// An integer type in which a caller may hold plans, so that they need not be copied.
pub trait MachineIndex: Copy + Display + TryInto<usize> {}

impl<I: Copy + Display + TryInto<usize>> MachineIndex for I {}

impl Problem {
    /// Fails unless the plan gives each task a machine on which it can run.
    pub fn check_plan(&self, plan: &[impl MachineIndex]) -> Result<()> {
        let tasks = self.tasks();
        require!(plan.len() == tasks, "it maps {} tasks, and there are {tasks}", plan.len());
        if !self.has_forbidden() && are_all_below(plan, self.machines()) {
            return Ok(());
        }
        for (task, &index) in plan.iter().enumerate() {
            let machine = self.machine_at(task, index)?;
            require!(
                self.allows(task, machine),
                "task {task} goes to machine {machine}, where it cannot run"
            );
        }
        Ok(())
    }

    /// The makespan of each plan in `plans`, which holds one or many, end to end.
    ///
    /// A plan that uses a forbidden cell has a makespan of infinity, so that an optimizer can go
    /// on. A machine that is not there is an error.
    ///
    /// ```
    /// let problem = gridsweep_mapping::Problem::from_rows(&[[4.0, 5.0], [1.0, f64::INFINITY]])?;
    /// assert_eq!(problem.makespans(&[0, 0, 1, 0, 0, 1])?, [5.0, 5.0, f64::INFINITY]);
    /// # Ok::<(), gridsweep_core::Error>(())
    /// ```
    pub fn makespans(&self, plans: &[impl MachineIndex]) -> Result<Vec<f64>> {
        let tasks = self.tasks();
        let count = plans.len();
        require!(count.is_multiple_of(tasks), "{count} machines are not plans of {tasks} tasks");
        let mut makespans = Vec::with_capacity(count / tasks);
        let mut loads = vec![0.0; self.machines()];
        for (number, plan) in plans.chunks_exact(tasks).enumerate() {
            loads.copy_from_slice(self.ready());
            if let Some(task) = add_times(&self.times, plan, &mut loads) {
                return Err(self
                    .no_such_machine(task, plan[task])
                    .at(format_args!("plan {number}")));
            }
            makespans.push(greatest(&loads));
        }
        Ok(makespans)
    }

    /// The machine that `index` names for `task`, if there is one.
    #[inline]
    pub(crate) fn machine_at(&self, task: usize, index: impl MachineIndex) -> Result<usize> {
        match index.try_into() {
            Ok(machine) if machine < self.machines() => Ok(machine),
            _ => Err(self.no_such_machine(task, index)),
        }
    }

    #[cold]
    fn no_such_machine(&self, task: usize, index: impl Display) -> Error {
        let last = self.machines() - 1;
        Error::new(format!("task {task} goes to machine {index}, and the machines are 0 to {last}"))
    }
}

/// Whether every index is below `machines`. An index that is out of range sets the sign bit, either
/// itself or when subtracted from the last machine's number. With no comparison and no early exit,
/// the loop can be vectorised with even the oldest SIMD instructions.
fn are_all_below(plan: &[impl MachineIndex], machines: usize) -> bool {
    let mut signs = 0;
    for &index in plan {
        let machine = index.try_into().unwrap_or(usize::MAX);
        signs |= machine | (machines - 1).wrapping_sub(machine);
    }
    signs.cast_signed() >= 0
}

/// Adds each task's time to the load of its machine, and gives the first task whose machine is not
/// there. As a function of its own, this loop keeps everything in registers.
#[inline(never)]
fn add_times(times: &[f64], plan: &[impl MachineIndex], loads: &mut [f64]) -> Option<usize> {
    for (task, (row, &index)) in times.chunks_exact(loads.len()).zip(plan).enumerate() {
        let machine = index.try_into().unwrap_or(usize::MAX);
        let Some(load) = loads.get_mut(machine) else { return Some(task) };
        *load += row[machine];
    }
    None
}
