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
use gridsweep_core::{AnyStudy, Error, Interface, Program, Referee, Referees, Result};
pub use python::{Blueprint, WORKER_MODULES};
use python::{Pools, PythonProgram};

/// The workers of one experiment. Its Python functions share one for each thread.
#[derive(Default)]
pub struct Workers {
    pools: Pools,
}

impl Workers {
    /// Makes the program of a definition. This starts nothing and reads nothing.
    pub fn define(&self, definition: Definition) -> Result<Arc<dyn Program>> {
        let definition = definition.anchored()?;
        Ok(match definition.launch.clone() {
            Launch::Command(words) => Arc::new(CommandProgram::new(words, definition)?),
            _ => Arc::new(self.python(definition)?),
        })
    }

    /// Makes a study of the `gridsweep.Study` that the definition names. That is loaded to see what
    /// it is, unless this is `known`.
    pub fn study(
        &self,
        name: &str,
        definition: Definition,
        known: Option<&Blueprint>,
    ) -> Result<Arc<dyn AnyStudy>> {
        let definition = definition.anchored()?;
        let program = |interface| self.python(Definition { interface, ..definition.clone() });
        let generator = Arc::new(program(Interface::Generate)?);
        let blueprint = known.map_or_else(|| generator.blueprint(), Ok)?;
        let title = if blueprint.mutates {
            "the study's `generate` or `mutate`"
        } else {
            "the study's `generate`"
        }
        .to_owned();
        let referees = Referees {
            generator: Some(Referee::new(title, Vec::new(), generator.clone())),
            scorers: vec![blueprint.scorer(Arc::new(program(Interface::Score)?))],
        };
        blueprint.study(name, referees)
    }

    fn python(&self, definition: Definition) -> Result<PythonProgram> {
        match definition.launch.clone() {
            Launch::Python { interpreter, function } => {
                let pool = self.pools.of(&interpreter, &definition.folder);
                Ok(PythonProgram::in_pool(pool, function, definition))
            }
            Launch::InProcess(server) => Ok(PythonProgram::in_process(server, definition)),
            Launch::Command(_) => Err(Error::new("it must be in Python; give `python`")),
        }
    }
}

/// Locks a mutex even if a panic has poisoned it. The panic has already become a failed row.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
