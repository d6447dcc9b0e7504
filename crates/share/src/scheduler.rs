//! What a proportional-share scheduler is.

use gridsweep_core::Seed;

pub const MAX_CLIENTS: usize = 1 << 24;
pub const MAX_WEIGHT: u64 = 1 << 32;

/// Clients are numbered under [`MAX_CLIENTS`], and weights run from 1 to [`MAX_WEIGHT`].
pub trait Scheduler {
    /// Forgets everything, and starts with clients 0, 1, ... of these weights. There may be none.
    fn start(&mut self, weights: &[u64], seed: Seed);

    /// The client that gets the next quantum. At least one is present.
    fn pick(&mut self) -> usize;

    /// The client is absent, and may be new.
    fn join(&mut self, client: usize, weight: u64);

    fn leave(&mut self, client: usize);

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

    /// Many picks for one dynamic call, which would cost as much as a quick pick.
    fn pick_each(&mut self, picks: &mut [usize]) {
        picks.fill_with(|| self.pick());
    }
}

/// A client's place in a table that grows as clients are first seen.
pub(crate) fn slot<T: Default + Clone>(table: &mut Vec<T>, client: usize) -> &mut T {
    if client >= table.len() {
        table.resize(client + 1, T::default());
    }
    &mut table[client]
}
