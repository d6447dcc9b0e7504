//! The event loop. At each instant it releases all that ended, applies failures, queues all that
//! arrived, and lets the policy decide once.

mod ends;
mod grid;
mod node_pool;
mod policy;
mod releases;
mod schedule;
mod scope;
mod site_events;
mod site_state;

pub use grid::Grid;
use gridsweep_core::{Failure, Seed, SimdLevel, checkpoint};
pub use policy::{Ending, Policy, Request};
pub use schedule::{Attempt, Fate, Placement, Schedule};
pub use scope::{Reservation, Scope};
use site_events::SiteEvents;

use crate::{Time, World};

/// The time of an event that does not come.
const NEVER: Time = Time::MAX;

/// Runs a policy until every job is done, has failed or is rejected.
///
/// It fails if the policy breaks a rule, calls [`Grid::fail`], or leaves jobs waiting for ever.
///
/// ```
/// use gridsweep_core::{Seed, SimdLevel};
/// use gridsweep_grid::{Failures, Fate, World, generate_jobs, generate_sites, registry, simulate};
///
/// let sites = generate_sites(1, 64, 1.0);
/// let jobs = generate_jobs(100, 5, 0.7, &sites, Seed(1));
/// let world = World { jobs, sites: sites.into(), failures: Failures::default() };
/// let mut easy = registry().build_named("easy")?;
/// let schedule = simulate(&world, &mut *easy, Seed(1), SimdLevel::detect())?;
/// assert_eq!(schedule.fates, [Fate::Done; 100]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn simulate(
    world: &World,
    policy: &mut dyn Policy,
    seed: Seed,
    simd: SimdLevel,
) -> Result<Schedule, Failure> {
    let mut grid = Grid::new(world);
    let mut site_events = SiteEvents::new(&world.failures);
    let mut next_job = 0;
    let mut next_wake = NEVER;
    let mut endings = Vec::new();
    let mut changed_sites = Vec::new();

    policy.begin(&grid, Scope::everywhere(&world.sites, seed, simd));
    while grid.unsettled_jobs() > 0 {
        // A policy may look at every job that has arrived.
        checkpoint(next_job);
        let next_arrival = world.jobs.get(next_job).map_or(NEVER, |job| job.submit);
        let next_end = grid.next_end();
        let next_site_event = site_events.next_time().unwrap_or(NEVER);
        let now = next_arrival.min(next_end).min(next_site_event).min(next_wake);
        if now == NEVER {
            let cause = format!("it left {} jobs waiting for ever", grid.unsettled_jobs());
            return Err(Failure::invalid_plan(cause));
        }

        grid.advance(now, &mut endings, &mut changed_sites);
        while let Some(event) = site_events.pop_at(now) {
            changed_sites.push(grid.apply(event, &mut endings));
        }
        for ending in &endings {
            policy.ended(&grid, ending);
        }
        for site in changed_sites.drain(..) {
            policy.site_changed(&grid, site);
        }
        for ending in endings.drain(..) {
            if ending.will_retry {
                let request = grid.submit(ending.job);
                policy.arrive(&mut grid, request);
            }
        }
        while world.jobs.get(next_job).is_some_and(|job| job.submit == now) {
            let request = grid.submit(next_job as u32);
            policy.arrive(&mut grid, request);
            next_job += 1;
        }
        next_wake = policy.decide(&mut grid).filter(|&time| time > now).unwrap_or(NEVER);
        if let Some(failure) = grid.take_failure() {
            return Err(failure);
        }
    }
    Ok(grid.into_schedule())
}
