//! The one loop behind most of Kaur and Kaur's survey of job grouping, and its nine named rules.
//!
//! All are readings of that survey, since the papers themselves were not at hand.

mod rule;

use gridsweep_core::{Key, Kind, Settings};
use rule::{Fill, Limits, Resources, Rule};

use super::{Entry, GRANULARITY};
use crate::grouper;
use crate::problem::JobOrder;

const RESOURCES: Key =
    Key::new("resources", Kind::Word(&["listed", "widest", "fastest"]), "The order of visits")
        .or("listed");
const JOBS: Key = Key::new(
    "jobs",
    Kind::Word(&["arrival", "longest", "priority"]),
    "The order of the queue; within a priority, shortest first",
)
.or("arrival");
const FILL: Key = Key::new(
    "fill",
    Kind::Word(&["next", "scan", "alternate"]),
    "Stop at the first miss; go through the whole queue; or take from both ends",
)
.or("next");
const LIMITS: Key = Key::new(
    "limits",
    Kind::Word(&["cpu", "cpu-data", "cpu-data-memory"]),
    "What a group's sums must stay within",
)
.or("cpu");
const SPEED: Key = Key::new(
    "speed",
    Kind::Word(&["nominal", "observed"]),
    "Whether to allow for the background load at the start",
)
.or("nominal");
const SEND: Key = Key::new(
    "send",
    Kind::Word(&["formed", "largest"]),
    "Send groups as formed, or by descending MI",
)
.or("formed");

pub(super) fn entries() -> Vec<Entry> {
    let basic = Rule {
        resources: Resources::Listed,
        jobs: JobOrder::Arrival,
        fill: Fill::Next,
        limits: Limits::Cpu,
        observes: false,
        sends_largest_first: false,
    };
    let widest = Rule { resources: Resources::Widest, ..basic };
    let afjs = Rule { limits: Limits::Data, observes: true, ..basic };
    let sorted = Rule { resources: Resources::Fastest, jobs: JobOrder::Longest, ..basic };
    let gbjs = Rule { limits: Limits::Memory, ..sorted };
    vec![
        named("djgbsda", "Fill each resource in turn to its CPU limit", "Muthuvelu et al.", basic),
        named("bandwidth-aware", "`djgbsda`, the widest resource first", "Ng et al.", widest),
        named(
            "bandwidth-ljf",
            "`bandwidth-aware`, sending the largest group first",
            "Ang et al. 2009",
            Rule { sends_largest_first: true, ..widest },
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
            Rule { resources: Resources::Fastest, fill: Fill::Scan, ..afjs },
        ),
        named(
            "mips-group",
            "The fastest resource and the longest job first, with a limit on data",
            "Gomathi and Manimegalai",
            Rule { limits: Limits::Data, ..sorted },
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
            .parameters(&[RESOURCES, JOBS, FILL, LIMITS, SPEED, SEND]),
    ]
}

fn chosen(parameters: &Settings) -> Rule {
    Rule {
        resources: parameters
            .choice(&RESOURCES, [Resources::Listed, Resources::Widest, Resources::Fastest]),
        jobs: parameters.choice(&JOBS, [JobOrder::Arrival, JobOrder::Longest, JobOrder::Priority]),
        fill: parameters.choice(&FILL, [Fill::Next, Fill::Scan, Fill::Alternate]),
        limits: parameters.choice(&LIMITS, [Limits::Cpu, Limits::Data, Limits::Memory]),
        observes: parameters.choice(&SPEED, [false, true]),
        sends_largest_first: parameters.choice(&SEND, [false, true]),
    }
}

fn named(name: &str, summary: &'static str, citation: &'static str, rule: Rule) -> Entry {
    entry(name, summary, move |_| rule).citation(citation).reconstruction()
}

fn entry(
    name: &str,
    summary: &'static str,
    rule: impl Fn(&Settings) -> Rule + Send + Sync + 'static,
) -> Entry {
    Entry::new(name, summary, move |parameters| {
        let (rule, granularity) = (rule(parameters), parameters.get(&GRANULARITY));
        // Kept from run to run, since fresh memory would cost as much as the rule itself.
        let mut queue = Vec::new();
        Ok(grouper(move |problem, broker| rule.run(problem, broker, granularity, &mut queue)))
    })
    .parameters(&[GRANULARITY])
    .cost("O(n·log n + n·m); a scan, O(n²) at worst")
}
