//! Every policy in random worlds, and the two backfilling ones against their plain twins.

use gridsweep_core::{Seed, SimdLevel};
use gridsweep_grid::{
    FailureRates, Failures, Fate, Grid, Job, Outage, Policy, Request, Schedule, Scope, Site, Time,
    World, check, generate_jobs, generate_sites, registry, simulate, textbook,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Small numbers, so that times tie; and jobs in bursts of like ones, as real users submit them.
fn worlds(site_counts: std::ops::Range<usize>) -> impl Strategy<Value = World> {
    let site = (1..4_u32, 1..5_u32, prop_oneof![Just(1.0), Just(1.1), Just(2.0)], 0..4_u32)
        .prop_map(|(nodes, each, speed, software)| Site {
            name: String::new(),
            processors: nodes * each,
            nodes,
            speed,
            software,
        });
    (
        prop::collection::vec(site, site_counts),
        prop_oneof![1..40_usize, 300..400_usize],
        any::<u64>(),
    )
        .prop_map(|(sites, count, seed)| {
            let (mut rng, mut jobs) = (Seed(seed).rng(), Vec::<Job>::new());
            let mut draw = |most: usize| rng.below(most) as u32;
            while jobs.len() < count {
                let (estimate, width, software) = (
                    Time::from(1 + draw(30)),
                    1 + draw(12).min(draw(12)),
                    draw(20).saturating_sub(17),
                );
                for _ in 0..1 + draw(9).min(draw(9)) {
                    let submit =
                        jobs.last().map_or(0, |job| job.submit) + Time::from(draw(4).min(draw(4)));
                    let (run, deadline) =
                        (estimate.min(Time::from(1 + draw(40))), submit + Time::from(draw(200)));
                    jobs.push(Job {
                        submit,
                        run,
                        estimate,
                        deadline,
                        width,
                        user: draw(4),
                        home: draw(sites.len()),
                        software,
                    });
                }
            }
            World { jobs, sites: sites.into(), failures: Failures::default() }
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
    World { failures: rates.draw(&world.jobs, &world.sites, Seed(seed)), ..world }
}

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

fn variants() -> Vec<String> {
    let extra = "easy(order=shortest) easy(order=deadline) fcfs(order=longest) fair-share(by=gr3) fair-share(by=wf2q) casa(period=5,latency=0) \
        casa(period=5,local=conservative) casa(period=5,local=hybrid) casa(period=5,local=fair-share) batch(by=olb,period=7) \
        batch(by=firefly(evaluations=30)) least-backlog(local=conservative,view_age=0)";
    registry()
        .descriptions()
        .map(|it| it.name.clone())
        .chain(extra.split_whitespace().map(str::to_owned))
        .collect()
}

fn world(processors: u32, jobs: &[(Time, u32, Time, Time)]) -> World {
    let job = |&(submit, width, run, estimate)| Job {
        submit,
        run,
        estimate,
        deadline: Time::MAX,
        width,
        user: 0,
        home: 0,
        software: 0,
    };
    World {
        jobs: jobs.iter().map(job).collect(),
        sites: generate_sites(1, processors, 1.0).into(),
        failures: Failures::default(),
    }
}

fn starts(name: &str, world: &World) -> Vec<Time> {
    let mut attempts = run(name, world).attempts;
    attempts.sort_by_key(|attempt| attempt.job);
    attempts.iter().map(|attempt| attempt.start).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(60) })]

    #[test]
    fn easy_matches_its_twin(world in worlds(1..4), seed: u64) {
        for world in [world.clone(), with_failures(world, seed)] {
            prop_assert_eq!(run("easy", &world), run_policy(&mut textbook::Easy::default(), &world));
        }
    }

    #[test]
    fn conservative_matches_its_twin(world in prop_oneof![worlds(1..2), worlds(2..4)]) {
        prop_assert_eq!(run("conservative", &world), run_policy(&mut textbook::Conservative::default(), &world));
    }

    #[test]
    fn under_failures_every_job_is_accounted_for_and_a_second_run_is_the_same(world in worlds(1..5), seed: u64) {
        let world = with_failures(world, seed);
        let is_possible = |job: &Job| world.sites.iter().any(|site| job.width <= site.processors && job.software & !site.software == 0);
        for name in variants() {
            let mut policy = registry().build_named(&name).unwrap();
            let schedule = run_policy(&mut *policy, &world);
            prop_assert_eq!(&schedule, &run_policy(&mut *policy, &world), "{}", name);
            let rejects_rightly = world.jobs.iter().zip(&schedule.fates).all(|(job, &fate)| is_possible(job) != (fate == Fate::Rejected));
            prop_assert!(rejects_rightly || ["hybrid", "independent"].contains(&name.as_str()), "{}", name);
        }
    }

    #[test]
    fn on_one_site_a_broker_with_no_latency_changes_nothing(world in worlds(1..2)) {
        for (broker, local) in [("round-robin", "easy"), ("independent", "conservative"), ("casa", "fair-share")] {
            prop_assert_eq!(run(&format!("{broker}(local={local}, latency=0)"), &world).attempts, run(local, &world).attempts);
        }
    }
}

