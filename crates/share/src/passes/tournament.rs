//! The least pass from a tournament tree with a leaf for each client.
//!
//! Unlike a heap's, the path of an update is known before any key is compared, so it needs no
//! branch. Clients are dealt to [`HEATS`] subtrees, and a heat's new winner usually waits while the
//! others are served. That is long enough to fetch its memory, which is most of a large tree's cost.

use std::hint::black_box;

use prefetch_index::prefetch_index;

use super::{Key, Order, client_of};

const HEATS: usize = 64;
/// The nodes before this one are used often enough to stay in the cache.
const HOT_NODES: usize = 1 << 12;

#[derive(Default)]
pub struct Tournament {
    /// Node 1 is the root, and node n holds the lesser of 2n and 2n + 1. The second half is leaves.
    nodes: Vec<Key>,
}

/// Without `black_box`, the compiler turns this into a branch that is mispredicted half the time.
#[inline]
fn lesser(a: Key, b: Key) -> Key {
    let (difference, is_less) = b.overflowing_sub(a);
    let mask = Key::from(black_box(u64::from(is_less).wrapping_neg()));
    a.wrapping_add(difference & (mask << 64 | mask))
}

impl Tournament {
    #[inline]
    fn leaf(&self, client: usize) -> usize {
        let leaves = self.nodes.len() / 2;
        leaves
            + if leaves <= HEATS {
                client
            } else {
                client % HEATS * (leaves / HEATS) + client / HEATS
            }
    }

    #[inline]
    fn set(&mut self, client: usize, mut key: Key) {
        let mut node = self.leaf(client);
        while node > 1 {
            self.nodes[node] = key;
            key = lesser(key, self.nodes[node ^ 1]);
            node /= 2;
        }
        self.nodes[1] = key;
    }

    fn grow(&mut self, leaves: usize) {
        let old = std::mem::replace(&mut self.nodes, vec![Key::MAX; 2 * leaves]);
        for &key in old[old.len() / 2..].iter().filter(|&&key| key != Key::MAX) {
            let leaf = self.leaf(client_of(key));
            self.nodes[leaf] = key;
        }
        for node in (1..leaves).rev() {
            self.nodes[node] = self.nodes[2 * node].min(self.nodes[2 * node + 1]);
        }
    }
}

impl Order for Tournament {
    const WAITS: bool = false;

    fn insert(&mut self, key: Key, _: i128) {
        if client_of(key) >= self.nodes.len() / 2 {
            self.grow((client_of(key) + 1).next_power_of_two());
        }
        self.set(client_of(key), key);
    }

    fn remove(&mut self, key: Key) {
        self.set(client_of(key), Key::MAX);
    }

    #[inline]
    fn first(&self, _: i128) -> Option<Key> {
        self.nodes.get(1).copied().filter(|&key| key != Key::MAX)
    }

    #[inline]
    fn replace(&mut self, _: Key, new: Key, _: i128) {
        self.set(client_of(new), new);
    }

    #[inline]
    fn anticipate(&self, served: usize) -> Option<usize> {
        self.nodes.get(HOT_NODES)?;
        let winner = client_of(self.nodes[HEATS + served % HEATS]);
        let mut node = self.leaf(winner);
        while node >= HOT_NODES {
            prefetch_index(&self.nodes, node ^ 1);
            node /= 2;
        }
        Some(winner)
    }
}
