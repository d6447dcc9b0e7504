//! The choice of a machine, from the trees' roots.

use fearless_simd::{f64x8, prelude::*, u32x16, u64x8};

use super::keys::{places, time_bits};
use crate::kernels::group::{GROUP, Group, Lanes};
use crate::kernels::loads::Loads;
use crate::kernels::vectors::set_bits;

/// All that a round needs of a tree to choose a machine: its least keys and its machines' loads.
#[derive(Clone, Copy)]
pub struct Root<S: Simd, const PLACES: usize> {
    pub keys: u32x16<S>,
    pub loads: [f64x8<S>; 2],
}

impl<S: Simd, const PLACES: usize> Root<S, PLACES> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { keys: u32x16::splat(simd, 0), loads: [f64x8::splat(simd, 0.0); 2] }
    }

    /// A lower bound on each machine's completions.
    #[inline(always)]
    fn bounds(&self) -> [f64x8<S>; 2] {
        let words: u64x8<S> = self.keys.bitcast();
        [
            f64x8::from_bits((words << 32) & time_bits(PLACES)) + self.loads[0],
            f64x8::from_bits(words & time_bits(PLACES)) + self.loads[1],
        ]
    }

    /// The machines that might complete a task by `deadline`.
    #[inline(always)]
    pub fn reaching(&self, deadline: f64) -> Lanes<S> {
        Group(self.bounds()).at_most(deadline)
    }
}

/// The machines in the lanes of one half of a tree's group.
#[inline(always)]
fn machine_numbers<S: Simd>(simd: S, tree: usize, half: usize) -> u64x8<S> {
    u64x8::from_fn(simd, |lane| lane as u64) + (tree * GROUP + half * 8) as u64
}

/// Proposes a machine, and the place of its shortest task.
#[inline(always)]
pub fn soonest<S: Simd, const PLACES: usize>(simd: S, roots: &[Root<S, PLACES>]) -> (usize, usize) {
    // The machine and the place replace each bound's last bits, so that one minimum finds both.
    // Within the limits on a matrix's size, those bits are zero in any sum of whole times that fit
    // in keys, so no such sum is changed.
    let answer_bits = (roots.len() * GROUP * PLACES).next_power_of_two() as u64 - 1;
    let mut best = u64x8::splat(simd, u64::MAX);
    for (tree, root) in roots.iter().enumerate() {
        let bounds = root.bounds();
        let places = places::<S, PLACES>(root.keys);
        for half in 0..2 {
            let answer = machine_numbers(simd, tree, half) << PLACES.ilog2() | places[half];
            best = best.min(bounds[half].to_bits() & !answer_bits | answer);
        }
    }
    let answer = (best.reduce_min() & answer_bits) as usize;
    (answer / PLACES, answer % PLACES)
}

/// How many machines might complete a task by `deadline`.
#[inline(always)]
pub fn machines_reaching<S: Simd, const PLACES: usize>(
    roots: &[Root<S, PLACES>],
    deadline: f64,
) -> u32 {
    let mut count = 0;
    for root in roots {
        count += root.reaching(deadline).bits().count_ones();
    }
    count
}

/// Leaves in `machines` those that might complete a task by `deadline`.
#[inline(always)]
pub fn list_reaching<S: Simd, const PLACES: usize>(
    roots: &[Root<S, PLACES>],
    deadline: f64,
    machines: &mut Vec<usize>,
) {
    machines.clear();
    for (tree, root) in roots.iter().enumerate() {
        for lane in set_bits(root.reaching(deadline).bits()) {
            machines.push(tree * GROUP + lane);
        }
    }
}

/// Sets a machine's load in `loads` and in its root. A store to one lane would be enough, but a
/// vector selection in every root lets the roots stay in registers.
#[inline(always)]
pub fn set_load<S: Simd, const PLACES: usize>(
    simd: S,
    roots: &mut [Root<S, PLACES>],
    loads: &mut Loads,
    machine: usize,
    load: f64,
) {
    loads[machine] = load;
    for (tree, root) in roots.iter_mut().enumerate() {
        for (half, loads) in root.loads.iter_mut().enumerate() {
            let is_machine = machine_numbers(simd, tree, half).simd_eq(machine as u64);
            *loads = is_machine.select(f64x8::splat(simd, load), *loads);
        }
    }
}
