//! How the ascents of the bound move, which depends on the number of machines.
//!
//! An ascent is the subgradient search for the prices that give the highest bound. With many
//! machines, each has few tasks that might go elsewhere, and its demand moves in jerks. An ascent
//! then needs shorter steps, more of them, and more momentum to average them.

use gridsweep_core::ascent::Pace;

use crate::Problem;

const FEW_MACHINES: usize = 64;
const LAST_STEP: f64 = 0.0001;
/// Once an ascent is steady, what it can still gain shrinks with its step size, and is seldom more
/// than this share of the step size.
const GAIN_A_STEP: f64 = 0.15;

/// The settings of an ascent, with the size of its first step.
#[derive(Clone, Copy)]
pub struct Pacing {
    pub pace: Pace,
    first_step: f64,
}

impl Pacing {
    /// For the prices of the plain linear program.
    pub fn plain(problem: &Problem) -> Self {
        if problem.machines() <= FEW_MACHINES {
            Self::new(200, 0.7, 3.0, 0.2)
        } else {
            Self::new(300, 0.9, 30.0, 0.06)
        }
    }

    /// For a trial, whose prices and fees have further to go.
    pub fn trial(problem: &Problem) -> Self {
        if problem.machines() <= FEW_MACHINES {
            Self::new(250, 0.85, 10.0, 0.4)
        } else {
            Self::new(250, 0.9, 30.0, 0.06)
        }
    }

    fn new(updates: usize, momentum: f64, max_overload: f64, first_step: f64) -> Self {
        Self { pace: Pace { updates, momentum, max_overload, ..Pace::USUAL }, first_step }
    }

    /// The step size at this update. It falls as a cube, so that most updates take the small steps,
    /// which settle the last digits.
    pub fn step_size(&self, update: usize) -> f64 {
        let left = 1.0 - update as f64 / self.pace.updates as f64;
        LAST_STEP + self.first_step * left * left * left
    }

    /// About the most that the rest of a trial's ascent can still add to its ratio. An ascent is
    /// unsteady for its first fifth, and with many machines for much longer.
    pub fn possible_gain(&self, machines: usize, update: usize) -> f64 {
        let is_steady = machines <= FEW_MACHINES && 5 * update >= self.pace.updates;
        if is_steady { GAIN_A_STEP * self.step_size(update) } else { f64::INFINITY }
    }

    /// What an ascent costs a search, in matrix entries read. It reads the matrix three times entry
    /// by entry, and once for each update in vectors of 16, each of which counts as one.
    pub fn work(&self, problem: &Problem) -> u64 {
        let update = (problem.tasks().div_ceil(16) + 1) * problem.machines();
        (3 * problem.shape.cells() + self.pace.updates * update) as u64
    }
}
