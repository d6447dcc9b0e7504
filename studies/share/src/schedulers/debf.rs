//! Dynamic error based fair scheduling, reconstructed from its abstract.
//!
//! Clients stand in a ring by descending weight. The client at the cursor is served while its error
//! is at most 0, and then the cursor moves on to the next such client. Errors are measured against
//! the service of those present, so they sum to 0, and at least one client always has an error of
//! at most 0.
//!
//! A change leaves the cursor at its client. A leaver takes its error with it, and has the same
//! error when it comes back. A pick is O(n) at worst, and so is a change, which shifts the ring.

use gridsweep_core::Seed;

use super::service::Rank;
use super::{Entry, FROM_A_REVIEW};
use crate::Scheduler;
use crate::scheduler::slot;

/// Service is counted in fractions of a pick, so that a change rounds next to nothing away.
const PICK: i64 = 1 << 16;
/// A join keeps the total service under this, which leaves room for 2^46 more picks.
const MAX_SERVICE: i128 = 1 << 62;

pub(super) fn entry() -> Entry {
    super::entry::<Debf>("debf", "A ring by descending weight; serve a client until it is ahead")
        .citation(FROM_A_REVIEW)
        .cost("O(n)")
        .reconstruction()
        .revision(|_| 1)
        .memory(|_, size| 64 * size.items)
}

#[derive(Default)]
struct Debf {
    ring: Vec<Member>,
    cursor: usize,
    /// The sums over the ring.
    total_weight: u64,
    total_service: i64,
    /// Each client's last weight, by which it is found in the ring.
    weights: Vec<u64>,
    /// The error that each absent client had when it left.
    saved_errors: Vec<i64>,
}

struct Member {
    rank: Rank,
    service: i64,
}

impl Debf {
    #[inline]
    fn is_ahead(&self, member: &Member) -> bool {
        // Both weights are under 2^63, so they can be cast to `i64`. Each 128-bit product then
        // takes only one multiplication.
        i128::from(member.service) * i128::from(self.total_weight as i64)
            > i128::from(self.total_service) * i128::from(member.rank.weight() as i64)
    }

    /// The service that gives a client of this weight an error of 0.
    fn fair_service(&self, weight: u64) -> i128 {
        if self.ring.is_empty() {
            return 0;
        }
        i128::from(self.total_service) * i128::from(weight) / i128::from(self.total_weight)
    }

    fn position_of(&self, rank: Rank) -> usize {
        self.ring.partition_point(|member| member.rank < rank)
    }

    /// Subtracts each member's fair service from its service. The errors stay as they were, but the
    /// numbers become small enough not to overflow.
    #[cold]
    fn keep_only_errors(&mut self) {
        for position in 0..self.ring.len() {
            let fair_service = self.fair_service(self.ring[position].rank.weight());
            self.ring[position].service -= fair_service as i64;
        }
        self.total_service = self.ring.iter().map(|member| member.service).sum();
    }
}

impl Scheduler for Debf {
    fn start(&mut self, weights: &[u64], _: Seed) {
        *self = Self {
            ring: Rank::all(weights).into_iter().map(|rank| Member { rank, service: 0 }).collect(),
            total_weight: weights.iter().sum(),
            weights: weights.to_vec(),
            ..Self::default()
        };
    }

    fn pick(&mut self) -> usize {
        let mut cursor = self.cursor;
        while self.is_ahead(&self.ring[cursor]) {
            cursor = if cursor + 1 == self.ring.len() { 0 } else { cursor + 1 };
        }
        self.cursor = cursor;
        self.total_service += PICK;
        self.ring[cursor].service += PICK;
        self.ring[cursor].rank.client()
    }

    fn join(&mut self, client: usize, weight: u64) {
        if self.fair_service(self.total_weight + weight).abs() > MAX_SERVICE {
            self.keep_only_errors();
        }
        *slot(&mut self.weights, client) = weight;
        let service = self.fair_service(weight) as i64 + *slot(&mut self.saved_errors, client);
        let rank = Rank::new(client, weight);
        let position = self.position_of(rank);
        if position <= self.cursor && !self.ring.is_empty() {
            self.cursor += 1;
        }
        self.ring.insert(position, Member { rank, service });
        self.total_weight += weight;
        self.total_service += service;
    }

    fn leave(&mut self, client: usize) {
        let weight = self.weights[client];
        let fair_service = self.fair_service(weight) as i64;
        let position = self.position_of(Rank::new(client, weight));
        let service = self.ring.remove(position).service;
        *slot(&mut self.saved_errors, client) = service - fair_service;
        self.total_weight -= weight;
        self.total_service -= service;
        if position < self.cursor {
            self.cursor -= 1;
        } else if self.cursor == self.ring.len() {
            self.cursor = 0;
        }
    }
}
