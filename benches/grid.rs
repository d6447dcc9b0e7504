//! EASY beside its plain twin, conservative beside those, and the engine's growth with the jobs.
//! `scripts/ratios.py grid` prints the ratios. RICC runs if `GRIDSWEEP_TEST_DATA` has it.

use std::cell::LazyCell;
use std::path::Path;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode};
use gridsweep::core::{Seed, SimdLevel};
use gridsweep::grid::{
    Failures, Policy, Schedule, World, check, generate_jobs, generate_sites, read_trace, registry,
    simulate, textbook,
};

fn generated(count: usize, load: f64) -> World {
    let sites = generate_sites(1, 256, 1.0);
    World {
        jobs: generate_jobs(count, 50, load, &sites, Seed(1)),
        sites: sites.into(),
        failures: Failures::default(),
    }
}

fn ricc() -> Option<World> {
    let path =
        Path::new(&std::env::var_os("GRIDSWEEP_TEST_DATA")?).join("traces/RICC-2010-2.swf.gz");
    let sites = generate_sites(1, 8192, 1.0);
    let jobs = read_trace(&path).and_then(|trace| trace.fitted(&sites)).unwrap().jobs;
    Some(World { jobs, sites: sites.into(), failures: Failures::default() })
}

fn run(world: &World, policy: &mut dyn Policy) -> Schedule {
    simulate(world, policy, Seed(1), SimdLevel::detect()).unwrap()
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    let named = |name: &str| registry().build_named(name).unwrap();

    let mut group = criterion.benchmark_group("backfilling");
    group.sampling_mode(SamplingMode::Flat);
    let worlds = [("light", Some(generated(100_000, 0.3))), ("ricc", ricc())];
    for (label, world) in worlds.iter().filter_map(|(label, world)| Some((label, world.as_ref()?)))
    {
        let twin: Box<dyn Policy> = Box::new(textbook::Easy::default());
        for (name, mut policy) in
            [("twin", twin), ("easy", named("easy")), ("conservative", named("conservative"))]
        {
            group.bench_function(BenchmarkId::new(name, label), |bencher| {
                bencher.iter(|| run(world, &mut *policy))
            });
        }
    }
    drop(group);

    let mut group = criterion.benchmark_group("growth");
    group.sampling_mode(SamplingMode::Flat);
    for count in [1_000_000, 10_000_000] {
        let (world, mut easy) = (LazyCell::new(|| generated(count, 0.7)), named("easy"));
        group.bench_function(BenchmarkId::new(count.to_string(), "easy"), |bencher| {
            let world = &*world;
            bencher.iter(|| check(world, &run(world, &mut *easy)).unwrap())
        });
    }
}
