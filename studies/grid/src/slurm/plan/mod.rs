//! The plan that one backfill pass makes: where and when each job could start.
//!
//! Two things make it coarser than the plan of conservative backfilling, as they do in Slurm. A
//! reservation takes whole nodes, however little of them its job needs. And running jobs are taken
//! to end in batches, at *checkpoints* that grow further apart with time.

mod plain;
mod rooms;
mod timeline;
mod tuned;

use std::ops::Range;

use gridsweep_core::SimdLevel;
pub use plain::PlainPlan;
pub use tuned::TunedPlan;

use super::queue::Waiting;
use crate::Time;
use crate::cluster::Share;
use crate::engine::Nodes;

/// The first batch has the jobs that end within this many seconds. Each later one reaches twice as
/// far as the one before, as the manual says under `bf_window_linear`.
const FIRST_BATCH_SECONDS: Time = 30;
const MOST_IN_A_BATCH: usize = 200;

pub trait Plan {
    /// Forgets the last pass, and begins one in which nothing starts outside `window`.
    fn begin(&mut self, nodes: &Nodes, window: Range<Time>, simd: SimdLevel);

    /// Whether a job might start now. It may err only by saying that it might.
    fn might_start_now(&mut self, nodes: &Nodes, job: &Waiting) -> bool;

    /// The earliest time at which a job has room on nodes that are not reserved before its limit
    /// runs out, and its best fit then.
    fn earliest(&mut self, nodes: &Nodes, job: &Waiting) -> Option<(Time, Vec<Share>)>;

    /// Notes a job that is about to start now.
    fn start(&mut self, nodes: &Nodes, job: &Waiting, shares: &[Share]);

    /// Keeps later jobs off some nodes for a time.
    fn reserve(&mut self, during: Range<Time>, shares: &[Share]);
}

/// The times at which the batches of running jobs end, after that of the pass itself.
fn checkpoints(nodes: &Nodes, now: Time) -> Vec<Time> {
    let mut checkpoints = vec![now];
    let mut limits = nodes.running().map(|(limit, _)| limit).peekable();
    let Some(&first) = limits.peek() else { return checkpoints };
    let origin = first - first.rem_euclid(FIRST_BATCH_SECONDS) + FIRST_BATCH_SECONDS;
    let mut reach = FIRST_BATCH_SECONDS;
    let mut in_batch = 0;
    while let Some(limit) = limits.next() {
        while limit > origin + reach {
            reach *= 2;
        }
        in_batch += 1;
        let ends_batch =
            |&next: &Time| next > origin + reach || (in_batch >= MOST_IN_A_BATCH && next > limit);
        if limits.peek().is_none_or(ends_batch) {
            checkpoints.push(limit);
            reach = (2 * reach).min(Time::MAX / 8);
            in_batch = 0;
        }
    }
    checkpoints
}
