//! Each grouping rule on 100,000 jobs and on a million, with 100 resources: planning, checking and
//! timing the plan. `scripts/ratios.py grouping` prints the ratio of the two.

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode};
use gridsweep::core::Seed;
use gridsweep::grouping::{
    Availability, Broker, Job, JobRecipe, Problem, ResourceRecipe, registry,
};

/// Data and memory are heavy enough that every limit binds in some groups, which is hard for the scan.
fn problem(count: usize, seed: u64) -> Problem {
    let mean = Job { length: 200.0, data: 200.0, memory: 10.0, priority: 0.0 };
    let jobs = JobRecipe { count, mean, spread: 0.5, log_normal: false, priorities: 3 };
    let resources = ResourceRecipe {
        count: 100,
        speed: 100.0,
        bandwidth: 100.0,
        memory: 256.0,
        spread: 0.4,
        startup: 1.0,
    };
    Problem {
        jobs: jobs.generate(256.0, Seed(seed)).into(),
        resources: resources.generate(0.0, Seed(2)).into(),
        overhead: 1.0,
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
        .configure_from_args();
    // The smaller size takes ten instances in turn, so that neither size stays in the cache.
    let instances = |count: usize| {
        (0..1_000_000 / count as u64).map(|seed| problem(count, seed)).collect::<Vec<_>>()
    };
    let (sizes, steady, registry) =
        ([100_000, 1_000_000].map(instances), Availability::default(), registry());
    let mut group = criterion.benchmark_group("scaling");
    group.sampling_mode(SamplingMode::Flat);
    for name in registry
        .descriptions()
        .map(|it| it.name.as_str())
        .chain(["fill(fill=scan, limits=cpu-data-memory)"])
    {
        let mut rule = registry.build_named(name).unwrap();
        for problems in &sizes {
            let mut in_turn = problems.iter().cycle();
            group.bench_function(
                BenchmarkId::new(problems[0].jobs.len().to_string(), name),
                |bencher| {
                    bencher.iter(|| {
                        let problem = in_turn.next().unwrap();
                        let mut broker = Broker::new(problem, &steady, Seed(1));
                        rule.group(problem, &mut broker).unwrap();
                        broker
                            .finish()
                            .unwrap()
                            .timed()
                            .map(|(.., timing)| timing.end)
                            .fold(0.0, f64::max)
                    })
                },
            );
        }
    }
}
