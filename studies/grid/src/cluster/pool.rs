//! A plain pool of processors as a cluster, for a policy that works only on nodes.

use std::sync::Arc;

use super::{ClassNames, Cluster, Definition, Demand, MAX_NODES, Needs, Place, Subject};
use crate::{ClusterJobs, World};

impl World {
    /// The same world with its site's nodes, over which every job may spread. A schedule for that
    /// is also one for the pool. It is `None` unless there is one site, which is never down.
    pub(crate) fn on_nodes(&self) -> Option<Self> {
        let [site] = &self.sites[..] else { return None };
        let is_ever_down =
            !self.failures.outages.is_empty() || self.failures.cuts.iter().any(|it| !it.is_empty());
        if is_ever_down || site.nodes as usize > MAX_NODES {
            return None;
        }
        let node = |number| {
            Definition::new(Subject::Nodes, &format!("n{number}"), Place::named(&site.name))
                .with("CPUs", site.processors_of(number))
        };
        let users = self.jobs.iter().map(|job| job.user).max()?;
        let class = |user: u32| ClassNames { user: user.to_string(), ..ClassNames::default() };
        let classes: Vec<ClassNames> = (0..=users).map(class).collect();
        let cluster = Cluster::new((0..site.nodes).map(node).collect(), &classes).ok()?;
        let needs = self.jobs.iter().map(|job| Needs {
            demand: Demand::of_cpus(job.width),
            class: job.user,
            is_possible: true,
            is_scored: true,
            throttle: None,
            cancel: None,
        });
        let jobs = ClusterJobs {
            cluster: Arc::new(cluster),
            needs: needs.collect(),
            opening: self.opening(),
            underway: Vec::new(),
            history: Arc::default(),
        };
        Some(Self { cluster: Some(jobs), ..self.clone() })
    }
}
