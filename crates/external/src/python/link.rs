//! The way to one Python function: through each thread's worker, or straight into this process.

use std::collections::BTreeSet;
use std::mem;
use std::sync::{Arc, Mutex, OnceLock};

use gridsweep_core::{Dependency, Error, Failure, Result};
use serde_json::json;

use super::pool::{Pool, Worker};
use super::step::{Body, Greeting, Reply, Step};
use crate::dependencies::{Ledger, Note};
use crate::messages::portable;
use crate::source::{CANNOT_START, Source};
use crate::{Definition, Function, Server, lock};

/// What carries a function's steps. A `dialogue` is known by its number.
pub trait Link: Send + Sync {
    /// Loads the function for the first time, and gives what it is and the hash of its source.
    fn greet(&self) -> Result<(Greeting, String)>;

    /// Has the function take a step, and loads it first if need be. If the step belongs to a
    /// dialogue, that must have been [entered](Self::enter).
    fn take(&self, step: &Step, dialogue: Option<u64>) -> Result<Reply, Failure>;

    /// Loads the function for this thread if need be, and ties the dialogue to what has loaded it.
    fn enter(&self, _dialogue: Option<u64>) -> Result<()> {
        Ok(())
    }

    /// Unties a dialogue that has been closed.
    fn leave(&self, _dialogue: u64) {}

    /// As the [`Program`](gridsweep_core::Program)'s method of this name, like the three below.
    fn release(&self) {}

    fn restart(&self) {}

    fn settle(&self) -> Result<Vec<Dependency>> {
        Ok(Vec::new())
    }

    fn is_current(&self, _dependency: &Dependency) -> bool {
        false
    }
}

/// A callable of this process. It has no stored rows, so nothing is hashed or watched.
pub struct InProcess {
    pub server: Arc<dyn Server>,
    pub definition: Definition,
}

impl Link for InProcess {
    fn greet(&self) -> Result<(Greeting, String)> {
        let heading = json!({ "action": "load", "interface": self.definition.interface });
        let heading = heading.to_string();
        let reply = self.take(&Step::new(heading.as_bytes(), Body::Raw(&[])), None);
        Ok((greeting_in(reply)?, String::new()))
    }

    fn take(&self, step: &Step, _: Option<u64>) -> Result<Reply, Failure> {
        let bytes = self.server.answer(step.heading, &step.body.to_vec())?;
        Reply::read(&mut &bytes[..]).map_err(Failure::fatal).and_then(without_error)
    }
}

/// A function that the workers of a pool load.
pub struct Tenant {
    pool: Arc<Pool>,
    /// The number by which workers know it.
    number: u64,
    function: Function,
    definition: Definition,
    /// What is known once it has been loaded for the first time.
    account: OnceLock<Account>,
}

struct Account {
    source: Source,
    ledger: Arc<Mutex<Ledger>>,
    /// All that it has used, in any worker.
    used: Mutex<BTreeSet<Note>>,
}

impl Tenant {
    /// A function that no worker has loaded yet.
    pub fn new(pool: Arc<Pool>, function: Function, definition: Definition) -> Self {
        let number = pool.number_a_function();
        Self { pool, number, function, definition, account: OnceLock::new() }
    }

    fn account(&self) -> &Account {
        self.account.get().expect("a function is greeted before anything else")
    }

    fn source(&self) -> Result<Source> {
        let mut paths: Vec<_> = self.definition.depended_on().collect();
        let word = match &self.function {
            Function::InFile { file, name } => {
                paths.push(self.definition.folder.join(file));
                name
            }
            Function::Pickled { identity, .. } => identity,
        };
        Source::new(std::slice::from_ref(word), paths)
    }

    /// Loads the function into the seat's worker, which is started if there is none. The worker is
    /// given up if that fails.
    fn load(&self, seat: &mut Option<Worker>) -> Result<Reply, Failure> {
        let timeout = self.definition.start_timeout();
        let mut worker = match seat.take() {
            Some(worker) => worker,
            None => self.pool.start(timeout).map_err(Failure::fatal)?,
        };
        let reply = worker.load(self.number, &self.function, self.definition.interface, timeout);
        let reply = reply.and_then(without_error)?;
        *seat = Some(worker);
        Ok(reply)
    }

