//! Hands out the work in pieces that are sized by how long the last piece took.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::blocks::Block;

/// How long a piece should take: long enough to hide the cost of fetching it from the queue, and
/// short enough that the threads end together.
const PIECE_TIME: Duration = Duration::from_millis(20);
const MAX_PIECE_ROWS: u64 = 1 << 13;
/// One quick piece may have been luck, so the next is at most this many times as large.
const MAX_GROWTH: f64 = 8.0;

pub(super) struct Queue {
    blocks: Mutex<VecDeque<Block>>,
    is_stopped: AtomicBool,
}

/// A piece that a thread has computed, with the time that it took.
pub(super) struct Finished {
    pub piece: Block,
    pub time: Duration,
}

impl Queue {
    pub fn new(blocks: Vec<Block>) -> Self {
        Self { blocks: Mutex::new(blocks.into()), is_stopped: AtomicBool::new(false) }
    }

    /// The next piece for a thread, given the `last` one that it computed.
    pub fn take(&self, last: Option<&Finished>) -> Option<Block> {
        if self.is_stopped() {
            return None;
        }
        let mut blocks = self.blocks.lock().expect("taking a piece never panics");
        let rest = blocks.front_mut()?;
        let size = match last {
            Some(last) if Arc::ptr_eq(&last.piece.algorithms, &rest.algorithms) => last.next_size(),
            // What an instance of another block costs is not known yet.
            _ => 1,
        };
        let start = rest.instances.start;
        let end = rest.instances.end.min(start + size);
        let piece = Block { instances: start..end, ..rest.clone() };
        rest.instances.start = end;
        if rest.instances.is_empty() {
            blocks.pop_front();
        }
        Some(piece)
    }

    /// Has every thread end after the row that it is on.
    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }
}

impl Finished {
    /// How many more instances of the same block would take about [`PIECE_TIME`].
    fn next_size(&self) -> u64 {
        let size = self.piece.instances.end - self.piece.instances.start;
        let growth = PIECE_TIME.div_duration_f64(self.time).min(MAX_GROWTH);
        let most = MAX_PIECE_ROWS / self.piece.algorithms.len() as u64;
        ((size as f64 * growth) as u64).min(most).max(1)
    }
}
