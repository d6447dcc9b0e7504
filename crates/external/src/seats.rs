//! Gives each thread a value of its own, such as a worker, and passes it on once it is released.
//!
//! Each round of a run has new threads. They take over the workers of the old ones, so there are
//! never more workers than threads, and none is started twice.

use std::collections::HashMap;
use std::sync::Mutex;
use std::thread::{self, ThreadId};

use crate::lock;

/// The values, each either a thread's or vacant.
#[derive(Default)]
pub struct Seats<T> {
    taken: Mutex<HashMap<ThreadId, Box<T>>>,
    vacant: Mutex<Vec<Box<T>>>,
}

impl<T: Default> Seats<T> {
    /// Lends this thread's value to `work`, while other threads use theirs.
    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let thread = thread::current().id();
        let own = lock(&self.taken).remove(&thread);
        let mut value = own.or_else(|| lock(&self.vacant).pop()).unwrap_or_default();
        let result = work(&mut value);
        lock(&self.taken).insert(thread, value);
        result
    }

    /// Leaves this thread's value, if it has one, to the next thread that needs one.
    pub fn release(&self) {
        let own = lock(&self.taken).remove(&thread::current().id());
        lock(&self.vacant).extend(own);
    }
}
