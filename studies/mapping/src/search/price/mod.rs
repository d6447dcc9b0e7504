//! Price search, this project's own: it looks among the task-machine pairs of small reduced cost.
//!
//! The lower bound's prices put each task where price x time is least, which is nearly right but
//! leaves the loads uneven. Each round aims at a target makespan under the best so far, [`offers`]
//! each task its few cheapest machines, and steers by an estimate of *how many* plans meet the
//! target. The search ends when a plan meets the bound.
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

mod beam;
mod belief;
mod first_plans;
mod hunt;
mod offers;

use gridsweep_core::{Settings, Size};
use hunt::{EVALUATION_WORK, Hunt};

use super::descent::descend;
use super::{Entry, Method, Search, method};
use crate::Problem;

/// Up to this many machines, the beam has rounds too.
const BEAM_MACHINES: usize = 24;
/// From this many tasks a machine, loads are near enough to normal for the beam to go first.
const BEAM_FIRST_TASKS: usize = 16;
/// The work, for each task, that one kind of round has before the other begins.
const HEAD_START: i64 = 2000;
/// After that, the beam has this many times as much work as belief propagation.
const BEAM_SHARE: i64 = 3;
/// Past this many machines, the default budget grows only with the tasks.
const DEFAULT_MACHINES: usize = 128;

pub(super) fn entry() -> Entry {
    let summary = "Belief propagation and beam search, guided by the lower bound's machine prices";
    method::entry::<PriceSearch>("price-search", summary)
        .citation("This project")
        .cost("O(1) an evaluation")
}

struct PriceSearch;

impl Method for PriceSearch {
    fn new(_: &Settings) -> Self {
        Self
    }

    fn run(&self, search: &mut Search) {
        let mut is_optimal = false;
        if let Some(mut hunt) = first_plans::start_hunt(search) {
            run_rounds(&mut hunt);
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

/// Gives each round to the kind that is furthest behind its share of the work. The order does not
/// depend on the budget, so a larger budget repeats all but the last few rounds of a smaller one.
fn run_rounds(hunt: &mut Hunt) {
    let problem = hunt.search.problem;
    let has_beam = problem.machines() <= BEAM_MACHINES && !hunt.is_won();
    let mut beam = if has_beam { beam::Rounds::new(hunt) } else { None };
    let mut belief = None;
    let mut belief_goes_on = true;

    // The beam's turn comes while this is above 0. One kind has a head start.
    let is_beam_first =
        hunt.bound.proof.unit.is_none() && problem.tasks() >= BEAM_FIRST_TASKS * problem.machines();
    let head_start = HEAD_START * problem.tasks() as i64;
    let mut beam_credit = if is_beam_first { head_start } else { -head_start };
    while belief_goes_on || beam.is_some() {
        let work_before = hunt.search.budget.work();
        let work_since = |hunt: &Hunt| (hunt.search.budget.work() - work_before) as i64;
        if let Some(rounds) = &mut beam
            && (beam_credit > 0 || !belief_goes_on)
        {
            if !rounds.run_one(hunt) {
                beam = None;
            }
            beam_credit -= work_since(hunt);
        } else {
            belief_goes_on = belief.get_or_insert_with(|| belief::Rounds::new(hunt)).run_one(hunt);
            beam_credit += BEAM_SHARE * work_since(hunt);
        }
    }
}
