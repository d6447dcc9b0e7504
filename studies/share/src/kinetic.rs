//! The largest of many counters that each rise at their own rate, without touching them all.
//!
//! This is a kinetic tournament. A counter is a straight line in time, so it needs no update while
//! it only rises. Each node of a binary tree holds the line that won the match between its two
//! children, and an *expiry*: the first time at which the loser of that match, or of any match
//! below it, can have caught up. Until then every winner stands, so the root holds the line that a
//! scan would find. When time passes, only the expired matches are played again.
//!
//! Lines of like slopes seldom cross, so the leaves start in the order of their slopes.

use std::hint::select_unpredictable;

const ROOT: usize = 1;
const NEVER: u64 = u64::MAX;

/// One client's counter, as a function of time.
#[derive(Clone, Copy)]
pub struct Line {
    /// Its value at time 0. This may wrap, but its value at the present never does.
    intercept: i64,
    pub slope: i64,
    pub client: u32,
}

impl Line {
    /// Stands in an empty leaf. It is below every real counter, and stays there.
    const ABSENT: Self = Self { intercept: i64::MIN / 2, slope: 0, client: u32::MAX };

    /// Makes the line that has this value at the time `now`.
    pub fn through(value: i64, now: u64, slope: i64, client: usize) -> Self {
        let intercept = value.wrapping_sub(slope.wrapping_mul(now as i64));
        Self { intercept, slope, client: client as u32 }
    }

    #[inline]
    pub fn at(&self, time: u64) -> i64 {
        self.intercept.wrapping_add(self.slope.wrapping_mul(time as i64))
    }
}

#[derive(Clone, Copy)]
struct Node {
    winner: Line,
    expiry: u64,
}

impl Node {
    fn leaf(line: Line) -> Self {
        Self { winner: line, expiry: NEVER }
    }

    /// Plays the match between two nodes, without a branch. The lower client wins a tie.
    #[inline]
    fn above(a: Self, b: Self, now: u64) -> Self {
        let lead = a.winner.at(now) - b.winner.at(now);
        let a_wins = lead >= i64::from(a.winner.client > b.winner.client);
        let winner = Line {
            intercept: select_unpredictable(a_wins, a.winner.intercept, b.winner.intercept),
            slope: select_unpredictable(a_wins, a.winner.slope, b.winner.slope),
            client: select_unpredictable(a_wins, a.winner.client, b.winner.client),
        };
        // The loser gains this much on the winner in each unit of time.
        let gain = a.winner.slope.max(b.winner.slope) - winner.slope;
        let time_to_catch_up = lead.unsigned_abs().saturating_sub(1) / gain.max(1) as u64 + 1;
        let expiry = select_unpredictable(gain > 0, now + time_to_catch_up, NEVER);
        Self { winner, expiry: expiry.min(a.expiry.min(b.expiry)) }
    }
}

/// A line for each present client, at a time that only goes forward.
#[derive(Default)]
pub struct KineticTournament {
    now: u64,
    /// The children of node n are 2n and 2n + 1. The second half of the nodes are the leaves.
    nodes: Vec<Node>,
    /// Each client's position among the leaves.
    positions: Vec<u32>,
}

impl KineticTournament {
    /// Starts at time 0, with counters of 0 that have these slopes.
    pub fn new(slopes: &[u64]) -> Self {
        let mut by_slope: Vec<u32> = (0..slopes.len() as u32).collect();
        by_slope.sort_by_key(|&client| slopes[client as usize]);
        let mut tournament = Self { positions: vec![0; slopes.len()], ..Self::default() };
        for (&client, position) in by_slope.iter().zip(0..) {
            tournament.positions[client as usize] = position;
        }
        let line = |&client: &u32| {
            let client = client as usize;
            Node::leaf(Line::through(0, 0, slopes[client] as i64, client))
        };
        tournament.build(by_slope.iter().map(line));
        tournament
    }

    #[inline]
    pub fn now(&self) -> u64 {
        self.now
    }

    /// Lets one unit of time pass, and gives the line that is highest then.
    #[inline]
    pub fn advance(&mut self) -> Line {
        self.now += 1;
        if self.nodes[ROOT].expiry <= self.now {
            self.replay_expired(ROOT);
        }
        self.nodes[ROOT].winner
    }

    /// Adds a client's line, or replaces it.
    #[inline]
    pub fn set(&mut self, line: Line) {
        let client = line.client as usize;
        if client >= self.positions.len() {
            self.make_room_for(client);
        }
        self.set_leaf(self.leaf_of(client), line);
    }

    /// Removes a present client's line, and gives it.
    pub fn remove(&mut self, client: usize) -> Line {
        let leaf = self.leaf_of(client);
        let line = self.nodes[leaf].winner;
        self.set_leaf(leaf, Line::ABSENT);
        line
    }

    #[inline]
    fn leaf_of(&self, client: usize) -> usize {
        self.nodes.len() / 2 + self.positions[client] as usize
    }

    /// Puts a line in a leaf, and replays the matches above it.
    #[inline]
    fn set_leaf(&mut self, leaf: usize, line: Line) {
        let mut number = leaf;
        let mut node = Node::leaf(line);
        while number > ROOT {
            self.nodes[number] = node;
            node = Node::above(node, self.nodes[number ^ 1], self.now);
            number /= 2;
        }
        self.nodes[ROOT] = node;
    }

    /// Replays a match that has expired, after those below it that have.
    fn replay_expired(&mut self, number: usize) {
        for child in [2 * number, 2 * number + 1] {
            if self.nodes[child].expiry <= self.now {
                self.replay_expired(child);
            }
        }
        self.replay(number);
    }

    #[inline]
    fn replay(&mut self, number: usize) {
        let (left, right) = (self.nodes[2 * number], self.nodes[2 * number + 1]);
        self.nodes[number] = Node::above(left, right, self.now);
    }

    /// Gives a leaf to each client up to this one.
    #[cold]
    fn make_room_for(&mut self, client: usize) {
        self.positions.extend(self.positions.len() as u32..=client as u32);
        if self.positions.len() > self.nodes.len() / 2 {
            let old_nodes = std::mem::take(&mut self.nodes);
            self.build(old_nodes[old_nodes.len() / 2..].iter().copied());
        }
    }

    /// Makes a tree with a leaf for every position, of which these are the first.
    fn build(&mut self, first_leaves: impl Iterator<Item = Node>) {
        let leaves = self.positions.len().next_power_of_two();
        self.nodes = vec![Node::leaf(Line::ABSENT); 2 * leaves];
        for (node, leaf) in self.nodes[leaves..].iter_mut().zip(first_leaves) {
            *node = leaf;
        }
        for number in (ROOT..leaves).rev() {
            self.replay(number);
        }
    }
}
