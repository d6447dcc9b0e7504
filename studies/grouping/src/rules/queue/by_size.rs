//! A k-d tree over the jobs' lengths, data and memories, which finds the first job that fits.
//!
//! Each node also knows the first job under it. If that fits, nothing else there can be earlier. If
//! not even the node's least needs fit, nothing there does. A search therefore opens only the nodes
//! that a limit cuts through, which are O(n^(2/3)) at worst and usually a few on each level.

use super::{BLOCK_SIZE, Packer, ROOT, TAKEN, is_taken, least_of};
use crate::Job;

/// The needs by which the levels of the tree are split, in turn.
const NEEDS: [fn(&Job) -> f64; 3] = [|job| job.length, |job| job.data, |job| job.memory];

pub struct SizeTree {
    /// The jobs, arranged so that each leaf has one block of `BLOCK_SIZE` entries.
    entries: Vec<QueuedJob>,
    /// The children of node n are 2n and 2n + 1. The second half are the leaves.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
struct QueuedJob {
    job: Job,
    /// Its position in the queue.
    position: u32,
}

#[derive(Clone, Copy)]
struct Node {
    least_needs: Job,
    first: Place,
}

/// Where a job is. The earlier in the queue is the lesser.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    position: u32,
    entry: u32,
}

const NOWHERE: Place = Place { position: u32::MAX, entry: u32::MAX };
const EMPTY: Node = Node { least_needs: TAKEN, first: NOWHERE };

impl Node {
    #[inline]
    fn with(self, other: Self) -> Self {
        let least_needs = least_of(self.least_needs, &other.least_needs);
        Self { least_needs, first: self.first.min(other.first) }
    }
}

impl SizeTree {
    /// Makes the tree of the jobs that have not been taken.
    pub fn new(jobs: &[(u32, Job)]) -> Self {
        let mut entries = Vec::with_capacity(jobs.len());
        for (&(_, job), position) in jobs.iter().zip(0..) {
            if !is_taken(&job) {
                entries.push(QueuedJob { job, position });
            }
        }
        let leaves = entries.len().div_ceil(BLOCK_SIZE).next_power_of_two();
        arrange(&mut entries, leaves, 0);
        let mut tree = Self { entries, nodes: vec![EMPTY; 2 * leaves] };
        for node in (ROOT..2 * leaves).rev() {
            tree.renew(node);
        }
        tree
    }

    pub fn is_empty(&self) -> bool {
        self.nodes[ROOT].first == NOWHERE
    }

    /// Removes the first job of the queue that fits, and gives its position there.
    pub fn take_first_fitting(&mut self, packer: &impl Packer) -> Option<usize> {
        let place = self.first_fitting_under(ROOT, NOWHERE, packer);
        if place == NOWHERE {
            return None;
        }
        self.entries[place.entry as usize].job = TAKEN;
        let mut node = self.leaves() + place.entry as usize / BLOCK_SIZE;
        while node >= ROOT {
            self.renew(node);
            node /= 2;
        }
        Some(place.position as usize)
    }

    /// Finds the first job under a node that fits, if it is before `best`. Otherwise gives `best`.
    fn first_fitting_under(&self, node: usize, best: Place, packer: &impl Packer) -> Place {
        let Node { least_needs, first } = &self.nodes[node];
        if *first >= best || !packer.fits(least_needs) {
            return best;
        }
        if packer.fits(&self.entries[first.entry as usize].job) {
            return *first;
        }
        if node >= self.leaves() {
            let fitting = self.jobs_of(node).filter(|job| packer.fits(&job.least_needs));
            return fitting.fold(best, |best, job| best.min(job.first));
        }
        // The child with the earlier job goes first, since what it finds may rule out the other.
        let earlier = 2 * node + usize::from(self.nodes[2 * node].first != *first);
        let best = self.first_fitting_under(earlier, best, packer);
        self.first_fitting_under(earlier ^ 1, best, packer)
    }

    fn leaves(&self) -> usize {
        self.nodes.len() / 2
    }

    /// The jobs that are left in a leaf, each as a node of its own.
    #[inline]
    fn jobs_of(&self, leaf: usize) -> impl Iterator<Item = Node> {
        let start = (leaf - self.leaves()) * BLOCK_SIZE;
        let end = self.entries.len().min(start + BLOCK_SIZE);
        (start..end).filter_map(|entry| {
            let QueuedJob { job, position } = self.entries[entry];
            let first = Place { position, entry: entry as u32 };
            (!is_taken(&job)).then_some(Node { least_needs: job, first })
        })
    }

    /// Works a node out from what is directly under it.
    #[inline]
    fn renew(&mut self, node: usize) {
        self.nodes[node] = if node < self.leaves() {
            self.nodes[2 * node].with(self.nodes[2 * node + 1])
        } else {
            self.jobs_of(node).fold(EMPTY, Node::with)
        };
    }
}

/// Orders the entries of a subtree so that each node splits its entries by one need, with the
/// lesser on the left. `turn` selects the need from `NEEDS`, but a need in which all the entries
/// are equal is passed over for the next.
fn arrange(entries: &mut [QueuedJob], leaves: usize, turn: usize) {
    if leaves == 1 {
        return;
    }
    let middle = leaves / 2 * BLOCK_SIZE;
    if entries.len() <= middle {
        return arrange(entries, leaves / 2, turn);
    }
    let need_of = |turn: usize| NEEDS[turn % NEEDS.len()];
    let differ = |&turn: &usize| {
        let need = need_of(turn);
        entries.iter().any(|entry| need(&entry.job) != need(&entries[0].job))
    };
    let Some(turn) = (turn..turn + NEEDS.len()).find(differ) else { return };
    let need = need_of(turn);
    entries.select_nth_unstable_by(middle, |a, b| need(&a.job).total_cmp(&need(&b.job)));
    let (lesser, greater) = entries.split_at_mut(middle);
    arrange(lesser, leaves / 2, turn + 1);
    arrange(greater, leaves / 2, turn + 1);
}
