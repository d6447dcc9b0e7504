//! Max-min and single Sufferage: screen all tasks in `f32`, and decide among the few left in `f64`.
//!
//! Each round works out every unmapped task's rough priority, 16 tasks to a vector. Only tasks
//! within rounding error of the highest can win, and that is nearly always one task.
//!
//! A round changes one load. So the machines are split into about √m groups, each task keeps its
//! best completions within each group, and a round redoes one group. O(t²·√m).

use fearless_simd::{dispatch, f32x16, i32x16, prelude::*};

use super::{Aligned, Scratch, TaskBlocks, earliest, rough_scale};
use crate::problem::first_least;
use crate::{Problem, Step, textbook};

const VECTORS: usize = 4;
pub(super) const BLOCK: usize = 16 * VECTORS;
/// Loads are measured from a recent least load, so that their growth costs no precision.
const ROUNDS_BETWEEN_REBASES: usize = 64;
/// So large that no load changes it: a slot without a task bids 0 and never has the top completion.
const VACANT: f32 = -1e30;
/// A rough completion is two conversions and a sum, which together are off by 2^-23 of it. This covers
/// the four completions and two subtractions behind a comparison of bids, with room to spare.
const RELATIVE_ERROR: f32 = 1.0 / (1 << 20) as f32;

type Column = Aligned<f32, BLOCK>;

pub fn max_min(problem: &Problem, scratch: &mut Scratch) -> Vec<Step> {
    run::<false>(problem, scratch)
}

pub fn sufferage_single(problem: &Problem, scratch: &mut Scratch) -> Vec<Step> {
    if problem.machines() == 1 {
        return super::passes::in_task_order(problem);
    }
    run::<true>(problem, scratch)
}

/// A task's priority is its bid if `BIDS`, and else its best completion.
fn run<const BIDS: bool>(problem: &Problem, scratch: &mut Scratch) -> Vec<Step> {
    let unmapped = &mut scratch.rough;
    dispatch!(scratch.level, simd => match problem.machines() {
        // A constant lets the compiler unroll the loops for the field's usual 16 machines.
        16 => rounds(simd, problem, Groups::<BIDS>::new(16), unmapped),
        machines => rounds(simd, problem, Groups::<BIDS>::new(machines), unmapped),
    })
}

#[inline(always)]
fn rounds<S: Simd, const BIDS: bool>(
    simd: S,
    problem: &Problem,
    groups: Groups<BIDS>,
    unmapped: &mut TaskBlocks<f32, BLOCK>,
) -> Vec<Step> {
    let scale = rough_scale(problem);
    unmapped.fill(problem, groups.block_width(), VACANT, |time| (time * scale) as f32);
    let mut loads = problem.ready().to_vec();
    // The last group is filled up with machines that are never chosen.
    let mut rough_loads = vec![f32::INFINITY; groups.padded_machines()];
    let mut priorities = vec![Aligned([0.0; BLOCK]); problem.tasks().div_ceil(BLOCK)];
    let (mut base, mut changed_group) = (0.0, 0);
    let mut steps = Vec::with_capacity(problem.tasks());
    for round in 0..problem.tasks() {
        if round % ROUNDS_BETWEEN_REBASES == 0 {
            base = first_least(loads.iter().copied()).1;
            for (rough, load) in rough_loads.iter_mut().zip(&loads) {
                *rough = ((load - base) * scale) as f32;
            }
            for block in unmapped.blocks_mut() {
                for group in 0..groups.count {
                    groups.redo(simd, block, group, &rough_loads);
                }
            }
        }
        let (top, largest) =
            groups.prioritize(simd, unmapped, changed_group, &rough_loads, &mut priorities);
        // The absolute part covers `f64`'s own rounding of the base, and underflow.
        let absolute_error = (base * scale * 8.0 * f64::EPSILON) as f32 + f32::MIN_POSITIVE;
        let threshold = top - (largest * RELATIVE_ERROR + absolute_error);
        let priorities = &priorities[..unmapped.tasks.len().div_ceil(BLOCK)];
        let slot = match only_contender(simd, priorities, threshold) {
            Some(slot) => slot,
            None => decide::<BIDS>(problem, &loads, &unmapped.tasks, priorities, threshold),
        };
        let (machine, completion) = earliest(simd, problem.row(unmapped.tasks[slot]), &loads);
        steps.push(Step { task: unmapped.swap_remove(slot), machine });
        loads[machine] = completion;
        rough_loads[machine] = ((completion - base) * scale) as f32;
        changed_group = machine / groups.size;
    }
    steps
}

/// How machines are grouped. After the machines' columns, a block has each group's best
/// completions and, if `BIDS`, each group's second best.
#[derive(Clone, Copy)]
struct Groups<const BIDS: bool> {
    size: usize,
    count: usize,
}

/// The two least completions of each task in a block.
#[derive(Clone, Copy)]
struct Leaders<S: Simd> {
    best: [f32x16<S>; VECTORS],
    second: [f32x16<S>; VECTORS],
}

impl<const BIDS: bool> Groups<BIDS> {
    #[inline(always)]
    fn new(machines: usize) -> Self {
        let size = (1 << machines.ilog2().div_ceil(2)).max(2);
        Self { size, count: machines.div_ceil(size) }
    }

    #[inline(always)]
    fn padded_machines(self) -> usize {
        self.size * self.count
    }

    #[inline(always)]
    fn block_width(self) -> usize {
        self.padded_machines() + self.count * if BIDS { 2 } else { 1 }
    }

