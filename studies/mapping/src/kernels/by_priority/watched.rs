//! Rounds that look again only at the candidates that the last step can have raised.
//!
//! Each candidate has a [`Ceiling`] on its priority, and watches the one or two machines that it
//! rests on. When a machine is given a task, its watchers get new ceilings from their shortlists.
//! If tasks differ in which machines they like, those are about t/m, and a round costs O(t).
//!
//! It is exact because the candidate with the highest ceiling has its priority worked out in full,
//! with the twin's own sums. It wins only if that reaches the ceiling, and otherwise the priority
//! becomes its ceiling. Loads only rise, so no machine that is not watched can break a ceiling.

use std::collections::HashSet;

use fearless_simd::{prelude::*, u16x32};
use gridsweep_core::checkpoint;
use prefetch_index::prefetch_index;

use super::groups::Groups;
use super::shortlist::{Ceiling, Shortlist};
use crate::kernels::loads::times_from;
use crate::kernels::progress::Progress;
use crate::kernels::rank::Rank;
use crate::kernels::vectors::set_bits;
use crate::{Problem, textbook};

/// How many slots a block has. Each block keeps its highest rank, and the machines that its slots
/// watch fill a vector.
const BLOCK: usize = 32;
/// With fewer machines or tasks than these, rough rounds are about as fast.
const MANY_MACHINES: usize = 96;
const MANY_TASKS: usize = 4096;
/// How many slots ahead of the present one the CPU is asked to prefetch.
const PREFETCH_DISTANCE: usize = 6;
/// What a new ceiling costs. The unit is a rough round's reading of one time.
const CEILING_COST: usize = 768;
/// What an exact priority costs for each machine, mostly in waiting for memory.
const EXACT_COST: usize = 16;
/// Watched rounds may cost more than rough rounds by the cost of a whole rough run over this.
const OVERRUN: usize = 64;

/// The most bytes that a task takes.
pub const BYTES_A_TASK: u64 = (size_of::<Shortlist>() + size_of::<Rank>() + 32) as u64;

/// How much more than rough rounds the watched rounds may cost, or `None` if they are not worth a
/// try. They are tried if the matrix is large, and its first 64 tasks have at least 16 different
/// fastest machines.
pub fn overrun<const BIDS: bool>(problem: &Problem) -> Option<usize> {
    let tasks = problem.tasks();
    if problem.machines() < MANY_MACHINES || tasks < MANY_TASKS {
        return None;
    }
    let favourites: HashSet<usize> = problem.rows().take(64).map(textbook::fastest).collect();
    let all_rough_rounds =
        tasks * tasks / 2 * Groups::<BIDS>::new(problem.machines()).columns_read();
    (favourites.len() >= 16).then_some(tasks * CEILING_COST + all_rough_rounds / OVERRUN)
}

/// Maps tasks until none is left, or until rough rounds would have been cheaper by `overrun`.
#[inline(always)]
pub fn map_while_cheap<S: Simd, const BIDS: bool>(
    simd: S,
    progress: &mut Progress,
    overrun: usize,
) {
    let machines = progress.problem.machines();
    let rough_cost = Groups::<BIDS>::new(machines).columns_read();
    let mut watchers = Watchers::<BIDS>::new(progress);
    let mut candidates = watchers.tasks.len();
    // The search for the highest ceiling reads one rank of each block.
    let exact_cost = EXACT_COST * (machines + watchers.highest.len());
    let mut allowance = overrun;
    let mut spent = 0;
    let mut stale_slots: Vec<usize> = (0..candidates).collect();
    while candidates > 0 {
        checkpoint(stale_slots.len() * machines + exact_cost);
        allowance += candidates * rough_cost;
        spent += stale_slots.len() * CEILING_COST;
        if spent > allowance {
            return;
        }
        watchers.refresh(simd, progress, &stale_slots);
        let slot = loop {
            let highest = Rank::highest(&watchers.highest);
            let exact = exact_ceiling::<S, BIDS>(simd, progress, highest.task());
            spent += exact_cost;
            if exact.priority == highest.priority() {
                break highest.slot();
            }
            watchers.set_ceiling(highest.slot(), exact);
        };
        let (choice, successor) = progress.map_to_soonest(simd, watchers.tasks[slot]);
        watchers.replace(slot, successor);
        candidates -= usize::from(successor.is_none());
        watchers.find(simd, choice.machine, &mut stale_slots);
    }
}

