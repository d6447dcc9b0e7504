//! Slurm's backfill scheduler.
//!
//! A pass goes through the queue in order, and finds each job's earliest start in its [`Plan`]. The
//! job starts if that is now, and otherwise reserves its nodes. The plan is thrown away afterwards,
//! so the pass ends as soon as none of the remaining jobs might start now.

use gridsweep_core::SimdLevel;
use rustc_hash::FxHashMap;

use super::books::Books;
use super::nodes_of;
use super::plan::Plan;
use super::queue::{Queue, Waiting};
use crate::{Grid, Time};

/// Whose jobs a limit on a pass's depth counts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Group {
    Partition(usize),
    Association(usize),
    User(u32),
    UserInPartition(u32, usize),
}

/// Gives the jobs that it started.
pub fn backfill_pass(
    grid: &mut Grid,
    queue: &Queue,
    books: &mut Books,
    plan: &mut dyn Plan,
    simd: SimdLevel,
) -> Vec<Waiting> {
    let rules = books.rules.passes.clone();
    let now = grid.now();
    let rounded = |time: Time| time - time.rem_euclid(rules.bf_resolution);
    let mut jobs = &jobs_to_try(grid, queue, books)[..];
    plan.begin(nodes_of(grid), now..now + rules.bf_window + 1, simd);
    let mut started = Vec::new();
    let mut reserved_in_partition = vec![0; books.partitions.len()];
    while started.len() < rules.bf_max_job_start {
        let nodes = nodes_of(grid);
        let Some(last) = jobs.iter().rposition(|job| plan.might_start_now(nodes, job)) else {
            break;
        };
        let waiting = jobs[0];
        jobs = &jobs[1..=last];
        if !books.ledger.allows_another_job(waiting.class) {
            continue;
        }
        let Some((start, shares)) = plan.earliest(nodes, waiting) else { continue };
        let is_allowed = books.allow(nodes, waiting, &shares);
        let reserved = &mut reserved_in_partition[waiting.partition];
        if start == now && is_allowed {
            plan.start(nodes, waiting, &shares);
            books.start(grid, waiting.job, shares);
            started.push(*waiting);
        } else if (is_allowed || rules.assoc_limit_stop)
            && books.may_reserve(waiting, now)
            && *reserved < rules.bf_job_part_count_reserve
        {
            *reserved += 1;
            let end = rounded(start + waiting.limit.max(rules.bf_resolution));
            plan.reserve(rounded(start)..end, &shares);
        }
    }
    started
}

/// The jobs that are within the pass's limits on depth, in order.
fn jobs_to_try<'a>(grid: &Grid, queue: &'a Queue, books: &Books) -> Vec<&'a Waiting> {
    let rules = &books.rules.passes;
    let mut counts: FxHashMap<Group, usize> = FxHashMap::default();
    let mut jobs = Vec::with_capacity(queue.len().min(rules.bf_max_job_test));
    for waiting in queue.scan().filter(|it| books.ledger.allows_another_job(it.class)) {
        let user = || grid.request(waiting.job).user;
        let limits = [
            rules.bf_max_job_part.map(|most| (Group::Partition(waiting.partition), most)),
            rules.bf_max_job_assoc.map(|most| (Group::Association(waiting.association), most)),
            rules.bf_max_job_user.map(|most| (Group::User(user()), most)),
            (rules.bf_max_job_user_part)
                .map(|most| (Group::UserInPartition(user(), waiting.partition), most)),
        ];
        if limits.iter().flatten().any(|(group, most)| counts.get(group) == Some(most)) {
            continue;
        }
        for (group, _) in limits.into_iter().flatten() {
            *counts.entry(group).or_default() += 1;
        }
        jobs.push(waiting);
        if jobs.len() == rules.bf_max_job_test {
            break;
        }
    }
    jobs
}
