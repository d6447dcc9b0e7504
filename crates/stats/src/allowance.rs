//! The rare event that a verdict must allow for, though no pair may have shown it.
//!
//! Two queue policies may tie on most instances, and differ a lot on a few. No method can allow for
//! every unseen loss, so this one states how large a loss it allows for: a factor of two in the
//! metric, or the farthest that any change has been from the mean, if that is more.

use crate::Change;

/// An event that comes this many times in n is missed by n pairs one time in 20.
pub(crate) const UNSEEN_EVENTS: f64 = 3.0;

/// The size of the event to allow for, given the changes so far.
#[derive(Default)]
pub(crate) struct Allowance {
    count: f64,
    mean: f64,
    mean_doubling: f64,
    least: f64,
    greatest: f64,
}

impl Allowance {
    pub fn of(changes: &[Change]) -> Self {
        let mut allowance = Self::default();
        for change in changes {
            allowance.take_in(change);
        }
        allowance
    }

    pub fn take_in(&mut self, change: &Change) {
        if self.count == 0.0 {
            self.least = change.amount;
            self.greatest = change.amount;
        }
        self.count += 1.0;
        self.mean += (change.amount - self.mean) / self.count;
        self.mean_doubling += (change.doubling - self.mean_doubling) / self.count;
        self.least = self.least.min(change.amount);
        self.greatest = self.greatest.max(change.amount);
    }

    /// The mean of the changes so far.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// How far from the mean the event's change lies.
    pub fn size(&self) -> f64 {
        self.mean_doubling.max(self.greatest - self.mean).max(self.mean - self.least)
    }
}
