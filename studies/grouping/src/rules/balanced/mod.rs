//! This project's answer to the load imbalance that Kaur and Kaur's survey leaves open. Unlike the
//! survey's rules, it needs no `granularity` parameter.
//!
//! Each resource that is worth its dispatch gets one group. The lower bound's prices say which
//! those are, in what order, and where each job is cheapest. Moves and swaps then level the ends.

mod draft;

use std::ops::RangeInclusive;

use draft::Draft;
use gridsweep_core::{SimdLevel, Size};

use super::{BYTES_A_SORTED_JOB, Entry};
use crate::bound::{JobSample, Payment, earliest_payment};
use crate::problem::JobOrder;
use crate::{Broker, Job, Problem, grouper};

/// Up to this many resources x jobs, it is cheap to try every number of resources.
const SMALL_PROBLEM: usize = 1000;
/// Even on a small problem, at most this many resources are tried, unless the prices say that more
/// are worth using.
const MAX_RESOURCES_TRIED: usize = 32;

pub(super) fn entry() -> Entry {
    let summary = "One group for each resource worth using, all ending together";
    Entry::new("balanced", summary, |_| Ok(grouper(balanced)))
        .citation("This project")
        .cost("O(n·m)")
        .memory(|_, size| memory(size))
}

fn memory(size: Size) -> u64 {
    // The best draft and the one in hand each point to every job, from lists that may be half full.
    // There are two samples, of all the resources and of those chosen.
    (BYTES_A_SORTED_JOB + 32) * size.items + 2 * JobSample::bytes(size) + 512 * size.resources
}

fn balanced(problem: &Problem, broker: &mut Broker) {
    let every_resource: Vec<usize> = (0..problem.resources.len()).collect();
    let mut sample = JobSample::new(problem, &every_resource, broker.simd);
    let prices = sample.best_prices(|prices, cost| earliest_payment(problem, prices, cost));
    let payment = earliest_payment(problem, &prices, sample.cost(&prices));
    let worth_using = payment.ready.iter().flatten().count();
    // Prices tie for the resources that are not worth using, so their own speed decides among them.
    let quickest_first = sample.by_total_time();
    let mut jobs = Vec::new();
    problem.sort_jobs(JobOrder::Longest, &mut jobs);

    let mut best: Option<Draft> = None;
    for count in counts_to_try(problem, worth_using) {
        let mut chosen = quickest_first[..count].to_vec();
        make_room_for_every_job(problem, &mut chosen);
        // The dearest resource gets the first dispatch.
        chosen.sort_by(|&a, &b| prices[b].total_cmp(&prices[a]));
        let draft = draft_on(problem, &chosen, &jobs, broker.simd);
        if best.as_ref().is_none_or(|best| draft.makespan() < best.makespan()) {
            best = Some(draft);
        }
    }
    best.expect("some number of resources").send(broker);
}

/// The numbers of resources to draft a plan for, given how many the prices would use.
fn counts_to_try(problem: &Problem, worth_using: usize) -> RangeInclusive<usize> {
    let resources = problem.resources.len();
    if problem.jobs.len() * resources <= SMALL_PROBLEM {
        1..=resources.min(MAX_RESOURCES_TRIED.max(worth_using + 1))
    } else {
        worth_using.saturating_sub(1).max(1)..=resources.min(worth_using + 1)
    }
}

/// Adds the resource with the most memory, if some job fits none of those chosen.
fn make_room_for_every_job(problem: &Problem, chosen: &mut Vec<usize>) {
    let memory_of = |resource: usize| problem.resources[resource].memory;
    let most_memory = chosen.iter().map(|&resource| memory_of(resource)).fold(0.0, f64::max);
    if problem.jobs.iter().any(|job| job.memory > most_memory) {
        chosen.push(problem.resources_by(memory_of)[0]);
    }
}

/// Plans for these resources in this order of dispatch, at the prices that are best for just them.
fn draft_on<'a>(
    problem: &'a Problem,
    chosen: &[usize],
    jobs: &'a [(u32, Job)],
    simd: SimdLevel,
) -> Draft<'a> {
    let mut ready_times = Vec::with_capacity(chosen.len());
    for (&resource, turn) in chosen.iter().zip(1_u32..) {
        ready_times.push(f64::from(turn) * problem.overhead + problem.resources[resource].startup);
    }
    let mut sample = JobSample::new(problem, chosen, simd);
    let prices = sample.best_prices(|prices, cost| payment_by_all(&ready_times, prices, cost));
    let cost = problem.jobs.iter().map(|job| least_cost(problem, chosen, &prices, job)).sum();
    let target = payment_by_all(&ready_times, &prices, cost).makespan;
    Draft::new(problem, chosen, &prices, target, jobs).levelled()
}

/// When resources that all work from their ready times, at these prices, would have paid `cost`.
fn payment_by_all(ready_times: &[f64], prices: &[f64], cost: f64) -> Payment {
    let idle_cost: f64 = prices.iter().zip(ready_times).map(|(price, ready)| price * ready).sum();
    Payment {
        makespan: (cost + idle_cost) / prices.iter().sum::<f64>(),
        ready: ready_times.iter().copied().map(Some).collect(),
    }
}

/// A job's least price x time on the chosen resources.
#[inline]
fn least_cost(problem: &Problem, chosen: &[usize], prices: &[f64], job: &Job) -> f64 {
    let times = chosen.iter().map(|&resource| problem.resources[resource].time(job));
    times.zip(prices).map(|(time, price)| price * time).fold(f64::INFINITY, f64::min)
}
