//! Every rule on random problems: its plan is valid, keeps its limits, and respects the optimum.

use gridsweep_core::Seed;
use gridsweep_grouping::{
    Availability, Broker, Job, JobRecipe, Problem, Resource, ResourceRecipe, lower_bound, registry,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const GRANULARITY: f64 = 30.0;

/// Whole amounts, so that sums meet limits exactly. Some jobs are oversize, and some empty.
fn problems(
    jobs: std::ops::Range<usize>,
    resources: std::ops::Range<usize>,
) -> impl Strategy<Value = Problem> {
    let amount = |most: u32| {
        prop_oneof![1 => Just(0), 8 => 1..most, 1 => most..10 * most].prop_map(f64::from)
    };
    let job = (amount(60), amount(60), amount(10), amount(2))
        .prop_map(|(length, data, memory, priority)| Job { length, data, memory, priority });
    let resource = (1..6_u32, 1..6_u32, amount(40), amount(3)).prop_map(
        |(speed, bandwidth, memory, startup)| Resource {
            name: String::new(),
            speed: speed.into(),
            bandwidth: bandwidth.into(),
            memory,
            startup,
            price: 1.0,
        },
    );
    (prop::collection::vec(job, jobs), prop::collection::vec(resource, resources), amount(10))
        .prop_map(|(mut jobs, resources, overhead)| {
            let most = resources.iter().map(|it| it.memory).fold(0.0, f64::max);
            jobs.iter_mut().for_each(|job| job.memory = job.memory.min(most));
            Problem { jobs: jobs.into(), resources: resources.into(), overhead }
        })
}

fn names() -> Vec<String> {
    registry().descriptions().map(|it| it.name.clone()).collect()
}

/// Each dispatch's resource and jobs, and the makespan. The broker checks that each job goes once.
fn plan_under(
    name: &str,
    problem: &Problem,
    availability: &Availability,
) -> (Vec<(usize, Vec<u32>)>, f64) {
    let mut broker = Broker::new(problem, availability, Seed(1));
    registry().build_named(name).unwrap().group(problem, &mut broker).unwrap();
    let plan = broker.finish().unwrap();
    let makespan = plan.timed().map(|(.., timing)| timing.end).fold(0.0, f64::max);
    (plan.timed().map(|(dispatch, jobs, _)| (dispatch.resource, jobs.to_vec())).collect(), makespan)
}

fn plan(name: &str, problem: &Problem) -> (Vec<(usize, Vec<u32>)>, f64) {
    plan_under(name, problem, &Availability::default())
}

/// Whether the jobs keep the first `limits` of CPU, data and memory there.
fn keeps(problem: &Problem, resource: usize, jobs: &[u32], limits: usize) -> bool {
    let (resource, jobs) =
        (&problem.resources[resource], jobs.iter().map(|&job| &problem.jobs[job as usize]));
    let sum = |amount: fn(&Job) -> f64| jobs.clone().map(amount).sum::<f64>();
    let kept = [
        sum(|job| job.length) <= resource.speed * GRANULARITY,
        sum(|job| job.data) <= resource.bandwidth * GRANULARITY,
        sum(|job| job.memory) <= resource.memory,
    ];
    kept[..limits].iter().all(|&it| it) && jobs.clone().all(|job| resource.holds(job))
}

/// A second group on one resource only adds overhead, and given groups go best longest first.
fn optimum(problem: &Problem) -> f64 {
    let (jobs, resources) = (problem.jobs.len() as u32, problem.resources.len());
    let makespan = |code: usize| {
        let mut busy = vec![None; resources];
        for (job, at) in
            problem.jobs.iter().zip((0..jobs).map(|job| code / resources.pow(job) % resources))
        {
            *busy[at].get_or_insert(problem.resources[at].startup) +=
                problem.resources[at].time(job);
        }
        let mut busy: Vec<f64> = busy.into_iter().flatten().collect();
        busy.sort_by(|a, b| b.total_cmp(a));
        busy.iter()
            .zip(1_u32..)
            .map(|(busy, position)| busy + f64::from(position) * problem.overhead)
            .fold(0.0, f64::max)
    };
    (0..resources.pow(jobs)).map(makespan).fold(f64::INFINITY, f64::min)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(100) })]

    #[test]
    fn every_job_runs_once_and_no_plan_beats_the_bound(problem in problems(1..70, 1..7), load in prop_oneof![Just(0.0), Just(0.9)]) {
        let (availability, bound) = (Availability::draw(problem.resources.len(), load, 7.0, Seed(2)), lower_bound(&problem));
        for name in names() {
            let (dispatches, makespan) = plan_under(&name, &problem, &availability);
            let mut jobs: Vec<u32> = dispatches.into_iter().flat_map(|(_, jobs)| jobs).collect();
            jobs.sort_unstable();
            prop_assert!(jobs.into_iter().eq(0..problem.jobs.len() as u32) && bound <= makespan, "{}", name);
        }
    }

    #[test]
    fn each_group_keeps_its_rules_limits_or_is_one_oversize_job(problem in problems(1..70, 1..7)) {
        let by_limits = ["djgbsda bandwidth-aware bandwidth-ljf tmdgjs orc", "afjs afjs-greedy mips-group", "gbjs priority-sjf"];
        for (name, limits) in by_limits.iter().zip(1..).flat_map(|(names, limits)| names.split(' ').map(move |name| (name, limits))) {
            for (resource, jobs) in plan(name, &problem).0 {
                let is_oversize = jobs.len() == 1 && (0..problem.resources.len()).all(|at| !keeps(&problem, at, &jobs, limits));
                prop_assert!(is_oversize || keeps(&problem, resource, &jobs, limits), "{}", name);
            }
        }
    }

    #[test]
    fn the_scan_fill_matches_a_plain_scan(problem in problems(1..150, 1..5)) {
        let fits_somewhere = |&job: &u32| (0..problem.resources.len()).any(|at| keeps(&problem, at, &[job], 3));
        let mut queue: Vec<u32> = (0..problem.jobs.len() as u32).filter(fits_somewhere).collect();
        let (oversize, mut expected) = (problem.jobs.len() - queue.len(), Vec::new());
        let mut visits = (0..problem.resources.len()).cycle();
        while !queue.is_empty() {
            let (resource, mut group) = (visits.next().unwrap(), Vec::new());
            for &job in &queue {
                group.push(job);
                group.truncate(group.len() - usize::from(!keeps(&problem, resource, &group, 3)));
            }
            queue.retain(|job| !group.contains(job));
            expected.extend((!group.is_empty()).then_some((resource, group)));
        }
        prop_assert_eq!(&plan("fill(fill=scan, limits=cpu-data-memory)", &problem).0[oversize..], expected);
    }

    #[test]
    fn on_tiny_problems_the_optimum_is_between_the_bound_and_every_rule(problem in problems(1..8, 1..4)) {
        let best = optimum(&problem);
        prop_assert!(lower_bound(&problem) <= best);
        for name in names() {
            prop_assert!(best <= plan(&name, &problem).1 * (1.0 + 1e-12), "{}", name);
        }
    }
}

