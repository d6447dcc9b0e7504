//! Sorts 16 rows at once, one in each lane, through a sorting network.
//!
//! A network is a fixed list of pairs of positions, each of which is put in order by a minimum and
//! a maximum. It has no branch, so the lanes can share it. It is exact because times are never NaN
//! or -0, so a row has only one sorted order.

use fearless_simd::{dispatch, prelude::*};

use super::Scratch;
use super::columns::{Columns, ROWS};
use super::group::{Group, StoredGroup};

/// Sorts as [`textbook::sort_rows`](crate::textbook::sort_rows) does.
pub fn sort_rows(times: &mut [f64], machines: usize, stride: usize, scratch: &Scratch) {
    let mut sorted = SortedRows::new(machines, stride);
    dispatch!(scratch.level, simd => {
        for start in (0..times.len()).step_by(ROWS * machines) {
            sorted.sort(simd, &times[start..]);
            sorted.columns.write(simd, &mut times[start..], machines);
        }
    });
}

/// A sorted copy of some rows.
pub struct SortedRows {
    machines: usize,
    network: Vec<Comparator>,
    columns: Columns,
}

/// Two positions to be put in order.
struct Comparator {
    low: u16,
    high: u16,
}

impl SortedRows {
    /// The most bytes that rows of this length take, with their network.
    pub fn memory(machines: u64) -> u64 {
        let layers = u64::from(machines.ilog2() + 2).pow(2) / 2;
        machines * (size_of::<StoredGroup>() as u64 + layers * size_of::<Comparator>() as u64)
    }

    /// Makes ready to sort every `stride`th position of rows of this length.
    pub fn new(machines: usize, stride: usize) -> Self {
        let network = merge_exchange(machines.div_ceil(stride), stride);
        Self { machines, network, columns: Columns::new(machines) }
    }

    /// Copies the first [`ROWS`] rows of `times`, or as many as there are, and sorts them.
    #[inline(always)]
    pub fn sort<S: Simd>(&mut self, simd: S, times: &[f64]) {
        self.columns.read(simd, times, std::array::from_fn(|row| row * self.machines));
        let columns = &mut self.columns.0[..];
        for &Comparator { low, high } in &self.network {
            let a = Group::load(simd, &columns[usize::from(low)]);
            let b = Group::load(simd, &columns[usize::from(high)]);
            a.min(b).store(&mut columns[usize::from(low)]);
            a.max(b).store(&mut columns[usize::from(high)]);
        }
    }

    /// The time at one position of a sorted row.
    #[inline(always)]
    pub fn time(&self, row: usize, position: usize) -> f64 {
        self.columns.0[position].0[row]
    }
}

/// Batcher's network for any length (Knuth, volume 3, algorithm 5.2.2M, in its letters), over
/// positions that are `stride` apart.
fn merge_exchange(length: usize, stride: usize) -> Vec<Comparator> {
    let mut network = Vec::new();
    let half = length.next_power_of_two() / 2;
    let mut p = half;
    while p > 0 {
        let mut q = half;
        let mut r = 0;
        let mut d = p;
        while d > 0 {
            for i in (0..length - d).filter(|i| i & p == r) {
                network
                    .push(Comparator { low: (i * stride) as u16, high: ((i + d) * stride) as u16 });
            }
            d = q - p;
            q /= 2;
            r = p;
        }
        p /= 2;
    }
    network
}
