//! What a mapping algorithm is.

use std::sync::Arc;

use gridsweep_core::{CurvePoint, Failure, Seed, SimdLevel};

use crate::kernels::Scratch;
use crate::shared::{Rule, SharedSteps};
use crate::{Problem, Proved, Step};

/// A mapping algorithm as the registry holds it.
pub(crate) type Entry = gridsweep_core::Entry<dyn Mapper>;

/// An algorithm that gives each task a machine.
pub trait Mapper {
    /// The machine of each task.
    fn map(&mut self, problem: &Problem, context: &mut Context) -> Result<Vec<usize>, Failure>;

    /// Like [`Self::map`], but improves on `start`, which is a valid plan. Only searches can do
    /// this, and other algorithms give `None`.
    fn map_from(
        &mut self,
        _start: &[usize],
        _problem: &Problem,
        _context: &mut Context,
    ) -> Option<Result<Vec<usize>, Failure>> {
        None
    }
}

/// What an algorithm may use beside the problem. A thread reuses one context for all its runs.
pub struct Context {
    /// This run's own random stream.
    pub seed: Seed,
    /// Working memory for the [`kernels`](crate::kernels).
    pub scratch: Scratch,
    /// A search's progress, as its best makespan after some work and time.
    pub curve: Vec<CurvePoint>,
    /// What the last search has proved, if anything.
    pub proved: Option<Proved>,
    pub(crate) shared: SharedSteps,
}

impl Context {
    /// A context whose kernels run on `simd`, with a seed of 0.
    pub fn new(simd: SimdLevel) -> Self {
        Self {
            seed: Seed(0),
            scratch: Scratch::new(simd),
            curve: Vec::new(),
            proved: None,
            shared: SharedSteps::default(),
        }
    }

    /// The steps of Min-min or Max-min, reused if an earlier algorithm has worked them out.
    pub(crate) fn steps(&mut self, rule: Rule, problem: &Problem) -> Arc<Vec<Step>> {
        self.shared.steps(rule, problem, &mut self.scratch)
    }
}

/// A function as a [`Mapper`].
pub fn mapper(map: impl FnMut(&Problem, &mut Context) -> Vec<usize> + 'static) -> Box<dyn Mapper> {
    struct Function<F>(F);

    impl<F: FnMut(&Problem, &mut Context) -> Vec<usize>> Mapper for Function<F> {
        fn map(&mut self, problem: &Problem, context: &mut Context) -> Result<Vec<usize>, Failure> {
            Ok(self.0(problem, context))
        }
    }

    Box::new(Function(map))
}