#[test]
fn balanced_is_within_a_percent_of_the_bound_with_data_or_without() {
    for (data, overhead) in [(0.0, 1.0), (0.0, 10.0), (200.0, 1.0), (200.0, 10.0)] {
        let gap = |seed: u64| {
            let mean = Job { length: 200.0, data, ..Job::default() };
            let jobs =
                JobRecipe { count: 500, mean, spread: 0.5, log_normal: false, priorities: 1 };
            let resources = ResourceRecipe {
                count: 7,
                speed: 100.0,
                bandwidth: 100.0,
                memory: 1.0,
                spread: 0.4,
                startup: 1.0,
            };
            let problem = Problem {
                jobs: jobs.generate(1.0, Seed(seed)).into(),
                resources: resources.generate(0.0, Seed(!seed)).into(),
                overhead,
            };
            plan("balanced", &problem).1 / lower_bound(&problem) - 1.0
        };
        let mean = (0..10).map(gap).sum::<f64>() / 10.0;
        assert!(mean < 0.01, "{mean} with data {data} and overhead {overhead}");
    }
}

#[test]
fn a_plan_that_loses_repeats_or_misplaces_a_job_is_invalid() {
    let resource = |memory| Resource {
        name: String::new(),
        speed: 1.0,
        bandwidth: 1.0,
        memory,
        startup: 0.0,
        price: 0.0,
    };
    let problem = Problem {
        jobs: [Job { memory: 2.0, ..Job::default() }; 2].into(),
        resources: [1.0, 2.0].map(resource).into(),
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
