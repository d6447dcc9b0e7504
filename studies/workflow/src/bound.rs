//! A time before which no plan can end.

use gridsweep_core::SimdLevel;
use gridsweep_mapping::kernels::Scratch;

use crate::Problem;
use crate::problem::{max, min};
use crate::ranks::optimistic_costs;

/// The greater of two optima: with machines that never make a task wait, and with no edges.
pub(crate) fn lower_bound(problem: &Problem, simd: SimdLevel) -> f64 {
    let without_edges = gridsweep_mapping::lower_bound(&problem.times, &mut Scratch::new(simd));
    max(longest_chain(problem), without_edges.value)
}

/// No task can start and leave less to do than this. It is cheaper than the whole bound.
pub(crate) fn longest_chain(problem: &Problem) -> f64 {
    let costs = optimistic_costs(problem, |data| problem.network.least_transfer(data));
    let rows = costs.chunks_exact(problem.machines()).zip(problem.times.rows());
    let from_start = |(costs, times): (&[f64], &[f64])| {
        costs.iter().zip(times).map(|(cost, time)| cost + time).fold(f64::INFINITY, min)
    };
    rows.map(from_start).fold(0.0, max)
}
