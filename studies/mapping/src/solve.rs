//! Runs one algorithm on one problem for its plan alone.
//!
//! Nothing is scored here. [`Metrics::measure`](crate::Metrics::measure) does that on request.

use gridsweep_core::{Algorithm, Error, ErrorKind, Failure, Result};

use crate::{Context, Mapping, Problem};

/// The valid plan that an algorithm gives. A random one draws on `context.seed`, and a search
/// leaves its curve in `context.curve`.
///
/// # Panics
/// If the algorithm belongs to another study.
pub fn solve(
    algorithm: &Algorithm,
    problem: &Problem,
    context: &mut Context,
) -> Result<Vec<usize>> {
    context.curve.clear();
    context.proved = None;
    let plan = algorithm.build::<Mapping>()?.map(problem, context);
    checked(plan, algorithm, problem)
}

/// The same as [`solve`] for a search that begins at `start`, whatever its `start` parameter says.
/// By the search's objective, the result is never worse than `start`.
pub fn solve_from(
    start: &[usize],
    algorithm: &Algorithm,
    problem: &Problem,
    context: &mut Context,
) -> Result<Vec<usize>> {
    problem.check_plan(start).map_err(|error| error.at("the start"))?;
    context.curve.clear();
    context.proved = None;
    let Some(plan) = algorithm.build::<Mapping>()?.map_from(start, problem, context) else {
        let cause =
            format!("`{}` is not a search, so it cannot start from a plan", algorithm.label);
        return Err(Error::new(cause).advise("try `descent`"));
    };
    checked(plan, algorithm, problem)
}

fn checked(
    plan: Result<Vec<usize>, Failure>,
    algorithm: &Algorithm,
    problem: &Problem,
) -> Result<Vec<usize>> {
    let failed = |failure: Failure| {
        Error::new(format!("`{}`: {failure}", algorithm.label)).with_kind(ErrorKind::Algorithm)
    };
    let plan = plan.map_err(failed)?;
    problem.check_plan(&plan).map_err(Failure::invalid_plan).map_err(failed)?;
    Ok(plan)
}
