//! What every algorithm works on.

use std::sync::Arc;

use gridsweep_core::{Result, require};
use gridsweep_mapping::Problem as Matrix;

use crate::{Graph, Network};

/// No run time, size or rate is greater than this, and no rate less than 1 over it, so no sum of
/// times is out of range.
pub(crate) const MAX_AMOUNT: f64 = 1e30;

/// A workflow, and the machines that it is to run on.
#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    /// Which tasks wait for which.
    pub graph: Arc<Graph>,
    /// Each task's time on each machine, with the machines' power and prices.
    pub times: Arc<Matrix>,
    /// The links between the machines.
    pub network: Network,
}

impl Problem {
    /// Checks that the parts belong together.
    pub fn new(graph: Arc<Graph>, times: Arc<Matrix>, network: Network) -> Result<Self> {
        let [rows, tasks] = [times.tasks(), graph.tasks()];
        require!(rows == tasks, "there are {rows} rows of times for {tasks} tasks");
        let [columns, machines] = [times.machines(), network.machines()];
        require!(
            columns == machines,
            "there are {columns} columns of times for {machines} machines"
        );
        require!(!times.has_forbidden(), "every task needs a finite time on every machine");
        Ok(Self { graph, times, network })
    }

    /// How many tasks there are.
    #[inline]
    pub fn tasks(&self) -> usize {
        self.times.tasks()
    }

    /// How many machines there are.
    #[inline]
    pub fn machines(&self) -> usize {
        self.times.machines()
    }

    /// The tasks and the edges together, which is the work of one pass over the graph.
    pub(crate) fn size(&self) -> usize {
        self.tasks() + self.graph.edge_count()
    }
}

/// The greater of two numbers, neither of which is NaN. Unlike `f64::max`, it is one instruction.
#[inline]
pub(crate) fn max(first: f64, second: f64) -> f64 {
    if first > second { first } else { second }
}

/// The lesser, likewise.
#[inline]
pub(crate) fn min(first: f64, second: f64) -> f64 {
    if first < second { first } else { second }
}

#[inline]
pub(crate) fn least(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::INFINITY, min)
}

#[inline]
pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
