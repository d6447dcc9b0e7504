//! The simulator. A [`Simulation`] steps from instant to instant, and shows a policy the [`Grid`].

mod arrays;
mod ends;
mod grid;
mod node_pool;
mod node_reservation;
mod nodes;
mod policy;
mod releases;
mod schedule;
mod scope;
mod simulation;
mod site_events;
mod site_state;

pub use grid::Grid;
use gridsweep_core::{Failure, Result, Seed, SimdLevel, require};
pub(crate) use node_reservation::NodeReservation;
pub(crate) use nodes::{Nodes, ones};
pub use policy::{Ending, Policy, Request};
pub use schedule::{Attempt, Fate, Placement, Schedule};
pub use scope::{Reservation, Scope};
pub use simulation::Simulation;

use crate::{Time, World};

/// The time of an event that does not come.
const NEVER: Time = Time::MAX;

/// Runs a policy until every job has its fate.
///
/// It fails if the policy breaks a rule, calls [`Grid::fail`], or leaves jobs waiting for ever.
///
/// ```
/// use gridsweep_core::{Seed, SimdLevel};
/// use gridsweep_grid::{Fate, World, generate_jobs, generate_sites, registry, simulate};
///
/// let sites = generate_sites(1, 64, 1.0);
/// let jobs = generate_jobs(100, 5, 0.7, &sites, Seed(1));
/// let world = World::new(jobs, sites);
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
    if policy.needs_nodes()
        && world.cluster.is_none()
        && let Some(on_nodes) = world.on_nodes()
    {
        return Ok(Schedule { placements: Vec::new(), ..simulate(&on_nodes, policy, seed, simd)? });
    }
    let mut simulation = Simulation::begin(world, policy, seed, simd);
    while !simulation.is_over() {
        simulation.step(policy)?;
    }
    Ok(simulation.into_schedule())
}

/// Checks that the jobs which are underway could all be running when a world opens.
pub(crate) fn check_opening(world: &World) -> Result<()> {
    let mut grid = Grid::new(world);
    if let Some(failure) = grid.take_failure() {
        return Err(failure.into_error());
    }
    require!(grid.next_end() > world.opening(), "a job ends or runs out of time by the opening");
    let attempts = grid.attempts();
    let is_submitted = |it: &Attempt| it.start >= world.jobs[it.job as usize].submit;
    require!(
        attempts.is_sorted_by_key(|attempt| attempt.start) && attempts.iter().all(is_submitted),
        "the starts are out of order, or come before their jobs' submits"
    );
    Ok(())
}
