//! A cluster's nodes, from their definitions.

use std::collections::HashMap;
use std::sync::Arc;

use gridsweep_core::{Result, find_named, require};
use gridsweep_input::excerpt;

use super::{Definition, NodeSet, Partition, Resources, Subject, Unmodelled, expand_hosts, values};

pub const MAX_NODES: usize = 1 << 17;

#[derive(Debug, Clone)]
pub struct Node {
    pub name: String,
    /// Its memory is 0 if that is not known.
    pub resources: Resources,
    /// Nodes of a lower weight are chosen first.
    pub weight: u32,
    /// In lower case. A type of GPU is among them, as `gpu:a100`.
    pub features: Arc<[String]>,
}

/// Every node that is defined, while a cluster is being made.
#[derive(Default)]
pub(super) struct Inventory {
    pub nodes: Vec<Node>,
    positions: HashMap<String, usize>,
    /// How many nodes the cluster has of each. That is 1, unless it is down or has been scaled.
    copies: Vec<usize>,
}

/// The settings of one line of nodes.
#[derive(Default)]
struct Hardware {
    cpus: Option<u32>,
    boards: Option<u32>,
    sockets: Option<u32>,
    sockets_per_board: Option<u32>,
    cores_per_socket: Option<u32>,
    threads_per_core: Option<u32>,
    reserved_cores: u32,
    memory: f64,
    reserved_memory: f64,
    gpus: u32,
    gpu_types: Vec<String>,
    features: Vec<String>,
    weight: Option<u32>,
    is_down: bool,
}

pub(super) fn define(definitions: &[Definition], unmodelled: &mut Unmodelled) -> Result<Inventory> {
    let mut inventory = Inventory::default();
    for definition in Subject::Nodes.among(definitions) {
        let mut hardware = Hardware::default();
        definition.read(unmodelled, |key, value, left_out| hardware.set(key, value, left_out))?;
        let resources = hardware.resources().map_err(|cause| definition.fault(cause))?;
        let features: Arc<[String]> = [hardware.features, hardware.gpu_types].concat().into();
        let hosts = expand_hosts(&definition.name).map_err(|cause| {
            definition.fault(format!("NodeName is {}, {cause}", excerpt(&definition.name)))
        })?;
        let place = &definition.place;
        require!(
            inventory.nodes.len() + hosts.len() <= MAX_NODES,
            "{place}: the cluster is past the limit of {MAX_NODES} nodes"
        );
        for name in hosts {
            let earlier = inventory.positions.insert(name.clone(), inventory.nodes.len());
            require!(earlier.is_none(), "{place}: the node {} is defined twice", excerpt(&name));
            let weight = hardware.weight.unwrap_or(1);
            inventory.nodes.push(Node { name, resources, weight, features: features.clone() });
            inventory.copies.push((!hardware.is_down).into());
        }
    }
    Ok(inventory)
}

/// Multiplies the number of the nodes that a definition names, or of all if it names none. Each
/// *kind*, which is the nodes that are alike and in the same partitions, is scaled by itself.
pub(super) fn scale(
    definition: &Definition,
    inventory: &mut Inventory,
    partitions: &[Partition],
) -> Result<()> {
    let mut factor = 1.0;
    definition.read(&mut Unmodelled::default(), |_, value, _| {
        factor = values::number(value)?;
        Ok(true)
    })?;
    let chosen = inventory.called(&definition.name, partitions);
    let mut kinds: HashMap<_, Vec<usize>> = HashMap::new();
    for position in chosen.map_err(|cause| definition.fault(cause))?.ones() {
        let Node { resources, weight, features, .. } = &inventory.nodes[position];
        let memberships: Vec<bool> = partitions.iter().map(|it| it.nodes[position]).collect();
        if inventory.copies[position] > 0 {
            kinds.entry((resources, weight, features, memberships)).or_default().push(position);
        }
    }
    let mut kinds: Vec<Vec<usize>> = kinds.into_values().collect();
    kinds.sort();
    // What rounding takes from one kind goes to the next, so that many small kinds also grow.
    let mut wanted = 0.0;
    let mut given = 0;
    for kind in kinds {
        wanted += factor * kind.iter().map(|&at| inventory.copies[at]).sum::<usize>() as f64;
        require!(
            wanted <= MAX_NODES as f64,
            "{}: it takes the cluster past the limit of {MAX_NODES} nodes",
            definition.place
        );
        let count = wanted.round() as usize - given;
        given += count;
        for (rank, &position) in kind.iter().enumerate() {
            let extra = usize::from(rank < count % kind.len());
            inventory.copies[position] = count / kind.len() + extra;
        }
    }
    Ok(())
}

impl Node {
    pub fn has_feature(&self, feature: &str) -> bool {
        self.features.iter().any(|own| own.eq_ignore_ascii_case(feature))
    }

    /// Its name up to the first digit.
    fn stem(&self) -> &str {
        let stem = self.name.split(|character: char| character.is_ascii_digit()).next();
        stem.unwrap_or_default().trim_end_matches(['-', '_'])
    }
}

impl Inventory {
    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    /// Leaves out the nodes that are in no partition, such as those for logging in.
    pub fn keep_those_of(&mut self, partitions: &[Partition]) {
        for (position, copies) in self.copies.iter_mut().enumerate() {
            if partitions.iter().all(|partition| !partition.nodes[position]) {
                *copies = 0;
            }
        }
    }

