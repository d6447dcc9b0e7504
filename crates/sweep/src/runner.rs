//! Computes rows on a pool of threads, while the calling thread writes them to parts.

use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use gridsweep_core::{Error, Failure, Result, SimdLevel, Wants};

use crate::store::part::{self, Chunk, Pending};
use crate::{Design, Experiment};

/// Long enough to hide the cost of taking a block, short enough that threads end together.
const BLOCK_TIME: Duration = Duration::from_millis(20);
const MAX_BLOCK_ROWS: u64 = 1 << 13;
const PART_BYTES: usize = 4 << 20;

#[derive(Debug, Clone, Copy)]
pub struct Resources {
    pub threads: usize,
    pub simd: SimdLevel,
}

/// Instances of one scenario that all need the same algorithms.
#[derive(Clone)]
pub struct Block {
    pub scenario: usize,
    pub instances: Range<u64>,
    pub algorithms: Arc<[usize]>,
}

impl Block {
    pub fn rows(&self) -> u64 {
        (self.instances.end - self.instances.start) * self.algorithms.len() as u64
    }
}

/// What the calling thread is told as rows finish.
pub enum Event<'a> {
    Rows(u64),
    Failed { scenario: usize, algorithm: usize, instance: u64, failure: &'a Failure },
}

pub fn compute(
    experiment: &Experiment,
    mut blocks: Vec<Block>,
    resources: Resources,
    parts: &Path,
    progress: impl FnMut(Event),
) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(resources.threads).build();
    let pool = pool.map_err(|error| Error::new(format!("cannot start the threads: {error}")))?;
    blocks.reverse();
    let queue = Queue { blocks: Mutex::new(blocks), stopped: AtomicBool::new(false) };
    let (sender, receiver) = sync_channel(2 * resources.threads);
    pool.in_place_scope(|scope| {
        for sender in vec![sender; resources.threads] {
            let queue = &queue;
            scope.spawn(move |_| work(experiment, resources.simd, queue, &sender));
        }
        let written = write_parts(receiver, &experiment.design, parts, progress);
        queue.stopped.store(true, Ordering::Relaxed);
        written
    })
}

struct Queue {
    /// The next is last.
    blocks: Mutex<Vec<Block>>,
    stopped: AtomicBool,
}

impl Queue {
    /// Up to `size` instances if they continue `last`. Otherwise one, since their cost is unknown.
    fn take(&self, last: Option<&Block>, size: u64) -> Option<Block> {
        let mut blocks = self.blocks.lock().expect("taking a block never panics");
        let rest = blocks.last_mut().filter(|_| !self.stopped.load(Ordering::Relaxed))?;
        let continues = last.is_some_and(|last| Arc::ptr_eq(&last.algorithms, &rest.algorithms));
        let most = (MAX_BLOCK_ROWS / rest.algorithms.len() as u64).max(1);
        let size = if continues { size.clamp(1, most) } else { 1 };
        let end = rest.instances.end.min(rest.instances.start + size);
        let block = Block { instances: rest.instances.start..end, ..rest.clone() };
        rest.instances.start = end;
        blocks.pop_if(|rest| rest.instances.is_empty());
        Some(block)
    }
}

fn work(
    experiment: &Experiment,
    simd: SimdLevel,
    queue: &Queue,
    sender: &SyncSender<Vec<Pending>>,
) {
    let mut worker = experiment.worker(simd);
    let (mut last, mut size) = (None, 1);
    while let Some(block) = queue.take(last.as_ref(), size) {
        let start = Instant::now();
        let mut chunks: Vec<Vec<Pending>> = block.algorithms.iter().map(|_| Vec::new()).collect();
        // Instance by instance, so that each is generated once for all of its algorithms.
        for index in block.instances.clone() {
            for (&algorithm, chunks) in block.algorithms.iter().zip(&mut chunks) {
                let result = worker.run(
                    &experiment.scenarios[block.scenario],
                    index,
                    algorithm,
                    Wants::default(),
                );
                let is_fatal = result.as_ref().is_err_and(Failure::is_fatal);
                Pending::push(chunks, (block.scenario, algorithm), index, result);
                if is_fatal {
                    return drop(sender.send(std::mem::take(chunks)));
                }
            }
        }
        let growth = BLOCK_TIME.div_duration_f64(start.elapsed()).min(8.0);
        size = ((block.instances.end - block.instances.start) as f64 * growth) as u64;
        last = Some(block);
        if sender.send(chunks.into_iter().flatten().collect()).is_err() {
            return;
        }
    }
}

fn write_parts(
    receiver: Receiver<Vec<Pending>>,
    design: &Design,
    parts: &Path,
    mut progress: impl FnMut(Event),
) -> Result<()> {
    let start = Instant::now();
    let (mut pending, mut bytes, mut last_written) = (Vec::new(), 0, start);
    loop {
        let received = receiver.recv_timeout(Duration::from_millis(250));
        let finished = matches!(received, Err(RecvTimeoutError::Disconnected));
        let chunks = received.unwrap_or_default();
        let mut fatal = None;
        for Chunk { scenario, algorithm, rows, failure, .. } in chunks.iter().map(|it| &it.chunk) {
            match failure {
                Some(failure) if failure.is_fatal() => {
                    fatal = Some(
                        Error::new(&failure.message)
                            .at(format_args!("`{}`", design.algorithms[*algorithm].label)),
                    )
                }
                Some(failure) => progress(Event::Failed {
                    scenario: *scenario,
                    algorithm: *algorithm,
                    instance: rows.start,
                    failure,
                }),
                None => {}
            }
        }
        progress(Event::Rows(
            chunks.iter().map(|it| it.chunk.rows.end - it.chunk.rows.start).sum(),
        ));
        bytes += chunks.iter().map(Pending::bytes).sum::<usize>();
        pending.extend(
            chunks
                .into_iter()
                .filter(|it| !it.chunk.failure.as_ref().is_some_and(Failure::is_fatal)),
        );
        // A kill then loses at most a tenth of the work, and a long run makes a part a minute.
        let patience =
            (start.elapsed() / 10).clamp(Duration::from_secs(1), Duration::from_secs(60));
        let is_due = finished
            || fatal.is_some()
            || bytes >= PART_BYTES
            || last_written.elapsed() >= patience;
        if is_due && !pending.is_empty() {
            part::write(parts, design, std::mem::take(&mut pending))?;
            (bytes, last_written) = (0, Instant::now());
        }
        if finished || fatal.is_some() {
            return fatal.map_or(Ok(()), Err);
        }
    }
}
