//! The least pass by looking at every client: the textbook twins of the two trees.

use super::index::{Key, NO_KEY, PassIndex, client_of};

/// The twin of the tournament tree.
#[derive(Default)]
pub struct Scan {
    /// Each client's key, or [`NO_KEY`] while it is absent.
    keys: Vec<Key>,
}

impl PassIndex for Scan {
    const CHECKS_ELIGIBILITY: bool = false;

    fn insert(&mut self, key: Key, _: i128) {
        let client = client_of(key);
        if client >= self.keys.len() {
            self.keys.resize(client + 1, NO_KEY);
        }
        self.keys[client] = key;
    }

    fn remove(&mut self, key: Key) {
        self.keys[client_of(key)] = NO_KEY;
    }

    fn first_eligible(&self, _: i128) -> Option<Key> {
        least_key(self.keys.iter().copied(), |_| true)
    }
}

/// The twin of the deadline tree.
#[derive(Default)]
pub struct EligibleScan {
    clients: Vec<Client>,
}

#[derive(Clone, Copy)]
struct Client {
    key: Key,
    start: i128,
}

const ABSENT: Client = Client { key: NO_KEY, start: i128::MAX };

impl PassIndex for EligibleScan {
    const CHECKS_ELIGIBILITY: bool = true;

    fn insert(&mut self, key: Key, start: i128) {
        let client = client_of(key);
        if client >= self.clients.len() {
            self.clients.resize(client + 1, ABSENT);
        }
        self.clients[client] = Client { key, start };
    }

    fn remove(&mut self, key: Key) {
        self.clients[client_of(key)] = ABSENT;
    }

    fn first_eligible(&self, now: i128) -> Option<Key> {
        let keys = self.clients.iter().map(|client| client.key);
        least_key(keys, |client| self.clients[client].start <= now)
    }

    fn least_start(&self) -> i128 {
        self.clients.iter().map(|client| client.start).min().unwrap_or(i128::MAX)
    }
}

/// Finds the least of the eligible clients' keys, which are given in the order of the clients.
#[inline]
fn least_key(keys: impl Iterator<Item = Key>, is_eligible: impl Fn(usize) -> bool) -> Option<Key> {
    let mut least = NO_KEY;
    for (client, key) in keys.enumerate() {
        if key < least && is_eligible(client) {
            // A new least is rare, so a branch is quicker here than a conditional move.
            std::hint::cold_path();
            least = key;
        }
    }
    (least != NO_KEY).then_some(least)
}
