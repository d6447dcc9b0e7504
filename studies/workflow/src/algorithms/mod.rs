//! The built-in algorithms, and what an algorithm is.

mod by_rank;
mod exact;
mod list;
mod lookahead;
mod ready_set;
mod search;
mod state;
#[cfg(test)]
mod tests;

pub(crate) use exact::prove;
use gridsweep_core::{CurvePoint, Failure, Seed, SimdLevel};

use crate::score::Bound;
use crate::{Plan, Problem};

type Entry = gridsweep_core::Entry<dyn Planner>;

/// An algorithm that schedules a workflow.
pub trait Planner {
    /// Gives each task a machine and a start. The study checks them.
    fn plan(&mut self, problem: &Problem, context: &mut Context) -> Result<Plan, Failure>;
}

/// What goes with one run, beside the problem and the plan.
pub struct Context {
    /// The algorithm's own random stream.
    pub seed: Seed,
    /// For a search, how its makespan improved.
    pub curve: Vec<CurvePoint>,
    pub(crate) simd: SimdLevel,
    pub(crate) proof: Option<Bound>,
}

impl Context {
    /// The context of a run that has not begun.
    pub fn new(seed: Seed, simd: SimdLevel) -> Self {
        Self { seed, curve: Vec::new(), simd, proof: None }
    }
}

/// An algorithm that is a plain function.
pub fn planner(plan: impl FnMut(&Problem) -> Plan + 'static) -> Box<dyn Planner> {
    struct Plain<F>(F);

    impl<F: FnMut(&Problem) -> Plan> Planner for Plain<F> {
        fn plan(&mut self, problem: &Problem, _: &mut Context) -> Result<Plan, Failure> {
            Ok((self.0)(problem))
        }
    }

    Box::new(Plain(plan))
}

pub(crate) fn entries() -> Vec<Entry> {
    const BY_RANK: &str = "O(e + n·m·log n)";
    const BY_READY_SET: &str = "O(n²·m)";
    let plain = |name, summary, plan: fn(&Problem) -> Plan| {
        Entry::new(name, summary, move |_| Ok(planner(plan)))
    };
    vec![
        plain("heft", "Highest upward rank first, where it finishes soonest", by_rank::heft)
            .citation("Topcuoglu et al. 2002")
            .cost(BY_RANK),
        plain("cpop", "The critical path on one machine, and the rest as in HEFT", by_rank::cpop)
            .citation("Topcuoglu et al. 2002")
            .cost(BY_RANK),
        plain(
            "peft",
            "Where its finish plus an optimistic cost of the rest is least",
            by_rank::peft,
        )
        .citation("Arabnejad and Barbosa 2014")
        .cost("O(e·m + n·m·log n)"),
        plain(
            "lookahead",
            "In HEFT's order, where its children would finish soonest",
            lookahead::plan,
        )
        .citation("Bittencourt et al. 2010")
        .cost("O(e·m·(m + parents))"),
        plain("dls", "The ready task and the machine of highest dynamic level", ready_set::dls)
            .citation("Sih and Lee 1993")
            .cost(BY_READY_SET),
        plain("etf", "The ready task and the machine that can start soonest", ready_set::etf)
            .citation("Hwang et al. 1989")
            .cost(BY_READY_SET),
        plain("mcp", "Earliest latest start first, where it starts soonest", by_rank::mcp)
            .citation("Wu and Gajski 1990")
            .cost(BY_RANK)
            .reconstruction(),
        plain("min-min", "The ready task whose best finish is soonest", ready_set::min_min)
            .citation("Ibarra and Kim 1977")
            .cost(BY_READY_SET),
        plain("max-min", "The ready task whose best finish is latest", ready_set::max_min)
            .citation("Ibarra and Kim 1977")
            .cost(BY_READY_SET),
        plain(
            "fastest-machine",
            "All on the one machine that is soonest done",
            by_rank::fastest_machine,
        )
        .cost("O(e + n·m)"),
        list::entry(),
        search::entry(),
        exact::entry(),
    ]
}
