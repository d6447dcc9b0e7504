//! Classes of jobs. The jobs of a class have the same user, account, partition, QOS and
//! constraint, so all that follows from those is worked out once.

use std::collections::HashMap;
use std::sync::Arc;

use gridsweep_core::{Result, require};

use super::{Accounts, Node, NodeSet, Partition, constraint};

/// Each pair of a partition and a constraint has a set of nodes, and these take at most 256 MiB.
const MAX_SET_BITS: usize = 1 << 31;

/// What a log says. A name is empty where it says nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct ClassNames {
    pub user: String,
    pub account: String,
    pub partition: String,
    pub qos: String,
    pub constraint: String,
}

#[derive(Debug)]
pub struct Class {
    pub names: ClassNames,
    pub association: usize,
    /// It is `None` if the cluster has no partition of that name.
    pub partition: Option<usize>,
    pub qos: Option<usize>,
    /// The nodes that its jobs may run on.
    pub nodes: Arc<NodeSet>,
}

pub(super) fn resolve(
    class_names: &[ClassNames],
    nodes: &[Node],
    partitions: &[Partition],
    accounts: &mut Accounts,
) -> Result<Vec<Class>> {
    let default = partitions.iter().rposition(|partition| partition.is_default).unwrap_or(0);
    let mut sets: HashMap<(Option<usize>, &str), Arc<NodeSet>> = HashMap::new();
    let mut classes = Vec::new();
    for names in class_names {
        // A job that never started lists every partition that it was submitted to.
        let partition = match names.partition.split(',').next().unwrap_or_default() {
            "" => Some(default),
            name => partitions.iter().position(|it| it.name == name || it.name.is_empty()),
        };
        let set = sets.entry((partition, &names.constraint)).or_insert_with(|| {
            let mut set = NodeSet::with_capacity(nodes.len());
            let members = partition.iter().flat_map(|&at| partitions[at].nodes.ones());
            set.extend(members.filter(|&at| constraint::is_met(&names.constraint, &nodes[at])));
            Arc::new(set)
        });
        let association = accounts.association_of(names);
        let qos = accounts.qos_of(names, association);
        classes.push(Class {
            names: names.clone(),
            association,
            partition,
            qos,
            nodes: set.clone(),
        });
        require!(
            sets.len() * nodes.len() <= MAX_SET_BITS,
            "the jobs have too many different constraints for a cluster of {} nodes",
            nodes.len()
        );
    }
    Ok(classes)
}
