//! Small cases whose schedules can be worked out on paper.

use gridsweep_core::Seed;
use gridsweep_grid::{Fate, Job, Time, World, generate_jobs, generate_sites};

use crate::{job, one_site, outage, run, variants};

/// The start of each attempt, by job.
fn starts(name: &str, world: &World) -> Vec<Time> {
    let mut attempts = run(name, world).attempts;
    attempts.sort_by_key(|attempt| attempt.job);
    attempts.iter().map(|attempt| attempt.start).collect()
}

#[test]
fn each_queue_gives_the_starts_worked_by_hand() {
    let jobs = [job(0, 3, 10), job(1, 2, 10), job(2, 4, 5), job(3, 1, 30), job(4, 1, 6)];
    let world = one_site(4, &jobs);
    assert_eq!(starts("fcfs", &world), [0, 10, 20, 25, 25]);
    assert_eq!(starts("easy", &world), [0, 10, 33, 3, 10]);
    assert_eq!(starts("conservative", &world), [0, 10, 20, 25, 4]);
    assert_eq!(starts("fcfs(order=shortest)", &world), [0, 15, 10, 15, 15]);
}

#[test]
fn fair_share_lets_a_light_user_pass_a_heavy_one() {
    let heavy = job(0, 1, 100);
    let light = Job { user: 1, ..job(0, 1, 10) };
    let world = one_site(1, &[heavy, heavy, light, light]);
    assert_eq!(starts("fair-share", &world), [0, 120, 100, 110]);
}

#[test]
fn hybrid_takes_the_urgent_first_and_boots_what_others_reject() {
    let urgent = Job { deadline: 90, ..job(0, 1, 50) };
    let needs_rare_software = Job { software: 1 << 9, ..job(0, 1, 9) };
    let world = one_site(1, &[job(0, 1, 5), urgent, needs_rare_software]);
    assert_eq!(starts("hybrid", &world), [50, 0, 55]);
    assert_eq!(run("hybrid(boot=100)", &world).attempts[2].end, 55 + 100 + 9);
    assert_eq!(run("easy", &world).fates[2], Fate::Rejected);
}

#[test]
fn an_outage_kills_only_the_jobs_on_its_nodes() {
    let mut world = one_site(16, &[job(0, 8, 100); 2]);
    world.failures.outages.push(outage(1, 40..60));
    assert_eq!(run("fcfs", &world).fates, [Fate::Done, Fate::Failed]);
    world.failures.retries = 1;
    assert_eq!(starts("fcfs", &world), [0, 0, 60]);
}

#[test]
fn nothing_deadlocks_when_every_job_is_rejected_or_every_site_is_down() {
    let too_wide = one_site(4, &[job(0, 5, 1), job(3, 9, 1)]);
    let repair = 1 << 40;
    let mut down = one_site(4, &[job(0, 2, 50), job(20, 4, 1)]);
    down.failures.outages.push(outage(0, 0..repair));
    for name in variants() {
        assert_eq!(run(&name, &too_wide).fates, [Fate::Rejected; 2], "{name}");
        let starts = starts(&name, &down);
        assert!(starts.len() == 2 && starts.iter().all(|&start| start >= repair), "{name}");
    }
}

#[test]
fn casa_offers_only_the_older_jobs_and_each_once_in_four_periods() {
    // Only the first site is wide enough, so the one peer is asked and never accepts.
    let mut sites = generate_sites(2, 16, 1.0);
    sites[1].processors = 1;
    let mut jobs = vec![job(0, 8, 1050), job(0, 8, 1), job(50, 8, 1)];
    // A round needs something to have happened. Only the second site has these jobs' software.
    let software = sites[1].software;
    let elsewhere = |period: Time| Job { home: 1, software, ..job(100 * period + 60, 1, 1) };
    jobs.extend((0..10).map(elsewhere));
    let world = World::new(jobs, sites);
    let messages = |name| run(name, &world).messages;
    // The second job alone is as old as the mean, and is offered at 100, 500 and 900.
    let informs =
        messages("casa(period=100, latency=0)") - messages("casa(reschedule=false, latency=0)");
    assert_eq!(informs, 3);
}

#[test]
fn casa_moves_waiting_jobs_only_if_it_may_and_beats_staying_home() {
    let sites = generate_sites(8, 256, 1.0);
    let jobs = generate_jobs(2000, 20, 0.7, &sites, Seed(1));
    let world = World::new(jobs, sites);
    assert!(run("casa", &world).migrations > 0);
    assert_eq!(run("casa(reschedule=false)", &world).migrations, 0);
    let total_start = |name: &str| starts(name, &world).iter().sum::<Time>();
    assert!(total_start("casa") < total_start("casa(reschedule=false)"));
    assert!(total_start("casa(reschedule=false)") < total_start("independent"));
}
