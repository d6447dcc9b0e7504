//! The files that describe a cluster. Each is read into
//! [`Definition`](crate::cluster::Definition)s.

mod conf;
mod dump;
mod nodes;
mod qos;

pub(crate) use conf::read_slurm_conf;
pub(crate) use dump::read_accounts;
pub(crate) use nodes::{NODES_TABLE, read_nodes};
pub(crate) use qos::read_qos;

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}
