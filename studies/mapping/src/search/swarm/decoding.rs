//! How a point, with a coordinate from 0 to 1 for each task, stands for a plan.
//!
//! Every point stands for a valid plan, since a task is only offered machines that it can run on.

use fearless_simd::dispatch;
use gridsweep_core::{Key, SimdLevel, Size, choices};

use crate::Problem;
use crate::heuristics::deal;
use crate::problem::allowed_machines;

choices! {
    /// How coordinates become a plan.
    pub enum Decoding {
        /// The range is cut into an equal slice for each of the task's machines.
        Floor = "floor",
        /// Tasks are dealt round the machines in rising order of coordinate.
        SmallestPosition = "smallest-position",
    }
}

pub const DECODING: Key<Decoding> = Key::word(
    "decoding",
    "A machine is the floor of coordinate x m; or tasks are dealt round by rising coordinate",
)
.or("floor")
.alias("spv", "smallest-position");

/// A decoding for one problem.
pub struct Decoder<'a> {
    decoding: Decoding,
    problem: &'a Problem,
    simd: SimdLevel,
    /// The machines that each task can run on. It is empty if no cell is forbidden.
    allowed: Vec<Box<[u16]>>,
    plan: Vec<usize>,
}

impl<'a> Decoder<'a> {
    pub fn new(decoding: Decoding, problem: &'a Problem, simd: SimdLevel) -> Self {
        let mut allowed = Vec::new();
        if problem.has_forbidden() {
            for row in problem.rows() {
                allowed.push(allowed_machines(row).map(|machine| machine as u16).collect());
            }
        }
        Self { decoding, problem, simd, allowed, plan: vec![0; problem.tasks()] }
    }

    /// The most bytes that one takes.
    pub fn memory(size: Size) -> u64 {
        2 * size.cells() + 56 * size.items
    }

    /// The plan that a point stands for.
    pub fn plan(&mut self, position: &[f64]) -> &[usize] {
        match self.decoding {
            Decoding::Floor if self.allowed.is_empty() => {
                let machines = self.problem.machines();
                dispatch!(self.simd.0, _ => write_slices(position, machines, &mut self.plan));
            }
            Decoding::Floor => {
                for (task, allowed) in self.allowed.iter().enumerate() {
                    self.plan[task] = allowed[slice_of(position[task], allowed.len())].into();
                }
            }
            Decoding::SmallestPosition => {
                // Coordinates are never negative, so their bits sort as they do.
                let mut order: Vec<(u64, usize)> =
                    position.iter().map(|x| x.to_bits()).zip(0..).collect();
                order.sort_unstable();
                deal(self.problem, order.into_iter().map(|(_, task)| task), &mut self.plan);
            }
        }
        &self.plan
    }

    /// The point in the middle of those that [`Decoding::Floor`] turns into this plan.
    pub fn position_of(&self, plan: &[usize]) -> Vec<f64> {
        let middle = |slice: usize, slices: usize| (slice as f64 + 0.5) / slices as f64;
        let coordinate = |(task, &machine): (usize, &usize)| match self.allowed.get(task) {
            None => middle(machine, self.problem.machines()),
            Some(allowed) => {
                middle(allowed.partition_point(|&it| usize::from(it) < machine), allowed.len())
            }
        };
        plan.iter().enumerate().map(coordinate).collect()
    }
}

#[inline(always)]
fn write_slices(position: &[f64], slices: usize, plan: &mut [usize]) {
    for (machine, &coordinate) in plan.iter_mut().zip(position) {
        *machine = slice_of(coordinate, slices);
    }
}

/// Which of some equal slices of the range holds a coordinate. The last one also holds 1.
#[inline(always)]
fn slice_of(coordinate: f64, slices: usize) -> usize {
    // Adding 2^52 rounds to the nearest whole number, and leaves that in the low bits. Unlike a
    // cast, it can use vectors. One is taken off if it rounded up.
    const SHIFT: f64 = (1_u64 << 52) as f64;
    let slice = (coordinate * slices as f64).clamp(0.0, (slices - 1) as f64);
    let nearest = slice + SHIFT;
    (nearest.to_bits() - SHIFT.to_bits() - u64::from(nearest - SHIFT > slice)) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slice_is_the_floor() {
        for slices in [1, 3, 32, 65536] {
            for step in 0..=960 {
                let x = f64::from(step) / 960.0;
                assert_eq!(slice_of(x, slices), ((x * slices as f64) as usize).min(slices - 1));
            }
        }
    }

    #[test]
    fn a_plan_comes_back_from_its_position_past_forbidden_cells() {
        let never = f64::INFINITY;
        let problem = Problem::from_rows(&[[1.0, never, 1.0], [never, 1.0, never]]).unwrap();
        let mut decoder = Decoder::new(Decoding::Floor, &problem, SimdLevel::OFF);
        for plan in [[0, 1], [2, 1]] {
            let position = decoder.position_of(&plan);
            assert_eq!(decoder.plan(&position), plan);
        }
    }
}
