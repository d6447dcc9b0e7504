//! Slurm's backfill scheduler.

use std::collections::HashMap;

use super::books::Books;
use super::nodes_of;
use super::plan::Plan;
use super::queue::{Queue, Waiting};
use crate::Grid;
use crate::engine::Nodes;

/// Whose jobs a limit on a pass's depth counts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Group {
    Partition(usize),
    Association(usize),
    User(u32),
    UserInPartition(u32, usize),
}

pub fn backfill_pass(grid: &mut Grid, queue: &Queue, books: &mut Books) -> Vec<Waiting> {
    let jobs = jobs_to_try(grid, queue, books);
    let now = grid.now();
    let mut plan = Plan::new(nodes_of(grid), now, &books.rules.passes);
    let mut started = Vec::new();
    let mut unstarted_in_partition = vec![0; books.partitions.len()];
    let mut end = jobs.len();
    let could_start = |nodes: &Nodes, plan: &Plan, waiting: &Waiting| plan.could_start(nodes, waiting);
    for position in 0.. {
        let nodes = nodes_of(grid);
        while end > position && !could_start(nodes, &plan, jobs[end - 1]) {
            end -= 1;
        }
        if position >= end || started.len() == books.rules.passes.bf_max_job_start {
            break;
        }
        let waiting = jobs[position];
        if !books.ledger.allows_another_job(waiting.class) {
            continue;
        }
        let Some((start, shares)) = plan.earliest(nodes, waiting) else { continue };
        let is_allowed = books.allow(nodes, waiting, &shares);
        if start == now && is_allowed {
            plan.occupy(nodes, waiting, &shares);
            books.start(grid, waiting.job, shares);
            started.push(*waiting);
        } else if (is_allowed || books.rules.passes.assoc_limit_stop)
            && books.may_reserve(waiting, now)
            && unstarted_in_partition[waiting.partition] < books.rules.passes.bf_job_part_count_reserve
        {
            unstarted_in_partition[waiting.partition] += 1;
            plan.reserve(start, waiting.limit, &shares);
        }
    }
    started
}

/// The jobs that are within the pass's limits on depth, in order.
fn jobs_to_try<'a>(grid: &Grid, queue: &'a Queue, books: &Books) -> Vec<&'a Waiting> {
    let rules = &books.rules.passes;
    let mut counts: HashMap<Group, usize> = HashMap::new();
    let mut is_within_depth = |waiting: &Waiting| {
        let user = grid.request(waiting.job).user;
        let mut groups = [
            (Group::UserInPartition(user, waiting.partition), rules.bf_max_job_user_part),
            (Group::Partition(waiting.partition), rules.bf_max_job_part),
            (Group::Association(waiting.association), rules.bf_max_job_assoc),
            (Group::User(user), rules.bf_max_job_user),
        ]
        .into_iter()
        .filter(|&(_, most)| most < usize::MAX);
        let is_within = groups.clone().all(|(group, most)| counts.get(&group) < Some(&most));
        for (group, _) in groups.by_ref().filter(|_| is_within) {
            *counts.entry(group).or_default() += 1;
        }
        is_within
    };
    let runnable = queue.scan().filter(|waiting| books.ledger.allows_another_job(waiting.class));
    runnable.filter(|waiting| is_within_depth(waiting)).take(rules.bf_max_job_test).collect()
}
