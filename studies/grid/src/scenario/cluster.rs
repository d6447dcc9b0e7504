//! A scenario's cluster with nodes: its files, its scale, and what the user is told of it.

use gridsweep_core::{Error, Inputs, Result, Settings, keys, require};
use gridsweep_input::{ColumnChoices, Remarks, Source, counted};

use super::keys::*;
use crate::cluster::{Cluster, Definition, Place, Subject, values};
use crate::files::cluster::{read_accounts, read_nodes, read_qos, read_slurm_conf};

/// The cluster that the scenario's files describe, if it has one, with no classes and unscaled.
pub fn read(
    values: &mut Settings,
    inputs: &Inputs,
    choices: &ColumnChoices,
    remarks: &mut Remarks,
) -> Result<Option<Cluster>> {
    let mut definitions = if let Some(path) = values.get(&SLURM_CONF) {
        values.exclude(keys![NODES_FILE], "beside `slurm_conf`")?;
        let conf = read_slurm_conf(&path)?;
        remarks.include(conf.included);
        conf.definitions
    } else if let Some(table) = Source::of(&NODES_FILE, values, inputs) {
        read_nodes(&table, choices, remarks)?
    } else {
        let context = "without `slurm_conf` or `nodes_file`";
        values.exclude(keys![ACCOUNTS_FILE, QOS_FILE, NODE_SCALE], context)?;
        return Ok(None);
    };
    let of_sites = keys![PROCESSORS, SITES, SPEED_RATIO, SITES_FILE, SOFTWARE_SHARE];
    let of_failures = keys![
        FAULT_RATE,
        OUTAGE_RATE,
        LINK_RATE,
        SLOWNESS_RATE,
        REPAIR_TIME,
        OUTAGES_FILE,
        RETRIES
    ];
    values.exclude(&[of_sites, of_failures].concat(), "on a cluster with nodes")?;
    if let Some(path) = values.get(&QOS_FILE) {
        definitions.extend(read_qos(&path)?);
    }
    if let Some(path) = values.get(&ACCOUNTS_FILE) {
        definitions.extend(read_accounts(&path)?);
    }
    let cluster = Cluster::new(definitions, &[])?;
    for (file, settings) in &cluster.unmodelled.0 {
        remarks.leave_out(file.as_ref().as_ref(), settings);
    }
    let has_limits = || {
        let mut associations = cluster.accounts.associations.iter();
        associations.any(|it| it.limits.is_any())
            || cluster.accounts.qos.iter().any(|it| it.limits.is_any())
    };
    if let Some(path) = values.get(&SLURM_CONF).or(values.get(&NODES_FILE))
        && has_limits()
    {
        if cluster.rules.enforces_limits {
            remarks.leave_out(&path, &["limits under any policy but `slurm`".to_owned()]);
        } else {
            let note = "AccountingStorageEnforce lacks `limits`, so the limits do not apply";
            remarks.note(&path, note);
        }
    }
    Ok(Some(cluster))
}

/// The changes that `node_scale` asks for.
pub fn scales(values: &Settings) -> Result<Vec<Definition>> {
    let text = values.get(&NODE_SCALE);
    let mut scales = Vec::new();
    // A list of hosts may have commas, so an item ends only after its factor.
    let mut rest = text.trim();
    while !rest.is_empty() {
        let (name, after) = rest.split_once(['=', ':']).unwrap_or(("", rest));
        let (factor, after) = after.split_once(',').unwrap_or((after, ""));
        let factor = values::number(factor.trim()).map_err(|_| {
            Error::new(format!(
                "`node_scale` must be a factor such as 1.25, or a kind of node with its factor \
                 such as \"gpu=2\", not {text:.40}"
            ))
        })?;
        require!(scales.len() < 64, "`node_scale` is limited to 64 kinds of node");
        if factor != 1.0 || !name.is_empty() {
            let scale = Definition::new(Subject::Scale, name.trim(), Place::named("`node_scale`"));
            scales.push(scale.with("Factor", factor));
        }
        rest = after.trim();
    }
    Ok(scales)
}

/// What a cluster has, in a few words.
pub fn summary(cluster: &Cluster) -> String {
    let gpus: usize = cluster.nodes.iter().map(|node| node.resources.gpus as usize).sum();
    format!(
        "{} with {} and {}, in {}",
        counted(cluster.nodes.len(), "node"),
        counted(cluster.site().processors as usize, "CPU"),
        counted(gpus, "GPU"),
        counted(cluster.partitions.len(), "partition")
    )
}
