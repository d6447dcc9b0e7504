//! The matrix that every algorithm works on.

use gridsweep_core::{Result, first_least, require};

use crate::Shape;

/// The time of each task on each machine, and what else is known of the machines.
///
/// A time of infinity marks a *forbidden* cell: that task cannot run on that machine. Every task
/// can run somewhere.
#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    pub(crate) shape: Shape,
    /// One row after another.
    pub(crate) times: Vec<f64>,
    pub(crate) ready: Vec<f64>,
    has_forbidden: bool,
    power: Option<Power>,
    price_per_s: Option<Vec<f64>>,
}

/// The power that each machine draws.
#[derive(Debug, Clone, PartialEq)]
pub struct Power {
    /// The power while the machine has work.
    pub busy_watts: Vec<f64>,
    /// The power from when the machine finishes its work until the last machine has finished.
    pub idle_watts: Vec<f64>,
}

/// One decision of a heuristic that maps tasks in an order of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step {
    /// The row of the task that is mapped.
    pub task: usize,
    /// The column of the machine that gets it.
    pub machine: usize,
}

impl Power {
    /// The energy that machines with these loads use until the makespan.
    pub fn energy(&self, loads: &[f64], makespan: f64) -> f64 {
        let mut energy = 0.0;
        for (machine, load) in loads.iter().enumerate() {
            energy +=
                self.busy_watts[machine] * load + self.idle_watts[machine] * (makespan - load);
        }
        energy
    }
}

impl Problem {
    /// The longest time allowed. It is low enough that no sum or square of times overflows.
    pub const MAX_TIME: f64 = 1e100;

    /// A problem with these times, one row after another, whose machines are all ready at 0.
    ///
    /// Fails unless each time is infinity or from 0 to [`Self::MAX_TIME`], and each task has a
    /// finite one.
    pub fn new(shape: Shape, mut times: Vec<f64>) -> Result<Self> {
        require!(times.len() == shape.cells(), "{} times do not fill {shape}", times.len());
        let are_all_in_range = normalize(&mut times);
        let mut problem = Self::from_finite(shape, times);
        if !are_all_in_range {
            for (task, row) in problem.rows().enumerate() {
                check_row(task, row)?;
            }
            problem.has_forbidden = true;
        }
        Ok(problem)
    }

    /// The same as [`Self::new`], from a row for each task.
    pub fn from_rows(rows: &[impl AsRef<[f64]>]) -> Result<Self> {
        let machines = rows.first().map_or(0, |row| row.as_ref().len());
        let shape = Shape::new(rows.len(), machines)?;
        let mut times = Vec::with_capacity(shape.cells());
        for (task, row) in rows.iter().map(AsRef::as_ref).enumerate() {
            let count = row.len();
            require!(count == machines, "task {task} has {count} times, and task 0 has {machines}");
            times.extend_from_slice(row);
        }
        Self::new(shape, times)
    }

    /// A problem whose times are known to be from 0 to [`Self::MAX_TIME`].
    pub(crate) fn from_finite(shape: Shape, times: Vec<f64>) -> Self {
        let ready = vec![0.0; shape.machines];
        Self { shape, times, ready, has_forbidden: false, power: None, price_per_s: None }
    }

    /// The same problem with a time for each machine before which it can start nothing.
    pub fn with_ready(self, ready: Vec<f64>) -> Result<Self> {
        Ok(Self { ready: self.one_a_machine("ready", ready)?, ..self })
    }

    /// The same problem with the power of each machine, so that a plan has an energy.
    pub fn with_power(self, power: Power) -> Result<Self> {
        let busy_watts = self.one_a_machine("busy_watts", power.busy_watts)?;
        let idle_watts = self.one_a_machine("idle_watts", power.idle_watts)?;
        Ok(Self { power: Some(Power { busy_watts, idle_watts }), ..self })
    }

    /// The same problem with the price of a unit of each machine's time, so that a plan has a cost.
    pub fn with_price_per_s(self, prices: Vec<f64>) -> Result<Self> {
        Ok(Self { price_per_s: Some(self.one_a_machine("price_per_s", prices)?), ..self })
    }

    /// Checks that there is a value in range for each machine.
    fn one_a_machine(&self, name: &str, mut values: Vec<f64>) -> Result<Vec<f64>> {
        let machines = self.machines();
        let count = values.len();
        require!(count == machines, "`{name}` has {count} values for {machines} machines");
        for (machine, &value) in values.iter().enumerate() {
            require!(
                is_in_range(value),
                "`{name}` of machine {machine} is {value:?}, which is not from 0 to 1e100"
            );
        }
        normalize(&mut values);
        Ok(values)
    }

    /// A copy with each time changed, and held to [`Self::MAX_TIME`]. `change` sees every cell in
    /// order, so that random draws stay aligned, but a forbidden cell stays forbidden.
    pub(crate) fn map_times(&self, mut change: impl FnMut(f64) -> f64) -> Self {
        let mut changed = self.clone();
        for time in &mut changed.times {
            let new_time = change(*time).min(Self::MAX_TIME);
            if time.is_finite() {
                *time = new_time;
            }
        }
        changed
    }

