//! One `[custom.NAME]` as the runner sees it.

use std::collections::HashMap;
use std::mem;
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, ThreadId};
use std::time::Duration;

use gridsweep_core::{
    Argument, Dependency, Dialogue, Error, ErrorKind, Failure, Inspection, Interface, Observation,
    Parameters, Program, Result, Seed, find_named, require,
};
use serde_json::Value;

use crate::dependencies::{Files, Ledger, hash_of_texts};
use crate::dialogue::PythonDialogue;
use crate::messages::without_absolute_paths;
use crate::process::GRACE;
use crate::protocol::{Greeting, Question, Reply};
use crate::session::Session;
use crate::worker::Launcher;
use crate::{Definition, Launch, lock};

const CANNOT_START: &str = "its worker cannot start";

/// A user's algorithm that runs in worker processes, one for each thread that calls it.
pub struct UserProgram {
    launcher: Launcher,
    probe: OnceLock<Result<Probe>>,
    /// The hashes of the program's source files.
    sources: Mutex<Files>,
    sessions: Mutex<HashMap<ThreadId, Box<Session>>>,
}

/// What is learnt from a first worker, which is given no request.
struct Probe {
    greeting: Greeting,
    /// The hash of the source, with which every later worker must agree.
    source: String,
    /// How long a worker is given to end once its input is closed. The time is short if the first
    /// worker did not end by itself, since later ones are not expected to either.
    patience: Duration,
    /// For a Python function, the account of what it uses.
    ledger: Option<Mutex<Ledger>>,
}

impl UserProgram {
    /// Makes the program of a definition. This starts nothing and reads nothing.
    pub fn define(mut definition: Definition) -> Result<Self> {
        if let (Launch::Command(_), Interface::Steps { .. }) =
            (&definition.launch, definition.interface)
        {
            let cause = format!("algorithms of the {} study decide step by step", definition.study);
            return Err(Error::new(cause).advise("write yours in Python or Rust"));
        }
        // An empty path stands for the working folder, but `absolute` refuses it.
        let folder = definition.folder.join(".");
        definition.folder = std::path::absolute(folder).map_err(Error::new)?;
        Ok(Self {
            launcher: Launcher::new(definition),
            probe: OnceLock::new(),
            sources: Mutex::default(),
            sessions: Mutex::default(),
        })
    }

    /// Sends a step of a dialogue that this thread has opened.
    pub(crate) fn step(&self, dialogue: u64, message: &[u8]) -> Result<Reply, Failure> {
        let reply = self.with_session(|session| {
            if !session.is_live(dialogue) {
                return Err(Failure::new("crash", "its worker has ended"));
            }
            let reply = session.step(message);
            self.accept(reply, session)
        });
        reply.map_err(|failure| self.make_portable(failure))
    }

    fn definition(&self) -> &Definition {
        &self.launcher.definition
    }

    fn probe(&self) -> Result<&Probe> {
        let probe = self.probe.get_or_init(|| self.make_probe());
        probe.as_ref().map_err(|error| error.clone().at(CANNOT_START))
    }

    fn make_probe(&self) -> Result<Probe> {
        let worker = self.launcher.start()?;
        let greeting = worker.greeting.clone();
        let source = self.hash_source(&greeting)?;
        let patience =
            if worker.ends_when_asked() { self.definition().timeout.max(GRACE) } else { GRACE };
        let ledger = greeting.python.clone().map(Ledger::new).map(Mutex::new);
        Ok(Probe { greeting, source, patience, ledger })
    }

    /// Hashes the files' contents and not their paths, which may differ on another machine.
    fn hash_source(&self, greeting: &Greeting) -> Result<String> {
        let mut paths = self.definition().named_files()?;
        paths.extend(greeting.sources.iter().map(|path| self.definition().folder.join(path)));
        let mut texts = vec![format!("{:?}", self.definition().identity())];
        for path in paths {
            texts.push(lock(&self.sources).hash_of_present(&path)?);
        }
        Ok(hash_of_texts(&texts))
    }

    /// Checks that the source is as the first worker found it.
    fn require_same_source(&self, greeting: &Greeting) -> Result<()> {
        require!(
            self.hash_source(greeting)? == self.probe()?.source,
            "its source changed during the run; run again"
        );
        Ok(())
    }

    /// Lends this thread's session to `work`, while other threads use theirs.
    fn with_session<T>(&self, work: impl FnOnce(&mut Session) -> T) -> T {
        let thread = thread::current().id();
        let mut session = lock(&self.sessions).remove(&thread).unwrap_or_default();
        let result = work(&mut session);
        lock(&self.sessions).insert(thread, session);
        result
    }

    fn ensure_worker(&self, session: &mut Session) -> Result<()> {
        if session.worker.is_none() {
            self.probe()?;
            let worker = self.launcher.start().map_err(|error| error.at(CANNOT_START))?;
            self.require_same_source(&worker.greeting)?;
            session.worker = Some(worker);
        }
        Ok(())
    }

