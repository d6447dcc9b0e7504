//! Users' algorithms in other languages, run as worker processes. docs/custom.md has the protocol.
//!
//! A [`Definition`] says what to run, and [`Workers::define`] makes a program of it.
//!
//! - `command` is a program that speaks the protocol itself.
//! - `python` is a function or class that gridsweep's own worker serves, and `dependencies` names
//!   and hashes what that worker saw it use.
//! - Beneath both, `process` is a child with a deadline, `pairing` keeps it on the CPU of the
//!   thread that calls it, and `seats` gives each thread one of its own.

mod command;
mod definition;
mod dependencies;
mod json;
mod messages;
mod pairing;
mod process;
mod python;
mod seats;
mod source;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use command::CommandProgram;
pub use definition::{Definition, Function, Launch, Pickle, Server};
use gridsweep_core::{Error, Program, Result};
pub use python::WORKER_MODULES;
use python::{Pools, PythonProgram};

/// The workers of one experiment. Its Python functions share one for each thread.
#[derive(Default)]
pub struct Workers {
    pools: Pools,
}

impl Workers {
    /// Makes the program of a definition. This starts nothing and reads nothing.
    pub fn define(&self, mut definition: Definition) -> Result<Arc<dyn Program>> {
        // An empty path stands for the working folder, but `absolute` refuses it.
        let folder = definition.folder.join(".");
        definition.folder = std::path::absolute(folder).map_err(Error::new)?;
        Ok(match definition.launch.clone() {
            Launch::Command(words) => Arc::new(CommandProgram::new(words, definition)?),
            Launch::Python { interpreter, function } => {
                let pool = self.pools.of(&interpreter, &definition.folder);
                Arc::new(PythonProgram::in_pool(pool, function, definition))
            }
            Launch::InProcess(server) => Arc::new(PythonProgram::in_process(server, definition)),
        })
    }
}

/// Locks a mutex even if a panic has poisoned it. The panic has already become a failed row.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
