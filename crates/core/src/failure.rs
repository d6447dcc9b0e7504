//! Why one algorithm gave no result on one instance.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use serde::{Deserialize, Serialize};

use crate::interrupt::is_interruption;

/// A failed row: the sweep records it and goes on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{status}: {message}")]
pub struct Failure {
    /// One word for the `status` column.
    pub status: String,
    /// The cause.
    pub message: String,
}

const FATAL: &str = "fatal";

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static PANIC_PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

impl Failure {
    /// A failure with this word for its status.
    pub fn new(status: &str, message: impl Display) -> Self {
        Self { status: status.to_owned(), message: message.to_string() }
    }

    /// A failure that every later row would meet too, so the sweep stops.
    pub fn fatal(message: impl Display) -> Self {
        Self::new(FATAL, message)
    }

    /// Whether the sweep must stop.
    pub fn is_fatal(&self) -> bool {
        self.status == FATAL
    }

    /// The algorithm's decisions broke the study's rules.
    pub fn invalid_plan(message: impl Display) -> Self {
        Self::new("invalid-plan", message)
    }

    /// The same cause as an error, for a plan that was given as input.
    pub fn into_error(self) -> crate::Error {
        crate::Error::new(self.message)
    }

    /// Runs `work`, and turns its panic into a failure instead of a message on standard error,
    /// where a sweep would repeat it thousands of times.
    pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Self> {
        static QUIET_HOOK: Once = Once::new();
        QUIET_HOOK.call_once(|| {
            let usual_hook = panic::take_hook();
            panic::set_hook(Box::new(move |info| {
                if CATCHING.get() {
                    PANIC_PLACE.set(info.location().map(|place| format!(" (at {place})")));
                } else {
                    usual_hook(info);
                }
            }));
        });
        let was_catching = CATCHING.replace(true);
        let result = panic::catch_unwind(AssertUnwindSafe(work));
        CATCHING.set(was_catching);
        result.map_err(|payload| {
            if is_interruption(&*payload) {
                panic::resume_unwind(payload);
            }
            let formatted = payload.downcast_ref::<String>().map(String::as_str);
            let text = formatted.or(payload.downcast_ref::<&str>().copied());
            let place = PANIC_PLACE.take().unwrap_or_default();
            Self::new("panic", format_args!("{}{place}", text.unwrap_or("no message")))
        })
    }
}
