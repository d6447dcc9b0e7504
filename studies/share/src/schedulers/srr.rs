//! Smoothed round robin (Guo 2001).
//!
//! The weights in binary form a matrix, with a column for each bit. With k the bit length of the
//! largest weight, step p of 1 .. 2^k - 1 visits the column of bit k - 1 - trailing_zeros(p), and
//! serves each client that has that bit. Every other step is for the top bit, which some client
//! has, so a pick is O(1).
//!
//! Seen as a fraction p / 2^k of the period, bit b is visited at the odd multiples of 1 / 2^(b + 1)
//! whatever k is. The scheduler keeps that fraction, its *phase*, so it keeps its place when a
//! change alters k. A change touches one column for each bit that it flips, and so is O(k).

use gridsweep_core::Seed;

use super::Entry;
use crate::scheduler::slot;
use crate::{MAX_WEIGHT, Scheduler};

const BITS: usize = MAX_WEIGHT.ilog2() as usize + 1;
/// A whole period, in the units of the phase.
const PERIOD: u64 = 1 << BITS;

pub(super) fn entry() -> Entry {
    super::entry::<Srr>("srr", "Round robin over the bits of the weights, spread evenly")
        .citation("Guo 2001")
        .cost("O(1)")
        .revision(|_| 1)
        // With the greatest weights and churn, each bit has a list of clients and their positions.
        .memory(|_, size| (8 + 8 * BITS as u64) * size.items)
}

#[derive(Default)]
struct Srr {
    /// Each client's weight, which is 0 while it is absent.
    weights: Vec<u64>,
    /// One for each bit, from the lowest.
    columns: Vec<Column>,
    phase: u64,
    /// The phase from one step to the next, which is 1 / 2^k of a period.
    step: u64,
    /// The bit whose column is being visited.
    bit: usize,
    /// How many clients at the front of that column have been served in this visit.
    served: usize,
}

/// The clients whose weights have one particular bit set.
#[derive(Default)]
struct Column {
    clients: Vec<u32>,
    /// Each client's position in `clients`. It is empty until the column first changes, since picks
    /// do not need it.
    positions: Vec<u32>,
}

impl Column {
    fn fill_positions(&mut self) {
        if self.positions.is_empty() {
            let highest = self.clients.iter().max().map_or(0, |&client| client as usize);
            self.positions = vec![0; highest + 1];
            for (&client, position) in self.clients.iter().zip(0..) {
                self.positions[client as usize] = position;
            }
        }
    }

    fn move_to(&mut self, client: usize, position: usize) {
        let old_position = self.positions[client];
        let displaced = self.clients[position] as usize;
        self.clients.swap(old_position as usize, position);
        self.positions[displaced] = old_position;
        self.positions[client] = position as u32;
    }
}

impl Srr {
    /// Adds a client to a column. If that is being visited, the client waits for the next visit.
    fn add_to_column(&mut self, bit: usize, client: usize) {
        let column = &mut self.columns[bit];
        column.fill_positions();
        *slot(&mut column.positions, client) = column.clients.len() as u32;
        column.clients.push(client as u32);
        if bit == self.bit {
            column.move_to(client, self.served);
            self.served += 1;
        }
    }

    /// Removes a client from a column, so that no other is served twice or skipped in a visit.
    fn remove_from_column(&mut self, bit: usize, client: usize) {
        let column = &mut self.columns[bit];
        column.fill_positions();
        if bit == self.bit && (column.positions[client] as usize) < self.served {
            self.served -= 1;
            column.move_to(client, self.served);
        }
        column.move_to(client, column.clients.len() - 1);
        column.clients.pop();
    }

    fn fit_step_to_top_bit(&mut self) {
        let top_bit = self.columns.iter().rposition(|column| !column.clients.is_empty());
        self.step = PERIOD >> (top_bit.unwrap_or(0) + 1);
    }

    #[inline]
    fn begin_next_visit(&mut self) {
        // The next multiple of the step. The phase lies between two if the step has just grown.
        self.phase = (self.phase | (self.step - 1)) + 1;
        if self.phase == PERIOD {
            self.phase = self.step;
        }
        self.bit = BITS - 1 - self.phase.trailing_zeros() as usize;
        self.served = 0;
    }
}

impl Scheduler for Srr {
    fn start(&mut self, weights: &[u64], _: Seed) {
        *self = Self { weights: weights.to_vec(), ..Self::default() };
        self.columns.resize_with(BITS, Column::default);
        for (&weight, client) in weights.iter().zip(0..) {
            for bit in bits_of(weight) {
                self.columns[bit].clients.push(client);
            }
        }
        self.fit_step_to_top_bit();
        self.begin_next_visit();
    }

    #[inline]
    fn pick(&mut self) -> usize {
        loop {
            if let Some(&client) = self.columns[self.bit].clients.get(self.served) {
                self.served += 1;
                return client as usize;
            }
            self.begin_next_visit();
        }
    }

    fn pick_each(&mut self, mut picks: &mut [usize]) {
        // This is `pick` with the column looked up once a visit.
        loop {
            let waiting = &self.columns[self.bit].clients[self.served..];
            let count = waiting.len().min(picks.len());
            for (pick, &client) in picks.iter_mut().zip(waiting) {
                *pick = client as usize;
            }
            self.served += count;
            picks = &mut picks[count..];
            if picks.is_empty() {
                return;
            }
            self.begin_next_visit();
        }
    }

    fn join(&mut self, client: usize, weight: u64) {
        self.reweight(client, weight);
    }

    fn leave(&mut self, client: usize) {
        self.reweight(client, 0);
    }

    fn reweight(&mut self, client: usize, weight: u64) {
        let old_weight = std::mem::replace(slot(&mut self.weights, client), weight);
        for bit in bits_of(old_weight & !weight) {
            self.remove_from_column(bit, client);
        }
        for bit in bits_of(weight & !old_weight) {
            self.add_to_column(bit, client);
        }
        self.fit_step_to_top_bit();
    }
}

/// The positions of the bits that are set, from the lowest.
fn bits_of(mut number: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if number == 0 {
            return None;
        }
        let bit = number.trailing_zeros() as usize;
        number &= number - 1;
        Some(bit)
    })
}
