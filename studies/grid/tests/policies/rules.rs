//! The engine and the checker against policies and schedules that break the rules.

use std::collections::BTreeSet;

use gridsweep_core::{Seed, SimdLevel};
use gridsweep_grid::{
    Grid, Policy, Request, Schedule, Scope, Simulation, Time, World, check, simulate,
};

use crate::{job, one_site, outage, run};

#[test]
fn the_checker_refuses_an_attempt_at_the_wrong_time() {
    let mut world = one_site(16, &[job(5, 16, 10), job(5, 8, 10)]);
    world.failures.outages.push(outage(0, 100..200));
    let good = run("fcfs", &world);
    for (attempt, during, cause) in [
        (0, 4..15, "not waiting"),
        (1, 14..25, "site 0 is overfull at 14"),
        (1, 15..24, "too soon"),
        (1, 95..105, "down"),
    ] {
        let mut bad = good.clone();
        bad.attempts[attempt].start = during.start;
        bad.attempts[attempt].end = during.end;
        assert!(check(&world, &bad).unwrap_err().contains(cause), "{cause}");
    }
}

#[test]
fn the_checker_refuses_two_jobs_on_one_node_and_a_job_left_out() {
    let mut world = one_site(16, &[job(0, 8, 10); 2]);
    world.failures.outages.push(outage(0, 100..200));
    let good = run("fcfs", &world);

    let mut crowded = good.clone();
    crowded.placements[1].node = 0;
    assert_eq!(check(&world, &crowded).unwrap_err(), "a node of site 0 is overfull at 0");

    let incomplete = Schedule { attempts: good.attempts[..1].to_vec(), ..good };
    assert_eq!(check(&world, &incomplete).unwrap_err(), "job 1 is not accounted for");
}

/// Starts every job as it arrives, or none.
struct Careless {
    starts_jobs: bool,
}

impl Policy for Careless {
    fn begin(&mut self, _: &Grid, _: Scope) {}

    fn arrive(&mut self, grid: &mut Grid, request: Request) {
        if self.starts_jobs {
            grid.start(request.job, 0);
        }
    }

    fn decide(&mut self, _: &mut Grid) -> Option<Time> {
        None
    }
}

#[test]
fn a_policy_that_overfills_or_forgets_gets_a_failure() {
    let world = one_site(1, &[job(0, 1, 5); 2]);
    for (starts_jobs, cause) in [(true, "lacks the free processors"), (false, "waiting for ever")] {
        let result = simulate(&world, &mut Careless { starts_jobs }, Seed(1), SimdLevel::OFF);
        assert!(result.unwrap_err().message.contains(cause), "{cause}");
    }
}

#[test]
fn a_simulation_can_be_advanced_a_step_at_a_time() {
    let sites = gridsweep_grid::generate_sites(1, 16, 1.0);
    let jobs = gridsweep_grid::generate_jobs(50, 3, 1.0, &sites, Seed(1));
    let world = World::new(jobs, sites);
    let mut easy = gridsweep_grid::registry().build_named("easy").unwrap();
    let mut simulation = Simulation::begin(&world, &mut *easy, Seed(1), SimdLevel::OFF);
    let mut instants = Vec::new();
    while !simulation.is_over() {
        simulation.step(&mut *easy).unwrap();
        instants.push(simulation.grid().now());
    }
    let schedule = simulation.into_schedule();
    let arrivals = world.jobs.iter().map(|job| job.submit);
    let events: BTreeSet<_> = arrivals.chain(schedule.attempts.iter().map(|it| it.end)).collect();
    assert_eq!(instants, Vec::from_iter(events));
    assert_eq!(schedule, run("easy", &world));
}