    /// The nodes that pass a test.
    pub fn those(&self, passes: impl Fn(&Node) -> bool) -> NodeSet {
        let mut set = NodeSet::with_capacity(self.nodes.len());
        set.extend((0..self.nodes.len()).filter(|&at| passes(&self.nodes[at])));
        set
    }

    /// The nodes that a user means by the stem of their names, a list of them, their partition or a
    /// feature, in that order. The empty name means all.
    fn called(&self, name: &str, partitions: &[Partition]) -> Result<NodeSet> {
        let hosts: Option<NodeSet> = expand_hosts(name)
            .ok()
            .and_then(|hosts| hosts.iter().map(|host| self.position(host)).collect());
        let partition = partitions.iter().find(|partition| partition.name == name);
        let readings = [
            Some(self.those(|node| name.is_empty() || node.stem() == name)),
            hosts,
            partition.map(|partition| partition.nodes.clone()),
            Some(self.those(|node| node.has_feature(name))),
        ];
        if let Some(nodes) = readings.into_iter().flatten().find(|nodes| !nodes.is_clear()) {
            return Ok(nodes);
        }
        let features = self.nodes.iter().flat_map(|node| node.features.iter().map(String::as_str));
        let mut known: Vec<&str> = self.nodes.iter().map(Node::stem).chain(features).collect();
        known.extend(partitions.iter().filter(|it| !it.nodes.is_clear()).map(|it| &*it.name));
        known.sort_unstable();
        known.dedup();
        self.called(known[find_named("kind of node", name, known.iter().copied())?], partitions)
    }

    /// The nodes that the cluster has in the end. The partitions are changed to match.
    pub fn in_service(self, partitions: &mut [Partition]) -> Vec<Node> {
        let mut nodes = Vec::new();
        let mut originals = Vec::new();
        for (position, (node, copies)) in self.nodes.into_iter().zip(self.copies).enumerate() {
            for copy in 0..copies {
                let suffix = if copy == 0 { String::new() } else { format!("+{copy}") };
                nodes.push(Node { name: format!("{}{suffix}", node.name), ..node.clone() });
                originals.push(position);
            }
        }
        for partition in partitions {
            let mut members = NodeSet::with_capacity(nodes.len());
            members.extend((0..nodes.len()).filter(|&at| partition.nodes[originals[at]]));
            partition.nodes = members;
        }
        nodes
    }
}

impl Hardware {
    fn set(&mut self, key: &str, value: &str, left_out: &mut Vec<String>) -> Result<bool> {
        let count = || values::whole(value).map(Some);
        match key {
            "cpus" | "procs" => self.cpus = count()?,
            "boards" => self.boards = count()?,
            "sockets" => self.sockets = count()?,
            "socketsperboard" => self.sockets_per_board = count()?,
            "corespersocket" => self.cores_per_socket = count()?,
            "threadspercore" => self.threads_per_core = count()?,
            "corespeccount" => self.reserved_cores = values::whole(value)?,
            "realmemory" => self.memory = values::megabytes(value)?,
            "memspeclimit" => self.reserved_memory = values::megabytes(value)?,
            "weight" => self.weight = count()?,
            "feature" | "features" => {
                self.features = values::list(value).map(str::to_lowercase).collect();
            }
            "gres" => self.set_gres(value, left_out)?,
            "state" => {
                let states = ["down", "drain", "fail", "future"];
                self.is_down = states.iter().any(|state| value.to_lowercase().starts_with(state));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Reads a list such as `gpu:a100:4(S:0,1),mps:400`.
    fn set_gres(&mut self, list: &str, left_out: &mut Vec<String>) -> Result<()> {
        self.gpus = 0;
        self.gpu_types.clear();
        let outside_brackets: String = list.split(['(', ')']).step_by(2).collect();
        for item in values::list(&outside_brackets.to_lowercase()) {
            let mut parts: Vec<&str> = item.split(':').collect();
            if parts[0] != "gpu" {
                left_out.push(parts[0].to_owned());
                continue;
            }
            let count = parts.pop_if(|last| last.bytes().all(|byte| byte.is_ascii_digit()));
            self.gpus = self.gpus.saturating_add(count.map_or(Ok(1), values::whole)?);
            self.gpu_types.extend(parts.get(1).map(|model| format!("gpu:{model}")));
        }
        if self.gpu_types.len() > 1 {
            left_out.push("several types of GPU in one node".to_owned());
        }
        Ok(())
    }

    fn resources(&self) -> Result<Resources> {
        let or_one = |count: Option<u32>| f64::from(count.unwrap_or(1));
        let sockets = self.sockets.map(f64::from);
        let sockets = sockets.unwrap_or(or_one(self.boards) * or_one(self.sockets_per_board));
        let cores = sockets * or_one(self.cores_per_socket);
        let cpus = self.cpus.map_or(cores * or_one(self.threads_per_core), f64::from);
        // `CPUs` may count cores, though they have several threads.
        let cpus_per_core = if cpus == cores { 1.0 } else { or_one(self.threads_per_core) };
        let cpus = cpus - f64::from(self.reserved_cores) * cpus_per_core;
        require!((1.0..=65_535.0).contains(&cpus), "a node has 1 to 65535 CPUs, not {cpus}");
        require!(self.gpus <= 65_535, "a node has at most 65535 GPUs, not {}", self.gpus);
        let memory = (self.memory - self.reserved_memory).max(0.0);
        require!(memory < 2e9, "a node's memory is in MB, and {memory} is past the limit of 2e9");
        Ok(Resources { cpus: cpus as u32, memory: memory as u32, gpus: self.gpus })
    }
}