/// The tightest ceiling that a task can have: its exact priority at the present loads.
#[inline(always)]
fn exact_ceiling<S: Simd, const BIDS: bool>(
    simd: S,
    progress: &mut Progress,
    task: usize,
) -> Ceiling {
    let times = times_from(progress.problem, task);
    let loads = &mut progress.loads;
    let best = loads.soonest(simd, times);
    if !BIDS {
        return Ceiling { priority: best.cost, machines: [best.machine as u16; 2] };
    }
    // With the best machine out of the way, the soonest is the second best.
    let load = std::mem::replace(&mut loads[best.machine], f64::INFINITY);
    let second = loads.soonest(simd, times);
    loads[best.machine] = load;
    Ceiling {
        priority: second.cost - best.cost,
        machines: [best.machine as u16, second.machine as u16],
    }
}

/// The candidates, each in a slot of its own.
struct Watchers<const BIDS: bool> {
    tasks: Vec<usize>,
    shortlists: Vec<Shortlist>,
    blocks: Vec<Block>,
    /// The slots' ranks by their ceilings, and the highest in each block.
    ranks: Vec<[Rank; BLOCK]>,
    highest: Vec<Rank>,
}

/// What some neighbouring slots watch.
#[derive(Clone, Default)]
struct Block {
    /// The best machines, and the second best.
    machines: [[u16; BLOCK]; 2],
    /// A bit for each slot that holds a candidate.
    occupied: u64,
}

impl<const BIDS: bool> Watchers<BIDS> {
    fn new(progress: &Progress) -> Self {
        let tasks: Vec<usize> = progress.backlog.candidates().collect();
        let mut buffer = Vec::new();
        let rows = tasks.iter().map(|&task| progress.problem.row(task));
        let shortlists = rows.map(|row| Shortlist::new(row, &mut buffer)).collect();
        let count = tasks.len().div_ceil(BLOCK);
        let mut blocks = vec![Block::default(); count];
        for slot in 0..tasks.len() {
            blocks[slot / BLOCK].occupied |= 1 << (slot % BLOCK);
        }
        Self {
            tasks,
            shortlists,
            blocks,
            ranks: vec![[Rank::NONE; BLOCK]; count],
            highest: vec![Rank::NONE; count],
        }
    }

    /// Gives these slots new ceilings from their shortlists.
    #[inline(always)]
    fn refresh<S: Simd>(&mut self, simd: S, progress: &Progress, slots: &[usize]) {
        let least_load = progress.loads.least(simd);
        for (position, &slot) in slots.iter().enumerate() {
            // The slots are scattered over more memory than the nearer caches hold.
            if let Some(&coming) = slots.get(position + PREFETCH_DISTANCE) {
                self.shortlists[coming].prefetch();
                prefetch_index(self.ranks.as_flattened(), coming);
                prefetch_index(&self.tasks, coming);
            }
            let ceiling = self.shortlists[slot].ceiling::<BIDS>(&progress.loads, least_load);
            self.set_ceiling(slot, ceiling);
        }
    }

    #[inline(always)]
    fn set_ceiling(&mut self, slot: usize, ceiling: Ceiling) {
        let block = &mut self.blocks[slot / BLOCK];
        for (watched, machine) in block.machines.iter_mut().zip(ceiling.machines) {
            watched[slot % BLOCK] = machine;
        }
        self.set_rank(slot, Rank::new(ceiling.priority, self.tasks[slot], slot));
    }

    #[inline(always)]
    fn set_rank(&mut self, slot: usize, rank: Rank) {
        let ranks = &mut self.ranks[slot / BLOCK];
        let highest = &mut self.highest[slot / BLOCK];
        let old = std::mem::replace(&mut ranks[slot % BLOCK], rank);
        *highest = if old == *highest { Rank::highest(ranks) } else { highest.or_higher(rank) };
    }

    /// Puts a task with the same times in a slot, or empties it.
    fn replace(&mut self, slot: usize, successor: Option<usize>) {
        match successor {
            Some(task) => {
                self.tasks[slot] = task;
                let priority = self.ranks[slot / BLOCK][slot % BLOCK].priority();
                self.set_rank(slot, Rank::new(priority, task, slot));
            }
            None => {
                self.blocks[slot / BLOCK].occupied &= !(1 << (slot % BLOCK));
                self.set_rank(slot, Rank::NONE);
            }
        }
    }

    /// Leaves in `slots` those that watch a machine.
    #[inline(always)]
    fn find<S: Simd>(&self, simd: S, machine: usize, slots: &mut Vec<usize>) {
        slots.clear();
        for (number, block) in self.blocks.iter().enumerate() {
            let [best, second] = &block.machines;
            let mut watching = u16x32::load_array_ref(simd, best).simd_eq(machine as u16);
            if BIDS {
                watching |= u16x32::load_array_ref(simd, second).simd_eq(machine as u16);
            }
            // This avoids `pext`, as `RoughTime::reaching` does.
            let watching = simd.narrow_mask16x32(watching, watching).to_bitmask();
            for place in set_bits(watching & block.occupied) {
                slots.push(number * BLOCK + place);
            }
        }
    }
}
