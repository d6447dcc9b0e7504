//! Price search, this project's own: it looks among the task-machine pairs of small reduced cost.
//!
//! The lower bound's prices put each task where price x time is least, which is nearly right but
//! leaves the loads uneven. Each round aims at a target makespan under the best so far, [`offers`]
//! each task its few cheapest machines, and steers by an estimate of *how many* plans meet the
//! target. The search ends when a plan meets the bound.
//!
//! A round that falls short is followed by one with an easier target, and with more passes or a
//! wider beam. The rounds do not depend on the budget, except that the last are cut to fit. Plain
//! descent takes what they leave of it.
//!
//! # Derivation
//!
//! A plan meets the target T if each machine j has an idle time s(j) >= 0 with load(j) + s(j) = T.
//! Take any prices p(j) > 0. Draw each task's machine with a chance in proportion to
//! exp(-p(j) x time), and each idle time from an exponential law of mean 1 / p(j). The density of a
//! whole draw is in proportion to exp(-Σ p(j) x (load(j) + s(j))). That is the same for every plan
//! that meets the target, so counting those plans comes down to finding how likely a draw is to
//! land on T on every machine. There are two ways to estimate that, each with rounds of its own.
//!
//! - [`belief`] propagation takes the machines one at a time, and counts how each one's tasks can
//!   pack. It suits any number of machines, and few tasks on each.
//! - A [`beam`] search takes all loads together as normal, and keeps many partial plans. It costs
//!   the square of the machines, but with a few of them it packs more finely.
//!
//! On identical or related machines every offer costs the same, so prices say nothing. With few
//! tasks a machine, most of the work then goes to rounds that [`repack`] pairs of machines.

mod beam;
mod belief;
mod first_plans;
mod hunt;
mod offers;
mod repack;
mod rounds;

pub(super) use first_plans::start_hunt;
use gridsweep_core::{Settings, Size};
pub(super) use hunt::{EVALUATION_WORK, Hunt};
use repack::Repacking;
pub(super) use rounds::{Rounds, alternating};

use super::descent::descend;
use super::{Entry, Method, Search, method};
use crate::Problem;

/// Up to this many machines, the beam has rounds too.
const BEAM_MACHINES: usize = 24;
/// From this many tasks a machine, loads are near enough to normal for the beam to go first.
const BEAM_FIRST_TASKS: usize = 16;
/// The work, for each task, that one kind of round has before the other begins.
const HEAD_START: i64 = 2000;
/// Past this many machines, the default budget grows only with the tasks.
const DEFAULT_MACHINES: usize = 128;

pub(super) fn entry() -> Entry {
    let summary = "Belief propagation and beam search, guided by the lower bound's machine prices";
    method::entry::<PriceSearch>("price-search", summary)
        .citation("This project")
        .revision(|_| method::REVISION + 1)
        .cost("O(1) an evaluation")
}

pub(super) struct PriceSearch;

impl Method for PriceSearch {
    fn new(_: &Settings) -> Self {
        Self
    }

    fn run(&self, search: &mut Search) {
        let mut is_optimal = false;
        if let Some(mut hunt) = start_hunt(search) {
            let mut run_round = rounds(&mut hunt);
            while run_round(&mut hunt) {}
            is_optimal = hunt.is_won();
        }
        if !(is_optimal && search.lowers_makespan_alone()) {
            descend(search);
        }
    }

    fn evaluation_work(&self, _: &Problem) -> usize {
        EVALUATION_WORK
    }

    fn memory(&self, size: Size) -> u64 {
        let beam = if size.resources <= BEAM_MACHINES as u64 { beam::memory(size) } else { 0 };
        first_plans::memory(size) + belief::memory(size) + beam
    }

    fn default_evaluations(&self, problem: &Problem) -> u64 {
        (problem.tasks() * (64 + 6 * problem.machines().min(DEFAULT_MACHINES))) as u64
    }
}

/// The rounds of all the kinds that suit the problem.
pub(super) fn rounds<'r>(hunt: &mut Hunt) -> Rounds<'r> {
    let problem = hunt.search.problem;
    let head_start = HEAD_START * problem.tasks() as i64;
    // Belief propagation takes its first target from what the other kinds have achieved by then.
    let mut belief = None;
    let mut rounds: Rounds =
        Box::new(move |hunt| belief.get_or_insert_with(|| belief::Rounds::new(hunt)).run_one(hunt));
    let has_beam = problem.machines() <= BEAM_MACHINES && !hunt.is_won();
    if has_beam && let Some(mut beam) = beam::Rounds::new(hunt) {
        let is_first = hunt.bound.proof.unit.is_none()
            && problem.tasks() >= BEAM_FIRST_TASKS * problem.machines();
        let lead = if is_first { head_start } else { -head_start };
        rounds = alternating(Box::new(move |hunt| beam.run_one(hunt)), rounds, lead);
    }
    if let Some(mut repacking) = Repacking::new(hunt) {
        rounds = alternating(Box::new(move |hunt| repacking.run_one(hunt)), rounds, head_start);
    }
    rounds
}
