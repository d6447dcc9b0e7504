//! The least pass from a tournament tree.
//!
//! Each client has a leaf, and each node above holds the lesser of its two children's keys, so the
//! root holds the least. A new key replays the matches on the path from its leaf to the root. No
//! two keys are equal, so the winner is the one that a scan would find, wherever the leaves are.
//!
//! Two things make it quicker than a heap. The path of an update is known before any key is
//! compared, so it needs no branch. And clients are dealt in turn to [`SUBTREES`] subtrees, so a
//! subtree's new winner usually waits while the others are served. That is long enough to fetch its
//! path from memory, which is most of the cost of a large tree.

use std::hint::select_unpredictable;

use prefetch_index::prefetch_index;

use super::index::{Key, NO_KEY, PassIndex, client_of};
use crate::MAX_CLIENTS;

const SUBTREES: usize = 64;
/// The nodes before this one are used often enough to stay in the cache.
const CACHED_NODES: usize = 1 << 12;
const ROOT: usize = 1;

/// A number with a pass in its high bits, and its client in the low ones.
pub trait PackedKey: Copy + Default + Eq {
    /// Stands in an empty leaf, and loses every match.
    const NONE: Self;

    fn client(self) -> usize;

    /// Gives the lesser key without a branch, which would be mispredicted half the time.
    fn lesser(self, other: Self) -> Self;
}

impl PackedKey for u64 {
    const NONE: Self = Self::MAX;

    #[inline]
    fn client(self) -> usize {
        self as usize % MAX_CLIENTS
    }

    #[inline]
    fn lesser(self, other: Self) -> Self {
        select_unpredictable(other < self, other, self)
    }
}

impl PackedKey for Key {
    const NONE: Self = NO_KEY;

    #[inline]
    fn client(self) -> usize {
        client_of(self)
    }

    #[inline]
    fn lesser(self, other: Self) -> Self {
        // The compiler heeds the hint only for numbers that fit a register, so the two 64-bit
        // halves are selected separately.
        let high_of = |key: Self| (key >> 64) as u64;
        let carry = u64::from((other as u64) < (self as u64));
        let other_is_less = high_of(other) < high_of(self) + carry;
        let high = select_unpredictable(other_is_less, high_of(other), high_of(self));
        let low = select_unpredictable(other_is_less, other as u64, self as u64);
        Self::from(high) << 64 | Self::from(low)
    }
}

/// The least of the clients' keys, with O(log n) updates.
#[derive(Default)]
pub struct Tournament<K = Key> {
    /// The children of node n are 2n and 2n + 1. The second half of the nodes are the leaves.
    nodes: Vec<K>,
}

#[inline]
fn sibling(node: usize) -> usize {
    node ^ 1
}

impl<K: PackedKey> Tournament<K> {
    /// Makes a tree of these keys, with leaves for at least this many clients.
    pub fn new(keys: impl IntoIterator<Item = K>, clients: usize) -> Self {
        let leaves = clients.next_power_of_two();
        let mut tree = Self { nodes: vec![K::NONE; 2 * leaves] };
        for key in keys {
            let leaf = tree.leaf_of(key.client());
            tree.nodes[leaf] = key;
        }
        for node in (ROOT..leaves).rev() {
            tree.nodes[node] = tree.nodes[2 * node].lesser(tree.nodes[2 * node + 1]);
        }
        tree
    }

    /// The least key. The tree must have a leaf.
    #[inline]
    pub fn least(&self) -> K {
        self.nodes[ROOT]
    }

    /// The key in a client's leaf.
    pub fn get(&self, client: usize) -> K {
        self.nodes[self.leaf_of(client)]
    }

    /// Puts a key in a client's leaf, and replays the matches above it.
    #[inline]
    pub fn set(&mut self, client: usize, key: K) {
        let mut node = self.leaf_of(client);
        let mut winner = key;
        while node > ROOT {
            self.nodes[node] = winner;
            winner = winner.lesser(self.nodes[sibling(node)]);
            node /= 2;
        }
        self.nodes[ROOT] = winner;
    }

    /// Starts to fetch the path of the next winner in this client's subtree, and names that winner.
    #[inline]
    pub fn prefetch_subtree(&self, client: usize) -> Option<usize> {
        if self.nodes.len() <= CACHED_NODES {
            return None;
        }
        let winner = self.nodes[SUBTREES + client % SUBTREES].client();
        let mut node = self.leaf_of(winner);
        while node >= CACHED_NODES {
            prefetch_index(&self.nodes, sibling(node));
            node /= 2;
        }
        Some(winner)
    }

    #[inline]
    fn leaves(&self) -> usize {
        self.nodes.len() / 2
    }

    #[inline]
    fn leaf_of(&self, client: usize) -> usize {
        let leaves = self.leaves();
        if leaves <= SUBTREES {
            return leaves + client;
        }
        let subtree = client % SUBTREES;
        leaves + subtree * (leaves / SUBTREES) + client / SUBTREES
    }
}

impl PassIndex for Tournament {
    const CHECKS_ELIGIBILITY: bool = false;

    fn insert(&mut self, key: Key, _: i128) {
        let client = client_of(key);
        if client >= self.leaves() {
            let keys = self.nodes[self.leaves()..].iter().copied().filter(|&key| key != NO_KEY);
            *self = Self::new(keys, client + 1);
        }
        self.set(client, key);
    }

    fn remove(&mut self, key: Key) {
        self.set(client_of(key), NO_KEY);
    }

    #[inline]
    fn first_eligible(&self, _: i128) -> Option<Key> {
        self.nodes.get(ROOT).copied().filter(|&key| key != NO_KEY)
    }

    #[inline]
    fn replace(&mut self, _: Key, new: Key, _: i128) {
        self.set(client_of(new), new);
    }

    #[inline]
    fn prefetch_after(&self, served: usize) -> Option<usize> {
        self.prefetch_subtree(served)
    }
}
