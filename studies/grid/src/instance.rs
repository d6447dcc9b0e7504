//! A world, with what its trace knows of it.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use crate::files::{Origin, OriginNames, is_known};
use crate::recorded::RecordedWaits;
use crate::{Time, World};

/// A world, with what its trace knows of it.
#[derive(Debug)]
pub struct Instance {
    pub(crate) world: World,
    /// One for each job. It is empty for generated jobs.
    pub(crate) origins: Vec<Origin>,
    pub(crate) names: Arc<OriginNames>,
    /// Whether the waits that the trace recorded are what a faithful simulation would give.
    pub(crate) is_as_recorded: bool,
    /// Those of the scored jobs, once a schedule has been compared with them.
    pub(crate) recorded_waits: OnceLock<RecordedWaits>,
    /// How many jobs the whole trace lost in reading, and how many of its own were left out.
    pub(crate) dropped: usize,
    /// The jobs whose run times were cut at their estimates, in order.
    pub(crate) cut: Vec<usize>,
}

impl Instance {
    /// The instance of a world that is from no trace.
    pub(crate) fn of(world: World) -> Self {
        let names = Arc::default();
        Self {
            world,
            origins: Vec::new(),
            names,
            is_as_recorded: true,
            recorded_waits: OnceLock::new(),
            dropped: 0,
            cut: Vec::new(),
        }
    }

    /// The jobs, the sites and the failures.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Lowers each estimate to a limit, and cuts the jobs that run for longer. Those that are
    /// underway began under the old limit.
    pub(crate) fn limit_times(&mut self, limit: Time) {
        let underway = self.world.cluster.as_ref().map_or(0, |cluster| cluster.underway.len());
        for (position, job) in self.world.jobs.iter_mut().enumerate().skip(underway) {
            job.estimate = job.estimate.min(limit);
            if job.run > limit {
                job.run = limit;
                self.cut.push(position);
            }
        }
        self.cut.sort_unstable();
        self.cut.dedup();
    }

    #[inline]
    pub(crate) fn recorded_wait(&self, job: usize) -> Option<Time> {
        self.origins.get(job)?.recorded_wait()
    }

    /// What a job's user is called. A generated user's number stands for a name.
    pub(crate) fn user(&self, job: usize) -> Option<Cow<'_, str>> {
        let number = self.world.jobs[job].user;
        let name = match &self.world.cluster {
            Some(cluster) => Some(&cluster.class(job as u32).names.user),
            None => self.names.users.get(number as usize),
        };
        match name {
            Some(name) => known(name).map(Cow::from),
            None => Some(number.to_string().into()),
        }
    }

    pub(crate) fn account(&self, job: usize) -> Option<&str> {
        let Some(jobs) = &self.world.cluster else {
            return known(self.names.accounts.get(self.origins.get(job)?.account as usize)?);
        };
        Some(&jobs.cluster.accounts.associations[jobs.class(job as u32).association].account)
    }

    pub(crate) fn partition(&self, job: usize) -> Option<&str> {
        let Some(jobs) = &self.world.cluster else {
            return known(self.names.partitions.get(self.origins.get(job)?.partition as usize)?);
        };
        let class = jobs.class(job as u32);
        let defined = class.partition.and_then(|at| known(&jobs.cluster.partitions[at].name));
        defined.or(known(&class.names.partition))
    }
}

fn known(name: &str) -> Option<&str> {
    is_known(name).then_some(name)
}