    /// The seat's worker, with the function loaded.
    fn ready<'a>(&self, seat: &'a mut Option<Worker>) -> Result<&'a mut Worker> {
        if !seat.as_ref().is_some_and(|worker| worker.has(self.number)) {
            let loaded = self.load(seat);
            let reply = loaded.map_err(|failure| Error::new(failure.message).at(CANNOT_START))?;
            self.enter_notes(reply.notes);
            self.account().source.require_unchanged()?;
        }
        Ok(seat.as_mut().expect("the function has been loaded"))
    }

    fn enter_notes(&self, notes: Vec<Note>) {
        if !notes.is_empty() {
            let Account { ledger, used, .. } = self.account();
            lock(ledger).enter(notes, &mut lock(used));
        }
    }

    fn take_in(
        &self,
        seat: &mut Option<Worker>,
        step: &Step,
        dialogue: Option<u64>,
    ) -> Result<Reply, Failure> {
        let worker = match dialogue {
            None => self.ready(seat).map_err(Failure::fatal)?,
            Some(number) => (seat.as_mut())
                .filter(|worker| worker.dialogues.contains(&number))
                .ok_or_else(|| Failure::new("crash", "its worker has ended"))?,
        };
        let reply = worker.take(self.number, step, self.definition.timeout + step.allowance);
        let mut reply = reply.inspect_err(|_| *seat = None)?;
        self.enter_notes(mem::take(&mut reply.notes));
        without_error(reply)
    }
}

impl Link for Tenant {
    fn greet(&self) -> Result<(Greeting, String)> {
        let mut reply = self.pool.seats.with(|seat| self.load(seat));
        // The thread that checks an experiment is seldom one that computes its rows.
        self.release();
        let notes = reply.as_mut().map(|reply| mem::take(&mut reply.notes)).unwrap_or_default();
        let mut greeting = greeting_in(reply).map_err(|error| error.at(CANNOT_START))?;
        let python = greeting.python.take().expect("a worker describes its Python");
        let source = self.source()?;
        let hash = source.hash.clone();
        let ledger = self.pool.ledger(python);
        self.account.get_or_init(|| Account { source, ledger, used: Mutex::default() });
        self.enter_notes(notes);
        Ok((greeting, hash))
    }

    fn take(&self, step: &Step, dialogue: Option<u64>) -> Result<Reply, Failure> {
        self.pool.seats.with(|seat| self.take_in(seat, step, dialogue)).map_err(|failure| {
            let ledger = lock(&self.account().ledger);
            portable(failure, &self.definition.folder, &ledger.python.search_path)
        })
    }

    fn enter(&self, dialogue: Option<u64>) -> Result<()> {
        self.pool.seats.with(|seat| {
            self.ready(seat)?.dialogues.extend(dialogue);
            Ok(())
        })
    }

    fn leave(&self, dialogue: u64) {
        self.pool.seats.with(|seat| {
            if let Some(worker) = seat {
                worker.dialogues.remove(&dialogue);
            }
        });
    }

    fn release(&self) {
        self.pool.seats.release();
    }

    fn restart(&self) {
        self.pool.seats.with(|seat| *seat = None);
    }

    fn settle(&self) -> Result<Vec<Dependency>> {
        let Account { source, ledger, used } = self.account();
        source.require_unchanged()?;
        lock(ledger).dependencies(&lock(used))
    }

    fn is_current(&self, dependency: &Dependency) -> bool {
        lock(&self.account().ledger).is_current(dependency)
    }
}

fn without_error(reply: Reply) -> Result<Reply, Failure> {
    match (&reply.refusal, &reply.error) {
        (Some(refusal), _) => Err(Failure::fatal(refusal)),
        (None, Some(error)) => Err(Failure::new("exception", error)),
        (None, None) => Ok(reply),
    }
}

fn greeting_in(reply: Result<Reply, Failure>) -> Result<Greeting> {
    let reply = reply.map_err(|failure| Error::new(failure.message))?;
    Ok(*reply.greeting.expect("a server greets when it has loaded its function"))
}
