//! A user's program as a grouping algorithm: two tables in, and a list of dispatches out.

use gridsweep_core::{Argument, Custom, Failure, Interface};

use crate::{Broker, Grouper, Job, Problem, Resource};

/// How the study calls a user's program.
pub(crate) const INTERFACE: Interface =
    Interface::Plan { arguments: &["jobs", "resources", "dispatch_overhead"], extras: &[] };

impl Grouper for Custom {
    fn group(&mut self, problem: &Problem, broker: &mut Broker) -> Result<(), Failure> {
        let arguments = [
            ("jobs", job_table(&problem.jobs)),
            ("resources", resource_table(&problem.resources, broker)),
            ("dispatch_overhead", Argument::Number(problem.overhead)),
        ];
        let plan = self.call(&arguments, broker.seed)?;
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

fn job_table(jobs: &[Job]) -> Argument<'static> {
    Argument::Table(columns(Job::COLUMNS, jobs.iter().map(Job::values)))
}

fn resource_table(resources: &[Resource], broker: &Broker) -> Argument<'static> {
    let mut columns = columns(Resource::COLUMNS, resources.iter().map(Resource::values));
    let observed_speeds = (0..resources.len()).map(|resource| broker.observed_speed(resource));
    // The observed speed goes in the column just after the nominal speed.
    columns.insert(1, ("observed_mips", Argument::Numbers(observed_speeds.collect())));
    Argument::Table(columns)
}

fn columns<const N: usize>(
    names: [&'static str; N],
    rows: impl Iterator<Item = [f64; N]> + Clone,
) -> Vec<(&'static str, Argument<'static>)> {
    let mut columns = Vec::new();
    for (position, name) in names.into_iter().enumerate() {
        let values = rows.clone().map(|row| row[position]);
        columns.push((name, Argument::Numbers(values.collect())));
    }
    columns
}
