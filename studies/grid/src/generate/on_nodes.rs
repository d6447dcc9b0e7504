//! Generated jobs for a cluster with nodes.
//!
//! Each job is modelled on a node, drawn in proportion to its CPUs, so every kind of node is asked
//! for about as much as it has.

use gridsweep_core::{Rng, Seed};

use super::{draw_times, draw_width, spread_out, user_draws};
use crate::cluster::{ClassNames, Cluster, Demand, Needs, Resources};
use crate::{Job, Time};

/// No job has more nodes than this, or more than half of its partition.
const MOST_NODES: u32 = 16;
/// What a job asks for each CPU, as a share of what its node has for each. One is drawn evenly.
const MEMORY_SHARES: [f64; 8] = [0.25, 0.25, 0.25, 0.5, 0.5, 0.5, 1.0, 2.0];
/// The share of the jobs modelled on a node with GPUs that ask for some.
const GPU_SHARE: f64 = 0.5;
/// How many users there are to each account, unless the cluster has accounts.
const USERS_AN_ACCOUNT: usize = 10;

/// Draws jobs for one cluster.
pub struct NodeWorkload {
    /// The cluster before any scaling, with a class for each user in each partition.
    cluster: Cluster,
    users: usize,
    models: Vec<Model>,
}

/// A node that jobs are modelled on.
struct Model {
    resources: Resources,
    /// The CPUs of this and of all earlier models.
    cpus_so_far: usize,
    /// Its widest partition, and its narrowest, where jobs with GPUs go.
    partition: usize,
    gpu_partition: usize,
    /// How many nodes of its widest partition are like it.
    alike: u32,
}

impl NodeWorkload {
    /// The names of the classes. The users are the cluster's own, in turn, if it has any.
    pub fn class_names(cluster: &Cluster, users: usize) -> Vec<ClassNames> {
        let associations = cluster.accounts.associations.iter();
        let members: Vec<(&String, &String)> = associations
            .filter_map(|it| Some((it.user.as_ref().filter(|user| *user != "root")?, &it.account)))
            .collect();
        let mut classes = Vec::new();
        for number in 0..users {
            let (user, account) = match members.get(number % members.len().max(1)) {
                Some(&(user, account)) => (user.clone(), account.clone()),
                None => (
                    format!("u{number}"),
                    format!("a{}", number % users.div_ceil(USERS_AN_ACCOUNT)),
                ),
            };
            classes.extend(cluster.partitions.iter().map(|partition| ClassNames {
                user: user.clone(),
                account: account.clone(),
                partition: partition.name.clone(),
                ..ClassNames::default()
            }));
        }
        classes
    }

    /// It is `None` if no node is in a partition.
    pub fn new(cluster: Cluster, users: usize) -> Option<Self> {
        let sizes: Vec<usize> =
            cluster.partitions.iter().map(|it| it.nodes.count_ones(..)).collect();
        let mut models: Vec<Model> = Vec::new();
        for (position, node) in cluster.nodes.iter().enumerate() {
            let partitions = (0..sizes.len()).filter(|&at| cluster.partitions[at].nodes[position]);
            let Some(partition) = partitions.clone().rev().max_by_key(|&at| sizes[at]) else {
                continue;
            };
            let gpu_partition = partitions.min_by_key(|&at| sizes[at])?;
            let resources = node.resources;
            let cpus_so_far =
                models.last().map_or(0, |last| last.cpus_so_far) + resources.cpus as usize;
            match models.last_mut() {
                Some(last)
                    if (last.resources, last.partition, last.gpu_partition)
                        == (resources, partition, gpu_partition) =>
                {
                    last.cpus_so_far = cpus_so_far;
                    last.alike += 1;
                }
                _ => models.push(Model {
                    resources,
                    cpus_so_far,
                    partition,
                    gpu_partition,
                    alike: 1,
                }),
            }
        }
        (!models.is_empty()).then_some(Self { cluster, users, models })
    }

    /// Draws jobs that ask for the share `load` of the CPUs.
    pub fn draw(&self, count: usize, load: f64, seed: Seed) -> (Vec<Job>, Vec<Needs>) {
        let mut rng = seed.rng();
        let (mut jobs, needs): (Vec<Job>, _) = (0..count).map(|_| self.draw_job(&mut rng)).unzip();
        spread_out(&mut jobs, load, &[self.cluster.site()], &mut rng);
        (jobs, needs)
    }

    fn draw_job(&self, rng: &mut Rng) -> (Job, Needs) {
        let user = user_draws(self.users)(rng);
        let cpu = rng.below(self.models[self.models.len() - 1].cpus_so_far);
        let model = &self.models[self.models.partition_point(|model| model.cpus_so_far <= cpu)];
        let Resources { cpus: node_cpus, memory, gpus } = model.resources;
        let width = draw_width(node_cpus * model.alike.min(2 * MOST_NODES), rng);
        let nodes = width.div_ceil(node_cpus);
        // A job on several nodes takes all of their CPUs.
        let cpus = width.min(node_cpus);
        let share = f64::from(cpus) / f64::from(node_cpus);
        let memory_share = (share * MEMORY_SHARES[rng.below(MEMORY_SHARES.len())]).min(1.0);
        let mut demand = Demand { nodes, ..Demand::of_cpus(cpus * nodes) };
        if self.cluster.counts_memory {
            demand.memory_per_node = (memory_share * f64::from(memory)) as u32;
        }
        let mut partition = model.partition;
        if gpus > 0 && rng.chance(GPU_SHARE) {
            demand.gpus_per_node = (share * f64::from(gpus)).ceil() as u32;
            partition = model.gpu_partition;
        }
        demand.is_exclusive = self.cluster.partitions[partition].is_exclusive;
        let limit = self.cluster.partitions[partition].max_time.unwrap_or(Time::MAX).max(1);
        let [run, estimate] = draw_times(rng).map(|time| time.min(limit));
        let class = user * self.cluster.partitions.len() as u32 + partition as u32;
        let deadline = Time::MAX;
        (
            Job {
                submit: 0,
                run,
                estimate,
                deadline,
                width: demand.cpus,
                user,
                home: 0,
                software: 0,
            },
            Needs {
                demand,
                class,
                is_possible: true,
                is_scored: true,
                throttle: None,
                cancel: None,
            },
        )
    }
}
