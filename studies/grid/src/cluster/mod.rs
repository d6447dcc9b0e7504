//! A real cluster: nodes that jobs share, partitions, accounts and limits.
//!
//! Every file that describes one is read into [`Definition`]s, which are in Slurm's own terms.
//! [`Cluster::new`] checks them and works out what follows. [`ClusterJobs`] then holds what one
//! instance's jobs need of it, and [`best_fit`] chooses a job's nodes.

mod accounts;
mod amounts;
mod class;
mod constraint;
mod definition;
mod demand;
mod fit;
mod hosts;
mod jobs;
mod limits;
mod nodes;
mod partitions;
mod pool;
mod quotas;
mod rules;
pub(crate) mod values;

pub(crate) use accounts::{Accounts, Association, ROOT};
pub(crate) use amounts::{Amounts, Tres};
pub(crate) use class::{Class, ClassNames};
pub(crate) use definition::{Definition, Place, Subject, Unmodelled};
pub(crate) use demand::{Demand, Resources, Share};
pub(crate) use fit::{Offer, best_fit};
use gridsweep_core::{Result, require};
pub(crate) use hosts::expand_hosts;
pub use jobs::ClusterJobs;
pub(crate) use jobs::{Needs, PastUse, Throttle, Underway};
pub(crate) use limits::Limits;
pub(crate) use nodes::{MAX_NODES, Node};
pub(crate) use partitions::Partition;
pub(crate) use quotas::OneJob;
pub(crate) use rules::{PARAMETERS, PriorityRules, Rules};

use crate::Site;
use crate::world::MAX_PROCESSORS;

/// A set of nodes, by their positions in the cluster.
pub(crate) type NodeSet = fixedbitset::FixedBitSet;

/// All that is known of a cluster before its jobs arrive.
#[derive(Debug)]
pub(crate) struct Cluster {
    pub nodes: Vec<Node>,
    /// The CPUs of the largest.
    pub most_cpus: u32,
    /// There is at least one.
    pub partitions: Vec<Partition>,
    pub accounts: Accounts,
    pub classes: Vec<Class>,
    pub rules: Rules,
    /// Whether jobs hold the memory that they ask for.
    pub counts_memory: bool,
    /// What it was made from.
    pub definitions: Vec<Definition>,
    /// What those say that affects scheduling, and is left out here.
    pub unmodelled: Unmodelled,
}

/// How nodes are given out, as `SelectType` and its parameters say.
#[derive(Clone, Copy)]
struct Selection {
    counts_memory: bool,
    takes_whole_nodes: bool,
}

impl Cluster {
    /// The cluster that the definitions describe, with a class for each of `class_names`.
    pub fn new(definitions: Vec<Definition>, class_names: &[ClassNames]) -> Result<Self> {
        let mut unmodelled = Unmodelled::default();
        let mut rules = Rules::default();
        let mut selection = Selection { counts_memory: true, takes_whole_nodes: false };
        for definition in Subject::Cluster.among(&definitions) {
            definition.read(&mut unmodelled, |key, value, left_out| match key {
                "selecttype" | "selecttypeparameters" => {
                    selection.set(key, value, left_out);
                    Ok(true)
                }
                _ => rules.set(key, value, left_out),
            })?;
        }
        let mut accounts = Accounts::new(&definitions, &mut unmodelled)?;
        let mut nodes = nodes::define(&definitions, &mut unmodelled)?;
        let mut partitions = partitions::define(&definitions, &nodes, &accounts, &mut unmodelled)?;
        nodes.keep_those_of(&partitions);
        for definition in Subject::Scale.among(&definitions) {
            nodes::scale(definition, &mut nodes, &partitions)?;
        }
        for partition in &mut partitions {
            partition.is_exclusive |= selection.takes_whole_nodes;
        }
        let mut nodes = nodes.in_service(&mut partitions);
        if let Some(scale) = Subject::Scale.among(&definitions).next() {
            require!(!nodes.is_empty(), "{}: it leaves the cluster no node", scale.place);
        }
        require!(!nodes.is_empty(), "the cluster has no node that is up and in a partition");
        let cpus: u64 = nodes.iter().map(|node| u64::from(node.resources.cpus)).sum();
        require!(cpus <= MAX_PROCESSORS.into(), "its {cpus} CPUs are past the limit of 2^24");
        let classes = class::resolve(class_names, &nodes, &partitions, &mut accounts)?;
        let counts_memory =
            selection.counts_memory && nodes.iter().any(|node| node.resources.memory > 0);
        if counts_memory {
            // Slurm takes a node whose memory is not given to have 1 MB.
            for node in &mut nodes {
                node.resources.memory = node.resources.memory.max(1);
            }
        }
        Ok(Self {
            most_cpus: nodes.iter().map(|node| node.resources.cpus).fold(1, u32::max),
            nodes,
            partitions,
            accounts,
            classes,
            rules,
            counts_memory,
            definitions,
            unmodelled,
        })
    }

    /// The cluster as the one site of its world.
    pub fn site(&self) -> Site {
        Site {
            name: "0".to_owned(),
            processors: self.nodes.iter().map(|node| node.resources.cpus).sum(),
            nodes: self.nodes.len() as u32,
            speed: 1.0,
            software: 0,
        }
    }

    /// The partition of a class, unless the cluster lacks it.
    pub fn partition_of(&self, class: u32) -> Option<&Partition> {
        Some(&self.partitions[self.classes[class as usize].partition?])
    }

    /// Whether a job of a class would find room if nothing else ran.
    pub fn could_hold(&self, class: u32, demand: &Demand) -> bool {
        let nodes = self.classes[class as usize].nodes.ones();
        let whole = nodes.map(|node| self.nodes[node].resources);
        demand.is_met_by(whole.map(|whole| demand.usable_cpus(whole, whole)))
    }
}

impl Selection {
    fn set(&mut self, key: &str, value: &str, left_out: &mut Vec<String>) {
        let words = value.to_lowercase();
        if key == "selecttype" {
            self.takes_whole_nodes = words == "select/linear";
            if !self.takes_whole_nodes && !words.starts_with("select/cons_") {
                left_out.push(value.to_owned());
            }
            return;
        }
        self.counts_memory = words.contains("memory");
        // A log shows the CPUs that a job was given, so the unit in which they are given is in it.
        let is_modelled = |word: &&str| {
            let starts = ["cr_cpu", "cr_core", "cr_socket", "cr_one_task", "cr_pack_nodes"];
            starts.iter().any(|start| word.to_lowercase().starts_with(start))
        };
        left_out.extend(values::list(value).filter(|word| !is_modelled(word)).map(str::to_owned));
    }
}
