//! Stops work that is deep in an algorithm, once its caller has cancelled it.
//!
//! A long loop calls [`checkpoint`]. If the work has been cancelled, that unwinds the stack to the
//! nearest [`Monitor::interruptible`]. So no kernel needs a monitor among its arguments, or an
//! error among its results.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};

use crate::{Error, Monitor, Result};

/// The monitor is asked after this much work, which takes a few milliseconds.
const WORK_BETWEEN_QUESTIONS: usize = 1 << 22;

thread_local! {
    static MONITOR: RefCell<Option<Monitor>> = const { RefCell::new(None) };
    static WORK_LEFT: Cell<usize> = const { Cell::new(WORK_BETWEEN_QUESTIONS) };
}

/// What the stack is unwound with.
struct Interruption(Error);

impl Monitor {
    /// Runs `work` on this thread, and ends it at a [`checkpoint`] if the caller asks to stop.
    /// Whatever `work` was changing is then left half done.
    pub fn interruptible<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let outer = MONITOR.replace(Some(self.clone()));
        let result = panic::catch_unwind(AssertUnwindSafe(work));
        MONITOR.set(outer);
        result.unwrap_or_else(|payload| match payload.downcast::<Interruption>() {
            Ok(interruption) => Err(interruption.0),
            Err(other) => panic::resume_unwind(other),
        })
    }

    /// The monitor of the [interruptible](Self::interruptible) work that this thread is doing.
    pub fn of_this_thread() -> Option<Self> {
        MONITOR.with_borrow(Clone::clone)
    }
}

/// Marks a place at which cancelled work may end. `work` is a rough count of the simple steps since
/// the last such place. Too high a count costs only a few nanoseconds.
#[inline]
pub fn checkpoint(work: usize) {
    match WORK_LEFT.get().checked_sub(work) {
        Some(left) => WORK_LEFT.set(left),
        None => end_if_cancelled(),
    }
}

#[cold]
fn end_if_cancelled() {
    WORK_LEFT.set(WORK_BETWEEN_QUESTIONS);
    if let Some(monitor) = Monitor::of_this_thread()
        && let Err(error) = monitor.check()
    {
        panic::resume_unwind(Box::new(Interruption(error)));
    }
}

/// Whether the stack is being unwound by a checkpoint, and not by a panic.
pub(crate) fn is_interruption(payload: &(dyn Any + Send)) -> bool {
    payload.is::<Interruption>()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ErrorKind, Failure};

    #[test]
    fn an_interruption_is_no_failure_of_the_algorithm_and_spares_later_work() {
        let endless = || loop {
            checkpoint(1000);
        };
        let cancelled = Monitor::default().cancel_when(|| true);
        let result: Result<Result<(), Failure>> =
            cancelled.interruptible(|| Ok(Failure::catch(endless)));
        assert_eq!(result.unwrap_err().kind(), ErrorKind::Cancelled);
        assert_eq!(Failure::catch(|| checkpoint(usize::MAX)), Ok(()));
    }
}
