//! The size of a matrix, and the limits on it.

use std::fmt;

use gridsweep_core::{Error, Result, require};

/// A matrix's size, within the limits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub(crate) tasks: usize,
    pub(crate) machines: usize,
}

impl Shape {
    /// The most rows that a matrix may have.
    pub const MAX_TASKS: usize = 1 << 24;
    /// The most columns that a matrix may have.
    pub const MAX_MACHINES: usize = 1 << 16;
    /// The most times that a matrix may hold, which take 2 GiB.
    pub const MAX_CELLS: usize = 1 << 28;

    /// Fails if either size is zero, or past a limit.
    pub fn new(tasks: usize, machines: usize) -> Result<Self> {
        let shape = Self { tasks, machines };
        require!(tasks > 0, "{shape} has zero tasks; at least one is needed");
        require!(machines > 0, "{shape} has zero machines; at least one is needed");
        require!(
            tasks.saturating_mul(machines) <= Self::MAX_CELLS,
            "{shape} is past the limit of 2^28 ({}) cells a matrix",
            Self::MAX_CELLS
        );
        require!(tasks <= Self::MAX_TASKS, "{shape} is past the limit of 2^24 tasks");
        require!(machines <= Self::MAX_MACHINES, "{shape} is past the limit of 2^16 machines");
        Ok(shape)
    }

    /// Reads `512x16`.
    pub fn parse(text: &str) -> Result<Self> {
        let malformed =
            || Error::new(format!("a shape is TASKSxMACHINES, as 512x16, not `{text}`"));
        let (tasks, machines) = text.split_once(['x', 'X', '×']).ok_or_else(malformed)?;
        let tasks = tasks.trim().parse().map_err(|_| malformed())?;
        let machines = machines.trim().parse().map_err(|_| malformed())?;
        Self::new(tasks, machines)
    }

    /// Tasks x machines.
    pub fn cells(self) -> usize {
        self.tasks * self.machines
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.tasks, self.machines)
    }
}
