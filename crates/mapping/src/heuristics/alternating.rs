//! RASA (Parsa and Entezari-Maleki 2009) and LJFR-SJFR (Abraham, Buyya and Nath 2000): take steps
//! of Min-min and of Max-min by turns.
//!
//! RASA begins with Min-min if the number of machines is odd, and otherwise with Max-min.
//! LJFR-SJFR ("longest job to fastest resource, shortest job to fastest resource") begins with one
//! step of Max-min for each machine, and goes on with Min-min. It was stated for lengths and
//! speeds, and this is one reading of it for a matrix.
//!
//! A step need not read the row of every task. Loads only rise, so a task's best completion is at
//! least what it was when its row was last read, and at most its completion now on the machine that
//! was best then. The row is read again only if that limit lets the task win, so the plans are
//! exactly those of the plain rule.

use gridsweep_core::first_least;

use super::Entry;
use crate::problem::completions;
use crate::{Problem, mapper};

pub(super) fn rasa() -> Entry {
    let summary = "Steps of `min-min` and `max-min` by turns; `min-min` first if m is odd";
    entry("rasa", summary, |machines| usize::from(machines.is_multiple_of(2)))
        .citation("Parsa and Entezari-Maleki 2009")
}

pub(super) fn ljfr_sjfr() -> Entry {
    let summary = "m steps of `max-min`, then steps of `min-min` and `max-min` by turns";
    entry("ljfr-sjfr", summary, |machines| machines)
        .citation("Abraham, Buyya and Nath 2000")
        .reconstruction()
}

/// Given the number of machines, `opening` says how many steps of Max-min come before the first of
/// Min-min.
fn entry(name: &str, summary: &'static str, opening: fn(usize) -> usize) -> Entry {
    Entry::new(name, summary, move |_| {
        Ok(mapper(move |problem, _| alternate(problem, opening(problem.machines()))))
    })
    .cost("O(t²·m)")
    .memory(|_, size| 2 * size_of::<Candidate>() as u64 * size.items)
}

/// An unmapped task, as it was when its row was last read.
struct Candidate {
    task: usize,
    /// Where it would complete soonest.
    machine: usize,
    /// Its time there.
    time: f64,
    completion: f64,
}

impl Candidate {
    fn read(problem: &Problem, task: usize, loads: &[f64]) -> Self {
        let (machine, completion) = first_least(completions(problem.row(task), loads));
        Self { task, machine, time: problem.time(task, machine), completion }
    }

    /// Brings the candidate up to date. Nothing has changed unless its best machine has become
    /// busier.
    fn refresh(&mut self, problem: &Problem, loads: &[f64]) {
        if loads[self.machine] + self.time > self.completion {
            *self = Self::read(problem, self.task, loads);
        }
    }
}

fn alternate(problem: &Problem, opening: usize) -> Vec<usize> {
    let mut loads = problem.ready().to_vec();
    let mut candidates: Vec<Candidate> =
        (0..problem.tasks()).map(|task| Candidate::read(problem, task, &loads)).collect();
    // Min-min's steps scan from the short end and Max-min's from the long end. Each then meets its
    // likely winner early, and need not read the rows of most other candidates.
    candidates.sort_by_key(|candidate| candidate.time.to_bits());

    let mut plan = vec![0; problem.tasks()];
    for step in 0..problem.tasks() {
        let is_min_min = step >= opening && (step - opening).is_multiple_of(2);
        let position = if is_min_min {
            soonest(problem, &loads, &mut candidates)
        } else {
            latest(problem, &loads, &mut candidates)
        };
        let winner = candidates.remove(position);
        loads[winner.machine] = winner.completion;
        plan[winner.task] = winner.machine;
    }
    plan
}

/// The position of the candidate whose best completion is least.
fn soonest(problem: &Problem, loads: &[f64], candidates: &mut [Candidate]) -> usize {
    let mut winner = Winner::NONE;
    for (position, candidate) in candidates.iter_mut().enumerate() {
        if winner.loses_to(candidate.completion, candidate.task) {
            candidate.refresh(problem, loads);
            winner.challenge(Winner { rank: candidate.completion, task: candidate.task, position });
        }
    }
    winner.position
}

/// The position of the candidate whose best completion is greatest.
fn latest(problem: &Problem, loads: &[f64], candidates: &mut [Candidate]) -> usize {
    let mut winner = Winner::NONE;
    for (position, candidate) in candidates.iter_mut().enumerate().rev() {
        if winner.loses_to(-(loads[candidate.machine] + candidate.time), candidate.task) {
            candidate.refresh(problem, loads);
            winner.challenge(Winner {
                rank: -candidate.completion,
                task: candidate.task,
                position,
            });
        }
    }
    winner.position
}

/// The candidate of least rank so far, and the lowest task on a tie.
struct Winner {
    rank: f64,
    task: usize,
    position: usize,
}

impl Winner {
    const NONE: Self = Self { rank: f64::INFINITY, task: usize::MAX, position: 0 };

    #[inline]
    fn loses_to(&self, rank: f64, task: usize) -> bool {
        rank <= self.rank && (rank < self.rank || task < self.task)
    }

    fn challenge(&mut self, challenger: Self) {
        if self.loses_to(challenger.rank, challenger.task) {
            *self = challenger;
        }
    }
}
