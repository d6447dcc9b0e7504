//! Virtual-time round robin (Nieh, Vaill and Zhong 2001), reconstructed without the paper.
//!
//! Clients queue by descending weight, and each has a *time counter*: the picks that it has left in
//! this period. After a pick, the scheduler goes on to the next client if that has the greater
//! counter, or would not get ahead by a whole pick. Otherwise it goes back to the head. Counters
//! therefore never rise along the queue, except just after the last client served, and every client
//! gets exactly its weight in a period. A counter follows from the client's count of picks, so a
//! period ends with no burst of refills, and a pick is O(1).
//!
//! A change leaves the other counters and the place in the queue as they are. A joiner gets its
//! weight's share of the picks left in the period, corrected by any error that it left with, and
//! kept between its neighbours' counters. A search tree finds those neighbours in O(log n).

use std::collections::BTreeMap;

use gridsweep_core::Seed;

use super::Entry;
use super::service::{Rank, Service};
use crate::Scheduler;
use crate::scheduler::slot;

/// The queue is a circular list through this node, which is no client. With no weight it has no
/// picks left and is never behind, so the scheduler never goes on to it.
const ANCHOR: usize = 0;

pub(super) fn entry() -> Entry {
    let summary = "Round robin by descending weight, back to the head when the next is ahead";
    super::entry::<Vtrr>("vtrr", summary)
        .citation("Nieh, Vaill and Zhong 2001")
        .cost("O(1)")
        .reconstruction()
        .revision(|_| 1)
        // A node takes 24 bytes. The rest is the directory, and what it is built from.
        .memory(|_, size| 112 * size.items)
}

#[derive(Default)]
struct Vtrr {
    /// The nodes start in the order of the queue, so that picks go through memory in order.
    nodes: Vec<Node>,
    /// The node that was served last, or the anchor if the head is next.
    last_served: usize,
    /// The sums over the queue.
    total: Service,
    /// The number of this period, counting from 1.
    period: u64,
    /// It is made at the first change, since fixed clients have no use for it.
    directory: Option<Directory>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    service: Service,
    client: u32,
    next: u32,
}

/// What a change needs in order to find a client and its neighbours.
struct Directory {
    /// The node of each present client.
    by_rank: BTreeMap<Rank, u32>,
    records: Vec<Record>,
}

#[derive(Clone, Copy, Default)]
struct Record {
    /// The client's node, or `ANCHOR` if it has never had one.
    node: usize,
    /// The error in whole picks that the client had when it last left.
    saved_error: i64,
}

impl Directory {
    /// Lists the nodes of a queue that has not changed since it started.
    fn new(nodes: &[Node]) -> Self {
        let clients = &nodes[1..];
        let mut records = vec![Record::default(); clients.len()];
        for (node, number) in clients.iter().zip(1..) {
            records[node.client as usize].node = number;
        }
        Self { by_rank: clients.iter().map(Node::rank).zip(1..).collect(), records }
    }

    fn node_before(&self, rank: Rank) -> usize {
        self.by_rank.range(..rank).next_back().map_or(ANCHOR, |(_, &node)| node as usize)
    }
}

impl Node {
    fn rank(&self) -> Rank {
        Rank::new(self.client as usize, self.service.weight)
    }
}

impl Vtrr {
    #[inline]
    fn time_counter(&self, service: Service) -> u64 {
        self.period * service.weight - service.picks
    }

    /// Forgets the picks of earlier periods, so that a heavy joiner's count of picks cannot
    /// overflow. This is O(n), but it happens at most once in a period, which has at least n picks.
    fn forget_past_periods(&mut self) {
        let past = self.period - 1;
        if past == 0 {
            return;
        }
        let mut node = self.nodes[ANCHOR].next as usize;
        while node != ANCHOR {
            let service = &mut self.nodes[node].service;
            service.picks -= past * service.weight;
            node = self.nodes[node].next as usize;
        }
        self.total.picks -= past * self.total.weight;
        self.period = 1;
    }

    /// Chooses the time counter of a client that joins after the node `before`.
    fn joiners_counter(&self, weight: u64, saved_error: i64, before: usize) -> u64 {
        let fair = weight - self.total.scaled_to(weight);
        let mut counter = fair.saturating_add_signed(-saved_error).min(weight);
        if before != ANCHOR {
            counter = counter.min(self.time_counter(self.nodes[before].service));
        }
        let after = self.nodes[before].next as usize;
        counter.max(self.time_counter(self.nodes[after].service))
    }

    fn take_directory(&mut self) -> Directory {
        self.directory.take().unwrap_or_else(|| Directory::new(&self.nodes))
    }
}

impl Scheduler for Vtrr {
    fn start(&mut self, weights: &[u64], _: Seed) {
        let total = Service { picks: 0, weight: weights.iter().sum() };
        *self = Self { total, period: 1, ..Self::default() };
        self.nodes.reserve_exact(weights.len() + 1);
        self.nodes.push(Node { next: 1, ..Node::default() });
        for (rank, next) in Rank::all(weights).into_iter().zip(2..) {
            let service = Service { picks: 0, weight: rank.weight() };
            self.nodes.push(Node { service, client: rank.client() as u32, next });
        }
        self.nodes[weights.len()].next = ANCHOR as u32;
    }

    #[inline]
    fn pick(&mut self) -> usize {
        if self.time_counter(self.total) == 0 {
            self.period += 1;
            self.last_served = ANCHOR;
        }
        let last = self.nodes[self.last_served];
        let next = self.nodes[last.next as usize].service;
        let goes_on = self.time_counter(next) > self.time_counter(last.service)
            || next.is_behind(self.total.after_a_pick());
        self.last_served = if goes_on { last.next } else { self.nodes[ANCHOR].next } as usize;
        self.total.picks += 1;
        let served = &mut self.nodes[self.last_served];
        served.service.picks += 1;
        served.client as usize
    }

    fn join(&mut self, client: usize, weight: u64) {
        self.forget_past_periods();
        let mut directory = self.take_directory();
        let rank = Rank::new(client, weight);
        let before = directory.node_before(rank);
        let record = slot(&mut directory.records, client);
        if record.node == ANCHOR {
            record.node = self.nodes.len();
            self.nodes.push(Node::default());
        }
        let picks = weight - self.joiners_counter(weight, record.saved_error, before);
        self.nodes[record.node] = Node {
            service: Service { picks, weight },
            client: client as u32,
            next: self.nodes[before].next,
        };
        self.nodes[before].next = record.node as u32;
        self.total.picks += picks;
        self.total.weight += weight;
        directory.by_rank.insert(rank, record.node as u32);
        self.directory = Some(directory);
    }

    fn leave(&mut self, client: usize) {
        let mut directory = self.take_directory();
        let number = directory.records[client].node;
        let node = self.nodes[number];
        let Service { picks, weight } = node.service;
        directory.records[client].saved_error = picks as i64 - self.total.scaled_to(weight) as i64;
        directory.by_rank.remove(&node.rank());
        let before = directory.node_before(node.rank());
        self.nodes[before].next = node.next;
        if self.last_served == number {
            self.last_served = before;
        }
        self.total.picks -= picks;
        self.total.weight -= weight;
        self.directory = Some(directory);
    }
}
