//! Finds the least eligible pass in a B-tree ordered by pass, whose branches each know the least
//! start under them.
//!
//! A search goes down the first branch whose least start has been reached. Every branch before it
//! holds no eligible client, and every branch after it holds only greater keys, so the search ends
//! at the very client that a scan would find.
//!
//! No client ever moves because time has passed, so there is no burst at the end of a period, as
//! there is with one heap for the eligible and one for the rest. Nodes are never merged: the global
//! pass sweeps through every key, so a sparse node soon empties and is freed.

use std::hint::select_unpredictable;

use prefetch_index::prefetch_index;

use super::index::{Key, PassIndex};

/// A node splits in two when it has this many entries.
const CAPACITY: usize = 32;
const KEYS_IN_A_CACHE_LINE: usize = 4;
/// A tree of up to this many nodes stays in the cache, and gains nothing by prefetching.
const CACHED_NODES: usize = 1 << 10;
/// The child of an entry in a leaf.
const NO_CHILD: u32 = u32::MAX;

/// A client in a leaf, or a branch in any other node.
#[derive(Clone, Copy)]
struct Child {
    /// A client's key, or for a branch a lower bound on the keys under it. The key of a node's
    /// first branch is never used.
    key: Key,
    /// A client's start, or for a branch the least start under it.
    start: i128,
    child: u32,
}

/// Entries in order of key. Each field has its own array, since a search reads only one of them.
#[derive(Clone, Copy, Default)]
struct Node {
    keys: [Key; CAPACITY],
    starts: [i128; CAPACITY],
    children: [u32; CAPACITY],
    len: usize,
}

impl Node {
    #[inline]
    fn entry(&self, position: usize) -> Child {
        Child {
            key: self.keys[position],
            start: self.starts[position],
            child: self.children[position],
        }
    }

    #[inline]
    fn set_entry(&mut self, position: usize, entry: Child) {
        self.keys[position] = entry.key;
        self.starts[position] = entry.start;
        self.children[position] = entry.child;
    }

    #[inline]
    fn least_start(&self) -> i128 {
        self.starts[..self.len].iter().fold(i128::MAX, |least, &start| least.min(start))
    }

    #[inline]
    fn first_eligible(&self, now: i128) -> Option<usize> {
        self.starts[..self.len].iter().position(|&start| start <= now)
    }

    /// Finds the last entry whose key is at most `key`, or else the first, without a branch.
    #[inline]
    fn position_of(&self, key: Key) -> usize {
        let mut position = 0;
        let mut step = CAPACITY / 2;
        while step > 0 {
            let probe = position + step;
            let is_reached = (probe < self.len) & (self.keys[probe] <= key);
            position = select_unpredictable(is_reached, probe, position);
            step /= 2;
        }
        position
    }

    #[inline]
    fn insert(&mut self, position: usize, entry: Child) {
        self.keys.copy_within(position..self.len, position + 1);
        self.starts.copy_within(position..self.len, position + 1);
        // In a leaf every child is `NO_CHILD`, so the children need no moving.
        if entry.child != NO_CHILD {
            self.children.copy_within(position..self.len, position + 1);
        }
        self.set_entry(position, entry);
        self.len += 1;
    }

    #[inline]
    fn remove(&mut self, position: usize) {
        self.keys.copy_within(position + 1..self.len, position);
        self.starts.copy_within(position + 1..self.len, position);
        if self.children[0] != NO_CHILD {
            self.children.copy_within(position + 1..self.len, position);
        }
        self.len -= 1;
    }
}

/// An index that checks eligibility, with O(log n) searches and updates.
pub struct DeadlineTree {
    nodes: Vec<Node>,
    /// Nodes that have emptied, and can be used again.
    unused: Vec<u32>,
    root: usize,
    /// The levels under the root, so 0 if the root is a leaf.
    height: usize,
}

impl Default for DeadlineTree {
    fn default() -> Self {
        Self { nodes: vec![Node::default()], unused: Vec::new(), root: 0, height: 0 }
    }
}

impl DeadlineTree {
    /// The memory for each client, if the nodes and the list of them are both half full.
    pub const BYTES_A_CLIENT: u64 = 2 * size_of::<Node>() as u64 / (CAPACITY as u64 / 2 - 1);

