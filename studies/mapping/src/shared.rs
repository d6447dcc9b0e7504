//! Min-min's and Max-min's steps, which several heuristics need of one instance.
//!
//! They are worked out once. Whichever algorithm borrows them is charged the time that they took,
//! so its `elapsed_ns` is still what it would take alone.

use std::sync::{Arc, Weak};
use std::time::Duration;

use gridsweep_core::timed;

use crate::kernels::{self, Scratch};
use crate::{Problem, Step};

/// A rule whose steps are shared.
#[derive(Clone, Copy)]
pub(crate) enum Rule {
    MinMin,
    MaxMin,
}

/// What the runs on one matrix have left for each other.
#[derive(Default)]
pub(crate) struct SharedSteps {
    /// The matrix, which is recognised by its address. Holding a weak pointer keeps any other
    /// matrix from being allocated at that address.
    problem: Weak<Problem>,
    /// The algorithms that have run on it, by their positions.
    algorithms: Vec<usize>,
    by_rule: [Option<TimedSteps>; 2],
    /// The time that it took to work out the steps which the present run has reused.
    pub borrowed: Duration,
}

struct TimedSteps {
    steps: Arc<Vec<Step>>,
    elapsed: Duration,
}

impl SharedSteps {
    /// The most bytes that are kept for each task.
    pub const BYTES_A_TASK: u64 = 2 * size_of::<Step>() as u64;

    /// Starts a run, and forgets the kept steps if the matrix is new. They are also forgotten if an
    /// algorithm runs a second time, because it is then being timed again and must not be charged
    /// the old time.
    pub fn begin(&mut self, problem: &Arc<Problem>, algorithm: usize) {
        if !self.is_for(problem) || self.algorithms.contains(&algorithm) {
            *self = Self { problem: Arc::downgrade(problem), ..Self::default() };
        }
        self.algorithms.push(algorithm);
        self.borrowed = Duration::ZERO;
    }

    /// A rule's steps on any problem. They are kept only if it is the matrix of the present run.
    pub fn steps(
        &mut self,
        rule: Rule,
        problem: &Problem,
        scratch: &mut Scratch,
    ) -> Arc<Vec<Step>> {
        let mut work_out = || match rule {
            Rule::MinMin => Arc::new(kernels::min_min(problem, scratch)),
            Rule::MaxMin => Arc::new(kernels::max_min(problem, scratch)),
        };
        if !self.is_for(problem) {
            return work_out();
        }
        let kept = &mut self.by_rule[rule as usize];
        if let Some(TimedSteps { steps, elapsed }) = kept {
            self.borrowed += *elapsed;
            return steps.clone();
        }
        let (steps, elapsed) = timed(work_out);
        *kept = Some(TimedSteps { steps: steps.clone(), elapsed });
        steps
    }

    fn is_for(&self, problem: &Problem) -> bool {
        std::ptr::eq(self.problem.as_ptr(), problem)
    }
}

#[cfg(test)]
mod tests {
    use gridsweep_core::SimdLevel;

    use super::*;

    fn problem() -> Arc<Problem> {
        Arc::new(Problem::from_rows(&[[1.0, 2.0], [4.0, 3.0]]).unwrap())
    }

    /// Runs Min-min as the algorithm at this position.
    fn run(shared: &mut SharedSteps, problem: &Arc<Problem>, algorithm: usize) -> Arc<Vec<Step>> {
        shared.begin(problem, algorithm);
        shared.steps(Rule::MinMin, problem, &mut Scratch::new(SimdLevel::OFF))
    }

    #[test]
    fn a_second_algorithm_borrows_the_steps_and_is_charged_their_time() {
        let mut shared = SharedSteps::default();
        let problem = problem();
        let first = run(&mut shared, &problem, 0);
        assert_eq!(shared.borrowed, Duration::ZERO);
        shared.by_rule[Rule::MinMin as usize].as_mut().unwrap().elapsed = Duration::from_secs(7);
        assert!(Arc::ptr_eq(&first, &run(&mut shared, &problem, 1)));
        assert_eq!(shared.borrowed, Duration::from_secs(7));
    }

    #[test]
    fn nothing_is_lent_to_a_repeat_or_for_another_matrix() {
        let mut shared = SharedSteps::default();
        let problems = [problem(), problem()];
        let first = run(&mut shared, &problems[0], 0);
        let repeat = run(&mut shared, &problems[0], 0);
        assert!(!Arc::ptr_eq(&first, &repeat));
        let aside = shared.steps(Rule::MinMin, &problems[1], &mut Scratch::new(SimdLevel::OFF));
        assert!(!Arc::ptr_eq(&repeat, &aside));
        assert!(!Arc::ptr_eq(&repeat, &run(&mut shared, &problems[1], 1)));
        assert_eq!(shared.borrowed, Duration::ZERO);
    }
}
