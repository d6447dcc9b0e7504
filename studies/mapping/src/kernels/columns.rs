//! Turns 16 rows into columns and back, so that each row can have a lane of its own.

use fearless_simd::{f64x8, prelude::*};

use super::vectors::{Aligned, padded_group, transposed};

/// How many rows are held.
pub const ROWS: usize = 16;
/// Rows become columns in square tiles of this side.
const TILE: usize = 8;

/// For each machine, its time in each row. Spare columns at the end fill up the last tile.
pub struct Columns(pub Vec<Aligned<f64, ROWS>>);

impl Columns {
    pub fn new(machines: usize) -> Self {
        Self(vec![Aligned([0.0; ROWS]); machines.next_multiple_of(TILE)])
    }

    /// Reads the rows that start at these places in `times`. What is past its end is infinite.
    #[inline(always)]
    pub fn read<S: Simd>(&mut self, simd: S, times: &[f64], starts: [usize; ROWS]) {
        for (number, columns) in self.0.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
            for first_row in [0, TILE] {
                let mut tile = [f64x8::splat(simd, 0.0); TILE];
                for (vector, start) in tile.iter_mut().zip(&starts[first_row..]) {
                    *vector =
                        padded_group(simd, times.get(start + number * TILE..).unwrap_or_default())
                            [0];
                }
                for (column, vector) in columns.iter_mut().zip(transposed(tile)) {
                    vector.store_slice(&mut column.0[first_row..][..TILE]);
                }
            }
        }
    }

    /// Overwrites the first [`ROWS`] rows of `times`, or as many as there are.
    #[inline(always)]
    pub fn write<S: Simd>(&self, simd: S, times: &mut [f64], machines: usize) {
        for (first_row, rows) in [0, TILE].into_iter().zip(times.chunks_mut(TILE * machines)) {
            for (number, columns) in self.0.as_chunks::<TILE>().0.iter().enumerate() {
                let mut tile = [f64x8::splat(simd, 0.0); TILE];
                for (vector, column) in tile.iter_mut().zip(columns) {
                    *vector = f64x8::from_slice(simd, &column.0[first_row..][..TILE]);
                }
                for (row, vector) in transposed(tile).into_iter().enumerate() {
                    let cells = row * machines + number * TILE..(row + 1) * machines;
                    let Some(rest) = rows.get_mut(cells) else { break };
                    match rest.first_chunk_mut() {
                        Some(whole) => vector.store_array(whole),
                        None => rest.copy_from_slice(&vector.to_array()[..rest.len()]),
                    }
                }
            }
        }
    }
}
