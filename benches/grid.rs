//! EASY beside its plain twin, conservative beside those, `slurm` beside its twin, and the
//! engine's growth with the jobs.
//! `scripts/ratios.py grid` prints the ratios. RICC runs if `GRIDSWEEP_TEST_DATA` has it.

mod common;

use std::cell::LazyCell;
use std::path::Path;

use criterion::{BenchmarkId, Criterion};
use gridsweep::Library;
use gridsweep::core::{Seed, Settings};
use gridsweep::grid::{
    GridStudy, Policy, Schedule, World, check, generate_jobs, generate_sites, read_trace, registry,
    simulate, textbook,
};

fn generated(count: usize, load: f64) -> World {
    let sites = generate_sites(1, 256, 1.0);
    World::new(generate_jobs(count, 50, load, &sites, Seed(1)), sites)
}

fn ricc() -> Option<World> {
    let path =
        Path::new(&std::env::var_os("GRIDSWEEP_TEST_DATA")?).join("traces/RICC-2010-2.swf.gz");
    let sites = generate_sites(1, 8192, 1.0);
    let jobs = read_trace(&path).and_then(|trace| trace.fitted(&sites)).unwrap().jobs;
    Some(World::new(jobs, sites))
}

fn run(world: &World, policy: &mut dyn Policy) -> Schedule {
    simulate(world, policy, Seed(1), common::simd()).unwrap()
}

fn named(name: &str) -> Box<dyn Policy> {
    registry().build_named(name).unwrap()
}

fn backfilling(criterion: &mut Criterion, label: &str, world: &World) {
    let mut group = common::group(criterion, "backfilling");
    let twin: Box<dyn Policy> = Box::new(textbook::Easy::default());
    let policies =
        [("twin", twin), ("easy", named("easy")), ("conservative", named("conservative"))];
    for (name, mut policy) in policies {
        group.bench_function(BenchmarkId::new(name, label), |bencher| {
            bencher.iter(|| run(world, &mut *policy))
        });
    }
}

/// A busy cluster of 200 nodes, with Slurm's default settings.
fn slurm(criterion: &mut Criterion) {
    let library = Library::new();
    let mut keys = library.keys("grid").unwrap();
    let nodes = b"count,cpus,memory_gb,gpus\n180,64,256,0\n20,64,512,4".as_slice();
    keys.provide("nodes_file", "nodes", nodes).unwrap().set("load", 0.9).unwrap();
    let instance = library.problem::<GridStudy>(&library.generate(keys, 1, 0).unwrap()).unwrap();
    let twin = textbook::slurm(&Settings::default()).unwrap();
    let mut group = common::group(criterion, "nodes");
    for (name, mut policy) in [("twin", twin), ("slurm", named("slurm"))] {
        group.bench_function(BenchmarkId::new(name, "200"), |bencher| {
            bencher.iter(|| run(instance.world(), &mut *policy))
        });
    }
}

fn growth(criterion: &mut Criterion) {
    let mut group = common::group(criterion, "growth");
    let mut easy = named("easy");
    for count in [1_000_000, 10_000_000] {
        // It is generated only if the filter lets it run.
        let world = LazyCell::new(|| generated(count, 0.7));
        group.bench_function(BenchmarkId::new(count.to_string(), "easy"), |bencher| {
            let world = &*world;
            bencher.iter(|| check(world, &run(world, &mut *easy)).unwrap())
        });
    }
}

fn main() {
    let mut criterion = common::criterion();
    backfilling(&mut criterion, "light", &generated(100_000, 0.3));
    if let Some(world) = ricc() {
        backfilling(&mut criterion, "ricc", &world);
    }
    slurm(&mut criterion);
    growth(&mut criterion);
}
