//! A user's program as a mapping algorithm: a matrix in, an assignment out.

use gridsweep_core::{Argument, Custom, Failure, Interface};

use crate::{Context, Mapper, Problem};

/// How the study calls a user's program.
pub(crate) const INTERFACE: Interface = Interface::Plan {
    arguments: &["etc"],
    extras: &["ready", "busy_watts", "idle_watts", "price_per_s"],
};

impl Mapper for Custom {
    fn map(&mut self, problem: &Problem, context: &mut Context) -> Result<Vec<usize>, Failure> {
        let etc = Argument::Matrix { values: &problem.times, columns: problem.machines() };
        let mut arguments =
            vec![("etc", etc), ("ready", Argument::Numbers(problem.ready().into()))];
        if let Some(power) = problem.power() {
            arguments.push(("busy_watts", Argument::Numbers((&power.busy_watts).into())));
            arguments.push(("idle_watts", Argument::Numbers((&power.idle_watts).into())));
        }
        if let Some(prices) = problem.price_per_s() {
            arguments.push(("price_per_s", Argument::Numbers(prices.into())));
        }
        let plan = self.call(&arguments, context.seed)?;
        Ok(Self::indices(&plan, "machine")?.into_iter().map(|machine| machine as usize).collect())
    }
}
