//! The event loop. At each instant it releases all that ended, applies failures, queues all that
//! arrived, and lets the policy decide once.

mod grid;
mod nodes;
mod policy;
mod schedule;

pub use grid::Grid;
use gridsweep_core::{Failure, Seed, SimdLevel};
pub use policy::{Ending, Policy, Request, Scope};
pub use schedule::{Attempt, Fate, Schedule};

use crate::{Time, World};

/// Something that happens to a site.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    /// By position among the outages.
    Repair(usize),
    Outage(usize),
    /// By site.
    Reconnect(usize),
    Cut(usize),
}

/// The last is first.
fn changes(world: &World) -> Vec<(Time, Change)> {
    let outages = world.failures.outages.iter().enumerate();
    let outages = outages.flat_map(|(at, it)| {
        [(it.during.start, Change::Outage(at)), (it.during.end, Change::Repair(at))]
    });
    let cuts = world
        .failures
        .cuts
        .iter()
        .enumerate()
        .flat_map(|(site, cuts)| cuts.iter().map(move |cut| (site, cut)));
    let cuts = cuts.flat_map(|(site, cut)| {
        [(cut.start, Change::Cut(site)), (cut.end, Change::Reconnect(site))]
    });
    let mut changes: Vec<(Time, Change)> = outages.chain(cuts).collect();
    changes.sort_unstable_by(|a, b| b.cmp(a));
    changes
}

pub fn simulate(
    world: &World,
    policy: &mut dyn Policy,
    seed: Seed,
    simd: SimdLevel,
) -> Result<Schedule, Failure> {
    let (mut grid, mut changes) = (Grid::new(world), changes(world));
    let (mut next_job, mut wake, mut endings, mut changed) = (0, None, Vec::new(), Vec::new());
    policy.begin(&grid, Scope::everywhere(&world.sites, seed, simd));
    while grid.unsettled() > 0 {
        let arrival = world.jobs.get(next_job).map(|job| job.submit);
        let times = [arrival, grid.next_end(), changes.last().map(|change| change.0), wake];
        let now =
            times.into_iter().map(|time| time.unwrap_or(Time::MAX)).min().unwrap_or(Time::MAX);
        if now == Time::MAX {
            return Err(Failure::invalid_plan(format!(
                "it left {} jobs waiting for ever",
                grid.unsettled()
            )));
        }
        grid.advance(now, &mut endings);
        while let Some((_, change)) = changes.pop_if(|change| change.0 == now) {
            changed.push(grid.apply(change, &mut endings));
        }
        endings.iter().for_each(|ending| policy.ended(&grid, ending));
        changed.drain(..).for_each(|site| policy.site_changed(&grid, site));
        for ending in endings.drain(..).filter(|ending| ending.will_retry) {
            let request = grid.submit(ending.job);
            policy.arrive(&mut grid, request);
        }
        while world.jobs.get(next_job).is_some_and(|job| job.submit == now) {
            let request = grid.submit(next_job as u32);
            policy.arrive(&mut grid, request);
            next_job += 1;
        }
        wake = policy.decide(&mut grid).filter(|&time| time > now);
        grid.take_fault()?;
    }
    Ok(grid.finish())
}
