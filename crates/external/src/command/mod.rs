//! A program that speaks the protocol itself.
//!
//! `protocol` is what is said to it, and `worker` a running copy of it. `session` is one thread's
//! workers, one after another, and `surplus` makes sure that each of their replies answered its own
//! request.

mod protocol;
mod session;
mod surplus;
mod worker;

use std::mem;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use gridsweep_core::tables::Tables;
use gridsweep_core::{
    Conduct, Dependency, Dialogue, Error, Failure, Inspection, Interface, Parameters, Program,
    Result, Seed, require,
};
use protocol::{Greeting, Question};
use serde_json::Value;
use session::Session;
use worker::Launcher;

use crate::Definition;
use crate::messages::portable;
use crate::process::{GRACE, find_executable};
use crate::seats::Seats;
use crate::source::{CANNOT_START, Signature, Source};

/// A user's command, which runs once for each thread that calls it.
pub struct CommandProgram {
    launcher: Launcher,
    probe: OnceLock<Result<Probe>>,
    sessions: Seats<Session>,
}

/// What is learnt from a first worker, which is given no request.
struct Probe {
    signature: Signature,
    source: Source,
    /// How long a worker is given to end once its input is closed. The time is short if the first
    /// worker did not end by itself, since later ones are not expected to either.
    patience: Duration,
}

impl CommandProgram {
    /// The program that these words start.
    pub fn new(words: Vec<String>, definition: Definition) -> Result<Self> {
        if let Interface::Steps { .. } = definition.interface {
            let cause = format!("algorithms of the {} study decide step by step", definition.study);
            return Err(Error::new(cause).advise("write yours in Python or Rust"));
        }
        require!(
            matches!(definition.interface, Interface::Plan { .. }),
            "studies, their algorithms and metrics of your own are in Python; give `python`"
        );
        require!(!words.is_empty(), "`command` is empty");
        let launcher = Launcher::new(words, definition);
        Ok(Self { launcher, probe: OnceLock::new(), sessions: Seats::default() })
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
        let signature = worker.greeting.signature.clone();
        let source = Source::new(&self.launcher.words, self.source_files(&worker.greeting)?)?;
        let patience =
            if worker.ends_when_asked() { self.definition().timeout.max(GRACE) } else { GRACE };
        Ok(Probe { signature, source, patience })
    }

    /// The program, each argument that names a file, and the files that it is said to depend on.
    fn source_files(&self, greeting: &Greeting) -> Result<Vec<PathBuf>> {
        let Launcher { words, definition, .. } = &self.launcher;
        let in_folder = words[1..].iter().map(|word| definition.folder.join(word));
        let mut files = vec![find_executable(&words[0], &definition.folder)?];
        files.extend(in_folder.filter(|path| path.is_file()));
        files.extend(definition.depended_on());
        files.extend(greeting.sources.iter().map(|path| definition.folder.join(path)));
        Ok(files)
    }

    fn ensure_worker(&self, session: &mut Session) -> Result<()> {
        if session.worker.is_none() {
            let source = &self.probe()?.source;
            let worker = self.launcher.start().map_err(|error| error.at(CANNOT_START))?;
            source.require_unchanged()?;
            session.worker = Some(worker);
        }
        Ok(())
    }

    fn ask(&self, session: &mut Session, question: &Question) -> Result<Value, Failure> {
        self.ensure_worker(session).map_err(Failure::fatal)?;
        let reply = session.ask(question).inspect_err(|_| self.end_worker(session))?;
        if let Some(error) = reply.error {
            return Err(Failure::new("exception", error));
        }
        reply.plan.ok_or_else(|| Failure::invalid_plan("it gave no plan"))
    }

    fn end_worker(&self, session: &mut Session) {
        // No worker runs until there has been a probe.
        if let Some(Ok(probe)) = self.probe.get() {
            session.end_worker(&self.launcher, probe.patience);
        }
    }
}

impl Program for CommandProgram {
    fn inspect(&self, parameters: &Parameters) -> Result<Inspection> {
        let Probe { signature, source, .. } = self.probe()?;
        signature.check(parameters)?;
        Ok(Inspection {
            source: source.hash.clone(),
            random: signature.is_random(),
            in_python: false,
            defaults: signature.defaults_beside(parameters),
        })
    }

    fn warm_up(&self) -> Result<()> {
        self.sessions.with(|session| self.ensure_worker(session))
    }

    fn call(
        &self,
        arguments: Tables,
        parameters: &Parameters,
        seed: Seed,
    ) -> Result<Value, Failure> {
        let extras = self.definition().extras();
        let question = Question { arguments: &arguments, extras, parameters, seed };
        let plan = self.sessions.with(|session| self.ask(session, &question));
        plan.map_err(|failure| portable(failure, &self.definition().folder, &[]))
    }

    fn open(
        self: Arc<Self>,
        _: &Tables,
        _: &Parameters,
        _: Seed,
    ) -> Result<Box<dyn Dialogue>, Failure> {
        Err(Failure::fatal("it does not decide step by step"))
    }

    fn review(&self) -> Result<Conduct, Failure> {
        Ok(Conduct::default())
    }

    fn release(&self) {
        self.sessions.release();
    }

    fn restart(&self) {
        self.sessions.with(|session| self.end_worker(session));
    }

    fn settle(&self) -> Result<Vec<Dependency>> {
        self.sessions.with(|session| {
            if mem::take(&mut session.has_news) {
                let probe = self.probe()?;
                session.vouch(&self.launcher, probe.patience)?;
                probe.source.require_unchanged()?;
            }
            Ok(Vec::new())
        })
    }

    fn is_current(&self, _: &Dependency) -> Result<bool> {
        Ok(false)
    }

    fn command_line(&self) -> String {
        self.definition().command_line()
    }
}
