//! Sorts 8 rows at once, one in each lane, through a sorting network.

use fearless_simd::{dispatch, f64x8, prelude::*};

use super::{Aligned, Scratch};
use crate::{Consistency, textbook};

/// A network has O(n log² n) comparators, so longer rows are sorted one by one.
const LONGEST_NETWORK: usize = 1024;

pub fn sort_rows(times: &mut [f64], machines: usize, consistency: Consistency, scratch: &Scratch) {
    match consistency.sorted_stride() {
        Some(stride) if machines <= LONGEST_NETWORK => {
            dispatch!(scratch.level, simd => run(simd, times, machines, stride));
        }
        _ => textbook::sort_rows(times, machines, consistency),
    }
}

#[inline(always)]
fn run<S: Simd>(simd: S, times: &mut [f64], machines: usize, stride: usize) {
    let mut columns = vec![Aligned([0.0; 8]); machines.div_ceil(stride)];
    let network = merge_exchange(columns.len());
    for rows in times.chunks_mut(8 * machines) {
        for (lane, row) in (0..8).zip(rows.chunks_exact(machines)) {
            columns
                .iter_mut()
                .enumerate()
                .for_each(|(at, column)| column.0[lane] = row[at * stride]);
        }
        for &(low, high) in &network {
            let a = f64x8::load_array_ref(simd, &columns[low].0);
            let b = f64x8::load_array_ref(simd, &columns[high].0);
            (columns[low].0, columns[high].0) = (a.min(b).to_array(), a.max(b).to_array());
        }
        for (lane, row) in (0..8).zip(rows.chunks_exact_mut(machines)) {
            columns.iter().enumerate().for_each(|(at, column)| row[at * stride] = column.0[lane]);
        }
    }
}

/// Batcher's network for any length (Knuth, volume 3, algorithm 5.2.2M, in its letters).
fn merge_exchange(length: usize) -> Vec<(usize, usize)> {
    let mut network = Vec::new();
    let half = length.next_power_of_two() / 2;
    let mut p = half;
    while p > 0 {
        let (mut q, mut r, mut d) = (half, 0, p);
        while d > 0 {
            network.extend((0..length - d).filter(|i| i & p == r).map(|i| (i, i + d)));
            (d, q, r) = (q - p, q / 2, p);
        }
        p /= 2;
    }
    network
}