    fn ask(&self, session: &mut Session, question: &Question) -> Result<Value, Failure> {
        self.ensure_worker(session).map_err(Failure::fatal)?;
        let reply = session.ask(question);
        self.accept(reply, session)?.plan.ok_or_else(|| Failure::invalid_plan("it gave no plan"))
    }

    /// Enters a reply's notes in the ledger, or ends a worker that gave no reply.
    fn accept(
        &self,
        reply: Result<Reply, Failure>,
        session: &mut Session,
    ) -> Result<Reply, Failure> {
        let probe = self.probe().map_err(Failure::fatal)?;
        let mut reply = match reply {
            Ok(reply) => reply,
            Err(failure) => {
                session.end_worker(&self.launcher, probe.patience);
                return Err(failure);
            }
        };
        if let Some(ledger) = &probe.ledger
            && !reply.notes.is_empty()
        {
            lock(ledger).enter(mem::take(&mut reply.notes), &mut session.used);
        }
        match reply.error {
            Some(error) => Err(Failure::new("exception", error)),
            None => Ok(reply),
        }
    }

    fn settle_session(&self, session: &mut Session) -> Result<Vec<Dependency>> {
        if !mem::take(&mut session.has_news) {
            return Ok(Vec::new());
        }
        let probe = self.probe()?;
        session.vouch(&self.launcher, probe.patience)?;
        self.require_same_source(&probe.greeting)?;
        match &probe.ledger {
            Some(ledger) => lock(ledger).dependencies(&session.used),
            None => Ok(Vec::new()),
        }
    }

    /// Removes this machine's paths from a failure's message, since the message will be stored.
    fn make_portable(&self, failure: Failure) -> Failure {
        let mut folders = vec![self.definition().folder.clone()];
        // A worker sees its folder with the links resolved.
        folders.extend(self.definition().folder.canonicalize());
        if let Ok(probe) = self.probe()
            && let Some(python) = &probe.greeting.python
        {
            folders.extend(python.search_path.iter().cloned());
        }
        Failure { message: without_absolute_paths(&failure.message, &folders), ..failure }
    }
}

impl Program for UserProgram {
    fn inspect(&self, parameters: &Parameters) -> Result<Inspection> {
        let Probe { greeting, source, .. } = self.probe()?;
        if let Some(known) = &greeting.parameters {
            for name in parameters.keys() {
                // `find_named` ignores letter case but the program does not, so case is checked
                // too.
                let found = find_named("parameter", name, known.iter().map(String::as_str))?;
                let meant = &known[found];
                require!(meant == name, "unknown parameter `{name}`; did you mean `{meant}`?");
            }
        }
        for name in &greeting.required {
            require!(parameters.contains_key(name), "it needs the parameter `{name}`");
        }
        Ok(Inspection { source: source.clone(), random: greeting.random.unwrap_or(true) })
    }

    fn warm_up(&self) -> Result<()> {
        self.with_session(|session| self.ensure_worker(session))
    }

    fn call(
        &self,
        arguments: &[(&str, Argument)],
        parameters: &Parameters,
        seed: Seed,
    ) -> Result<Value, Failure> {
        let question = Question { arguments, extras: self.definition().extras(), parameters, seed };
        let plan = self.with_session(|session| self.ask(session, &question));
        plan.map_err(|failure| self.make_portable(failure))
    }

    fn open(
        self: Arc<Self>,
        arguments: &[Observation],
        parameters: &Parameters,
        seed: Seed,
    ) -> Result<Box<dyn Dialogue>, Failure> {
        self.warm_up().map_err(Failure::fatal)?;
        let role = self.probe().map_err(Failure::fatal)?.greeting.role;
        let role = role.ok_or_else(|| Failure::fatal("it does not decide step by step"))?;
        let number = self.with_session(Session::number_a_dialogue);
        let mut dialogue = PythonDialogue::new(self, role, number);
        dialogue.open(arguments, parameters, seed)?;
        Ok(Box::new(dialogue))
    }

    fn interrupt(&self) {
        self.launcher.interrupt();
    }

    fn restart(&self) {
        // No worker runs until there has been a probe.
        if let Some(Ok(probe)) = self.probe.get() {
            self.with_session(|session| session.end_worker(&self.launcher, probe.patience));
        }
    }

    fn settle(&self) -> Result<Vec<Dependency>> {
        let dependencies = self.with_session(|session| self.settle_session(session));
        dependencies.map_err(|error| error.with_kind(ErrorKind::Algorithm))
    }

    fn is_current(&self, dependency: &Dependency) -> Result<bool> {
        match &self.probe()?.ledger {
            Some(ledger) => Ok(lock(ledger).is_current(dependency)),
            None => Ok(false),
        }
    }

    fn command_line(&self) -> String {
        self.definition().command_line()
    }
}
