//! The one loop behind most of Kaur and Kaur's survey of job grouping, and its nine named rules.
//!
//! The rules are reconstructed from that survey's descriptions, and not from the original papers.

mod groups;
mod rule;

use gridsweep_core::{Key, Settings, Size, keys};
use rule::{Fill, Limits, ResourceOrder, Rule, SendOrder, Speed};

use super::queue::JobQueue;
use super::{BYTES_A_SORTED_JOB, Entry, GRANULARITY};
use crate::grouper;
use crate::problem::JobOrder;

const RESOURCES: Key<ResourceOrder> = Key::word("resources", "The order of visits").or("listed");
const JOBS: Key<JobOrder> =
    Key::word("jobs", "The order of the queue; within a priority, shortest first").or("arrival");
const FILL: Key<Fill> =
    Key::word("fill", "Stop at the first miss; go through the whole queue; or take from both ends")
        .or("next");
const LIMITS: Key<Limits> = Key::word("limits", "What a group's sums must stay within").or("cpu");
const SPEED: Key<Speed> =
    Key::word("speed", "Whether to allow for the background load at the start").or("nominal");
const SEND: Key<SendOrder> =
    Key::word("send", "Send groups as formed, or by descending MI").or("formed");

pub(super) fn entries() -> Vec<Entry> {
    let basic = Rule {
        resources: ResourceOrder::Listed,
        jobs: JobOrder::Arrival,
        fill: Fill::Next,
        limits: Limits::Cpu,
        speed: Speed::Nominal,
        send: SendOrder::Formed,
    };
    let widest = Rule { resources: ResourceOrder::Widest, ..basic };
    let afjs = Rule { limits: Limits::CpuData, speed: Speed::Observed, ..basic };
    let sorted = Rule { resources: ResourceOrder::Fastest, jobs: JobOrder::Longest, ..basic };
    let gbjs = Rule { limits: Limits::CpuDataMemory, ..sorted };
    vec![
        named("djgbsda", "Fill each resource in turn to its CPU limit", "Muthuvelu et al.", basic),
        named("bandwidth-aware", "`djgbsda`, the widest resource first", "Ng et al.", widest),
        named(
            "bandwidth-ljf",
            "`bandwidth-aware`, sending the largest group first",
            "Ang et al. 2009",
            Rule { send: SendOrder::Largest, ..widest },
        ),
        named(
            "afjs",
            "`djgbsda` at the observed speed, with a limit on data",
            "Liu and Liao 2009",
            afjs,
        ),
        named(
            "afjs-greedy",
            "`afjs`, the fastest first, scanning the whole queue",
            "Liao and Liu 2009",
            Rule { resources: ResourceOrder::Fastest, fill: Fill::Scan, ..afjs },
        ),
        named(
            "mips-group",
            "The fastest resource and the longest job first, with a limit on data",
            "Gomathi and Manimegalai",
            Rule { limits: Limits::CpuData, ..sorted },
        ),
        named(
            "gbjs",
            "`mips-group`, with a limit on a group's memory",
            "Soni, Sharma and Mishra",
            gbjs,
        ),
        named(
            "priority-sjf",
            "`gbjs`, by priority and then the shortest first",
            "Rosemarry et al.",
            Rule { jobs: JobOrder::Priority, ..gbjs },
        ),
        named(
            "tmdgjs",
            "The fastest resource first, taking long and short jobs in turn",
            "Mishra, Mohanty and Mund 2012",
            Rule { fill: Fill::Alternate, ..sorted },
        ),
        entry("fill", "The loop behind those nine, with each choice open", chosen)
            .parameters(keys![RESOURCES, JOBS, FILL, LIMITS, SPEED, SEND]),
    ]
}

/// The rule that the parameters of `fill` describe.
fn chosen(parameters: &Settings) -> Rule {
    Rule {
        resources: parameters.get(&RESOURCES),
        jobs: parameters.get(&JOBS),
        fill: parameters.get(&FILL),
        limits: parameters.get(&LIMITS),
        speed: parameters.get(&SPEED),
        send: parameters.get(&SEND),
    }
}

/// Makes the entry of one of the survey's rules.
fn named(name: &str, summary: &'static str, citation: &'static str, rule: Rule) -> Entry {
    entry(name, summary, move |_| rule).citation(citation).reconstruction()
}

fn entry(
    name: &str,
    summary: &'static str,
    rule: impl Fn(&Settings) -> Rule + Send + Sync + 'static,
) -> Entry {
    Entry::new(name, summary, move |parameters| {
        let rule = rule(parameters);
        let granularity = parameters.get(&GRANULARITY);
        // The queue is kept from run to run, since fresh memory would cost as much as the rule
        // itself.
        let mut queue = Vec::new();
        Ok(grouper(move |problem, broker| rule.run(problem, broker, granularity, &mut queue)))
    })
    .parameters(&[GRANULARITY])
    .cost("O(n·log n + n·m)")
    .memory(memory)
}

fn memory(_: &Settings, size: Size) -> u64 {
    // At worst each job is a group of its own, in a list that is half full.
    let groups = 4 + 2 * size_of::<groups::Group>() as u64;
    (BYTES_A_SORTED_JOB + JobQueue::BYTES_A_JOB + groups) * size.items + 192 * size.resources
}