#[test]
fn nothing_deadlocks_when_every_job_is_rejected_or_every_site_is_down() {
    let too_wide = world(4, &[(0, 5, 1, 1), (3, 9, 1, 1)]);
    let mut down = world(4, &[(0, 2, 50, 50), (20, 4, 1, 1)]);
    down.failures.outages.push(Outage {
        site: 0,
        during: 0..1 << 40,
        nodes: std::iter::once(0..1).collect(),
    });
    for name in variants() {
        assert_eq!(run(&name, &too_wide).fates, [Fate::Rejected; 2], "{name}");
        assert!(
            run(&name, &down).attempts.iter().map(|it| it.start >= 1 << 40).eq([true; 2]),
            "{name}"
        );
    }
}

#[test]
fn each_queue_gives_the_starts_worked_by_hand() {
    let world =
        world(4, &[(0, 3, 10, 10), (1, 2, 10, 10), (2, 4, 5, 5), (3, 1, 30, 30), (4, 1, 6, 6)]);
    assert_eq!(starts("fcfs", &world), [0, 10, 20, 25, 25]);
    assert_eq!(starts("easy", &world), [0, 10, 33, 3, 10]);
    assert_eq!(starts("conservative", &world), [0, 10, 20, 25, 4]);
    assert_eq!(starts("fcfs(order=shortest)", &world), [0, 15, 10, 15, 15]);
}

#[test]
fn fair_share_lets_a_light_user_pass_a_heavy_one() {
    let mut world = world(1, &[(0, 1, 100, 100), (0, 1, 100, 100), (0, 1, 10, 10), (0, 1, 10, 10)]);
    world.jobs[2..].iter_mut().for_each(|job| job.user = 1);
    assert_eq!(starts("fair-share", &world), [0, 120, 100, 110]);
}

#[test]
fn hybrid_takes_the_urgent_first_and_boots_what_others_reject() {
    let mut world = world(1, &[(0, 1, 5, 5), (0, 1, 50, 50), (0, 1, 9, 9)]);
    let jobs = &mut world.jobs;
    (jobs[1].deadline, jobs[2].software) = (90, 1 << 9);
    assert_eq!(starts("hybrid", &world), [50, 0, 55]);
    assert_eq!(run("hybrid(boot=100)", &world).attempts[2].end, 55 + 100 + 9);
    assert_eq!(run("easy", &world).fates[2], Fate::Rejected);
}

#[test]
fn an_outage_kills_only_the_jobs_on_its_nodes() {
    let mut world = world(16, &[(0, 8, 100, 100), (0, 8, 100, 100)]);
    world.failures.outages.push(Outage {
        site: 0,
        during: 40..60,
        nodes: std::iter::once(1..2).collect(),
    });
    assert_eq!(run("fcfs", &world).fates, [Fate::Done, Fate::Failed]);
    world.failures.retries = 1;
    assert_eq!(starts("fcfs", &world), [0, 0, 60]);
}

#[test]
fn casa_moves_waiting_jobs_only_if_it_may_and_beats_staying_home() {
    let sites = generate_sites(8, 256, 1.0);
    let world = World {
        jobs: generate_jobs(2000, 20, 0.7, &sites, Seed(1)),
        sites: sites.into(),
        failures: Failures::default(),
    };
    let total_start = |name: &str| starts(name, &world).iter().sum::<Time>();
    assert!(
        run("casa", &world).migrations > 0 && run("casa(reschedule=false)", &world).migrations == 0
    );
    assert!(
        total_start("casa") < total_start("casa(reschedule=false)")
            && total_start("casa(reschedule=false)") < total_start("independent")
    );
}

#[test]
fn the_checker_refuses_what_breaks_a_rule() {
    let mut world = world(16, &[(5, 16, 10, 10), (5, 8, 10, 10)]);
    world.failures.outages.push(Outage {
        site: 0,
        during: 100..200,
        nodes: std::iter::once(0..1).collect(),
    });
    let good = run("fcfs", &world);
    for (attempt, start, end, cause) in [
        (0, 4, 15, "not waiting"),
        (1, 14, 25, "overfull"),
        (1, 15, 24, "too soon"),
        (1, 95, 105, "down"),
    ] {
        let mut bad = good.clone();
        (bad.attempts[attempt].start, bad.attempts[attempt].end) = (start, end);
        assert!(check(&world, &bad).unwrap_err().contains(cause), "{cause}");
    }
    assert!(
        check(&world, &Schedule { attempts: good.attempts[..1].to_vec(), ..good })
            .unwrap_err()
            .contains("not accounted")
    );
}

#[test]
fn a_policy_that_overfills_or_forgets_gets_a_failure() {
    struct Careless(bool);
    impl Policy for Careless {
        fn begin(&mut self, _: &Grid, _: Scope) {}
        fn arrive(&mut self, grid: &mut Grid, request: Request) {
            if self.0 {
                grid.start(request.job, 0);
            }
        }
        fn decide(&mut self, _: &mut Grid) -> Option<Time> {
            None
        }
    }
    let message = |starts| {
        simulate(&world(1, &[(0, 1, 5, 5); 2]), &mut Careless(starts), Seed(1), SimdLevel::OFF)
            .unwrap_err()
            .message
    };
    assert!(
        message(true).contains("lacks the free processors")
            && message(false).contains("waiting for ever")
    );
}
