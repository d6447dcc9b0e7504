//! Validates a schedule from its record alone, trusting neither the policy nor the engine.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::ops::Range;

use crate::{Attempt, Fate, Schedule, Time, World};

pub fn check(world: &World, schedule: &Schedule) -> Result<(), String> {
    check_jobs(world, schedule)?;
    let uses = schedule
        .attempts
        .iter()
        .map(|it| (it, usize::from(it.site), world.jobs[it.job as usize].width));
    check_room(world.sites.iter().map(|site| site.processors).collect(), uses)
        .map_err(|it| format!("site {} is overfull at {}", it.site, it.start))?;
    check_nodes(world, schedule)
}

fn check_jobs(world: &World, schedule: &Schedule) -> Result<(), String> {
    // When each job may next start, how often it has, and whether it has succeeded.
    let mut states: Vec<(Time, u32, bool)> =
        world.jobs.iter().map(|job| (job.submit, 0, false)).collect();
    for &Attempt { start, end, job, site, succeeded } in &schedule.attempts {
        let (ready, attempts, is_done) = states[job as usize];
        if start < ready || is_done {
            return Err(format!("job {job} starts at {start}, when it is not waiting"));
        }
        if end - start
            < if succeeded {
                world.sites[usize::from(site)].duration(world.jobs[job as usize].run)
            } else {
                1
            }
        {
            return Err(format!("job {job} ends too soon, at {end}"));
        }
        states[job as usize] = (end, attempts + 1, succeeded);
    }
    let is_accounted_for = |job: usize| match (states[job], schedule.fates.get(job)) {
        ((_, attempts, true), Some(Fate::Done)) => attempts <= world.failures.retries + 1,
        ((_, attempts, false), Some(Fate::Failed)) => attempts == world.failures.retries + 1,
        ((_, attempts, false), Some(Fate::Rejected)) => attempts <= world.failures.retries,
        _ => false,
    };
    (0..states.len())
        .find(|&job| !is_accounted_for(job))
        .map_or(Ok(()), |job| Err(format!("job {job} is not accounted for")))
}

/// Each use is an attempt, a place and the processors taken there. Gives the first that overfills
/// its place, or is out of order. Intervals are half open.
fn check_room<'a>(
    mut free: Vec<u32>,
    uses: impl Iterator<Item = (&'a Attempt, usize, u32)>,
) -> Result<(), &'a Attempt> {
    let (mut running, mut now) = (BinaryHeap::<Reverse<(Time, usize, u32)>>::new(), Time::MIN);
    for (attempt, place, width) in uses {
        while let Some(&Reverse((_, place, width))) =
            running.peek().filter(|Reverse((end, ..))| *end <= attempt.start)
        {
            free[place] += width;
            running.pop();
        }
        free[place] =
            free[place].checked_sub(width).filter(|_| attempt.start >= now).ok_or(attempt)?;
        now = attempt.start;
        running.push(Reverse((attempt.end, place, width)));
    }
    Ok(())
}

fn check_nodes(world: &World, schedule: &Schedule) -> Result<(), String> {
    // The nodes of the sites that have outages are numbered end to end.
    let (mut first_nodes, mut sizes, mut downtimes) =
        (HashMap::new(), Vec::new(), Vec::<Vec<Range<Time>>>::new());
    let mut outages: Vec<_> = world.failures.outages.iter().collect();
    outages.sort_by_key(|outage| outage.during.start);
    for outage in outages {
        let site = &world.sites[outage.site];
        let first = *first_nodes.entry(outage.site).or_insert_with(|| {
            sizes.extend((0..site.nodes).map(|node| site.processors_of(node)));
            sizes.len() - site.nodes as usize
        });
        downtimes.resize(sizes.len(), Vec::new());
        for node in outage.nodes.iter().cloned().flatten() {
            let spells = &mut downtimes[first + node as usize];
            match spells.last_mut() {
                Some(last) if last.end >= outage.during.start => {
                    last.end = last.end.max(outage.during.end)
                }
                _ => spells.push(outage.during.clone()),
            }
        }
    }
    let uses = schedule.placements.iter().map(|&(attempt, node, taken)| {
        let attempt = &schedule.attempts[attempt];
        (attempt, first_nodes[&usize::from(attempt.site)] + node as usize, taken)
    });
    for (attempt, node, _) in uses.clone() {
        let spells = &downtimes[node];
        if spells
            .get(spells.partition_point(|spell| spell.end <= attempt.start))
            .is_some_and(|spell| spell.start < attempt.end)
        {
            return Err(format!("job {} runs on a node that is down", attempt.job));
        }
    }
    let placed = schedule
        .placements
        .chunk_by(|a, b| a.0 == b.0)
        .map(|it| (it[0].0, it.iter().map(|it| it.2).sum::<u32>()));
    let watched = schedule
        .attempts
        .iter()
        .enumerate()
        .filter(|(_, it)| !sizes.is_empty() && first_nodes.contains_key(&usize::from(it.site)));
    if !placed.eq(watched.map(|(at, it)| (at, world.jobs[it.job as usize].width))) {
        return Err("a job's nodes do not add up to its width".to_owned());
    }
    check_room(sizes, uses)
        .map_err(|it| format!("a node of site {} is overfull at {}", it.site, it.start))
}
