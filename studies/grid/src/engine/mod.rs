//! The simulator. A [`Simulation`] steps from instant to instant, and shows a policy the [`Grid`].

mod ends;
mod grid;
mod node_pool;
mod policy;
mod releases;
mod schedule;
mod scope;
mod simulation;
mod site_events;
mod site_state;

pub use grid::Grid;
use gridsweep_core::{Failure, Seed, SimdLevel};
pub use policy::{Ending, Policy, Request};
pub use schedule::{Attempt, Fate, Placement, Schedule};
pub use scope::{Reservation, Scope};
pub use simulation::Simulation;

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
    let mut simulation = Simulation::begin(world, policy, seed, simd);
    while !simulation.is_over() {
        simulation.step(policy)?;
    }
    Ok(simulation.into_schedule())
}
