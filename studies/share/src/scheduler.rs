//! What a proportional-share scheduler is.

use gridsweep_core::{Failure, Seed};

/// The most clients that a scheduler must handle. They are numbered from 0.
pub const MAX_CLIENTS: usize = 1 << 24;
/// The greatest weight that a client can have. The least is 1.
pub const MAX_WEIGHT: u64 = 1 << 32;

/// Hands out quanta, one at a time, so that each client's share of them follows its weight.
///
/// Clients are numbered under [`MAX_CLIENTS`], and weights run from 1 to [`MAX_WEIGHT`].
pub trait Scheduler {
    /// Forgets everything, and starts with clients 0, 1, ... of these weights. There may be none.
    fn start(&mut self, weights: &[u64], seed: Seed);

    /// Chooses the client that gets the next quantum. At least one is present.
    fn pick(&mut self) -> usize;

    /// Adds an absent client. It may be one that the scheduler has never seen.
    fn join(&mut self, client: usize, weight: u64);

    /// Removes a present client, which may come back later.
    fn leave(&mut self, client: usize);

    /// Gives a present client a new weight.
    fn reweight(&mut self, client: usize, weight: u64) {
        self.leave(client);
        self.join(client, weight);
    }

    /// Whether [`Self::charge`] does anything.
    fn can_charge(&self) -> bool {
        false
    }

    /// Counts `quanta` against a present client, beyond the one that each pick costs.
    fn charge(&mut self, _client: usize, _quanta: u64) {}

    /// Fills `picks` with the next picks. This exists because a dynamic call for each pick would
    /// cost as much as a quick scheduler's pick itself.
    fn pick_each(&mut self, picks: &mut [usize]) {
        picks.fill_with(|| self.pick());
    }

    /// If the scheduler has failed, gives the reason. Its picks since the failure mean nothing.
    fn take_failure(&mut self) -> Option<Failure> {
        None
    }
}

/// Gives a client's entry in a table, which grows if the client has not been seen before.
pub(crate) fn slot<T: Default + Clone>(table: &mut Vec<T>, client: usize) -> &mut T {
    if client >= table.len() {
        table.resize(client + 1, T::default());
    }
    &mut table[client]
}
