//! What a log says that a job asked of a cluster's nodes, and the demand that follows from it.
//!
//! A log does not hold the whole request, so some of it is inferred from what the job was given.

use crate::Time;
use crate::cluster::{Amounts, Cluster, Demand, Resources, Throttle, Tres};

/// An amount is 0 where the log does not say. Texts are numbers among the trace's.
#[derive(Debug, Clone, Copy, Default)]
pub struct Asked {
    pub asked: Size,
    pub given: Size,
    /// Whether the log says that its memory was asked for each CPU, or for each node.
    pub is_memory_per_cpu: Option<bool>,
    /// Whether it asked for all the memory of each node, and the log does not say how much that
    /// was.
    pub takes_all_memory: bool,
    /// The CPUs of each task, if it named a number of tasks and left the nodes open.
    pub task_cpus: Option<u32>,
    pub is_exclusive: bool,
    pub has_no_limit: bool,
    pub qos: u32,
    pub constraint: u32,
    pub node_list: u32,
    pub throttle: Option<Throttle>,
    /// How long after its arrival the throttle held it back. Its recorded wait began then.
    pub held: Time,
    pub course: Course,
}

/// A job's amounts on all of its nodes together. Memory is in MB.
#[derive(Debug, Clone, Copy, Default)]
pub struct Size {
    pub cpus: u32,
    pub nodes: u32,
    pub gpus: u32,
    pub memory: f64,
}

/// What became of a job.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Course {
    #[default]
    Ran,
    /// It was still running when the log ended.
    Running,
    /// It was cancelled, after it had waited so long.
    Cancelled(Time),
    /// It had waited so long when the log ended.
    Waiting(Time),
}

impl Asked {
    /// The demand of a job of this class, which the log shows with `width` CPUs. It is the request
    /// if the cluster can meet that, and otherwise the shape that the job ran in.
    pub fn demand(&self, width: u32, class: u32, cluster: &Cluster) -> Demand {
        let partition = cluster.partition_of(class);
        let has_more_cpus = (1..width).contains(&self.asked.cpus);
        let is_exclusive = self.is_exclusive
            || partition.is_some_and(|partition| partition.is_exclusive)
            || (has_more_cpus && self.has_whole_nodes(width, class, cluster));
        // Any other job may have been given more CPUs than it asked for, as whole cores.
        let cpus = if is_exclusive && has_more_cpus { self.asked.cpus } else { width };
        let asked_nodes = if self.asked.nodes > 0 { self.asked.nodes } else { self.given.nodes };
        let spreads = self.task_cpus.is_some() || self.given.nodes > asked_nodes;
        let as_asked = self.shaped(cpus, if spreads { 0 } else { asked_nodes }, self.asked);
        let as_given = self.shaped(cpus, self.given.nodes, self.given);
        let mut shapes = [as_asked, as_given, self.shaped(cpus, 0, self.asked)].map(|shape| {
            let mut shape = Demand { is_exclusive, ..shape };
            if self.takes_all_memory {
                shape.memory_per_node = least_of(class, cluster, |node| node.memory);
            }
            let without_memory = Demand { memory_per_node: 0, memory_per_cpu: 0, ..shape };
            if cluster.counts_memory { shape } else { without_memory }
        });
        // GPUs that were asked for the whole job are not needed again on each further node.
        if spreads && self.given.nodes > 1 && (1..=self.asked.gpus).contains(&self.given.gpus) {
            shapes.swap(0, 1);
        }
        shapes.into_iter().find(|shape| cluster.could_hold(class, shape)).unwrap_or(shapes[0])
    }

    /// Whether `width` is all the CPUs of as many nodes as it was given, as far as sizes tell.
    fn has_whole_nodes(&self, width: u32, class: u32, cluster: &Cluster) -> bool {
        let smallest = least_of(class, cluster, |node| node.cpus);
        u64::from(width) >= u64::from(smallest) * u64::from(self.given.nodes.max(1))
    }

    /// A demand for CPUs on so many nodes, or on any number if that is 0, with the rest of `size`.
    fn shaped(&self, cpus: u32, nodes: u32, size: Size) -> Demand {
        let size = if size.memory == 0.0 && size.gpus == 0 { self.asked_or_given() } else { size };
        let mut demand = Demand { nodes: nodes.min(cpus), ..Demand::of_cpus(cpus) };
        if nodes == 0 {
            demand.task_cpus = self.task_cpus.filter(|&it| cpus.is_multiple_of(it)).unwrap_or(1);
        }
        let counted_nodes = if size.nodes > 0 { size.nodes } else { nodes.max(1) };
        demand.gpus_per_node = size.gpus.div_ceil(counted_nodes);
        let grew_with_nodes = self.given.nodes > self.asked.nodes.max(1)
            && self.given.memory > self.asked.memory
            && self.given.cpus == self.asked.cpus;
        let grew_with_cpus = self.given.cpus > self.asked.cpus
            && self.given.memory > self.asked.memory
            && self.asked.memory > 0.0;
        let is_per_cpu = grew_with_cpus || (nodes == 0 && !grew_with_nodes);
        if self.is_memory_per_cpu.unwrap_or(is_per_cpu) {
            let counted_cpus = if size.cpus > 0 { size.cpus } else { cpus };
            demand.memory_per_cpu = (size.memory / f64::from(counted_cpus)) as u32;
        } else {
            demand.memory_per_node = (size.memory / f64::from(counted_nodes)) as u32;
        }
        demand
    }

    fn asked_or_given(&self) -> Size {
        if self.asked.memory > 0.0 || self.asked.gpus > 0 { self.asked } else { self.given }
    }

    /// What it held while it ran with `width` CPUs, for its usage.
    pub fn held_amounts(&self, width: u32) -> Amounts {
        let Size { gpus, memory, .. } =
            if self.given.memory > 0.0 { self.given } else { self.asked_or_given() };
        let mut amounts = Amounts::ZERO;
        amounts[Tres::Cpus] = width.into();
        amounts[Tres::Memory] = memory;
        amounts[Tres::Gpus] = gpus.into();
        amounts[Tres::Nodes] = self.given.nodes.max(1).into();
        amounts
    }
}

/// The least amount that any node of a class has.
fn least_of(class: u32, cluster: &Cluster, amount: fn(Resources) -> u32) -> u32 {
    let nodes = cluster.classes[class as usize].nodes.ones();
    nodes.map(|node| amount(cluster.nodes[node].resources)).min().unwrap_or(0)
}
