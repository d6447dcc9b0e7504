//! Every rule on random problems: its plan is valid, keeps its limits, and respects the optimum.

use std::ops::Range;

use gridsweep_core::Seed;
use gridsweep_grouping::{
    Availability, Broker, Job, JobRecipe, Problem, Resource, ResourceRecipe, lower_bound, registry,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const GRANULARITY: f64 = 30.0;

/// Which of a group's sums a rule limits. Each includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Limits {
    Cpu,
    CpuData,
    CpuDataMemory,
}

#[derive(Debug, PartialEq)]
struct Group {
    resource: usize,
    jobs: Vec<u32>,
}

struct Outcome {
    groups: Vec<Group>,
    makespan: f64,
}

/// A whole amount that is usually under `usual`, so that sums meet limits exactly. Some are 0, and
/// some so great that a job is oversize.
fn amounts(usual: u32) -> impl Strategy<Value = f64> {
    prop_oneof![1 => Just(0), 8 => 1..usual, 1 => usual..10 * usual].prop_map(f64::from)
}

fn resource(speed: f64, bandwidth: f64, memory: f64, startup: f64) -> Resource {
    Resource { name: String::new(), speed, bandwidth, memory, startup, price: 1.0 }
}

fn problems(jobs: Range<usize>, resources: Range<usize>) -> impl Strategy<Value = Problem> {
    let job = (amounts(60), amounts(60), amounts(10), amounts(2))
        .prop_map(|(length, data, memory, priority)| Job { length, data, memory, priority });
    let rates = || (1..6_u32).prop_map(f64::from);
    let one_resource = (rates(), rates(), amounts(40), amounts(3)).prop_map(
        |(speed, bandwidth, memory, startup)| resource(speed, bandwidth, memory, startup),
    );
    let jobs = prop::collection::vec(job, jobs);
    let resources = prop::collection::vec(one_resource, resources);
    (jobs, resources, amounts(10)).prop_map(|(mut jobs, resources, overhead)| {
        let most_memory = resources.iter().map(|resource| resource.memory).fold(0.0, f64::max);
        for job in &mut jobs {
            job.memory = job.memory.min(most_memory);
        }
        Problem { jobs: jobs.into(), resources: resources.into(), overhead }
    })
}

fn names() -> Vec<String> {
    registry().descriptions().map(|description| description.name.clone()).collect()
}

fn plan_under(name: &str, problem: &Problem, availability: &Availability) -> Outcome {
    let mut broker = Broker::new(problem, availability, Seed(1));
    registry().build_named(name).unwrap().group(problem, &mut broker).unwrap();
    let mut outcome = Outcome { groups: Vec::new(), makespan: 0.0 };
    for (dispatch, jobs, timing) in broker.finish().unwrap().timed() {
        outcome.groups.push(Group { resource: dispatch.resource, jobs: jobs.to_vec() });
        outcome.makespan = outcome.makespan.max(timing.end);
    }
    outcome
}

fn plan(name: &str, problem: &Problem) -> Outcome {
    plan_under(name, problem, &Availability::default())
}

/// Whether some jobs together keep the limits of a resource.
fn keeps(problem: &Problem, resource: usize, jobs: &[u32], limits: Limits) -> bool {
    let resource = &problem.resources[resource];
    let jobs = || jobs.iter().map(|&job| &problem.jobs[job as usize]);
    let sum = |amount: fn(&Job) -> f64| jobs().map(amount).sum::<f64>();
    jobs().all(|job| resource.holds(job))
        && sum(|job| job.length) <= resource.speed * GRANULARITY
        && (limits < Limits::CpuData || sum(|job| job.data) <= resource.bandwidth * GRANULARITY)
        && (limits < Limits::CpuDataMemory || sum(|job| job.memory) <= resource.memory)
}

fn is_oversize(problem: &Problem, job: u32, limits: Limits) -> bool {
    (0..problem.resources.len()).all(|resource| !keeps(problem, resource, &[job], limits))
}

/// The groups of the scanning fill, from a list that is gone through whole at each visit.
fn groups_by_a_plain_scan(problem: &Problem, mut queue: Vec<u32>, limits: Limits) -> Vec<Group> {
    let mut groups = Vec::new();
    for resource in (0..problem.resources.len()).cycle() {
        if queue.is_empty() {
            break;
        }
        let mut jobs = Vec::new();
        for &job in &queue {
            jobs.push(job);
            if !keeps(problem, resource, &jobs, limits) {
                jobs.pop();
            }
        }
        queue.retain(|job| !jobs.contains(job));
        if !jobs.is_empty() {
            groups.push(Group { resource, jobs });
        }
    }
    groups
}

