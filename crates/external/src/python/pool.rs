//! The Python workers that an experiment's functions share: one for each thread.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use gridsweep_core::{Error, Failure, Interface, Result, require};
use serde_json::{Map, Value, json};

use super::source::{BOOT, WORKER_MODULES};
use super::step::{Body, Reply, Step};
use crate::dependencies::{Installation, Ledger};
use crate::pairing::AllowedCpus;
use crate::process::{Process, command_in};
use crate::seats::Seats;
use crate::{Function, json, lock};

/// A pool for each interpreter and working folder.
#[derive(Default)]
pub struct Pools(Mutex<HashMap<(String, PathBuf), Arc<Pool>>>);

/// The workers of one interpreter.
pub struct Pool {
    /// Each thread's worker, if that is running.
    pub seats: Seats<Option<Worker>>,
    interpreter: String,
    folder: PathBuf,
    /// The CPUs that workers may use. They are noted when the pool is made, since the thread that
    /// later starts a worker may be pinned to one CPU at that moment.
    cpus: AllowedCpus,
    functions: AtomicU64,
    ledgers: Mutex<Vec<Arc<Mutex<Ledger>>>>,
}

/// A running Python, which loads each function when it is first needed.
pub struct Worker {
    process: Process,
    /// The numbers of the functions that it has loaded.
    functions: HashSet<u64>,
    /// The hashes of the pickles that it has been sent.
    pickles: HashSet<String>,
    /// The numbers of the dialogues that are open in it.
    pub dialogues: HashSet<u64>,
}

impl Pools {
    /// The pool of this interpreter, whose workers run in `folder`.
    pub fn of(&self, interpreter: &str, folder: &Path) -> Arc<Pool> {
        let new_pool = || Pool {
            seats: Seats::default(),
            interpreter: interpreter.to_owned(),
            folder: folder.to_owned(),
            cpus: AllowedCpus::now(),
            functions: AtomicU64::new(0),
            ledgers: Mutex::default(),
        };
        let key = (interpreter.to_owned(), folder.to_owned());
        lock(&self.0).entry(key).or_insert_with(|| Arc::new(new_pool())).clone()
    }
}

impl Pool {
    /// Gives a new function the number by which workers will know it.
    pub fn number_a_function(&self) -> u64 {
        self.functions.fetch_add(1, Ordering::Relaxed)
    }

    /// The ledger of the functions that find their modules in this way. They share it, so that a
    /// package is hashed only once.
    pub fn ledger(&self, python: Installation) -> Arc<Mutex<Ledger>> {
        let mut ledgers = lock(&self.ledgers);
        if let Some(ledger) = ledgers.iter().find(|ledger| lock(ledger).python == python) {
            return ledger.clone();
        }
        let ledger = Arc::new(Mutex::new(Ledger::new(python)));
        ledgers.push(ledger.clone());
        ledger
    }

    /// Starts a worker, which has no function yet.
    pub fn start(&self, timeout: Duration) -> Result<Worker> {
        let mut command = command_in(&self.folder, &self.interpreter)?;
        // Cached bytecode would litter the user's folder.
        command.args(["-B", "-c", BOOT]);
        let mut process = Process::spawn(command, self.cpus).map_err(Error::new)?;
        let modules: Map<String, Value> = WORKER_MODULES
            .map(|(name, source)| (name.to_owned(), source.into()))
            .into_iter()
            .collect();
        let complaint = process.exchange(timeout, |input, output| {
            writeln!(input, "{}", Value::from(modules))?;
            input.flush()?;
            json::receive::<Option<String>>(output)
        });
        let complaint = complaint.map_err(|failure| Error::new(failure.message))?;
        require!(complaint.is_none(), "{}", complaint.unwrap_or_default());
        Ok(Worker {
            process,
            functions: HashSet::new(),
            pickles: HashSet::new(),
            dialogues: HashSet::new(),
        })
    }
}

impl Worker {
    /// Whether it has loaded the function of this number.
    pub fn has(&self, number: u64) -> bool {
        self.functions.contains(&number)
    }

    /// Has it load a function, which is to be called as `interface` says.
    pub fn load(
        &mut self,
        number: u64,
        function: &Function,
        interface: Interface,
        timeout: Duration,
    ) -> Result<Reply, Failure> {
        let mut heading = json!({ "action": "load", "interface": interface });
        let mut body = &[][..];
        match function {
            Function::InFile { file, name } => {
                heading["file"] = json!(file);
                heading["name"] = json!(name);
            }
            Function::Pickled { pickle, position, .. } => {
                heading["pickle"] = json!(pickle.hash);
                heading["name"] = json!(position);
                if self.pickles.insert(pickle.hash.clone()) {
                    body = &pickle.bytes;
                }
            }
        }
        self.functions.insert(number);
        let heading = heading.to_string();
        self.take(number, &Step::new(heading.as_bytes(), Body::Raw(body)), timeout)
    }

    /// Has the function of this number take a step. After a failure the worker is of no more use.
    pub fn take(&mut self, number: u64, step: &Step, timeout: Duration) -> Result<Reply, Failure> {
        self.process.exchange(timeout, |input, output| {
            step.write_to(input, number)?;
            Reply::read(output)
        })
    }
}
