//! Runs algorithms outside a sweep, where each outcome goes back to the caller.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use gridsweep_core::{
    Algorithm, AnyStudy, Dependency, Error, ErrorKind, Failure, Outcome, Program, Result, Scenario,
    Seed, Wants,
};

use crate::Host;
use crate::host::thread_pool;
use crate::memory::Need;

/// One algorithm on one instance.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    /// The instance's scenario.
    pub scenario: &'a Scenario,
    /// Its index, or on a fixed scenario the repeat.
    pub instance: u64,
    /// The algorithm's position among those that [`solve`] is given.
    pub algorithm: usize,
}

/// Makes the attempts in parallel, on the random streams under `root`, and gives their outcomes in
/// order.
pub fn solve(
    study: &dyn AnyStudy,
    algorithms: &[Algorithm],
    attempts: &[Attempt],
    root: Seed,
    wants: Wants,
    host: &Host,
) -> Result<Vec<Result<Outcome, Failure>>> {
    let mut need = Need::default();
    for attempt in attempts {
        need.include(attempt.scenario, &algorithms[attempt.algorithm]);
    }
    let threads = need.threads_that_fit(host.threads.min(attempts.len()).max(1), host)?;
    let next = AtomicUsize::new(0);
    let done = AtomicU64::new(0);
    let take_attempts = || {
        host.monitor.interruptible(|| {
            let mut worker = study.worker(algorithms, root, host.simd);
            let mut outcomes = Vec::new();
            let mut used = BTreeSet::new();
            loop {
                let position = next.fetch_add(1, Ordering::Relaxed);
                let Some(&Attempt { scenario, instance, algorithm }) = attempts.get(position)
                else {
                    break;
                };
                host.monitor.progress(
                    "runs",
                    done.load(Ordering::Relaxed),
                    attempts.len() as u64,
                )?;
                outcomes.push((position, worker.run(scenario, instance, algorithm, wants)));
                used.insert(algorithm);
                done.fetch_add(1, Ordering::Relaxed);
            }
            // Settling may restart a user's program, so each thread does it only once.
            settle(&Vec::from_iter(used.into_iter().map(|algorithm| &algorithms[algorithm])))?;
            Ok(outcomes)
        })
    };
    let by_thread: Vec<Result<_>> = if threads == 1 {
        // Starting a pool would take longer than most single runs do.
        vec![take_attempts()]
    } else {
        thread_pool(threads)?.broadcast(|_| take_attempts())
    };
    let mut in_order = BTreeMap::new();
    for outcomes in by_thread {
        in_order.extend(outcomes?);
    }
    // A cancellation may have made a user's program fail.
    host.monitor.check()?;
    Ok(in_order.into_values().collect())
}

/// Gives the error of a failure that every later run would meet too.
pub fn fatal_error(
    result: &Result<Outcome, Failure>,
    algorithm: &Algorithm,
    host: &Host,
) -> Result<()> {
    match result {
        Err(failure) if failure.is_fatal() => {
            host.monitor.check()?;
            let error = Error::new(&failure.message).with_kind(ErrorKind::Algorithm);
            Err(error.at(format_args!("`{}`", algorithm.label)))
        }
        _ => Ok(()),
    }
}

/// Has each program of these algorithms vouch for its replies to this thread, and gives what each
/// algorithm may have read. A program that several of them share settles once.
pub(crate) fn settle(algorithms: &[&Algorithm]) -> Result<Vec<Vec<Dependency>>> {
    let mut settled: Vec<(&Arc<dyn Program>, Vec<Dependency>)> = Vec::new();
    let mut of_each = Vec::new();
    for algorithm in algorithms {
        let mut dependencies = Vec::new();
        for custom in algorithm.programs() {
            if let Some((_, read)) = settled.iter().find(|(it, _)| Arc::ptr_eq(it, &custom.program))
            {
                dependencies.extend_from_slice(read);
                continue;
            }
            let read = custom.program.settle().map_err(|error| {
                error.with_kind(ErrorKind::Algorithm).at(format_args!("`{}`", algorithm.label))
            })?;
            dependencies.extend_from_slice(&read);
            settled.push((&custom.program, read));
        }
        of_each.push(dependencies);
    }
    Ok(of_each)
}
