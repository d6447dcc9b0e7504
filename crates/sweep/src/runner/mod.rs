//! Computes rows on a pool of threads, while the calling thread writes them to parts.
//!
//! Each thread is a [`Lane`], which takes blocks from one [`Queue`] until there are none.

mod lane;
mod queue;

use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use gridsweep_core::{Failure, Result};
use gridsweep_store::part::{PartWriter, PendingRows};
use gridsweep_store::{Folder, RowId};
use lane::{Delivery, Lane};
use queue::Queue;
use rayon::prelude::*;

use crate::blocks::Block;
use crate::host::thread_pool;
use crate::memory::Need;
use crate::{Experiment, Host};

/// Rows are written once they take this much memory, if not before.
const PART_BYTES: usize = 4 << 20;
/// How long the calling thread waits for rows before it looks for a cancellation.
const PATIENCE: Duration = Duration::from_millis(100);

/// Computes the rows of `blocks` into parts of `folder`, and tells `on_failure` of those that fail.
/// Whatever stops it, the rows that were finished are kept.
pub(crate) fn compute(
    experiment: &Experiment,
    blocks: Vec<Block>,
    folder: &Folder,
    host: &Host,
    on_failure: &mut dyn FnMut(RowId, &Failure),
) -> Result<()> {
    let threads = need_of(experiment, &blocks).threads_that_fit(host.threads, host)?;
    let writer = PartWriter {
        folder,
        design: &experiment.design,
        program: host.executable.hash()?,
        machine: host.machine(threads),
    };
    let total_rows = blocks.iter().map(Block::rows).sum();
    let queue = &Queue::new(blocks);
    let collector = Collector { writer, host, queue, total_rows };
    let (sender, receiver) = sync_channel(2 * threads);
    let mut computed = Ok(());
    let written = thread_pool(threads)?.in_place_scope(|scope| {
        scope.spawn(|_| {
            let senders = rayon::iter::repeat_n(sender, threads).with_max_len(1);
            computed =
                senders.try_for_each(|sender| Lane::new(experiment, host, queue, sender).run());
        });
        let written = collector.collect(receiver, on_failure);
        queue.stop();
        written
    });
    // A cancellation may have made a user's program fail, so it is reported ahead of the lanes'
    // errors.
    written.and(host.monitor.check()).and(computed)
}

fn need_of<'a>(experiment: &'a Experiment, blocks: &[Block]) -> Need<'a> {
    let mut need = Need::default();
    for block in blocks {
        for &algorithm in block.algorithms.iter() {
            need.include(&experiment.scenarios[block.scenario], &experiment.algorithms[algorithm]);
        }
    }
    need
}

/// The calling thread's side of the work.
struct Collector<'a> {
    writer: PartWriter<'a>,
    host: &'a Host,
    queue: &'a Queue,
    total_rows: u64,
}

impl Collector<'_> {
    /// Writes what the lanes deliver, until all of them have ended.
    fn collect(
        &self,
        receiver: Receiver<Delivery>,
        on_failure: &mut dyn FnMut(RowId, &Failure),
    ) -> Result<()> {
        let start = Instant::now();
        let mut last_written = start;
        let mut pending = PendingRows::default();
        let mut computed = 0;
        loop {
            let received = receiver.recv_timeout(PATIENCE);
            let is_finished = matches!(received, Err(RecvTimeoutError::Disconnected));
            let delivery = received.unwrap_or_default();
            for (row, failure) in delivery.rows.failures() {
                on_failure(row, failure);
            }
            pending.append(delivery.rows);
            computed += delivery.computed;
            if self.host.monitor.progress("rows", computed, self.total_rows).is_err() {
                self.queue.stop();
            }

            let is_due = is_finished
                || pending.bytes() >= PART_BYTES
                || last_written.elapsed() >= time_between_parts(start.elapsed());
            if is_due && !pending.is_empty() {
                self.writer.write(std::mem::take(&mut pending))?;
                last_written = Instant::now();
            }
            if is_finished {
                return Ok(());
            }
        }
    }
}

/// How long rows may wait before they are written: a tenth of the time so far, so that a kill loses
/// little of the work, but at least a second and at most a minute.
fn time_between_parts(time_so_far: Duration) -> Duration {
    (time_so_far / 10).clamp(Duration::from_secs(1), Duration::from_secs(60))
}
