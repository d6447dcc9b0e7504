//! One thread's dealings with a program: its workers, one after another, and what they have used.

use std::collections::BTreeSet;
use std::mem;
use std::time::Duration;

use gridsweep_core::{Error, Failure, Result};

use crate::dependencies::Note;
use crate::protocol::{Question, Reply};
use crate::surplus::Witnesses;
use crate::worker::{Launcher, Worker};

/// What one thread knows of a program.
#[derive(Default)]
pub struct Session {
    /// The worker that takes the next call, if one is running.
    pub worker: Option<Worker>,
    /// All that its workers have used. Any call may rely on what an earlier one read.
    pub used: BTreeSet<Note>,
    /// Whether the program has been called since it last settled, which is when its replies are
    /// checked and its dependencies gathered.
    pub has_news: bool,
    /// How many dialogues it has opened, which gives each a number.
    dialogues_opened: u64,
    /// The dialogues with numbers under this one ended with an earlier worker.
    first_live_dialogue: u64,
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

    /// Sends a step of a dialogue to the worker, which must be running.
    pub fn step(&mut self, message: &[u8]) -> Result<Reply, Failure> {
        self.has_news = true;
        self.worker.as_mut().expect("the dialogue is live").step(message)
    }

    /// Gives the number of a new dialogue with the running worker.
    pub fn number_a_dialogue(&mut self) -> u64 {
        self.dialogues_opened += 1;
        self.dialogues_opened - 1
    }

    /// Whether a dialogue's worker is still running.
    pub fn is_live(&self, dialogue: u64) -> bool {
        self.worker.is_some() && dialogue >= self.first_live_dialogue
    }

    /// Ends the worker. If its replies need checking, it is given the time `patience` in which to
    /// write any that are left.
    pub fn end_worker(&mut self, launcher: &Launcher, patience: Duration) {
        self.first_live_dialogue = self.dialogues_opened;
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
