//! Slurm's main scheduler, which starts jobs in strict order.
//!
//! When a job finds no room, nothing else starts on any node of its partition in that pass. A job
//! that only a limit holds back is passed over.

use super::books::Books;
use super::nodes_of;
use super::queue::{Queue, Waiting};
use crate::Grid;
use crate::cluster::NodeSet;

/// Tries at most `depth` jobs, and gives those that it started.
pub fn main_pass(grid: &mut Grid, queue: &Queue, books: &mut Books, depth: usize) -> Vec<Waiting> {
    let mut started = Vec::new();
    let mut closed = NodeSet::with_capacity(nodes_of(grid).cluster.nodes.len());
    let mut tried_in_partition = vec![0; books.partitions.len()];
    let mut scan = queue.scan();
    for _ in 0..depth {
        let Some(waiting) = scan.next() else { break };
        let nodes = nodes_of(grid);
        let rules = &books.rules.passes;
        tried_in_partition[waiting.partition] += 1;
        let is_deepest = tried_in_partition[waiting.partition] == rules.partition_job_depth;
        let mut is_blocking = rules.assoc_limit_stop;
        if books.ledger.allows_another_job(waiting.class) {
            match nodes.fit(waiting.job, |node| !closed[node as usize]) {
                None => is_blocking = true,
                Some(shares) if books.allow(nodes, waiting, &shares) => {
                    books.start(grid, waiting.job, shares);
                    started.push(*waiting);
                    is_blocking = false;
                }
                Some(_) => {}
            }
        }
        if is_blocking && books.may_reserve(waiting, grid.now()) {
            closed.union_with(&books.partitions[waiting.partition].nodes);
            scan.drop_partition();
        } else if is_deepest {
            scan.drop_partition();
        }
    }
    started
}
