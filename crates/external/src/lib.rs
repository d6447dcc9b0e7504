//! Users' algorithms in other languages, run as worker processes. docs/custom.md has the protocol.
//!
//! A [`Definition`] says what to run, and a [`UserProgram`] runs it. Beneath those:
//!
//! - `process` is a child with a deadline, `protocol` what is said to it, and `worker` the two
//!   together. `pairing` keeps a worker on the CPU of the thread that calls it.
//! - `session` is one thread's workers, one after another, and `surplus` makes sure that each of
//!   their replies answered its own request.
//! - `dialogue` carries the steps of an online algorithm.
//! - `python` is the worker that serves a Python function or class, and `dependencies` names and
//!   hashes what that worker saw it use.

mod definition;
mod dependencies;
mod dialogue;
mod messages;
mod pairing;
mod process;
mod program;
mod protocol;
mod python;
mod session;
mod surplus;
mod worker;

pub use definition::{Definition, Launch};
pub use program::UserProgram;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex even if a panic has poisoned it. The panic has already become a failed row.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
