//! The running attempts, by when they end or reach their limits.
//!
//! This is a tournament tree. Each attempt has a leaf, and each node above holds the sooner of its
//! two children, so the root holds the soonest. A change repeats the comparisons on the path from
//! one leaf to the root. That path is known in advance, so unlike in a heap there is no branch to
//! mispredict.

use std::hint::select_unpredictable;

use super::NEVER;
use crate::Time;

const ROOT: usize = 1;

/// An attempt's place in the tree, which it keeps until it is removed.
pub type Seat = u32;

/// The ends of the running attempts.
pub struct Ends {
    /// The children of node n are 2n and 2n + 1. The second half has a leaf for each seat.
    nodes: Vec<Node>,
    /// The attempt in each seat.
    attempts: Vec<usize>,
    empty_seats: Vec<Seat>,
}

#[derive(Clone, Copy)]
struct Node {
    end: Time,
    seat: Seat,
}

const EMPTY: Node = Node { end: NEVER, seat: 0 };

impl Node {
    #[inline]
    fn sooner(self, other: Self) -> Self {
        let seat = select_unpredictable(other.end < self.end, other.seat, self.seat);
        Self { end: select_unpredictable(other.end < self.end, other.end, self.end), seat }
    }
}

impl Ends {
    pub fn new() -> Self {
        Self { nodes: vec![EMPTY; 2], attempts: vec![0], empty_seats: vec![0] }
    }

    /// The soonest end, or [`NEVER`] if nothing runs.
    #[inline]
    pub fn next_time(&self) -> Time {
        self.nodes[ROOT].end
    }

    #[inline]
    pub fn add(&mut self, attempt: usize, end: Time) -> Seat {
        if self.empty_seats.is_empty() {
            self.double();
        }
        let seat = self.empty_seats.pop().expect("an empty seat");
        self.attempts[seat as usize] = attempt;
        self.set(seat, end);
        seat
    }

    /// Empties a seat, and gives its attempt.
    #[inline]
    pub fn remove(&mut self, seat: Seat) -> usize {
        self.set(seat, NEVER);
        self.empty_seats.push(seat);
        self.attempts[seat as usize]
    }

    /// Removes any one attempt that ends at this time.
    #[inline]
    pub fn pop_at(&mut self, now: Time) -> Option<usize> {
        let soonest = self.nodes[ROOT];
        (soonest.end == now).then(|| self.remove(soonest.seat))
    }

    #[inline]
    fn set(&mut self, seat: Seat, end: Time) {
        let mut node = self.attempts.len() + seat as usize;
        let mut winner = Node { end, seat };
        while node > ROOT {
            self.nodes[node] = winner;
            winner = winner.sooner(self.nodes[node ^ 1]);
            node /= 2;
        }
        self.nodes[ROOT] = winner;
    }

    #[cold]
    fn double(&mut self) {
        let seats = self.attempts.len();
        self.attempts.resize(2 * seats, 0);
        self.empty_seats.extend(seats as Seat..2 * seats as Seat);
        self.nodes.resize(4 * seats, EMPTY);
        self.nodes.copy_within(seats..2 * seats, 2 * seats);
        for node in (ROOT..2 * seats).rev() {
            self.nodes[node] = self.nodes[2 * node].sooner(self.nodes[2 * node + 1]);
        }
    }
}
