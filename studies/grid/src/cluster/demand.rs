//! What a job asks of nodes, and what it then holds.

use std::ops::{AddAssign, SubAssign};

use super::{Amounts, Node, Tres};

/// What a node has, or has free, or what a job holds of it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Resources {
    pub cpus: u32,
    /// In MB.
    pub memory: u32,
    pub gpus: u32,
}

/// The CPUs that a job has on one node.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Share {
    pub node: u32,
    pub cpus: u32,
}

/// A job's request. Memory is in MB.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Demand {
    pub cpus: u32,
    /// The nodes that share the CPUs evenly. It is 0 if the job may spread over any number.
    pub nodes: u32,
    /// A job that spreads takes a multiple of this many CPUs on each node.
    pub task_cpus: u32,
    pub memory_per_node: u32,
    pub memory_per_cpu: u32,
    pub gpus_per_node: u32,
    /// Whether it takes all of each node, however little it needs.
    pub is_exclusive: bool,
}

impl Demand {
    /// A demand for nothing but CPUs, anywhere.
    pub fn of_cpus(cpus: u32) -> Self {
        Self {
            cpus,
            nodes: 0,
            task_cpus: 1,
            memory_per_node: 0,
            memory_per_cpu: 0,
            gpus_per_node: 0,
            is_exclusive: false,
        }
    }

    /// A demand that has room on the same nodes, and needs only one of them.
    #[inline]
    pub fn for_one_node(&self) -> Self {
        let cpus = self.least().cpus;
        Self { cpus, nodes: self.nodes.min(1), ..*self }
    }

    /// The fewest nodes that could meet it, if none has more than `most_cpus`.
    #[inline]
    pub fn least_nodes(&self, most_cpus: u32) -> u32 {
        if self.nodes == 0 { self.cpus.div_ceil(most_cpus) } else { self.nodes }
    }

    /// The least that it needs on each of its nodes.
    #[inline]
    pub fn least(&self) -> Resources {
        let cpus = if self.nodes == 0 { self.task_cpus } else { self.cpus.div_ceil(self.nodes) };
        Resources { cpus, memory: self.memory_for(cpus), gpus: self.gpus_per_node }
    }

    #[inline]
    fn memory_for(&self, cpus: u32) -> u32 {
        self.memory_per_cpu.saturating_mul(cpus).saturating_add(self.memory_per_node)
    }

    /// How many CPUs it could use of a node that has `free` left of its `whole`. That is 0 if the
    /// node cannot take part.
    #[inline]
    pub fn usable_cpus(&self, free: Resources, whole: Resources) -> u32 {
        if !self.least().is_within(free) || (self.is_exclusive && free.cpus < whole.cpus) {
            return 0;
        }
        let with_memory = (free.memory - self.memory_per_node).checked_div(self.memory_per_cpu);
        let cpus = free.cpus.min(with_memory.unwrap_or(u32::MAX));
        cpus - cpus % self.task_cpus
    }

    /// How much a node with this many usable CPUs counts towards [`Self::size`].
    #[inline]
    pub fn worth(&self, usable_cpus: u32) -> u32 {
        if self.nodes == 0 { usable_cpus } else { usable_cpus.min(1) }
    }

    /// The nodes that it needs, or the CPUs if it spreads.
    #[inline]
    pub fn size(&self) -> u32 {
        if self.nodes == 0 { self.cpus } else { self.nodes }
    }

    /// Whether nodes with these numbers of usable CPUs are enough.
    #[inline]
    pub fn is_met_by(&self, mut usable_cpus: impl Iterator<Item = u32>) -> bool {
        let mut found = 0;
        usable_cpus.any(|cpus| {
            found += self.worth(cpus);
            found >= self.size()
        })
    }

    /// What it holds with this many CPUs of a node that has `whole`.
    #[inline]
    pub fn held(&self, cpus: u32, whole: Resources) -> Resources {
        let memory = self.memory_for(cpus);
        if self.is_exclusive {
            return Resources { memory: memory.min(whole.memory), ..whole };
        }
        Resources { cpus, memory, gpus: self.gpus_per_node }
    }

    /// What it asks for in all, before it has nodes.
    pub fn amounts(&self) -> Amounts {
        let nodes = f64::from(self.nodes.max(1));
        let cpus = f64::from(self.cpus);
        let memory =
            f64::from(self.memory_per_node) * nodes + f64::from(self.memory_per_cpu) * cpus;
        Amounts([cpus, memory, f64::from(self.gpus_per_node) * nodes, nodes, 0.0, 1.0])
    }

    /// What it holds in all, with these shares.
    pub fn amounts_with(&self, shares: &[Share], nodes: &[Node]) -> Amounts {
        let mut amounts = Amounts::ZERO;
        for &Share { node, cpus } in shares {
            amounts.add_node(self.held(cpus, nodes[node as usize].resources));
        }
        amounts[Tres::Jobs] = 1.0;
        amounts
    }
}

impl Amounts {
    /// Counts one node, and these resources of it.
    pub fn add_node(&mut self, resources: Resources) {
        self[Tres::Cpus] += f64::from(resources.cpus);
        self[Tres::Memory] += f64::from(resources.memory);
        self[Tres::Gpus] += f64::from(resources.gpus);
        self[Tres::Nodes] += 1.0;
    }
}

impl Resources {
    #[inline]
    pub fn is_within(self, other: Self) -> bool {
        (self.cpus <= other.cpus) & (self.memory <= other.memory) & (self.gpus <= other.gpus)
    }
}

impl AddAssign for Resources {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.cpus += other.cpus;
        self.memory += other.memory;
        self.gpus += other.gpus;
    }
}

impl SubAssign for Resources {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        self.cpus -= other.cpus;
        self.memory -= other.memory;
        self.gpus -= other.gpus;
    }
}