/// The least makespan, by trying every resource for every job. A second group on one resource only
/// adds overhead, and given groups go best longest first.
fn optimum(problem: &Problem) -> f64 {
    let resources = problem.resources.len();
    let mut best = f64::INFINITY;
    // The digits of a code, in the base of the number of resources, are the jobs' resources.
    for mut code in 0..resources.pow(problem.jobs.len() as u32) {
        let mut busy = vec![None; resources];
        for job in &*problem.jobs {
            let resource = &problem.resources[code % resources];
            *busy[code % resources].get_or_insert(resource.startup) += resource.time(job);
            code /= resources;
        }
        let mut busy: Vec<f64> = busy.into_iter().flatten().collect();
        busy.sort_by(|a, b| b.total_cmp(a));
        let ends =
            busy.iter().zip(1_u32..).map(|(busy, turn)| busy + f64::from(turn) * problem.overhead);
        best = best.min(ends.fold(0.0, f64::max));
    }
    best
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(60)
    })]

    #[test]
    fn every_job_runs_once_and_no_plan_beats_the_bound(
        problem in problems(1..70, 1..7),
        load in prop_oneof![Just(0.0), Just(0.9)],
    ) {
        let availability = Availability::draw(problem.resources.len(), load, 7.0, Seed(2));
        let bound = lower_bound(&problem);
        for name in names() {
            let Outcome { groups, makespan } = plan_under(&name, &problem, &availability);
            let mut jobs: Vec<u32> = groups.into_iter().flat_map(|group| group.jobs).collect();
            jobs.sort_unstable();
            prop_assert!(jobs.into_iter().eq(0..problem.jobs.len() as u32), "{}", name);
            prop_assert!(bound <= makespan, "{}", name);
        }
    }

    #[test]
    fn each_group_keeps_its_rules_limits_or_is_one_oversize_job(problem in problems(1..70, 1..7)) {
        for (names, limits) in [
            ("djgbsda bandwidth-aware bandwidth-ljf tmdgjs orc", Limits::Cpu),
            ("afjs afjs-greedy mips-group", Limits::CpuData),
            ("gbjs priority-sjf", Limits::CpuDataMemory),
        ] {
            for name in names.split(' ') {
                for Group { resource, jobs } in plan(name, &problem).groups {
                    let goes_alone = jobs.len() == 1 && is_oversize(&problem, jobs[0], limits);
                    let is_within_limits = keeps(&problem, resource, &jobs, limits);
                    prop_assert!(goes_alone || is_within_limits, "{}", name);
                }
            }
        }
    }

    #[test]
    fn the_scan_fill_matches_a_plain_scan(problem in problems(1..150, 1..5)) {
        let limits = Limits::CpuDataMemory;
        let (oversize, queue): (Vec<u32>, Vec<u32>) =
            (0..problem.jobs.len() as u32).partition(|&job| is_oversize(&problem, job, limits));
        let groups = plan("fill(fill=scan, limits=cpu-data-memory)", &problem).groups;
        prop_assert_eq!(&groups[oversize.len()..], groups_by_a_plain_scan(&problem, queue, limits));
    }

    #[test]
    fn on_tiny_problems_the_optimum_is_between_the_bound_and_every_rule(
        problem in problems(1..8, 1..4),
    ) {
        let best = optimum(&problem);
        prop_assert!(lower_bound(&problem) <= best);
        for name in names() {
            prop_assert!(best <= plan(&name, &problem).makespan * (1.0 + 1e-12), "{}", name);
        }
    }
}

#[test]
fn balanced_is_within_a_percent_of_the_bound_with_data_or_without() {
    let resources = ResourceRecipe {
        count: 7,
        speed: 100.0,
        bandwidth: 100.0,
        memory: 1.0,
        spread: 0.4,
        startup: 1.0,
    };
    for (data, overhead) in [(0.0, 1.0), (0.0, 10.0), (200.0, 1.0), (200.0, 10.0)] {
        let mean = Job { length: 200.0, data, ..Job::default() };
        let jobs = JobRecipe { count: 500, mean, spread: 0.5, log_normal: false, priorities: 1 };
        let gap = |seed: u64| {
            let problem = Problem {
                jobs: jobs.generate(1.0, Seed(seed)).into(),
                resources: resources.generate(0.0, Seed(!seed)).into(),
                overhead,
            };
            plan("balanced", &problem).makespan / lower_bound(&problem) - 1.0
        };
        let mean_gap = (0..4).map(gap).sum::<f64>() / 4.0;
        assert!(mean_gap < 0.01, "{mean_gap} with data {data} and overhead {overhead}");
    }
}

#[test]
fn a_plan_that_loses_repeats_or_misplaces_a_job_is_invalid() {
    let problem = Problem {
        jobs: [Job { memory: 2.0, ..Job::default() }; 2].into(),
        resources: [1.0, 2.0].map(|memory| resource(1.0, 1.0, memory, 0.0)).into(),
        overhead: 0.0,
    };
    for (resource, jobs, cause) in [
        (1, vec![0], "never sent"),
        (1, vec![0, 1, 1], "twice"),
        (0, vec![0, 1], "memory"),
        (2, vec![0], "no resource"),
        (1, vec![2], "no job"),
    ] {
        let availability = Availability::default();
        let mut broker = Broker::new(&problem, &availability, Seed(1));
        broker.send(resource, jobs);
        assert!(broker.finish().err().unwrap().message.contains(cause));
    }
}
