//! Workers: running copies of a user's program, which send a greeting and then answer requests.

use std::io::ErrorKind;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use gridsweep_core::{Error, Failure, Result, require};
use serde_json::json;

use super::protocol::{Greeting, Question, Reply, Request, VERSION};
use crate::pairing::AllowedCpus;
use crate::process::{End, GRACE, Process, command_in};
use crate::{Definition, json};

/// Starts the workers of one program.
pub struct Launcher {
    /// What it starts.
    pub definition: Definition,
    /// The program, followed by its arguments.
    pub words: Vec<String>,
    /// The CPUs that workers may use. They are noted when the launcher is made, since the thread
    /// that later starts a worker may be pinned to one CPU at that moment.
    cpus: AllowedCpus,
}

/// A running copy of a user's program.
pub struct Worker {
    /// What it said first.
    pub greeting: Greeting,
    process: Process,
    timeout: Duration,
    requests: u64,
    replies: u64,
}

/// What the count of a worker's replies shows once it has ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tally {
    /// It ended in good order, and gave as many replies as it had requests.
    Even,
    /// It gave more replies than it had requests.
    Surplus,
    /// It may have ended with a request unanswered, which would hide a surplus reply.
    Unknown,
}

impl Launcher {
    /// A launcher that has started nothing.
    pub fn new(words: Vec<String>, definition: Definition) -> Self {
        Self { definition, words, cpus: AllowedCpus::now() }
    }

    /// Starts the program and reads its greeting.
    pub fn start(&self) -> Result<Worker> {
        let definition = &self.definition;
        let mut command = command_in(&definition.folder, &self.words[0])?;
        command.args(&self.words[1..]);
        let mut process = Process::spawn(command, self.cpus).map_err(Error::new)?;
        let opening = Request::line(&json!({ "protocol": VERSION, "study": definition.study }));
        let greeting = process.exchange(definition.start_timeout(), |input, output| {
            // A worker that cannot start may have said why and exited already. A failed write is
            // ignored so that its reason is still read.
            let _ = opening.write_to(input);
            json::receive::<Greeting>(output)
        });
        let greeting = greeting.map_err(|failure| Error::new(failure.message))?;
        if let Some(error) = &greeting.error {
            return Err(Error::new(error));
        }
        require!(
            greeting.protocol == VERSION,
            "its first line must give \"protocol\": {VERSION}, not {}",
            greeting.protocol
        );
        Ok(Worker { greeting, process, timeout: definition.timeout, requests: 0, replies: 0 })
    }
}

impl Worker {
    /// Its next request, in the form that it asked for.
    pub fn request<'a>(&self, question: &Question<'a>) -> Request<'a> {
        Request::new(question, &self.greeting, self.requests)
    }

    /// Sends a request and reads the reply. After a failure the worker is of no more use.
    pub fn ask(&mut self, request: &Request) -> Result<Reply, Failure> {
        let id = self.requests;
        self.requests += 1;
        let reply = self.process.exchange(self.timeout, |input, output| {
            request.write_to(input)?;
            json::receive::<Reply>(output)
        })?;
        self.replies += 1;
        if self.greeting.ids && reply.id != Some(id.into()) {
            return Err(Failure::new("protocol", "its reply lacks the `id` of the request"));
        }
        Ok(reply)
    }

    /// Ends it, and says whether closing its input was enough for that.
    pub fn ends_when_asked(mut self) -> bool {
        matches!(self.process.end(GRACE), End::Exited(_))
    }

    /// Ends the worker within `patience`, and counts the replies that were still unread.
    pub fn finish(mut self, patience: Duration) -> Tally {
        let owed = (self.requests - self.replies) as usize;
        let mut output = self.process.take_output().expect("a worker is finished only once");
        // A daemon that the worker started may hold the pipe open for ever. So another thread
        // reads it, and is left behind if need be.
        let (sender, late_replies) = mpsc::sync_channel(owed + 1);
        thread::spawn(move || {
            let mut room = owed + 1;
            while room > 0 {
                match json::receive::<Reply>(&mut output) {
                    Ok(_) if sender.send(()).is_ok() => room -= 1,
                    Err(error) if error.kind() == ErrorKind::InvalidData => {}
                    _ => break,
                }
            }
        });
        let end = self.process.end(patience);
        let mut late = 0;
        loop {
            match late_replies.recv_timeout(GRACE) {
                Ok(()) => late += 1,
                Err(_) if late > owed => return Tally::Surplus,
                Err(mpsc::RecvTimeoutError::Timeout) => return Tally::Unknown,
                Err(mpsc::RecvTimeoutError::Disconnected) => break,
            }
        }
        match end {
            End::Exited(status) if status.success() && late == owed => Tally::Even,
            _ => Tally::Unknown,
        }
    }
}
