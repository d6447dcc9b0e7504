//! The least eligible pass from a B-tree by pass, whose branches know their least start.
//!
//! No client ever moves because time has passed, so there is no burst at the end of a period, as
//! there is with one heap for the eligible and one for the rest. Nodes are never merged: the global
//! pass sweeps through every key, so a sparse node soon empties and is freed.

use prefetch_index::prefetch_index;

use super::{Key, Order};

const WIDTH: usize = 16;
/// Marks a leaf's entries, whose children need no moving.
const NO_CHILD: u32 = u32::MAX;

/// In a leaf, an entry is a client. Above, it is a child: a key that is at most any under it (but
/// for the first child's, which is not used), and the least start there.
#[derive(Clone, Copy, Default)]
struct Node {
    keys: [Key; WIDTH],
    starts: [i128; WIDTH],
    children: [u32; WIDTH],
    len: usize,
}

impl Node {
    /// Asks for all of its cache lines at once, so that their misses overlap.
    #[inline]
    fn prefetch(&self) {
        for at in (0..WIDTH).step_by(4) {
            prefetch_index(self.keys.as_slice(), at);
            prefetch_index(self.starts.as_slice(), at);
        }
        prefetch_index(self.children.as_slice(), 0);
    }

    #[inline]
    fn least_start(&self) -> i128 {
        self.starts[..self.len].iter().fold(i128::MAX, |least, &start| least.min(start))
    }

    /// How many entries from `from` on have a key of at most `key`.
    #[inline]
    fn count_to(&self, from: usize, key: Key) -> usize {
        self.keys[from..self.len].iter().filter(|&&other| other <= key).count()
    }

    #[inline]
    fn insert(&mut self, at: usize, (key, start, child): Entry) {
        self.keys.copy_within(at..self.len, at + 1);
        self.starts.copy_within(at..self.len, at + 1);
        if child != NO_CHILD {
            self.children.copy_within(at..self.len, at + 1);
        }
        (self.keys[at], self.starts[at], self.children[at]) = (key, start, child);
        self.len += 1;
    }

    #[inline]
    fn remove(&mut self, at: usize) {
        self.keys.copy_within(at + 1..self.len, at);
        self.starts.copy_within(at + 1..self.len, at);
        if self.children[0] != NO_CHILD {
            self.children.copy_within(at + 1..self.len, at);
        }
        self.len -= 1;
    }
}

type Entry = (Key, i128, u32);

pub struct DeadlineTree {
    nodes: Vec<Node>,
    free: Vec<u32>,
    root: usize,
    /// 0 if the root is a leaf.
    height: usize,
}

impl Default for DeadlineTree {
    fn default() -> Self {
        Self { nodes: vec![Node::default()], free: Vec::new(), root: 0, height: 0 }
    }
}

impl DeadlineTree {
    fn entry_for(&self, node: usize) -> Entry {
        (self.nodes[node].keys[0], self.nodes[node].least_start(), node as u32)
    }

    fn add_node(&mut self, entries: impl IntoIterator<Item = Entry>) -> usize {
        let at = self.free.pop().map_or(self.nodes.len(), |free| free as usize);
        self.nodes.resize_with(self.nodes.len().max(at + 1), Node::default);
        let node = &mut self.nodes[at];
        node.len = 0;
        for (key, start, child) in entries {
            (node.keys[node.len], node.starts[node.len], node.children[node.len]) =
                (key, start, child);
            node.len += 1;
        }
        at
    }

    /// If the node splits, gives its new right half.
    fn insert_under(&mut self, at: usize, height: usize, key: Key, start: i128) -> Option<usize> {
        let node = &mut self.nodes[at];
        node.prefetch();
        if height == 0 {
            node.insert(node.count_to(0, key), (key, start, NO_CHILD));
        } else {
            let branch = node.count_to(1, key);
            node.starts[branch] = node.starts[branch].min(start);
            let child = node.children[branch] as usize;
            let half = self.insert_under(child, height - 1, key, start)?;
            let (left_start, right) = (self.nodes[child].least_start(), self.entry_for(half));
            self.nodes[at].starts[branch] = left_start;
            self.nodes[at].insert(branch + 1, right);
        }
        let node = &mut self.nodes[at];
        if node.len < WIDTH {
            return None;
        }
        node.len = WIDTH / 2;
        let entry = |at: usize| {
            (node.keys[WIDTH / 2 + at], node.starts[WIDTH / 2 + at], node.children[WIDTH / 2 + at])
        };
        let half: [Entry; WIDTH / 2] = std::array::from_fn(entry);
        Some(self.add_node(half))
    }

    /// Gives the start of the client removed.
    fn remove_under(&mut self, at: usize, height: usize, key: Key) -> i128 {
        // The client just picked is near the front, so a scan from there is short.
        let node = &self.nodes[at];
        let branch = node.keys[1..node.len].iter().take_while(|&&other| other <= key).count();
        let (known, child) = (self.nodes[at].starts[branch], self.nodes[at].children[branch]);
        if height == 0 {
            self.nodes[at].remove(branch);
            return known;
        }
        let start = self.remove_under(child as usize, height - 1, key);
        if self.nodes[child as usize].len == 0 {
            self.free.push(child);
            self.nodes[at].remove(branch);
        } else if start == known {
            self.nodes[at].starts[branch] = self.nodes[child as usize].least_start();
        }
        start
    }
}

impl Order for DeadlineTree {
    const WAITS: bool = true;

    fn insert(&mut self, key: Key, start: i128) {
        if let Some(half) = self.insert_under(self.root, self.height, key, start) {
            self.root = self.add_node([self.entry_for(self.root), self.entry_for(half)]);
            self.height += 1;
        }
    }

    fn remove(&mut self, key: Key) {
        self.remove_under(self.root, self.height, key);
        while self.height > 0 && self.nodes[self.root].len == 1 {
            self.free.push(self.root as u32);
            self.root = self.nodes[self.root].children[0] as usize;
            self.height -= 1;
        }
    }

    fn first(&self, now: i128) -> Option<Key> {
        let eligible = |node: &Node| node.starts[..node.len].iter().position(|&start| start <= now);
        let mut node = &self.nodes[self.root];
        for _ in 0..self.height {
            node = &self.nodes[node.children[eligible(node)?] as usize];
            node.prefetch();
        }
        Some(node.keys[eligible(node)?])
    }

    fn least_start(&self) -> i128 {
        self.nodes[self.root].least_start()
    }
}
