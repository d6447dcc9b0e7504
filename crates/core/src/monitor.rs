//! The callbacks by which long-running work reports its progress, and learns that it should stop.

use std::sync::Arc;

use crate::{Error, ErrorKind, Result};

/// How far a stage of work has got.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress<'a> {
    /// What is being counted, such as "rows computed".
    pub stage: &'a str,
    /// How many are done.
    pub done: u64,
    /// How many there are, or 0 if that is not known.
    pub total: u64,
}

type OnProgress = dyn Fn(Progress) + Send + Sync;
type OnNote = dyn Fn(&str) + Send + Sync;
type IsCancelled = dyn Fn() -> bool + Send + Sync;

/// A caller's callbacks, which may be called often and from any thread. The default has none.
///
/// ```
/// use gridsweep_core::{ErrorKind, Monitor};
///
/// let monitor = Monitor::default().on_note(|note| eprintln!("{note}")).cancel_when(|| true);
/// assert_eq!(monitor.progress("rows", 1, 10).unwrap_err().kind(), ErrorKind::Cancelled);
/// ```
#[derive(Clone, Default)]
pub struct Monitor {
    on_progress: Option<Arc<OnProgress>>,
    on_note: Option<Arc<OnNote>>,
    is_cancelled: Option<Arc<IsCancelled>>,
}

impl Monitor {
    /// Calls `callback` as work gets done.
    pub fn on_progress(self, callback: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(Arc::new(callback)), ..self }
    }

    /// Calls `callback` with each line that a user should see while the work goes on.
    pub fn on_note(self, callback: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { on_note: Some(Arc::new(callback)), ..self }
    }

    /// Stops the work, with [`ErrorKind::Cancelled`], soon after `callback` gives true.
    pub fn cancel_when(self, callback: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { is_cancelled: Some(Arc::new(callback)), ..self }
    }

    /// Reports progress, and fails if the caller has asked to stop.
    pub fn progress(&self, stage: &str, done: u64, total: u64) -> Result<()> {
        if let Some(callback) = &self.on_progress {
            callback(Progress { stage, done, total });
        }
        self.check()
    }

    /// Passes on a line for the user.
    pub fn note(&self, text: impl std::fmt::Display) {
        if let Some(callback) = &self.on_note {
            callback(&text.to_string());
        }
    }

    /// Fails if the caller has asked to stop.
    pub fn check(&self) -> Result<()> {
        match &self.is_cancelled {
            Some(is_cancelled) if is_cancelled() => {
                Err(Error::new("the work was cancelled").with_kind(ErrorKind::Cancelled))
            }
            _ => Ok(()),
        }
    }
}
