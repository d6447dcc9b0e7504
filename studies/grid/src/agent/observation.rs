//! What an agent sees: a row for each of the first waiting jobs, with values from 0 to 1.
//!
//! It is made from a [`Grid`] and the jobs' requests, and so holds nothing of the future.

use super::PickedQueue;
use crate::{Grid, Request, Scope};

/// The names of an observation's columns. The last three are the same in every row that has a job.
pub const FEATURES: [&str; 8] =
    ["present", "wait", "estimate", "width", "fits", "free", "queue", "backlog"];

/// The most rows in an observation.
pub const MAX_SLOTS: usize = 1 << 16;

/// A row of an observation.
pub type Row = [f32; FEATURES.len()];

/// Those of a job's features that never change.
#[derive(Clone, Copy)]
pub struct Sizes {
    estimate: f32,
    width: f32,
}

/// Seconds and counts span many orders of magnitude, so they are shown as log2(1 + x) / 24. That
/// reaches 1 at 194 days.
#[inline]
fn scaled(amount: f32) -> f32 {
    (libm::log2f(1.0 + amount) / 24.0).min(1.0)
}

fn processors(grid: &Grid, scope: &Scope) -> f32 {
    scope.sites.iter().map(|&site| grid.sites()[site].processors as f32).sum()
}

impl Sizes {
    pub fn of(job: &Request, grid: &Grid, scope: &Scope) -> Self {
        Self {
            estimate: scaled(job.estimate as f32),
            width: job.width as f32 / processors(grid, scope),
        }
    }
}

impl PickedQueue {
    /// Fills in an observation. The rows that have no job are all 0.
    pub fn observe(&self, grid: &Grid, rows: &mut [Row]) {
        let scope = &self.scope;
        let processors = processors(grid, scope);
        let free = scope.usable(grid).map(|site| grid.free(site) as f32).sum::<f32>() / processors;
        let queue = scaled(self.waiting.len() as f32);
        let running_work: f64 = scope.sites.iter().map(|&site| grid.running_work(site)).sum();
        let backlog = scaled(running_work as f32 / processors);
        let (filled, empty) = rows.split_at_mut(self.waiting.len().min(rows.len()));
        for (row, (job, Sizes { estimate, width })) in filled.iter_mut().zip(&self.waiting) {
            let wait = scaled((grid.now() - job.submit) as f32);
            let fits = f32::from(scope.fastest_with_room(grid, job).is_some());
            *row = [1.0, wait, *estimate, *width, fits, free, queue, backlog];
        }
        empty.fill([0.0; _]);
    }
}