    /// How many rows the matrix has.
    #[inline]
    pub fn tasks(&self) -> usize {
        self.shape.tasks
    }

    /// How many columns the matrix has.
    #[inline]
    pub fn machines(&self) -> usize {
        self.shape.machines
    }

    /// How long a task takes on a machine.
    #[inline]
    pub fn time(&self, task: usize, machine: usize) -> f64 {
        self.times[task * self.machines() + machine]
    }

    /// Whether a task can run on a machine.
    #[inline]
    pub fn allows(&self, task: usize, machine: usize) -> bool {
        !self.has_forbidden || self.time(task, machine).is_finite()
    }

    /// Whether any task cannot run on some machine.
    #[inline]
    pub fn has_forbidden(&self) -> bool {
        self.has_forbidden
    }

    /// A task's time on each machine.
    #[inline]
    pub fn row(&self, task: usize) -> &[f64] {
        &self.times[task * self.machines()..][..self.machines()]
    }

    /// Each task's [`row`](Self::row), in order.
    #[inline]
    pub fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.times.chunks_exact(self.machines())
    }

    /// When each machine can start its first task.
    #[inline]
    pub fn ready(&self) -> &[f64] {
        &self.ready
    }

    /// The machines' power, if it was given.
    pub fn power(&self) -> Option<&Power> {
        self.power.as_ref()
    }

    /// The price of a unit of each machine's time, if it was given.
    pub fn price_per_s(&self) -> Option<&[f64]> {
        self.price_per_s.as_deref()
    }

    /// What machines with these loads cost, if their prices are known.
    pub fn cost(&self, loads: &[f64]) -> Option<f64> {
        Some(self.price_per_s()?.iter().zip(loads).map(|(price, load)| price * load).sum())
    }

    /// Each machine's ready time plus the times of its tasks, added in task order.
    ///
    /// # Panics
    /// If the plan names a machine that is not there. [`Self::check_plan`] finds that out first.
    pub fn loads(&self, assignment: &[usize]) -> Vec<f64> {
        let mut loads = self.ready.clone();
        for (row, &machine) in self.rows().zip(assignment) {
            loads[machine] += row[machine];
        }
        loads
    }

    /// The greatest of the [`loads`](Self::loads).
    pub fn makespan(&self, assignment: &[usize]) -> f64 {
        greatest(&self.loads(assignment))
    }
}

impl Step {
    /// Each task's machine, from one step for each task.
    pub fn assignment(steps: &[Self]) -> Vec<usize> {
        let mut assignment = vec![0; steps.len()];
        for step in steps {
            assignment[step.task] = step.machine;
        }
        assignment
    }
}

#[inline]
fn is_in_range(value: f64) -> bool {
    (0.0..=Problem::MAX_TIME).contains(&value)
}

/// Turns -0 into 0, and says whether all the values are in range. SIMD levels would disagree about
/// which of -0 and 0 is the minimum.
fn normalize(values: &mut [f64]) -> bool {
    // Floats from 0 up are ordered as their bits are. So only -0 or a value outside the range sets
    // the sign bit, either itself or when subtracted from the limit. This loop is quick with even
    // the oldest SIMD instructions.
    let mut signs = 0;
    for value in values.iter() {
        signs |= value.to_bits() | Problem::MAX_TIME.to_bits().wrapping_sub(value.to_bits());
    }
    if signs.cast_signed() >= 0 {
        return true;
    }
    for value in values.iter_mut() {
        *value += 0.0;
    }
    values.iter().all(|&value| is_in_range(value))
}

fn check_row(task: usize, row: &[f64]) -> Result<()> {
    for (machine, &time) in row.iter().enumerate() {
        require!(
            is_in_range(time) || time == f64::INFINITY,
            "the time of task {task} on machine {machine} is {time:?}, which is neither from 0 to \
             1e100 nor `inf`"
        );
    }
    require!(least(row).is_finite(), "task {task} can run on no machine");
    Ok(())
}

/// The machines on which a task with these times can run.
#[inline]
pub(crate) fn allowed_machines(row: &[f64]) -> impl Iterator<Item = usize> + Clone {
    (0..row.len()).filter(|&machine| row[machine].is_finite())
}

/// The greatest of some times, which are never negative or NaN.
#[inline]
pub(crate) fn greatest(times: &[f64]) -> f64 {
    times.iter().fold(0.0, |most, &time| if time > most { time } else { most })
}

/// The least of some times.
#[inline]
pub(crate) fn least(times: &[f64]) -> f64 {
    first_least(times.iter().copied()).1
}

/// The machine where a task with these times costs least, at these prices for a unit of time.
#[inline]
pub(crate) fn cheapest_machine(row: &[f64], prices: &[f64]) -> usize {
    first_least(row.iter().zip(prices).map(|(time, price)| time * price)).0
}

/// When a task with these times would complete on each machine.
#[inline]
pub(crate) fn completions(row: &[f64], loads: &[f64]) -> impl Iterator<Item = f64> {
    row.iter().zip(loads).map(|(time, load)| load + time)
}
