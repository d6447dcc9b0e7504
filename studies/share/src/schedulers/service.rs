//! Picks in relation to weight, in exact whole numbers, for the round-robin schedulers.

use std::cmp::Reverse;

/// The picks that a client, a group or everybody has had, and their weight.
#[derive(Debug, Clone, Copy, Default)]
pub struct Service {
    pub picks: u64,
    pub weight: u64,
}

impl Service {
    /// Whether picks / weight is less here than in `other`.
    #[inline]
    pub fn is_behind(self, other: Self) -> bool {
        u128::from(self.picks) * u128::from(other.weight)
            < u128::from(other.picks) * u128::from(self.weight)
    }

    /// The service after one more pick.
    #[inline]
    pub fn after_a_pick(self) -> Self {
        Self { picks: self.picks + 1, weight: self.weight }
    }

    /// The picks that are in the same proportion to another weight, rounded down.
    pub fn scaled_down_to(self, weight: u64) -> u64 {
        (u128::from(self.picks) * u128::from(weight) / u128::from(self.weight)) as u64
    }

    /// The picks that are in the same proportion to another weight, rounded to the nearest. It is 0
    /// if this service has no weight.
    pub fn scaled_to(self, weight: u64) -> u64 {
        if self.weight == 0 {
            return 0;
        }
        Self { picks: 2 * self.picks, ..self }.scaled_down_to(weight).div_ceil(2)
    }
}

/// A client's place in an order by descending weight. The lowest client goes first on a tie.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    weight: Reverse<u64>,
    client: usize,
}

impl Rank {
    pub fn new(client: usize, weight: u64) -> Self {
        Self { weight: Reverse(weight), client }
    }

    /// Ranks clients 0, 1, ... of these weights, and gives them in order.
    pub fn all(weights: &[u64]) -> Vec<Self> {
        let clients = weights.iter().enumerate();
        let mut ranks: Vec<Self> =
            clients.map(|(client, &weight)| Self::new(client, weight)).collect();
        // The sort is stable, so tied clients stay in order.
        ranks.sort_by_key(|rank| rank.weight);
        ranks
    }

    #[inline]
    pub fn client(self) -> usize {
        self.client
    }

    #[inline]
    pub fn weight(self) -> u64 {
        self.weight.0
    }
}
