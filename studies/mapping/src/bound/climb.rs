//! Trials that each go on from the charges of the last, and aim a little above the bound.
//!
//! Charges that rule out one limit need only a few updates to rule out the next, so successes are
//! cheap. A failure takes a whole ascent. The *reach*, which is how far above the bound a trial
//! aims as a share of it, therefore falls steeply at each failure, and a climb has only two or three.

use super::pacing::Pacing;
use super::prover::Prover;
use super::{Bound, Proof};
use crate::kernels::Scratch;

/// With at most this many tasks a machine, trials nearly always raise the plain bound, so that is
/// only sketched.
const FEW_TASKS: usize = 8;
/// The first reach, over that of a bisection.
const FIRST_REACH: f64 = 0.4;
const LAST_REACH: f64 = 0.00017;
/// What the reach is multiplied by at each success before the first failure.
const GROWTH: f64 = 1.5;
/// What it is multiplied by at a failure.
const RETREAT: f64 = 0.15;
/// A failure that still raises the bound has found about the best that can be proved.
const RETREAT_AFTER_A_GAIN: f64 = 0.045;
/// A failed trial's charges are passed on if they prove a limit within this share of the bound.
const NEAR: f64 = 0.004;
const MAX_TRIALS: usize = 40;

/// Raises the bound as far as it can.
pub fn climb(mut prover: Prover, scratch: &mut Scratch) -> Bound {
    let problem = prover.problem;
    let has_few_tasks = problem.tasks() <= FEW_TASKS * problem.machines();
    let pacing = if has_few_tasks { Pacing::sketch() } else { Pacing::plain(problem) };
    let may_rise = prover.find_prices(pacing, scratch);
    if !(has_few_tasks || may_rise) {
        return prover.bound;
    }
    let mut reach = FIRST_REACH * prover.first_reach();
    let mut has_failed = false;
    let mut earlier: Option<Proof> = None;
    for _ in 0..MAX_TRIALS {
        let low = prover.bound.value;
        let aim = low * (1.0 + reach);
        let mut trial = prover.trial(aim, aim, Pacing::onward(reach), scratch);
        let proof = trial.prove(&prover.bound.prices, earlier.as_ref());
        if proof.limit < trial.limit {
            has_failed = true;
            reach *= if proof.limit > low { RETREAT_AFTER_A_GAIN } else { RETREAT };
        } else if !has_failed {
            reach *= GROWTH;
        }
        if proof.limit > low * (1.0 - NEAR) {
            earlier = Some(proof.clone());
        }
        prover.accept(proof);
        if reach < LAST_REACH {
            break;
        }
    }
    prover.bound
}
