//! A run queue that serves the least pass, and keeps the passes through every change.

use prefetch_index::prefetch_index;

use super::index::{Key, PassIndex, client_of, key_of};
use super::pass::{MAX_LEAD, PERIOD, Pass};
use crate::run_queue::RunQueue;

/// The global pass starts here, and goes back here when it has doubled. No pass is more than
/// [`MAX_LEAD`] from the global pass, so every pass stays positive and fits in a key.
const ORIGIN: i128 = PERIOD << 38;

/// Stride scheduling over the index `I`. Its members are the clients' passes. While a client is
/// absent, its member holds its pass less the global pass.
pub struct StrideQueue<I> {
    index: I,
    /// Its weight is the total of the clients present.
    global: Pass,
    /// The quanta that a pick costs.
    pick_cost: u64,
    /// The quanta by which a client's start is behind its pass.
    window: u64,
}

impl<I: PassIndex> Default for StrideQueue<I> {
    fn default() -> Self {
        Self { index: I::default(), global: Pass::new(ORIGIN, 0), pick_cost: 1, window: 1 }
    }
}

impl<I: PassIndex> StrideQueue<I> {
    /// Sets up Tijdeman's rule for fixed clients, with d = 1 / `parts`, and gives their passes.
    ///
    /// A pass is (picks + 1 - d) / weight, a start is (picks + d) / weight, and the global pass
    /// runs one pick ahead. All are multiplied by `parts`, which makes d a whole quantum.
    pub fn narrowed(weights: &[u64], parts: u64) -> (Self, Vec<Pass>) {
        let mut queue = Self { pick_cost: parts, window: parts - 2, ..Self::default() };
        let mut passes = Vec::with_capacity(weights.len());
        for (client, &weight) in weights.iter().enumerate() {
            let mut pass = Pass::new(ORIGIN, weight);
            pass.advance(parts - 1);
            queue.global.weight += weight;
            queue.insert(client, &pass);
            passes.push(pass);
        }
        queue.global.advance(parts);
        (queue, passes)
    }

    #[inline]
    fn start_of(&self, pass: &Pass) -> i128 {
        if I::CHECKS_ELIGIBILITY { pass.before(self.window).ticks } else { 0 }
    }

    fn insert(&mut self, client: usize, pass: &Pass) {
        self.index.insert(key_of(client, pass), self.start_of(pass));
    }

    /// Finds the client to serve.
    #[inline(always)]
    fn next_key(&mut self, passes: &[Pass]) -> Key {
        let now = self.global.ticks;
        let Some(key) = self.index.first_eligible(now) else {
            // Only a change of clients can leave none eligible. Time then skips ahead, as in WF2Q+.
            self.global = Pass::new(self.index.least_start(), self.global.weight);
            return self.index.first_eligible(self.global.ticks).expect("a client is present");
        };
        if I::CHECKS_ELIGIBILITY && self.is_early_within_a_tick(&passes[client_of(key)]) {
            return self.index.first_eligible(now - 1).unwrap_or(key);
        }
        key
    }

    /// Whether a client only seems eligible. The total weight can pass 2^32, and then a start can
    /// be after the global pass by less than the one tick that the index can see.
    #[inline]
    fn is_early_within_a_tick(&self, pass: &Pass) -> bool {
        let ticks_are_too_coarse =
            u128::from(self.global.weight) * u128::from(pass.weight) > PERIOD as u128;
        ticks_are_too_coarse && pass.before(self.window).is_just_after(self.global)
    }

    /// Advances a client's pass and the global pass by the quanta that the client used.
    #[inline(always)]
    fn spend(&mut self, passes: &mut [Pass], client: usize, quanta: u64) {
        let pass = &mut passes[client];
        let old_key = key_of(client, pass);
        self.global.advance(quanta);
        pass.advance(quanta);
        if pass.ticks > self.global.ticks + MAX_LEAD {
            std::hint::cold_path();
            pass.ticks = self.global.ticks + MAX_LEAD;
        }
        self.index.replace(old_key, key_of(client, pass), self.start_of(pass));
        if self.global.ticks >= 2 * ORIGIN {
            self.rewind(passes);
        }
    }

    /// Moves the global pass back to the origin, and every present client's by as much.
    #[cold]
    fn rewind(&mut self, passes: &mut [Pass]) {
        let mut old_index = std::mem::take(&mut self.index);
        let shift = self.global.ticks - ORIGIN;
        self.global.ticks = ORIGIN;
        while let Some(key) = old_index.first_eligible(i128::MAX - 1) {
            old_index.remove(key);
            let client = client_of(key);
            let pass = &mut passes[client];
            pass.ticks = (pass.ticks - shift).max(ORIGIN - MAX_LEAD);
            self.insert(client, pass);
        }
    }

    fn set_total_weight(&mut self, weight: u64) {
        self.global = Pass::new(self.global.ticks, weight);
    }
}

impl<I: PassIndex> RunQueue for StrideQueue<I> {
    type Member = Pass;

    fn join(&mut self, passes: &mut [Pass], client: usize, weight: u64) {
        let pass = &mut passes[client];
        let is_new = pass.weight == 0;
        if is_new {
            *pass = Pass::new(0, weight);
            pass.advance(1);
        } else {
            // It resumes as many quanta from its next pick as it was when it left.
            *pass = pass.rescaled(weight);
        }
        pass.ticks += self.global.ticks;
        self.insert(client, pass);
        self.set_total_weight(self.global.weight + weight);
    }

    fn leave(&mut self, passes: &mut [Pass], client: usize) {
        let pass = &mut passes[client];
        self.index.remove(key_of(client, pass));
        pass.ticks -= self.global.ticks;
        self.set_total_weight(self.global.weight - pass.weight);
    }

    #[inline]
    fn pick(&mut self, passes: &mut [Pass]) -> usize {
        let client = client_of(self.next_key(passes));
        self.spend(passes, client, self.pick_cost);
        if let Some(coming) = self.index.prefetch_after(client) {
            prefetch_index(passes, coming);
        }
        client
    }

    fn charge(&mut self, passes: &mut [Pass], client: usize, quanta: u64) {
        self.spend(passes, client, quanta);
    }
}
