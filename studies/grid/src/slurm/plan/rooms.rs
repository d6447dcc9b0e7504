//! Which nodes have room for a job at each checkpoint, going by the running jobs alone.
//!
//! Jobs that need the same of each node share one [`Room`], whose sets are worked out only as far
//! ahead as some job looks. Each set is the last one, with the nodes added that gain room.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::checkpoints;
use super::timeline::{BLOCK_BITS, Block, set_bit};
use crate::Time;
use crate::cluster::{Demand, NodeSet, Resources, Share};
use crate::engine::Nodes;

#[derive(Default)]
pub struct Rooms {
    pub checkpoints: Vec<Time>,
    /// What each node has free at each checkpoint, a checkpoint at a time.
    free: Vec<Resources>,
    /// For each checkpoint, the nodes on which something comes free. For the first, which is now,
    /// those that have a CPU free.
    freed: Vec<Vec<u32>>,
    node_count: usize,
    pub blocks: usize,
    /// Those past the positions in `positions` are kept only for their memory.
    rooms: Vec<Room>,
    /// By the demand for one node, and the address of the nodes that are allowed.
    positions: FxHashMap<(Demand, usize), usize>,
}

pub struct Room {
    demand: Demand,
    allowed: Arc<NodeSet>,
    /// The nodes that have room, a checkpoint at a time.
    sets: Vec<Block>,
    /// What has been found for its jobs. Room only shrinks within a pass, so a job that is no
    /// smaller and no shorter than one of these starts no earlier.
    pub findings: Vec<Finding>,
}

#[derive(Clone, Copy)]
pub struct Finding {
    pub size: u32,
    pub limit: Time,
    pub start: Time,
}

impl Rooms {
    /// Begins a pass in which nothing starts from `window_end` on.
    pub fn reset(&mut self, nodes: &Nodes, now: Time, window_end: Time) {
        self.positions.clear();
        self.checkpoints = checkpoints(nodes, now);
        self.node_count = nodes.free().len();
        self.blocks = self.node_count.div_ceil(BLOCK_BITS);
        self.free.clear();
        self.free.extend(nodes.free());
        self.freed.resize_with(self.checkpoints.len(), Vec::new);
        self.freed[0].clear();
        self.freed[0].extend(nodes.open().map(|node| node as u32));
        let mut running = nodes.running().peekable();
        let within = self.checkpoints.iter().take_while(|&&checkpoint| checkpoint < window_end);
        for (&checkpoint, freed) in within.zip(&mut self.freed).skip(1) {
            let row = self.free.len();
            self.free.extend_from_within(row - self.node_count..);
            freed.clear();
            while let Some((_, tenancy)) = running.next_if(|&(limit, _)| limit <= checkpoint) {
                for (node, held) in nodes.held(tenancy.job, &tenancy.shares) {
                    if self.free[row + node] == self.free[row - self.node_count + node] {
                        freed.push(node as u32);
                    }
                    self.free[row + node] += held;
                }
            }
        }
    }

    /// What each node has free at a checkpoint.
    #[inline(always)]
    pub fn free_at(&self, checkpoint: usize) -> &[Resources] {
        &self.free[checkpoint * self.node_count..][..self.node_count]
    }

    /// The position of a job's room.
    #[inline]
    pub fn of(&mut self, nodes: &Nodes, job: u32) -> usize {
        let demand = nodes.jobs.demand(job).for_one_node();
        let allowed = &nodes.jobs.class(job).nodes;
        let next = self.positions.len();
        let position = *self.positions.entry((demand, Arc::as_ptr(allowed).addr())).or_insert(next);
        if position == next {
            let mut room =
                Room { demand, allowed: allowed.clone(), sets: Vec::new(), findings: Vec::new() };
            let Some(old) = self.rooms.get_mut(position) else {
                self.rooms.push(room);
                return position;
            };
            room.sets = std::mem::take(&mut old.sets);
            room.findings = std::mem::take(&mut old.findings);
            room.sets.clear();
            room.findings.clear();
            *old = room;
        }
        position
    }

    #[inline(always)]
    pub fn findings(&mut self, room: usize) -> &mut Vec<Finding> {
        &mut self.rooms[room].findings
    }

    /// The nodes of a room at a checkpoint.
    #[inline(always)]
    pub fn nodes_at(&mut self, nodes: &Nodes, room: usize, checkpoint: usize) -> &[Block] {
        while self.rooms[room].sets.len() <= checkpoint * self.blocks {
            self.add_set(nodes, room);
        }
        &self.rooms[room].sets[checkpoint * self.blocks..][..self.blocks]
    }

    fn add_set(&mut self, nodes: &Nodes, room: usize) {
        let Room { demand, allowed, sets, .. } = &mut self.rooms[room];
        let start = sets.len();
        let checkpoint = start / self.blocks;
        match start.checked_sub(self.blocks) {
            Some(last) => sets.extend_from_within(last..),
            None => sets.resize(self.blocks, [0; _]),
        }
        let words = sets[start..].as_flattened_mut();
        let free = &self.free[checkpoint * self.node_count..][..self.node_count];
        let least = demand.least();
        for &node in &self.freed[checkpoint] {
            let free = free[node as usize];
            let has_room = least.is_within(free) & allowed.contains(node as usize)
                && (!demand.is_exclusive || free.cpus == nodes.whole(node).cpus);
            words[node as usize / 64] |= u64::from(has_room) << (node % 64);
        }
    }

    /// Notes a job that starts now, and gives whether its limit has become a new checkpoint.
    pub fn start(&mut self, nodes: &Nodes, job: u32, shares: &[Share], limit: Time) -> bool {
        let known = self.free.len() / self.node_count;
        let is_last = self.checkpoints.last() < Some(&limit);
        if is_last {
            if known == self.checkpoints.len() {
                self.free.extend_from_within((known - 1) * self.node_count..);
            }
            self.checkpoints.push(limit);
            self.freed.push(Vec::new());
        }
        let back = self.checkpoints.partition_point(|&checkpoint| checkpoint < limit);
        for (node, held) in nodes.held(job, shares) {
            self.freed[back].push(node as u32);
            for checkpoint in 0..back.min(known) {
                let free = &mut self.free[checkpoint * self.node_count + node];
                *free -= held;
                for room in &mut self.rooms[..self.positions.len()] {
                    if let Some(set) = room.sets.chunks_mut(self.blocks).nth(checkpoint)
                        && nodes.offer(&room.demand, node, *free).is_none()
                    {
                        set_bit(set, node, false);
                    }
                }
            }
        }
        is_last
    }
}
