//! A user's program as a grouping algorithm: two tables in, and a list of dispatches out.

use gridsweep_core::tables::{Column, Table, Tables};
use gridsweep_core::{Custom, Failure, Interface};

use crate::tables::{job_table, resource_table};
use crate::{Broker, Grouper, Problem};

/// How the study calls a user's program.
pub(crate) const INTERFACE: Interface = Interface::Plan {
    arguments: &["jobs", "resources", "dispatch_overhead"],
    extras: &[],
    searches: false,
};

impl Grouper for Custom {
    fn group(&mut self, problem: &Problem, broker: &mut Broker) -> Result<(), Failure> {
        let speeds = (0..problem.resources.len()).map(|resource| broker.observed_speed(resource));
        let speeds = Column::Numbers(speeds.collect());
        let arguments = Tables(vec![
            job_table(&problem.jobs),
            resource_table(&problem.resources).with_at(1, "observed_mips", speeds),
            Table::number("dispatch_overhead", problem.overhead),
        ]);
        let plan = self.call(arguments, broker.seed)?;
        let Some(dispatches) = plan.as_array() else {
            return Err(Self::unexpected_value(&plan, "a list of dispatches"));
        };
        for dispatch in dispatches {
            let Some([resource, jobs]) = dispatch.as_array().map(Vec::as_slice) else {
                return Err(Self::unexpected_value(dispatch, "a pair of a resource and its jobs"));
            };
            broker.send(Self::index(resource, "resource")? as usize, Self::indices(jobs, "job")?);
        }
        Ok(())
    }
}
