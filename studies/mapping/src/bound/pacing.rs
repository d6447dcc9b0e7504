//! How the ascents of the bound move, which depends on the number of machines.
//!
//! An ascent is the subgradient search for the prices that give the highest bound. With many
//! machines, each has few tasks that might go elsewhere, and its demand moves in jerks. An ascent
//! then needs shorter steps, more of them, and more momentum to average them.

use gridsweep_core::ascent::Pace;

use crate::Problem;

pub const FEW_MACHINES: usize = 64;
const LAST_STEP: f64 = 0.0001;

/// The settings of an ascent.
#[derive(Clone, Copy)]
pub struct Pacing {
    pub pace: Pace,
    first_step: f64,
    /// Whether the step falls as a cube, so that most updates take the small steps which settle the
    /// last digits. Otherwise it falls evenly.
    settles: bool,
    /// Once the ascent is steady, what it can still gain is seldom more than this many steps.
    steps_to_gain: f64,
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

    /// For prices that are only a start for trials.
    pub fn sketch() -> Self {
        Self::new(8, 0.7, 3.0, 0.32)
    }

    /// For a trial that starts afresh, whose prices and fees have far to go.
    pub fn trial(problem: &Problem) -> Self {
        if problem.machines() <= FEW_MACHINES {
            Self { steps_to_gain: 0.15, ..Self::new(250, 0.85, 10.0, 0.4) }
        } else {
            Self::new(250, 0.9, 30.0, 0.06)
        }
    }

    /// For a trial that goes on from another, and aims higher by the share `reach`.
    pub fn onward(reach: f64) -> Self {
        let first_step = (0.9 * reach.sqrt().sqrt()).min(0.35);
        Self { settles: false, steps_to_gain: 0.5, ..Self::new(120, 0.8, 16.0, first_step) }
    }

    fn new(updates: usize, momentum: f64, max_overload: f64, first_step: f64) -> Self {
        let pace = Pace { updates, momentum, max_overload, ..Pace::USUAL };
        Self { pace, first_step, settles: true, steps_to_gain: f64::INFINITY }
    }

    /// The step size at this update.
    pub fn step_size(&self, update: usize) -> f64 {
        let left = 1.0 - update as f64 / self.pace.updates as f64;
        let step = self.first_step * left;
        LAST_STEP + if self.settles { step * left * left } else { step }
    }

    /// About the most that the rest of a trial's ascent can still add to its ratio. An ascent is
    /// unsteady for its first fifth, and with many machines for much longer.
    pub fn possible_gain(&self, update: usize) -> f64 {
        let is_steady = 5 * update >= self.pace.updates;
        if is_steady { self.steps_to_gain * self.step_size(update) } else { f64::INFINITY }
    }

    /// What an ascent costs a search, in matrix entries read. It reads the matrix three times entry
    /// by entry, and once for each update in vectors of 16, each of which counts as one.
    pub fn work(&self, problem: &Problem) -> u64 {
        let update = (problem.tasks().div_ceil(16) + 1) * problem.machines();
        (3 * problem.shape.cells() + self.pace.updates * update) as u64
    }
}
