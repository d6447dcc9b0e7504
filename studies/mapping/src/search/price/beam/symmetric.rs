//! The little linear algebra that covariance matrices need. Matrices are row-major.

/// One entry of a vector that is zero in most places.
#[derive(Clone, Copy)]
pub struct SparseEntry {
    pub index: usize,
    pub value: f64,
}

/// The inverse of a covariance matrix, kept up to date as variance is added.
pub struct Precision {
    size: usize,
    cells: Vec<f64>,
}

impl Precision {
    /// The precision of `size` independent variables of variance 1.
    pub fn identity(size: usize) -> Self {
        let mut cells = vec![0.0; size * size];
        for index in 0..size {
            cells[index * size + index] = 1.0;
        }
        Self { size, cells }
    }

    /// Sets `product` to this matrix times `vector`.
    pub fn multiply(&self, vector: &[SparseEntry], product: &mut [f64]) {
        product.fill(0.0);
        for &SparseEntry { index, value } in vector {
            // The matrix is symmetric, so a row serves as a column.
            for (sum, cell) in product.iter_mut().zip(&self.cells[index * self.size..]) {
                *sum += cell * value;
            }
        }
    }

    /// Adds vvᵀ to the covariance. By the Sherman-Morrison formula that takes some uuᵀ from its
    /// inverse, and `u` is set to that vector.
    pub fn add_variance(&mut self, v: &[SparseEntry], u: &mut [f64]) {
        self.multiply(v, u);
        let scale = 1.0 / (1.0 + dot(v, u)).sqrt();
        for entry in &mut *u {
            *entry *= scale;
        }
        for (row, factor) in self.cells.chunks_exact_mut(self.size).zip(&*u) {
            for (cell, entry) in row.iter_mut().zip(&*u) {
                *cell -= factor * entry;
            }
        }
    }
}

/// The dot product of a sparse vector and a dense one.
pub fn dot(sparse: &[SparseEntry], dense: &[f64]) -> f64 {
    sparse.iter().map(|entry| entry.value * dense[entry.index]).sum()
}

/// Solves `matrix` x = `vector` by Gaussian elimination, and leaves x in `vector`. The matrix is
/// positive definite, so no rows need be exchanged.
pub fn solve(matrix: &mut [f64], vector: &mut [f64]) {
    let size = vector.len();
    for pivot in 0..size {
        let (above, below) = matrix.split_at_mut((pivot + 1) * size);
        let pivot_row = &above[pivot * size + pivot..];
        for (row, index) in below.chunks_exact_mut(size).zip(pivot + 1..) {
            let factor = row[pivot] / pivot_row[0];
            for (cell, pivot_cell) in row[pivot..].iter_mut().zip(pivot_row) {
                *cell -= factor * pivot_cell;
            }
            vector[index] -= factor * vector[pivot];
        }
    }
    for index in (0..size).rev() {
        let row = &matrix[index * size..][..size];
        let known: f64 = (index + 1..size).map(|column| row[column] * vector[column]).sum();
        vector[index] = (vector[index] - known) / row[index];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_updated_inverse_agrees_with_elimination() {
        let v = [SparseEntry { index: 0, value: 2.0 }, SparseEntry { index: 2, value: -1.0 }];
        let mut precision = Precision::identity(3);
        let mut by_update = [0.0; 3];
        precision.add_variance(&v, &mut by_update);
        precision.multiply(&[SparseEntry { index: 0, value: 6.0 }], &mut by_update);

        let mut covariance = [5.0, 0.0, -2.0, 0.0, 1.0, 0.0, -2.0, 0.0, 2.0];
        let mut by_elimination = [6.0, 0.0, 0.0];
        solve(&mut covariance, &mut by_elimination);
        for solution in [by_update, by_elimination] {
            for (found, expected) in solution.into_iter().zip([2.0, 0.0, 2.0]) {
                assert!((found - expected).abs() < 1e-12, "{solution:?}");
            }
        }
    }
}
