//! The least pass by looking at every client: the textbook twins of the two trees.

use super::{Key, Order, client_of};

#[derive(Default)]
pub struct Scan {
    keys: Vec<Key>,
}

impl Order for Scan {
    const WAITS: bool = false;

    fn insert(&mut self, key: Key, _: i128) {
        self.keys.resize(self.keys.len().max(client_of(key) + 1), Key::MAX);
        self.keys[client_of(key)] = key;
    }

    fn remove(&mut self, key: Key) {
        self.keys[client_of(key)] = Key::MAX;
    }

    fn first(&self, _: i128) -> Option<Key> {
        least(self.keys.iter().copied(), |_| true)
    }
}

#[derive(Default)]
pub struct EligibleScan {
    clients: Vec<(Key, i128)>,
}

const ABSENT: (Key, i128) = (Key::MAX, i128::MAX);

impl Order for EligibleScan {
    const WAITS: bool = true;

    fn insert(&mut self, key: Key, start: i128) {
        self.clients.resize(self.clients.len().max(client_of(key) + 1), ABSENT);
        self.clients[client_of(key)] = (key, start);
    }

    fn remove(&mut self, key: Key) {
        self.clients[client_of(key)] = ABSENT;
    }

    fn first(&self, now: i128) -> Option<Key> {
        least(self.clients.iter().map(|&(key, _)| key), |client| self.clients[client].1 <= now)
    }

    fn least_start(&self) -> i128 {
        self.clients.iter().map(|&(_, start)| start).min().unwrap_or(i128::MAX)
    }
}

#[inline]
fn least(keys: impl Iterator<Item = Key>, is_eligible: impl Fn(usize) -> bool) -> Option<Key> {
    let mut least = Key::MAX;
    for (client, key) in keys.enumerate() {
        if key < least && is_eligible(client) {
            std::hint::cold_path();
            least = key;
        }
    }
    (least != Key::MAX).then_some(least)
}
