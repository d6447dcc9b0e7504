//! Random search, which every other method must beat.

use gridsweep_core::Settings;

use super::{Entry, Method, Search, method};
use crate::Problem;

pub(super) fn entry() -> Entry {
    method::entry::<RandomSearch>("random-search", "The best of many random plans")
        .cost("O(t) an evaluation")
}

struct RandomSearch;

impl Method for RandomSearch {
    const SCORES_WHOLE_PLANS: bool = true;

    fn new(_: &Settings) -> Self {
        Self
    }

    fn run(&self, search: &mut Search) {
        while search.spend() {
            let plan = search.random_plan();
            search.score(&plan);
        }
    }

    /// Each task's machine is drawn, and then its entry is read.
    fn evaluation_work(&self, problem: &Problem) -> usize {
        2 * problem.tasks()
    }
}
