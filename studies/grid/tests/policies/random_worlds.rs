//! What must hold in any world.

use std::ops::Range;

use gridsweep_core::{Rng, Seed};
use gridsweep_grid::{
    FailureRates, Failures, Fate, Job, Schedule, Site, Time, World, generate_jobs, generate_sites,
    registry, textbook,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{run, run_policy, variants};

/// The same cases in every run.
fn seeded(cases: u32) -> ProptestConfig {
    let cases = ProptestConfig::with_cases(cases);
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..cases }
}

fn sites() -> impl Strategy<Value = Site> {
    let speeds = prop_oneof![Just(1.0), Just(1.1), Just(2.0)];
    (1..4_u32, 1..5_u32, speeds, 0..4_u32).prop_map(|(nodes, each, speed, software)| Site {
        name: String::new(),
        processors: nodes * each,
        nodes,
        speed,
        software,
    })
}

/// Draws small numbers, so that times tie, and jobs in bursts of like ones, as users submit them.
fn draw_jobs(count: usize, sites: usize, rng: &mut Rng) -> Vec<Job> {
    let mut below = |limit: usize| rng.below(limit) as u32;
    let mut jobs = Vec::new();
    let mut submit = 0;
    while jobs.len() < count {
        let estimate = Time::from(1 + below(30));
        // The lesser of two draws favours the small.
        let width = 1 + below(12).min(below(12));
        let software = below(20).saturating_sub(17);
        for _ in 0..1 + below(9).min(below(9)) {
            submit += Time::from(below(4).min(below(4)));
            jobs.push(Job {
                submit,
                run: estimate.min(Time::from(1 + below(40))),
                estimate,
                deadline: submit + Time::from(below(200)),
                width,
                user: below(4),
                home: below(sites),
                software,
            });
        }
    }
    jobs
}

fn worlds(site_counts: Range<usize>) -> impl Strategy<Value = World> {
    let sites = prop::collection::vec(sites(), site_counts);
    let job_counts = prop_oneof![1..40_usize, 300..400_usize];
    let overruns = prop::bool::weighted(0.3);
    (sites, job_counts, overruns, any::<u64>()).prop_map(|(sites, count, overruns, seed)| {
        let mut rng = Seed(seed).rng();
        let mut jobs = draw_jobs(count, sites.len(), &mut rng);
        let mut failures = Failures::default();
        failures.allows_overruns = overruns;
        for job in &mut jobs {
            if overruns && rng.chance(0.1) {
                job.run += rng.below(200) as Time;
            }
        }
        World { jobs, sites: sites.into(), failures, cluster: None }
    })
}

fn with_failures(world: World, seed: u64) -> World {
    let rates = FailureRates {
        fault: 0.1,
        outage: 900.0,
        link: 900.0,
        slowness: 900.0,
        repair_time: 30.0,
        retries: (seed % 3) as u32,
    };
    let mut failures = rates.draw(&world.jobs, &world.sites, Seed(seed));
    failures.allows_overruns = world.failures.allows_overruns;
    World { failures, ..world }
}

fn some_site_can_run(world: &World, job: &Job) -> bool {
    let can_run = |site: &Site| job.width <= site.processors && job.software & !site.software == 0;
    world.sites.iter().any(can_run)
}

#[track_caller]
fn assert_conservative_matches_its_twin(world: &World) {
    let twin = run_policy(&mut textbook::Conservative::default(), world);
    assert!(run("conservative", world) == twin);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn easy_matches_its_twin(world in worlds(1..4), seed: u64) {
        for world in [world.clone(), with_failures(world, seed)] {
            let twin = run_policy(&mut textbook::Easy::default(), &world);
            prop_assert_eq!(run("easy", &world), twin);
        }
    }

    #[test]
    fn conservative_matches_its_twin(world in prop_oneof![worlds(1..2), worlds(2..4)]) {
        assert_conservative_matches_its_twin(&world);
    }

    #[test]
    fn on_one_site_a_broker_with_no_latency_changes_nothing(world in worlds(1..2)) {
        for (broker, local) in [
            ("round-robin", "easy"),
            ("independent", "conservative"),
            ("casa", "fair-share"),
        ] {
            let federated = run(&format!("{broker}(local={local}, latency=0)"), &world);
            prop_assert_eq!(federated.attempts, run(local, &world).attempts);
        }
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn under_failures_every_job_is_accounted_for_and_a_second_run_is_the_same(
        world in worlds(1..5),
        seed: u64,
    ) {
        let world = with_failures(world, seed);
        for name in variants() {
            let mut policy = registry().build_named(&name).unwrap();
            let schedule = run_policy(&mut *policy, &world);
            prop_assert_eq!(&schedule, &run_policy(&mut *policy, &world), "{}", name);
            // The first runs jobs that no site has the software for, and the second stays at home.
            if name == "hybrid" || name == "independent" {
                continue;
            }
            for (job, &fate) in world.jobs.iter().zip(&schedule.fates) {
                prop_assert_eq!(fate != Fate::Rejected, some_site_can_run(&world, job), "{}", name);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn no_policy_learns_how_long_an_overrun_will_last(world in worlds(1..3), job: usize) {
        let job = job % world.jobs.len();
        let with_overrun = |seconds: Time| {
            let mut world = world.clone();
            world.failures.allows_overruns = true;
            world.jobs[job].run = world.jobs[job].estimate + seconds;
            world
        };
        for name in variants() {
            let shorter = run(&name, &with_overrun(100));
            let longer = run(&name, &with_overrun(10_000));
            let own = shorter.attempts.iter().find(|attempt| attempt.job as usize == job);
            let end = own.map_or(Time::MAX, |attempt| attempt.end);
            let starts_until_then = |schedule: &Schedule| -> Vec<_> {
                let early = schedule.attempts.iter().filter(|attempt| attempt.start < end);
                early.map(|attempt| (attempt.job, attempt.site, attempt.start)).collect()
            };
            prop_assert_eq!(starts_until_then(&shorter), starts_until_then(&longer), "{}", name);
        }
    }
}

/// Only a profile of many steps has a memo, and only many shapes of job overflow that.
#[test]
fn conservative_matches_its_twin_on_long_profiles() {
    for (seed, site_count) in [(1, 1), (2, 1), (3, 2)] {
        let sites = generate_sites(site_count, 96, 1.5);
        let mut rng = Seed(seed).rng();
        let mut jobs = Vec::new();
        for mut job in generate_jobs(250, 5, 20.0, &sites, Seed(seed)) {
            job.estimate += 100 * rng.below(8) as Time;
            let copies = if rng.chance(0.1) { 8 } else { 1 };
            for _ in 0..copies {
                jobs.push(Job { run: 1 + rng.below(job.estimate as usize) as Time, ..job });
            }
        }
        let world = World::new(jobs, sites);
        assert_conservative_matches_its_twin(&world);
    }
}

/// Jobs of one width wait without reservations, and get them when another comes.
#[test]
fn conservative_matches_its_twin_when_few_jobs_differ_in_width() {
    for seed in 0..20 {
        let sites = generate_sites(1, 13, 1.0);
        let mut rng = Seed(seed).rng();
        let mut jobs = draw_jobs(200, 1, &mut rng);
        for job in &mut jobs {
            job.width = if rng.chance(0.02) { job.width } else { 2 };
        }
        let world = World::new(jobs, sites);
        assert_conservative_matches_its_twin(&world);
    }
}
