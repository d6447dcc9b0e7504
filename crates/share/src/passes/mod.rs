//! Virtual time, for every scheduler that serves the client with the least pass.
//!
//! A client's pass is (picks + 1) / weight, and the global pass is picks / total weight. Each is a
//! whole number of 2^-64 with its remainder carried, so it never drifts. Two unequal passes differ
//! by at least 1 / (w x w') >= 2^-64, so comparing the whole numbers is exact.
//!
//! The schedulers differ only in the [`Order`] that finds the least pass.

mod deadline_tree;
mod scan;
mod tournament;

pub use deadline_tree::DeadlineTree;
pub use scan::{EligibleScan, Scan};
pub use tournament::Tournament;

use crate::MAX_CLIENTS;
use crate::schedulers::Queue;

const ONE: i128 = 1 << 64;
const CLIENT_BITS: u32 = MAX_CLIENTS.ilog2();
/// The global pass starts here and goes back here when it has doubled. No pass strays farther
/// from it than [`MAX_LEAD`], which is 2^36 periods, so all stay positive and under 2^104.
const ORIGIN: i128 = ONE << 38;
const MAX_LEAD: i128 = ONE << 36;

/// A pass and then its client, so that the lowest client wins a tie.
pub type Key = u128;

fn client_of(key: Key) -> usize {
    key as usize % MAX_CLIENTS
}

pub trait Order: Default {
    /// Whether a client must wait until the global pass reaches its start, which is the pass that
    /// it had before its last pick. If not, starts mean nothing.
    const WAITS: bool;

    fn insert(&mut self, key: Key, start: i128);

    fn remove(&mut self, key: Key);

    /// The least key whose start is at most `now`.
    fn first(&self, now: i128) -> Option<Key>;

    fn least_start(&self) -> i128 {
        0
    }

    fn replace(&mut self, old: Key, new: Key, start: i128) {
        self.remove(old);
        self.insert(new, start);
    }

    /// Starts to fetch what a coming pick will need, and gives that pick's client.
    fn anticipate(&self, _served: usize) -> Option<usize> {
        None
    }
}

/// `whole + rest / weight`, in units of 2^-64.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(32))]
pub struct Pass {
    whole: i128,
    rest: u64,
    weight: u64,
}

impl Pass {
    #[inline]
    fn advance(&mut self, quanta: u64) {
        let (sum, weight) =
            (u128::from(quanta) << 64 | u128::from(self.rest), u128::from(self.weight));
        let step = sum / weight;
        self.whole += step.min(MAX_LEAD as u128) as i128;
        self.rest = (sum - step * weight) as u64;
    }

    #[inline]
    fn before(self, quanta: u64) -> Self {
        let (sum, weight) = (u128::from(quanta) << 64, u128::from(self.weight));
        let step = sum.saturating_sub(self.rest.into()).div_ceil(weight);
        let rest = (step * weight + u128::from(self.rest) - sum) as u64;
        Self { whole: self.whole - step as i128, rest, ..self }
    }

    fn key(&self, client: usize) -> Key {
        (self.whole as u128) << CLIENT_BITS | client as u128
    }
}

/// The clients' passes are its [`Queue::Member`]s. An absent client's is less the global pass.
pub struct Passes<O> {
    order: O,
    /// Its weight is the total of those present.
    global: Pass,
    /// What a pick costs, and how far a start is behind its pass.
    quantum: u64,
    span: u64,
}

impl<O: Order> Default for Passes<O> {
    fn default() -> Self {
        Self {
            order: O::default(),
            global: Pass { whole: ORIGIN, rest: 0, weight: 0 },
            quantum: 1,
            span: 1,
        }
    }
}

impl<O: Order> Passes<O> {
    /// Tijdeman's rule for fixed clients, with d = 1 / `parts`. All times are multiplied by
    /// `parts`, so a pass is (picks + 1 - d) / weight, a start is (picks + d) / weight, and the
    /// global pass runs one pick ahead.
    pub fn narrowed(weights: &[u64], parts: u64) -> (Self, Vec<Pass>) {
        let mut queue = Self { quantum: parts, span: parts - 2, ..Self::default() };
        let mut passes = Vec::with_capacity(weights.len());
        for (client, &weight) in weights.iter().enumerate() {
            let mut pass = Pass { whole: ORIGIN, rest: 0, weight };
            pass.advance(parts - 1);
            queue.global.weight += weight;
            queue.order.insert(pass.key(client), queue.start(&pass));
            passes.push(pass);
        }
        queue.global.advance(parts);
        (queue, passes)
    }

