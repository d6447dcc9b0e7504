//! Max-min and single Sufferage, which both map the task of highest priority in each round.
//!
//! A task's priority is its bid if `BIDS`, and else its best completion. Equal tasks count as one
//! candidate. A round changes one load, and there are three ways to find the next winner:
//!
//! - [`rough`] goes over all candidates in few bits, and looks twice at those near the top. It is
//!   the usual way. O(t²·√m).
//! - [`watched`] goes over only the candidates that were counting on the changed machine. With many
//!   machines those are usually few. It hands over to `rough` if they are not.
//! - An [`Auction`] serves Sufferage on a few kinds of equal machines. There most bids differ only
//!   by rounding, which rough times cannot show.
//!
//! Each module says why it is exact. The rules that take steps of Max-min and of Min-min by turns
//! use rough rounds too, in every other one of which the lowest priority wins.

mod groups;
mod keys;
mod rough;
mod shortlist;
mod watched;

use fearless_simd::{dispatch, prelude::*};
use gridsweep_core::{Size, checkpoint};
use groups::Groups;
use keys::Aim;

use super::auction::Auction;
use super::progress::Progress;
use super::repeats::Kinds;
use super::scratch::{Scratch, is_tiny};
use super::task_blocks::ExactBlocks;
use crate::problem::allowed_machines;
use crate::{Problem, Step, textbook};

/// The steps of [`textbook::max_min`].
pub fn max_min(problem: &Problem, scratch: &mut Scratch) -> Vec<Step> {
    if is_tiny(problem) {
        return textbook::max_min(problem);
    }
    finish::<false>(Progress::new(problem), watched::overrun::<false>(problem), scratch)
}

/// The steps of [`textbook::sufferage_single`].
pub fn sufferage_single(problem: &Problem, scratch: &mut Scratch) -> Vec<Step> {
    if is_tiny(problem) {
        return textbook::sufferage_single(problem);
    }
    let mut progress = Progress::new(problem);
    if problem.machines() == 1 || problem.has_forbidden() {
        map_tasks_without_a_choice(&mut progress);
    }
    let kinds = Kinds::new(problem);
    if are_few(&kinds) {
        dispatch!(scratch.level, simd => auctions(simd, progress, kinds, &mut scratch.exact))
    } else {
        finish::<true>(progress, watched::overrun::<true>(problem), scratch)
    }
}

/// The steps of [`textbook::alternating`].
pub fn alternating(problem: &Problem, opening: usize, scratch: &mut Scratch) -> Vec<Step> {
    if is_tiny(problem) {
        return textbook::alternating(problem, opening);
    }
    let mut progress = Progress::new(problem);
    let groups = Groups::<false>::new(problem.machines());
    let aim_of =
        |step| if textbook::is_min_min_step(step, opening) { Aim::Lowest } else { Aim::Highest };
    dispatch!(scratch.level, simd => rough::map_all(simd, &mut progress, groups, scratch, aim_of));
    progress.steps
}

/// The most bytes that [`max_min`], [`sufferage_single`] or [`alternating`] takes.
pub(crate) fn by_priority_memory(size: Size) -> u64 {
    // An auction has at most half of the columns, at twice the bytes, so it takes no more.
    rough::memory(size) + (Progress::BYTES_A_TASK + watched::BYTES_A_TASK) * size.items
}

/// A task that can run on only one machine outbids any other, whatever the loads.
fn map_tasks_without_a_choice(progress: &mut Progress) {
    for (task, row) in progress.problem.rows().enumerate() {
        let mut allowed = allowed_machines(row);
        if let (Some(machine), None) = (allowed.next(), allowed.next()) {
            progress.map_to(task, machine);
        }
    }
}

/// Whether most machines repeat another, and an auction reads no more than a few times the columns
/// that a rough round does.
fn are_few(kinds: &Kinds) -> bool {
    let machines = kinds.of_machine.len();
    kinds.examples.len() <= (machines / 2).min(2 * machines.isqrt())
}

#[inline(always)]
fn auctions<S: Simd>(
    simd: S,
    mut progress: Progress,
    kinds: Kinds,
    memory: &mut ExactBlocks,
) -> Vec<Step> {
    let mut auction = Auction::new(simd, &progress, kinds, memory);
    while !progress.is_complete() {
        checkpoint(progress.problem.times.len());
        auction.award_highest(simd, &mut progress);
    }
    progress.steps
}

/// Maps the tasks that are left. If there is an `overrun`, it begins with watched rounds, and turns
/// to rough rounds once the watched ones have cost that much more than rough ones would have.
fn finish<const BIDS: bool>(
    mut progress: Progress,
    overrun: Option<usize>,
    scratch: &mut Scratch,
) -> Vec<Step> {
    let problem = progress.problem;
    if let Some(overrun) = overrun {
        dispatch!(scratch.level, simd => {
            watched::map_while_cheap::<_, BIDS>(simd, &mut progress, overrun);
        });
    }
    if !progress.is_complete() {
        let aim_of = |_| Aim::Highest;
        dispatch!(scratch.level, simd => match problem.machines() {
            // A constant lets the compiler unroll the loops for the field's usual 16 machines.
            16 => rough::map_all(simd, &mut progress, Groups::<BIDS>::new(16), scratch, aim_of),
            machines => {
                rough::map_all(simd, &mut progress, Groups::<BIDS>::new(machines), scratch, aim_of)
            }
        });
    }
    progress.steps
}

#[cfg(test)]
mod tests {
    use gridsweep_core::{Seed, SimdLevel};

    use super::*;

    /// A problem with ties, equal rows, forbidden cells or none of these, depending on the seed.
    /// Every task has a choice of machines.
    fn wide_problem(seed: u64) -> Problem {
        let mut rng = Seed(seed).rng();
        let machines = 13 + rng.below(40);
        let mut rows: Vec<Vec<f64>> = Vec::new();
        for task in 0..70 {
            let size = rng.between(1.0, 100.0);
            let mut draw = |machine| match seed % 4 {
                0 => rng.below(5) as f64 / 10.0,
                1 if task >= 20 => rows[task % 20][machine],
                2 if machine >= 2 && rng.chance(0.7) => f64::INFINITY,
                _ => size * rng.between(1.0, 100.0),
            };
            let row = (0..machines).map(&mut draw).collect();
            rows.push(row);
        }
        Problem::from_rows(&rows).unwrap()
    }

    /// Watched rounds are normally used only on matrices too large for the textbook twin to check,
    /// so this test forces them on small ones.
    #[test]
    fn watched_rounds_are_exact_wherever_they_hand_over() {
        for seed in 0..16 {
            let problem = wide_problem(seed);
            let max_min = textbook::max_min(&problem);
            let sufferage = textbook::sufferage_single(&problem);
            for mut scratch in SimdLevel::available().into_iter().map(Scratch::new) {
                for overrun in [0, 200_000, 1 << 30].map(Some) {
                    let start = || Progress::new(&problem);
                    assert_eq!(finish::<false>(start(), overrun, &mut scratch), max_min);
                    assert_eq!(finish::<true>(start(), overrun, &mut scratch), sufferage);
                }
            }
        }
    }
}
