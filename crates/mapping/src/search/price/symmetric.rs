//! The inverse of a covariance matrix, kept up to date as variance is added.

pub struct Precision {
    size: usize,
    cells: Vec<f64>,
}

impl Precision {
    pub fn identity(size: usize) -> Self {
        let cells =
            (0..size * size).map(|at| if at % (size + 1) == 0 { 1.0 } else { 0.0 }).collect();
        Self { size, cells }
    }

    /// The product with a vector that has only these entries.
    pub fn times(&self, entries: &[(usize, f64)], product: &mut [f64]) {
        product.fill(0.0);
        for &(at, value) in entries {
            product
                .iter_mut()
                .zip(&self.cells[at * self.size..])
                .for_each(|(sum, cell)| *sum += cell * value);
        }
    }

    /// Adds v·vᵀ to the covariance, by Sherman and Morrison. That takes u·uᵀ from its inverse.
    pub fn widen(&mut self, v: &[(usize, f64)], u: &mut [f64]) {
        self.times(v, u);
        let scale = 1.0 / (1.0 + dot(v, u)).sqrt();
        u.iter_mut().for_each(|entry| *entry *= scale);
        for (row, factor) in self.cells.chunks_exact_mut(self.size).zip(&*u) {
            row.iter_mut().zip(&*u).for_each(|(cell, entry)| *cell -= factor * entry);
        }
    }
}

pub fn dot(entries: &[(usize, f64)], dense: &[f64]) -> f64 {
    entries.iter().map(|&(at, value)| value * dense[at]).sum()
}

/// Solves `matrix` x = `vector` in place. The matrix is positive definite, so it needs no pivots.
pub fn solve(matrix: &mut [f64], vector: &mut [f64]) {
    let size = vector.len();
    for pivot in 0..size {
        let (above, below) = matrix.split_at_mut((pivot + 1) * size);
        let source = &above[pivot * size + pivot..];
        for (row, at) in below.chunks_exact_mut(size).zip(pivot + 1..) {
            let factor = row[pivot] / source[0];
            row[pivot..].iter_mut().zip(source).for_each(|(cell, source)| *cell -= factor * source);
            vector[at] -= factor * vector[pivot];
        }
    }
    for at in (0..size).rev() {
        let known: f64 =
            (at + 1..size).map(|column| matrix[at * size + column] * vector[column]).sum();
        vector[at] = (vector[at] - known) / matrix[at * size + at];
    }
}
