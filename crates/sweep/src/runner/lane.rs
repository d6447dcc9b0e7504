//! One thread's share of a sweep.
//!
//! A user's program can answer a request twice, which shifts its later plans onto the wrong
//! instances. Its rows are therefore held back until it has *settled*: until its replies so far
//! have been checked, and it has reported what it read.

use std::mem::take;
use std::sync::mpsc::SyncSender;
use std::time::{Duration, Instant};

use gridsweep_core::{Result, Wants, Worker};
use gridsweep_store::RowId;
use gridsweep_store::part::PendingRows;

use super::PART_BYTES;
use super::queue::{Finished, Queue};
use crate::blocks::Block;
use crate::observe::Observation;
use crate::single::{fatal_error, settle};
use crate::{Experiment, Host};

const LEAST_TIME_HELD: Duration = Duration::from_secs(1);
/// Rows are held this many times as long as settling takes, so that it costs a twentieth at most.
const HOLDING_FACTOR: u32 = 20;

/// What a lane sends to the calling thread.
#[derive(Default)]
pub(super) struct Delivery {
    /// How many rows it has computed since it last sent, whether it holds them back or not.
    pub computed: u64,
    /// Rows that may be stored.
    pub rows: PendingRows,
}

pub(super) struct Lane<'a> {
    experiment: &'a Experiment,
    host: &'a Host,
    worker: Box<dyn Worker + 'a>,
    queue: &'a Queue,
    sender: SyncSender<Delivery>,
    unsent: Delivery,
    /// The rows of users' programs that have not settled yet.
    held: PendingRows,
    time_to_settle: Instant,
}

impl<'a> Lane<'a> {
    pub fn new(
        experiment: &'a Experiment,
        host: &'a Host,
        queue: &'a Queue,
        sender: SyncSender<Delivery>,
    ) -> Self {
        Self {
            experiment,
            host,
            worker: experiment.worker(host.simd),
            queue,
            sender,
            unsent: Delivery::default(),
            held: PendingRows::default(),
            time_to_settle: Instant::now() + LEAST_TIME_HELD,
        }
    }

    /// Computes pieces until there are no more. An error stops the other lanes too.
    pub fn run(mut self) -> Result<()> {
        let monitor = &self.host.monitor;
        let computed = monitor.interruptible(|| self.compute_pieces());
        if computed.is_err() {
            self.queue.stop();
        }
        let settled = monitor.interruptible(|| self.release_held_rows());
        self.send();
        computed.and(settled)
    }

    fn compute_pieces(&mut self) -> Result<()> {
        let mut last = None;
        while let Some(piece) = self.queue.take(last.as_ref()) {
            let start = Instant::now();
            self.compute(&piece)?;
            last = Some(Finished { piece, time: start.elapsed() });
            if self.held.bytes() >= PART_BYTES || Instant::now() >= self.time_to_settle {
                self.settle_and_go_on()?;
            }
            self.send();
        }
        Ok(())
    }

    /// Computes a piece instance by instance, so that each is generated once for all its
    /// algorithms.
    fn compute(&mut self, piece: &Block) -> Result<()> {
        for instance in piece.instances.clone() {
            for algorithm in running_order(piece, instance) {
                if self.queue.is_stopped() {
                    return Ok(());
                }
                self.compute_row(RowId { scenario: piece.scenario, algorithm, instance })?;
            }
        }
        Ok(())
    }

    fn compute_row(&mut self, row: RowId) -> Result<()> {
        let RowId { algorithm, instance, .. } = row;
        let scenario = &self.experiment.scenarios[row.scenario];
        let record = &self.experiment.design.algorithms[algorithm];
        let result = if record.source.is_some() {
            let uses_clock = !self.experiment.algorithms[algorithm].is_repeatable();
            let observation =
                Observation { scenario, instance, algorithm, is_random: record.random, uses_clock };
            let (result, chance) = observation.make(&mut *self.worker);
            self.held.show(algorithm, chance);
            result
        } else {
            self.worker.run(scenario, instance, algorithm, Wants::default())
        };
        fatal_error(&result, &self.experiment.algorithms[algorithm], self.host)?;
        let is_held = self.experiment.design.needs_programs(algorithm);
        let rows = if is_held { &mut self.held } else { &mut self.unsent.rows };
        rows.push(row, result);
        self.unsent.computed += 1;
        Ok(())
    }

    /// Releases the held rows, and decides when to settle next. Settling may end the programs'
    /// workers, so they are restarted here, and the restart is counted as part of its cost.
    fn settle_and_go_on(&mut self) -> Result<()> {
        let start = Instant::now();
        let algorithms = self.held.algorithms();
        self.release_held_rows()?;
        for algorithm in algorithms {
            for custom in self.experiment.algorithms[algorithm].programs() {
                custom.program.warm_up()?;
            }
        }
        let time_held = (start.elapsed() * HOLDING_FACTOR).max(LEAST_TIME_HELD);
        self.time_to_settle = Instant::now() + time_held;
        Ok(())
    }

    /// Has each program vouch for its rows. If one cannot, all the held rows are dropped.
    fn release_held_rows(&mut self) -> Result<()> {
        let mut held = take(&mut self.held);
        let positions = Vec::from_iter(held.algorithms());
        let algorithms: Vec<_> =
            positions.iter().map(|&at| &self.experiment.algorithms[at]).collect();
        for (position, dependencies) in positions.into_iter().zip(settle(&algorithms)?) {
            held.depend_on(position, dependencies);
        }
        self.unsent.rows.append(held);
        Ok(())
    }

    fn send(&mut self) {
        // The calling thread stops receiving only when it cannot write, and it reports that.
        if self.sender.send(take(&mut self.unsent)).is_err() {
            self.queue.stop();
        }
    }
}

/// The algorithms take turns at going first, since the first meets an instance with cold caches.
fn running_order(piece: &Block, instance: u64) -> impl Iterator<Item = usize> {
    let first = (instance + piece.scenario as u64) % piece.algorithms.len() as u64;
    let (later, sooner) = piece.algorithms.split_at(first as usize);
    sooner.iter().chain(later).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_algorithm_always_goes_first() {
        let piece = Block { scenario: 0, instances: 0..3, algorithms: [4, 5, 6].into() };
        let orders: Vec<Vec<usize>> =
            (0..3).map(|at| running_order(&piece, at).collect()).collect();
        assert_eq!(orders, [[4, 5, 6], [5, 6, 4], [6, 4, 5]]);
    }
}