    #[inline]
    fn start(&self, pass: &Pass) -> i128 {
        if O::WAITS { pass.before(self.span).whole } else { 0 }
    }

    fn next(&mut self, passes: &[Pass]) -> Key {
        let Pass { whole: now, rest, weight } = self.global;
        let Some(key) = self.order.first(now) else {
            // Only a change of clients can leave none eligible. Time then skips ahead, as in WF2Q+.
            (self.global.whole, self.global.rest) = (self.order.least_start(), 0);
            return self.order.first(self.global.whole).expect("a client is present");
        };
        if O::WAITS && u128::from(weight) * u128::from(passes[client_of(key)].weight) > ONE as u128
        {
            // A start may then lie past the global pass by less than a unit.
            let start = passes[client_of(key)].before(self.span);
            let exceeds = u128::from(start.rest) * u128::from(weight)
                > u128::from(rest) * u128::from(start.weight);
            if start.whole == now && exceeds {
                return self.order.first(now - 1).unwrap_or(key);
            }
        }
        key
    }

    fn spend(&mut self, passes: &mut [Pass], client: usize, quanta: u64) {
        let (pass, global) = (&mut passes[client], &mut self.global);
        let old = pass.key(client);
        global.advance(quanta);
        pass.advance(quanta);
        pass.whole = pass.whole.min(global.whole + MAX_LEAD);
        self.order.replace(old, pass.key(client), self.start(pass));
        if self.global.whole >= 2 * ORIGIN {
            self.rewind(passes);
        }
    }

    #[cold]
    fn rewind(&mut self, passes: &mut [Pass]) {
        let (mut old, shift) = (std::mem::take(&mut self.order), self.global.whole - ORIGIN);
        self.global.whole = ORIGIN;
        while let Some(key) = old.first(i128::MAX - 1) {
            old.remove(key);
            let pass = &mut passes[client_of(key)];
            pass.whole = (pass.whole - shift).max(ORIGIN - MAX_LEAD);
            self.order.insert(pass.key(client_of(key)), self.start(pass));
        }
    }

    fn set_total(&mut self, weight: u64) {
        self.global = Pass { rest: 0, weight, ..self.global };
    }
}

impl<O: Order> Queue for Passes<O> {
    type Member = Pass;

    fn join(&mut self, passes: &mut [Pass], client: usize, weight: u64) {
        let (pass, left) =
            (&mut Pass { whole: self.global.whole, rest: 0, weight }, passes[client]);
        if left.weight == 0 {
            pass.advance(1);
        } else {
            // It resumes as many quanta from its next pick as it left.
            let quanta =
                left.whole.saturating_mul(left.weight.into()).saturating_add(left.rest.into());
            pass.whole += quanta.div_euclid(weight.into()).clamp(-MAX_LEAD, MAX_LEAD);
            pass.rest = quanta.rem_euclid(weight.into()) as u64;
        }
        passes[client] = *pass;
        self.order.insert(pass.key(client), self.start(pass));
        self.set_total(self.global.weight + weight);
    }

    fn leave(&mut self, passes: &mut [Pass], client: usize) {
        let pass = &mut passes[client];
        self.order.remove(pass.key(client));
        pass.whole -= self.global.whole;
        self.set_total(self.global.weight - pass.weight);
    }

    #[inline]
    fn pick(&mut self, passes: &mut [Pass]) -> usize {
        let client = client_of(self.next(passes));
        self.spend(passes, client, self.quantum);
        if let Some(coming) = self.order.anticipate(client) {
            prefetch_index::prefetch_index(passes, coming);
        }
        client
    }

    fn charge(&mut self, passes: &mut [Pass], client: usize, quanta: u64) {
        self.spend(passes, client, quanta);
    }
}
