//! Makes sure that a worker whose replies carry no `id` never gave more replies than it was asked
//! for.
//!
//! After a surplus reply, each plan is taken for that of the next instance, and may well be valid
//! there. The proof comes when the worker ends: a reply is then left over. But a worker that
//! crashes or hangs never gives that last reply. So two of its requests are kept as witnesses, to
//! be put to fresh workers:
//!
//! - The last request whose reply differed from the next. If the replies were one behind by then,
//!   its true answer is that next reply, and so differs from the one that it got.
//! - The last request of all. The replies between the two are all alike, so if they were one
//!   behind, this is the only one that can be wrong.

use gridsweep_core::{Error, Result};
use serde_json::Value;

use super::protocol::{Reply, Request};
use super::worker::{Launcher, Tally};

/// A request, and the plan that was taken as its answer.
struct Witness {
    request: Request<'static>,
    plan: Option<Value>,
}

/// The requests that would show whether one worker's replies had fallen behind.
#[derive(Default)]
pub struct Witnesses {
    before_last_change: Option<Witness>,
    last: Option<Witness>,
}

impl Witnesses {
    /// Takes account of the latest exchange.
    pub fn record(&mut self, request: &Request, reply: &Reply) {
        let witness = Witness { request: request.to_kept(), plan: reply.plan.clone() };
        if let Some(previous) = self.last.replace(witness)
            && previous.plan != reply.plan
        {
            self.before_last_change = Some(previous);
        }
    }

    /// Whether there has been no reply to vouch for.
    pub fn is_empty(&self) -> bool {
        self.last.is_none()
    }

    /// Checks that each reply of a worker that ended with this tally answered its own request.
    pub fn vouch(&self, tally: Tally, launcher: &Launcher) -> Result<()> {
        let cause = match tally {
            Tally::Even => return Ok(()),
            Tally::Surplus => "it gave more replies than it had requests",
            Tally::Unknown if self.are_contradicted(launcher)? => {
                "a fresh worker gives another plan than one that ended badly, which either gave \
                 more replies than it had requests or kept state between them"
            }
            Tally::Unknown => return Ok(()),
        };
        let error = Error::new(format!("{cause}, so its plans may be those of other instances"));
        Err(error.advise("answer each request with exactly one line"))
    }

    fn are_contradicted(&self, launcher: &Launcher) -> Result<bool> {
        for witness in [&self.before_last_change, &self.last].into_iter().flatten() {
            let Some(plan) = ask_afresh(&witness.request, launcher)? else { continue };
            if witness.plan.as_ref() == Some(&plan) {
                continue;
            }
            // A program with a time limit may give a different plan each time. So a difference
            // counts only if a second fresh worker agrees with the first.
            if ask_afresh(&witness.request, launcher)? == Some(plan) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The plan that a new worker gives, if it gives one. No earlier reply can be in its way.
fn ask_afresh(request: &Request, launcher: &Launcher) -> Result<Option<Value>> {
    match launcher.start()?.ask(request) {
        Ok(reply) => Ok(reply.plan),
        Err(failure) if failure.is_fatal() => Err(Error::new(failure.message)),
        Err(_) => Ok(None),
    }
}