    /// Asks for all of a node's cache lines at once, so that their misses overlap.
    #[inline]
    fn prefetch(&self, number: usize) {
        if self.nodes.len() <= CACHED_NODES {
            return;
        }
        let node = &self.nodes[number];
        for position in (0..CAPACITY).step_by(KEYS_IN_A_CACHE_LINE) {
            prefetch_index(node.keys.as_slice(), position);
            prefetch_index(node.starts.as_slice(), position);
        }
        prefetch_index(node.children.as_slice(), 0);
    }

    /// Makes the entry by which a node's parent knows it.
    fn branch_to(&self, child: usize) -> Child {
        let node = &self.nodes[child];
        Child { key: node.keys[0], start: node.least_start(), child: child as u32 }
    }

    fn add_node(&mut self, entries: &[Child]) -> usize {
        let number = match self.unused.pop() {
            Some(number) => number as usize,
            None => {
                self.nodes.push(Node::default());
                self.nodes.len() - 1
            }
        };
        let node = &mut self.nodes[number];
        node.len = entries.len();
        for (position, &entry) in entries.iter().enumerate() {
            node.set_entry(position, entry);
        }
        number
    }

    /// Moves the upper half of a full node to a new node, and gives that.
    fn split(&mut self, number: usize) -> usize {
        const HALF: usize = CAPACITY / 2;
        let node = &mut self.nodes[number];
        node.len = HALF;
        let upper: [Child; HALF] = std::array::from_fn(|position| node.entry(HALF + position));
        self.add_node(&upper)
    }

    /// Adds a client under a node of this height. If the node splits, gives its new upper half.
    fn insert_under(
        &mut self,
        number: usize,
        height: usize,
        key: Key,
        start: i128,
    ) -> Option<usize> {
        self.prefetch(number);
        let node = &mut self.nodes[number];
        if height == 0 {
            let nearest = node.position_of(key);
            let goes_after = (nearest < node.len) & (node.keys[nearest] <= key);
            node.insert(nearest + usize::from(goes_after), Child { key, start, child: NO_CHILD });
        } else {
            let branch = node.position_of(key);
            node.starts[branch] = node.starts[branch].min(start);
            let child = node.children[branch] as usize;
            // Unless the child splits, there is no more to do here.
            let upper_half = self.insert_under(child, height - 1, key, start)?;
            let new_branch = self.branch_to(upper_half);
            self.nodes[number].starts[branch] = self.nodes[child].least_start();
            self.nodes[number].insert(branch + 1, new_branch);
        }
        if self.nodes[number].len == CAPACITY { Some(self.split(number)) } else { None }
    }

    /// Removes a client from under a node of this height, and gives the client's start.
    fn remove_under(&mut self, number: usize, height: usize, key: Key) -> i128 {
        let node = &mut self.nodes[number];
        // The client just picked is near the front, so a scan from there is short.
        let position = node.keys[1..node.len].iter().take_while(|&&other| other <= key).count();
        let Child { start: least_start, child, .. } = node.entry(position);
        if height == 0 {
            node.remove(position);
            return least_start;
        }
        let start = self.remove_under(child as usize, height - 1, key);
        if self.nodes[child as usize].len == 0 {
            self.unused.push(child);
            self.nodes[number].remove(position);
        } else if start == least_start {
            self.nodes[number].starts[position] = self.nodes[child as usize].least_start();
        }
        start
    }
}

impl PassIndex for DeadlineTree {
    const CHECKS_ELIGIBILITY: bool = true;

    fn insert(&mut self, key: Key, start: i128) {
        if let Some(upper_half) = self.insert_under(self.root, self.height, key, start) {
            self.root = self.add_node(&[self.branch_to(self.root), self.branch_to(upper_half)]);
            self.height += 1;
        }
    }

    fn remove(&mut self, key: Key) {
        self.remove_under(self.root, self.height, key);
        while self.height > 0 && self.nodes[self.root].len == 1 {
            self.unused.push(self.root as u32);
            self.root = self.nodes[self.root].children[0] as usize;
            self.height -= 1;
        }
    }

    fn first_eligible(&self, now: i128) -> Option<Key> {
        let mut node = &self.nodes[self.root];
        for _ in 0..self.height {
            let child = node.children[node.first_eligible(now)?];
            self.prefetch(child as usize);
            node = &self.nodes[child as usize];
        }
        Some(node.keys[node.first_eligible(now)?])
    }

    fn least_start(&self) -> i128 {
        self.nodes[self.root].least_start()
    }
}
