//! One thread's dealings with a program: its workers, one after another.

use std::mem;
use std::time::Duration;

use gridsweep_core::{Error, Failure, Result};

use super::protocol::{Question, Reply};
use super::surplus::Witnesses;
use super::worker::{Launcher, Worker};

/// What one thread knows of a program.
#[derive(Default)]
pub struct Session {
    /// The worker that takes the next call, if one is running.
    pub worker: Option<Worker>,
    /// Whether the program has been called since it last settled, which is when its replies are
    /// checked.
    pub has_news: bool,
    /// The requests that are kept to check the running worker's replies, as `surplus` explains.
    /// None are kept if its replies carry an `id`.
    witnesses: Witnesses,
    /// Why the replies of a worker that has ended cannot be trusted.
    objection: Option<Error>,
}

impl Session {
    /// Puts a question to the worker, which must be running.
    pub fn ask(&mut self, question: &Question) -> Result<Reply, Failure> {
        let worker = self.worker.as_mut().expect("a worker has been started");
        let request = worker.request(question);
        let reply = worker.ask(&request)?;
        if !worker.greeting.ids {
            self.witnesses.record(&request, &reply);
        }
        self.has_news = true;
        Ok(reply)
    }

    /// Ends the worker. If its replies need checking, it is given the time `patience` in which to
    /// write any that are left.
    pub fn end_worker(&mut self, launcher: &Launcher, patience: Duration) {
        let witnesses = mem::take(&mut self.witnesses);
        if let Some(worker) = self.worker.take()
            && !witnesses.is_empty()
            && let Err(objection) = witnesses.vouch(worker.finish(patience), launcher)
        {
            self.objection = Some(objection);
        }
    }

    /// Checks that every reply since the last check answered its own request.
    pub fn vouch(&mut self, launcher: &Launcher, patience: Duration) -> Result<()> {
        if !self.witnesses.is_empty() {
            self.end_worker(launcher, patience);
        }
        match self.objection.take() {
            Some(objection) => Err(objection),
            None => Ok(()),
        }
    }
}
