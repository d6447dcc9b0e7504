//! What a stride queue needs of the structure that finds its least pass.

use super::pass::Pass;
use crate::MAX_CLIENTS;

/// A pass in the high bits and its client in the low ones, so that the lowest client wins a tie.
pub type Key = u128;

/// Stands for no client. It is greater than every real key, and its high half has room for a carry.
pub const NO_KEY: Key = Key::MAX << 65;

/// Packs a client with its pass, which is positive and under 3·2^102 ticks.
#[inline]
pub fn key_of(client: usize, pass: &Pass) -> Key {
    (pass.ticks as u128) << MAX_CLIENTS.ilog2() | client as u128
}

/// Unpacks a key's client.
#[inline]
pub fn client_of(key: Key) -> usize {
    key as usize % MAX_CLIENTS
}

/// The present clients, ordered by key. Starts and times are in ticks.
pub trait PassIndex: Default {
    /// Whether only eligible clients may be picked. If not, every start is given as 0.
    const CHECKS_ELIGIBILITY: bool;

    /// Adds a client.
    fn insert(&mut self, key: Key, start: i128);

    /// Removes a client, by the key that it was last given.
    fn remove(&mut self, key: Key);

    /// Finds the least key whose start is at most `now`.
    fn first_eligible(&self, now: i128) -> Option<Key>;

    /// The earliest time at which some client is eligible.
    fn least_start(&self) -> i128 {
        0
    }

    /// Gives a client a new key and start.
    fn replace(&mut self, old: Key, new: Key, start: i128) {
        self.remove(old);
        self.insert(new, start);
    }

    /// Starts to fetch the memory that a coming pick will need, and names that pick's client.
    fn prefetch_after(&self, _served: usize) -> Option<usize> {
        None
    }
}