    /// Works out a block's leaders within one group, and stores them.
    #[inline(always)]
    fn redo<S: Simd>(
        self,
        simd: S,
        block: &mut [Column],
        group: usize,
        loads: &[f32],
    ) -> Leaders<S> {
        let (times, kept) = block.split_at_mut(self.padded_machines());
        let times = &times[group * self.size..][..self.size];
        let loads = &loads[group * self.size..][..self.size];
        let mut leaders = Leaders { best: load(simd, &times[0]), second: load(simd, &times[1]) };
        for vector in 0..VECTORS {
            let (a, b) = (leaders.best[vector] + loads[0], leaders.second[vector] + loads[1]);
            (leaders.best[vector], leaders.second[vector]) = (lesser(a, b), greater(a, b));
        }
        for (column, &machine_load) in times[2..].iter().zip(&loads[2..]) {
            for (vector, times) in load(simd, column).into_iter().enumerate() {
                leaders.admit::<BIDS>(vector, times + machine_load);
            }
        }
        store(leaders.best, &mut kept[group]);
        if BIDS {
            store(leaders.second, &mut kept[self.count + group]);
        }
        leaders
    }

    /// Writes every task's priority. Gives the highest, and the largest completion behind any.
    #[inline(always)]
    fn prioritize<S: Simd>(
        self,
        simd: S,
        unmapped: &mut TaskBlocks<f32, BLOCK>,
        changed_group: usize,
        loads: &[f32],
        priorities: &mut [Column],
    ) -> (f32, f32) {
        let (mut top, mut largest) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
        for (block, priorities) in unmapped.blocks_mut().zip(priorities) {
            let mut leaders = self.redo(simd, block, changed_group, loads);
            let kept = &block[self.padded_machines()..self.block_width()];
            for other in 1..self.count {
                let group = other - usize::from(other <= changed_group);
                for (vector, best) in load(simd, &kept[group]).into_iter().enumerate() {
                    leaders.admit::<BIDS>(vector, best);
                }
                if BIDS {
                    for (vector, second) in
                        load(simd, &kept[self.count + group]).into_iter().enumerate()
                    {
                        leaders.second[vector] = lesser(leaders.second[vector], second);
                    }
                }
            }
            let Leaders { best: mut priority, second } = leaders;
            if BIDS {
                for vector in 0..VECTORS {
                    priority[vector] = second[vector] - priority[vector];
                }
                largest = largest.max(highest(second));
            }
            top = top.max(highest(priority));
            store(priority, priorities);
        }
        let top = top.reduce_max();
        (top, if BIDS { largest.reduce_max() } else { top })
    }
}

impl<S: Simd> Leaders<S> {
    #[inline(always)]
    fn admit<const BIDS: bool>(&mut self, vector: usize, completion: f32x16<S>) {
        if BIDS {
            self.second[vector] =
                lesser(self.second[vector], greater(self.best[vector], completion));
        }
        self.best[vector] = lesser(self.best[vector], completion);
    }
}

/// Completions are never negative, so their bits order as they do, and more of a CPU's units compare
/// integers. All of a vacant slot's are equal.
#[inline(always)]
fn lesser<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    a.bitcast::<i32x16<S>>().min(b.bitcast::<i32x16<S>>()).bitcast()
}

#[inline(always)]
fn greater<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    a.bitcast::<i32x16<S>>().max(b.bitcast::<i32x16<S>>()).bitcast()
}

#[inline(always)]
fn load<S: Simd>(simd: S, column: &Column) -> [f32x16<S>; VECTORS] {
    let mut vectors = [f32x16::splat(simd, 0.0); VECTORS];
    for (vector, lanes) in vectors.iter_mut().zip(column.0.as_chunks().0) {
        *vector = f32x16::load_array_ref(simd, lanes);
    }
    vectors
}

#[inline(always)]
fn store<S: Simd>(vectors: [f32x16<S>; VECTORS], column: &mut Column) {
    for (vector, lanes) in vectors.into_iter().zip(column.0.as_chunks_mut().0) {
        vector.store_array(lanes);
    }
}

#[inline(always)]
fn highest<S: Simd>([a, b, c, d]: [f32x16<S>; VECTORS]) -> f32x16<S> {
    a.max(b).max(c.max(d))
}

/// The slot whose priority reaches the threshold, if no other does.
#[inline(always)]
fn only_contender<S: Simd>(simd: S, priorities: &[Column], threshold: f32) -> Option<usize> {
    let (mut count, mut slot) = (0, 0);
    for (block, column) in priorities.iter().enumerate() {
        let mut reaching = 0;
        for (vector, priorities) in load(simd, column).into_iter().enumerate() {
            reaching |= priorities.simd_ge(threshold).to_bitmask() << (vector * 16);
        }
        count += reaching.count_ones();
        let found = block * BLOCK + reaching.trailing_zeros() as usize;
        slot = std::hint::select_unpredictable(reaching != 0, found, slot);
    }
    (count == 1).then_some(slot)
}

/// The slot of the contender with the highest exact priority, the lowest task on a tie.
fn decide<const BIDS: bool>(
    problem: &Problem,
    loads: &[f64],
    tasks: &[usize],
    priorities: &[Column],
    threshold: f32,
) -> usize {
    let exact = if BIDS { textbook::bid } else { textbook::best_completion };
    let contends = |&slot: &usize| priorities[slot / BLOCK].0[slot % BLOCK] >= threshold;
    let rank = |slot: usize| (-exact(problem.row(tasks[slot]), loads), tasks[slot], slot);
    let ranks = (0..tasks.len()).filter(contends).map(rank);
    ranks.reduce(|best, next| if next < best { next } else { best }).expect("a contender").2
}
