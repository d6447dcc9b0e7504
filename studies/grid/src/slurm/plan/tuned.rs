//! The plan, on sets of bits. It gives what [`PlainPlan`](super::PlainPlan) does.
//!
//! A job can start in a step if enough of the nodes that have room then are unreserved in every
//! step that it would run through. Those steps are looked at from the last. If too few nodes are
//! left after some step, no start up to that step can work either, so the search goes on after it,
//! or at the next checkpoint, which may bring more room.

use std::ops::Range;

use fearless_simd::dispatch;
use gridsweep_core::SimdLevel;

use super::Plan;
use super::rooms::{Finding, Rooms};
use super::timeline::{Block, Timeline};
use crate::Time;
use crate::cluster::{Offer, Share, best_fit};
use crate::engine::{Nodes, ones};
use crate::slurm::queue::Waiting;

/// Counting the nodes that are left costs more than a step, so it is done after this many.
const STEPS_A_COUNT: usize = 6;

pub struct TunedPlan {
    window: Range<Time>,
    simd: SimdLevel,
    rooms: Rooms,
    timeline: Timeline,
    /// When each node is first reserved.
    first_reserved: Vec<Time>,
    /// These two are kept only for their memory.
    candidates: Vec<Block>,
    offers: Vec<Offer>,
}

impl Default for TunedPlan {
    fn default() -> Self {
        Self {
            window: 0..0,
            simd: SimdLevel::OFF,
            rooms: Rooms::default(),
            timeline: Timeline::default(),
            first_reserved: Vec::new(),
            candidates: Vec::new(),
            offers: Vec::new(),
        }
    }
}

impl Plan for TunedPlan {
    fn begin(&mut self, nodes: &Nodes, window: Range<Time>, simd: SimdLevel) {
        self.rooms.reset(nodes, window.start, window.end);
        self.timeline.reset(&self.rooms.checkpoints, self.rooms.blocks);
        self.first_reserved.clear();
        self.first_reserved.resize(nodes.free().len(), Time::MAX);
        self.candidates.resize(self.rooms.blocks, [0; _]);
        self.window = window;
        self.simd = simd;
    }

    fn might_start_now(&mut self, nodes: &Nodes, job: &Waiting) -> bool {
        let demand = nodes.jobs.demand(job.job);
        let room = self.rooms.of(nodes, job.job);
        let with_room = ones(self.rooms.nodes_at(nodes, room, 0).as_flattened().iter().copied());
        let end = self.window.start + job.limit;
        let clear = with_room.filter(|&node| self.first_reserved[node] > end);
        let offers = clear.filter_map(|node| nodes.offer(demand, node, nodes.free()[node]));
        demand.is_met_by(offers.map(|offer| offer.cpus))
    }

    fn earliest(&mut self, nodes: &Nodes, job: &Waiting) -> Option<(Time, Vec<Share>)> {
        let demand = nodes.jobs.demand(job.job);
        let room = self.rooms.of(nodes, job.job);
        let mut finding =
            Finding { size: demand.size(), limit: job.limit, start: self.window.start };
        let mut same = None;
        for (position, earlier) in self.rooms.findings(room).iter().enumerate() {
            if earlier.size <= finding.size && earlier.limit <= finding.limit {
                finding.start = finding.start.max(earlier.start);
                if (earlier.size, earlier.limit) == (finding.size, finding.limit) {
                    same = Some(position);
                }
            }
        }
        let start = dispatch!(self.simd.0, _ => self.search(nodes, job, room, finding.start));
        finding.start = start.unwrap_or(self.window.end);
        match same {
            Some(position) => self.rooms.findings(room)[position] = finding,
            None => self.rooms.findings(room).push(finding),
        }
        Some((start?, best_fit(demand, &self.offers, &nodes.cluster.nodes)?))
    }

    fn start(&mut self, nodes: &Nodes, job: &Waiting, shares: &[Share]) {
        let limit = self.window.start + job.limit;
        if self.rooms.start(nodes, job.job, shares, limit) {
            self.timeline.add_checkpoint(limit);
        }
    }

    fn reserve(&mut self, during: Range<Time>, shares: &[Share]) {
        for share in shares {
            let first = &mut self.first_reserved[share.node as usize];
            *first = during.start.min(*first);
        }
        self.timeline.reserve(during.start.max(self.window.start)..during.end, shares);
    }
}

impl TunedPlan {
    /// Finds a job's earliest start from some time on, and leaves the offers that it has then.
    #[inline(always)]
    fn search(&mut self, nodes: &Nodes, job: &Waiting, room: usize, from: Time) -> Option<Time> {
        let demand = nodes.jobs.demand(job.job);
        let least_nodes = demand.least_nodes(nodes.cluster.most_cpus);
        let Self { timeline, rooms, candidates, offers, .. } = self;
        let steps = &timeline.steps[..];
        let mut first = timeline.first_from(from);
        let mut end = first;
        loop {
            let step = steps.get(first).filter(|step| step.start < self.window.end)?;
            let checkpoint = step.checkpoint as usize;
            let with_room = rooms.nodes_at(nodes, room, checkpoint);
            candidates.copy_from_slice(with_room);
            if keep_common(candidates, timeline.unreserved(step)) < least_nodes {
                first += 1;
                continue;
            }
            while steps.get(end).is_some_and(|later| later.start <= step.start + job.limit) {
                end += 1;
            }
            candidates.copy_from_slice(with_room);
            let mut obstacle = None;
            let mut position = end;
            for some_steps in steps[first..end].rchunks(STEPS_A_COUNT) {
                position -= some_steps.len();
                for later in &some_steps[1..] {
                    keep_common(candidates, timeline.unreserved(later));
                }
                if keep_common(candidates, timeline.unreserved(&some_steps[0])) < least_nodes {
                    obstacle = Some(position);
                    break;
                }
            }
            if obstacle.is_none() {
                let free = rooms.free_at(checkpoint);
                offers.clear();
                for node in ones(candidates.as_flattened().iter().copied()) {
                    offers.extend(nodes.offer(demand, node, free[node]));
                }
                if demand.is_met_by(offers.iter().map(|offer| offer.cpus)) {
                    return Some(step.start);
                }
            }
            first += 1;
            while Some(first) <= obstacle && steps[first].checkpoint == step.checkpoint {
                first += 1;
            }
        }
    }
}

/// Leaves in a set only the nodes that are also in another, and gives how many there are.
#[inline(always)]
fn keep_common(set: &mut [Block], other: &[Block]) -> u32 {
    let mut count = 0;
    for (block, other) in set.iter_mut().zip(other) {
        for (word, other) in block.iter_mut().zip(other) {
            *word &= other;
            count += word.count_ones();
        }
    }
    count
}
