//! Stride for fixed clients, with each pass and its client in one 64-bit word.
//!
//! Until the first change, every pass is a fraction s / w. If no weight is over 2^k, two such
//! fractions that differ do so by at least 1 / 2^2k. Rounded down to 2k binary places they
//! therefore order, and tie, exactly as they do in full. Words of half the width take half the
//! instructions and half the cache.

use prefetch_index::prefetch_index;

use super::tournament::{PackedKey, Tournament};
use crate::MAX_CLIENTS;

const CLIENT_BITS: u32 = MAX_CLIENTS.ilog2();
/// A pick adds at most a period to a key, so a key under this limit cannot overflow.
const KEY_LIMIT: u64 = 1 << 63;
/// The most binary places that leave room under that limit for a whole period.
const MAX_PLACES: u32 = 62 - CLIENT_BITS;

/// The passes of clients that have only been picked since they started.
pub struct NarrowQueue {
    /// The binary places of a pass.
    places: u32,
    keys: Tournament<u64>,
    clients: Vec<Client>,
}

/// One pick adds `stride + stride_remainder / weight` to the last place of a client's pass.
struct Client {
    stride: u64,
    stride_remainder: u32,
    /// What rounding has taken from the pass, times the weight.
    remainder: u32,
    weight: u32,
}

impl NarrowQueue {
    /// Starts with these clients, unless there are none or a weight is too great.
    pub fn new(weights: &[u64]) -> Option<Self> {
        let places = 2 * weights.iter().max()?.next_power_of_two().ilog2();
        if places > MAX_PLACES {
            return None;
        }
        let period = 1 << places;
        let mut clients = Vec::with_capacity(weights.len());
        for &weight in weights {
            let remainder = (period % weight) as u32;
            clients.push(Client {
                stride: period / weight,
                stride_remainder: remainder,
                remainder,
                weight: weight as u32,
            });
        }
        let keys = clients.iter().zip(0..).map(|(client, at)| client.stride << CLIENT_BITS | at);
        Some(Self { places, keys: Tournament::new(keys, weights.len()), clients })
    }

    /// Serves the least pass, unless the passes have outgrown their words.
    #[inline]
    pub fn pick(&mut self) -> Option<usize> {
        let key = self.keys.least();
        if key >= KEY_LIMIT {
            return None;
        }
        let number = key.client();
        let client = &mut self.clients[number];
        let remainder = client.remainder + client.stride_remainder;
        let carry = u32::from(remainder >= client.weight);
        client.remainder = remainder - carry * client.weight;
        self.keys.set(number, key + ((client.stride + u64::from(carry)) << CLIENT_BITS));
        if let Some(coming) = self.keys.prefetch_subtree(number) {
            prefetch_index(&self.clients, coming);
        }
        Some(number)
    }

    /// Each client's weight.
    pub fn weights(&self) -> Vec<u64> {
        self.clients.iter().map(|client| client.weight.into()).collect()
    }

    /// How often a client has been picked since the period began.
    pub fn picks_in_period(&self, number: usize) -> u64 {
        // The least pass lies after the start of the period, and no later than its end.
        let periods = ((self.keys.least() >> CLIENT_BITS) - 1) >> self.places;
        let pass = (self.keys.get(number) >> CLIENT_BITS) - (periods << self.places);
        let Client { weight, remainder, .. } = self.clients[number];
        ((pass * u64::from(weight) + u64::from(remainder)) >> self.places) - 1
    }
}
