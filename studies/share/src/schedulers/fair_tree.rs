//! Slurm's Fair Tree (Cox and Morrison 2014), with every client directly under the root.
//!
//! At the start of each period, the client with the least usage for its weight is ranked first, and
//! it gets the quanta until the next. Usage decays, and a client keeps it while absent.
//!
//! Decay lowers all usage alike, and so changes no order. Here new usage is made to count for more
//! instead, and only the client that runs is ranked again. Usage is kept as its logarithm, which
//! cannot overflow. O(log n).

use std::collections::BTreeSet;

use gridsweep_core::{Key, Kind, Seed, keys};

use super::Entry;
use crate::Scheduler;
use crate::scheduler::slot;

const PERIOD: Key<u64> =
    Key::new("period", Kind::Whole(1, 1 << 40), "The quanta between rankings").or("1");
// Slurm's defaults are a period of 5 minutes and a half-life of 7 days.
const HALF_LIFE: Key<u64> = Key::new(
    "half_life",
    Kind::Whole(0, 1 << 40),
    "The quanta in which usage halves, or 0 for never",
)
.or("2016");

pub(super) fn entry() -> Entry {
    Entry::new("fair-tree", "The least decayed usage for its weight, as in Slurm", |parameters| {
        Ok(Box::new(FairTree::new(parameters.get(&PERIOD), parameters.get(&HALF_LIFE))))
    })
    .parameters(keys![PERIOD, HALF_LIFE])
    .citation("Cox and Morrison 2014")
    .cost("O(log n)")
    .memory(|_, size| 64 * size.items)
}

struct FairTree {
    period: u64,
    half_life: u64,
    clients: Vec<Client>,
    /// The present clients, by their usage over their weight. Positive floats sort as their bits
    /// do.
    order: BTreeSet<(u64, usize)>,
    /// The client that was ranked first for this period, unless it has left.
    first: Option<usize>,
    /// The quanta that have gone by.
    now: u64,
}

#[derive(Clone, Default)]
struct Client {
    /// It is 0 while the client is absent.
    weight: u64,
    /// The base-2 logarithm of its usage, if it has any.
    log_usage: Option<f64>,
}

impl FairTree {
    fn new(period: u64, half_life: u64) -> Self {
        Self { period, half_life, clients: Vec::new(), order: BTreeSet::new(), first: None, now: 0 }
    }

    fn place(&self, client: usize) -> (u64, usize) {
        let Client { weight, log_usage } = self.clients[client];
        // The 64 keeps it positive, whatever the weight.
        let level = log_usage.map_or(0.0, |usage| usage + 64.0 - libm::log2(weight as f64));
        (level.to_bits(), client)
    }
}

impl Scheduler for FairTree {
    fn start(&mut self, weights: &[u64], _: Seed) {
        *self = Self::new(self.period, self.half_life);
        for (client, &weight) in weights.iter().enumerate() {
            self.join(client, weight);
        }
    }

    fn pick(&mut self) -> usize {
        let (_, least_used) = *self.order.first().expect("a client is present");
        let client = *self.first.get_or_insert(least_used);
        self.charge(client, 1);
        client
    }

    fn join(&mut self, client: usize, weight: u64) {
        slot(&mut self.clients, client).weight = weight;
        self.order.insert(self.place(client));
    }

    fn leave(&mut self, client: usize) {
        self.order.remove(&self.place(client));
        self.clients[client].weight = 0;
        self.first.take_if(|first| *first == client);
    }

    fn can_charge(&self) -> bool {
        true
    }

    fn charge(&mut self, client: usize, quanta: u64) {
        if quanta == 0 {
            return;
        }
        let later = self.now.saturating_add(quanta);
        if later / self.period > self.now / self.period {
            self.first = None;
        }
        self.now = later;
        let halvings = if self.half_life == 0 { 0.0 } else { later as f64 / self.half_life as f64 };
        let new = libm::log2(quanta as f64) + halvings;
        let sum = |old: f64| old.max(new) + libm::log2(1.0 + libm::exp2(-(old - new).abs()));
        self.order.remove(&self.place(client));
        let usage = &mut self.clients[client].log_usage;
        *usage = Some(usage.map_or(new, sum));
        self.order.insert(self.place(client));
    }
}
