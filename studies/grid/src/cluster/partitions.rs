//! A cluster's partitions, from their definitions.

use std::collections::HashMap;

use gridsweep_core::{Error, Result, require};
use gridsweep_input::excerpt;

use super::nodes::Inventory;
use super::{Accounts, Amounts, Definition, NodeSet, Subject, Unmodelled, expand_hosts, values};
use crate::Time;

const MAX_PARTITIONS: usize = 1 << 12;

#[derive(Debug, Clone)]
pub struct Partition {
    /// It is empty for the one partition of a cluster that defines none, which takes every job.
    pub name: String,
    pub nodes: NodeSet,
    pub is_default: bool,
    /// Whether each job takes whole nodes.
    pub is_exclusive: bool,
    pub max_time: Option<Time>,
    pub max_nodes: Option<u32>,
    /// Jobs of a higher tier go first, whatever their priority.
    pub tier: u32,
    pub job_factor: u32,
    /// The position of the QOS whose limits it has.
    pub qos: Option<usize>,
    /// Without weights, a job is charged for its CPUs.
    pub billing_weights: Option<Amounts>,
}

/// The names that may stand in a list of nodes.
struct Names<'a> {
    inventory: &'a Inventory,
    sets: HashMap<&'a str, NodeSet>,
}

pub(super) fn define(
    definitions: &[Definition],
    inventory: &Inventory,
    accounts: &Accounts,
    unmodelled: &mut Unmodelled,
) -> Result<Vec<Partition>> {
    let mut names = Names { inventory, sets: HashMap::new() };
    for definition in Subject::NodeSet.among(definitions) {
        let place = &definition.place;
        require!(names.sets.len() < MAX_PARTITIONS, "{place}: past the limit of 4096 node sets");
        let mut set = inventory.those(|_| false);
        definition.read(unmodelled, |key, value, _| {
            match key {
                "nodes" => set.union_with(&names.nodes(value)?),
                "feature" => set.union_with(&inventory.those(|node| node.has_feature(value))),
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        names.sets.insert(&definition.name, set);
    }
    let mut partitions: Vec<Partition> = Vec::new();
    for definition in Subject::Partition.among(definitions) {
        let Definition { name, place, .. } = definition;
        require!(partitions.len() < MAX_PARTITIONS, "{place}: past the limit of 4096 partitions");
        require!(
            partitions.iter().all(|earlier| earlier.name != *name),
            "{place}: the partition {} is defined twice",
            excerpt(name)
        );
        let mut partition = Partition::new(name, inventory.those(|_| false));
        definition.read(unmodelled, |key, value, left_out| {
            match key {
                "nodes" => partition.nodes = names.nodes(value)?,
                "qos" => {
                    partition.qos = accounts.qos_named(value);
                    if partition.qos.is_none() && !value.eq_ignore_ascii_case("n/a") {
                        left_out.push(format!("{value} (which no --qos file has)"));
                    }
                }
                _ => return partition.set(key, value, left_out),
            }
            Ok(true)
        })?;
        partitions.push(partition);
    }
    if partitions.is_empty() {
        partitions.push(Partition::new("", inventory.those(|_| true)));
    }
    Ok(partitions)
}

impl Names<'_> {
    fn nodes(&self, list: &str) -> Result<NodeSet> {
        let is_all = list.eq_ignore_ascii_case("all");
        let mut nodes = self.inventory.those(|_| is_all);
        if is_all {
            return Ok(nodes);
        }
        for name in expand_hosts(list)? {
            match (self.sets.get(&*name), self.inventory.position(&name)) {
                (Some(set), _) => nodes.union_with(set),
                (None, Some(position)) => nodes.insert(position),
                _ => return Err(Error::new(format!("and no NodeName is {}", excerpt(&name)))),
            }
        }
        Ok(nodes)
    }
}

impl Partition {
    pub fn new(name: &str, nodes: NodeSet) -> Self {
        Self {
            name: name.to_owned(),
            nodes,
            is_default: false,
            is_exclusive: false,
            max_time: None,
            max_nodes: None,
            tier: 1,
            job_factor: 1,
            qos: None,
            billing_weights: None,
        }
    }

    /// Takes a setting whose key is in lower case, and gives whether it knows that key.
    pub fn set(&mut self, key: &str, value: &str, left_out: &mut Vec<String>) -> Result<bool> {
        match key {
            "default" => self.is_default = values::flag(value)?,
            "maxtime" => self.max_time = values::time_limit(value)?,
            "maxnodes" if values::is_unlimited(value) => self.max_nodes = None,
            "maxnodes" => self.max_nodes = Some(values::whole(value)?),
            "minnodes" => return Ok(values::whole(value)? <= 1),
            "state" if !value.eq_ignore_ascii_case("up") => left_out.push(value.to_owned()),
            "prioritytier" => self.tier = values::whole(value)?,
            "priorityjobfactor" => self.job_factor = values::whole(value)?,
            "priority" => {
                self.tier = values::whole(value)?;
                self.job_factor = self.tier;
            }
            "tresbillingweights" => {
                let weights = Amounts::weights(value, left_out)?;
                self.billing_weights = (!value.is_empty()).then_some(weights);
            }
            "oversubscribe" | "shared" => {
                self.is_exclusive = value.eq_ignore_ascii_case("exclusive");
                return Ok(self.is_exclusive);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
