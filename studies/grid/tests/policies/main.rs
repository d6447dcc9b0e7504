//! The policies in random worlds, against their twins, and in cases worked by hand.

mod by_hand;
mod random_worlds;
mod rules;

use std::ops::Range;

use gridsweep_core::{Seed, SimdLevel};
use gridsweep_grid::{
    Job, Outage, Policy, Schedule, Time, World, check, generate_sites, registry, simulate,
};

/// Runs a policy, and holds its schedule to the checker.
#[track_caller]
fn run_policy(policy: &mut dyn Policy, world: &World) -> Schedule {
    let schedule = simulate(world, policy, Seed(1), SimdLevel::detect()).unwrap();
    check(world, &schedule).unwrap();
    schedule
}

#[track_caller]
fn run(name: &str, world: &World) -> Schedule {
    run_policy(&mut *registry().build_named(name).unwrap(), world)
}

/// Every policy that runs on any sites, at its defaults and with each parameter that takes it down
/// another path.
fn variants() -> Vec<String> {
    let others = [
        "easy(order=shortest)",
        "easy(order=deadline)",
        "easy(predict=last-two, backfill=shortest)",
        "casa(period=5, local=easy(predict=last-two))",
        "fcfs(order=longest)",
        "fair-share(by=gr3)",
        "fair-share(by=wf2q)",
        "casa(period=5, latency=0)",
        "casa(period=5, local=conservative)",
        "casa(period=5, local=hybrid)",
        "casa(period=5, local=fair-share)",
        "batch(by=olb, period=7)",
        "batch(by=firefly(evaluations=30))",
        "least-backlog(local=conservative, view_age=0)",
    ];
    let mut names: Vec<String> =
        registry().descriptions().map(|entry| entry.name.clone()).collect();
    names.retain(|name| name != "slurm");
    names.extend(others.map(str::to_owned));
    names
}

/// A job whose estimate is exact.
fn job(submit: Time, width: u32, run: Time) -> Job {
    Job { submit, run, estimate: run, deadline: Time::MAX, width, user: 0, home: 0, software: 0 }
}

/// A world of one site, with eight processors a node, that never fails.
fn one_site(processors: u32, jobs: &[Job]) -> World {
    World::new(jobs.to_vec(), generate_sites(1, processors, 1.0))
}

/// An outage of one node of the first site.
fn outage(node: u32, during: Range<Time>) -> Outage {
    let nodes = node..node + 1;
    Outage { site: 0, during, nodes: vec![nodes] }
}
