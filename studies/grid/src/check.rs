//! Validates a schedule from its record alone, trusting neither the policy nor the engine.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use crate::cluster::{Resources, Share};
use crate::{Attempt, ClusterJobs, Fate, Job, Outage, Placement, Schedule, Time, World};

/// Checks that a schedule could have happened, and otherwise says which rule it breaks.
///
/// - A job starts only while it is waiting, runs for long enough, and has the fate that its
///   attempts imply.
/// - No site and no node ever has more processors in use than it has.
/// - Nothing runs on a node while that is down.
/// - On a cluster with nodes, each job has what it asked for, no node has more of anything in use
///   than it has, and no array has more tasks running than its throttle.
pub fn check(world: &World, schedule: &Schedule) -> Result<(), String> {
    check_jobs(world, schedule)?;
    check_sites(world, schedule)?;
    match &world.cluster {
        Some(jobs) => check_cluster(jobs, schedule),
        None => check_nodes(world, schedule),
    }
}

/// What a job's attempts so far add up to.
#[derive(Clone, Copy)]
struct History {
    last_end: Time,
    attempts: u32,
    is_done: bool,
}

impl History {
    fn implies(&self, fate: Fate, retries: u32) -> bool {
        let most_attempts = retries + 1;
        match fate {
            Fate::Done => self.is_done && self.attempts <= most_attempts,
            Fate::Failed => !self.is_done && self.attempts == most_attempts,
            Fate::Rejected => !self.is_done && self.attempts < most_attempts,
            Fate::Cancelled => !self.is_done && self.attempts <= 1,
        }
    }
}

fn check_jobs(world: &World, schedule: &Schedule) -> Result<(), String> {
    let untried = History { last_end: Time::MIN, attempts: 0, is_done: false };
    let mut histories = vec![untried; world.jobs.len()];
    let mut last_start = Time::MIN;
    for &Attempt { start, end, job, site, succeeded } in &schedule.attempts {
        let history = &mut histories[job as usize];
        let Job { submit, run, .. } = world.jobs[job as usize];
        if start < submit.max(history.last_end) || history.is_done {
            return Err(format!("job {job} starts at {start}, when it is not waiting"));
        }
        if start < last_start {
            return Err(format!("job {job} starts at {start}, but is listed after a later start"));
        }
        let full_run = world.sites[usize::from(site)].duration(run);
        let shortest_run = if succeeded { full_run } else { 1 };
        if end - start < shortest_run {
            return Err(format!("job {job} ends too soon, at {end}"));
        }
        last_start = start;
        history.last_end = end;
        history.attempts += 1;
        history.is_done = succeeded;
    }
    for (job, history) in histories.iter().enumerate() {
        let fate = schedule.fates.get(job);
        let is_cancelled = world.cancel_time(job as u32).is_some();
        let is_right = |&fate: &Fate| {
            history.implies(fate, world.failures.retries)
                && (fate == Fate::Cancelled) == is_cancelled
        };
        if !fate.is_some_and(is_right) {
            return Err(format!("job {job} is not accounted for"));
        }
    }
    Ok(())
}

fn check_sites(world: &World, schedule: &Schedule) -> Result<(), String> {
    let even_share = schedule.attempts.len() / world.sites.len().max(1);
    let mut holdings_by_site: Vec<Vec<Holding>> =
        world.sites.iter().map(|_| Vec::with_capacity(even_share)).collect();
    for &Attempt { start, end, job, site, .. } in &schedule.attempts {
        let processors = world.jobs[job as usize].width;
        holdings_by_site[usize::from(site)].push(Holding { start, end, processors });
    }
    for (site, holdings) in holdings_by_site.iter().enumerate() {
        if let Some(time) = first_overfull(world.sites[site].processors, holdings) {
            return Err(format!("site {site} is overfull at {time}"));
        }
    }
    Ok(())
}

fn check_nodes(world: &World, schedule: &Schedule) -> Result<(), String> {
    let mut nodes_by_site = nodes_by_site(world);
    let mut placements = schedule.placements.iter().peekable();
    for (number, &Attempt { start, end, job, site, .. }) in schedule.attempts.iter().enumerate() {
        let nodes = &mut nodes_by_site[usize::from(site)];
        if nodes.is_empty() {
            continue;
        }
        let mut placed = 0;
        while let Some(placement) = placements.next_if(|placement| placement.attempt == number) {
            let node = &mut nodes[placement.node as usize];
            if node.is_down_during(start..end) {
                return Err(format!("job {job} runs on a node that is down"));
            }
            node.holdings.push(Holding { start, end, processors: placement.processors });
            placed += placement.processors;
        }
        if placed != world.jobs[job as usize].width {
            return Err(format!("the nodes of job {job} do not add up to its width"));
        }
    }
    if let Some(placement) = placements.next() {
        return Err(format!("a node is listed out of place for attempt {}", placement.attempt));
    }
    for (site, nodes) in nodes_by_site.iter().enumerate() {
        for (node, number) in nodes.iter().zip(0..) {
            let processors = world.sites[site].processors_of(number);
            if let Some(time) = first_overfull(processors, &node.holdings) {
                return Err(format!("a node of site {site} is overfull at {time}"));
            }
        }
    }
    Ok(())
}

fn check_cluster(jobs: &ClusterJobs, schedule: &Schedule) -> Result<(), String> {
    let nodes = &jobs.cluster.nodes;
    let mut free: Vec<Resources> = nodes.iter().map(|node| node.resources).collect();
    let mut running_tasks: HashMap<u32, u32> = HashMap::new();
    let mut running: BTreeMap<(Time, u32), Vec<Share>> = BTreeMap::new();
    let held = |job, share: &Share| {
        jobs.demand(job).held(share.cpus, nodes[share.node as usize].resources)
    };
    for (position, (&Attempt { start, end, job, .. }, placements)) in
        schedule.placed_attempts().enumerate()
    {
        while let Some(ended) = running.first_entry().filter(|first| first.key().0 <= start) {
            let ((_, job), shares) = ended.remove_entry();
            for share in &shares {
                free[share.node as usize] += held(job, share);
            }
            if let Some(throttle) = jobs.needs[job as usize].throttle {
                *running_tasks.entry(throttle.array).or_default() -= 1;
            }
        }
        if start < jobs.opening && position >= jobs.underway.len() {
            return Err(format!("job {job} starts at {start}, before the opening"));
        }
        let shares: Vec<Share> = placements.iter().map(Placement::share).collect();
        if !jobs.is_met_by(job, &shares) {
            return Err(format!("the nodes of job {job} are not what it asked for"));
        }
        for share in &shares {
            if !held(job, share).is_within(free[share.node as usize]) {
                return Err(format!("node {} is overfull at {start}", share.node));
            }
            free[share.node as usize] -= held(job, share);
        }
        if let Some(throttle) = jobs.needs[job as usize].throttle {
            let tasks = running_tasks.entry(throttle.array).or_default();
            *tasks += 1;
            if *tasks > throttle.most.get() {
                return Err(format!("job {job} starts at {start}, past its array's throttle"));
            }
        }
        running.insert((end, job), shares);
    }
    Ok(())
}

/// What happened on one node.
#[derive(Clone, Default)]
struct Node {
    /// When it is down, in order, with overlapping outages merged.
    downtimes: Vec<Range<Time>>,
    holdings: Vec<Holding>,
}

/// Gives the nodes of each site that has outages. A schedule names no nodes on the others.
fn nodes_by_site(world: &World) -> Vec<Vec<Node>> {
    let mut nodes_by_site = vec![Vec::new(); world.sites.len()];
    let mut outages: Vec<&Outage> = world.failures.outages.iter().collect();
    outages.sort_by_key(|outage| outage.during.start);
    for outage in outages {
        let nodes = &mut nodes_by_site[outage.site];
        nodes.resize(world.sites[outage.site].nodes as usize, Node::default());
        for node in outage.each_node() {
            nodes[node as usize].add_downtime(&outage.during);
        }
    }
    nodes_by_site
}

impl Node {
    /// Adds a downtime that starts no earlier than those already added.
    fn add_downtime(&mut self, during: &Range<Time>) {
        if let Some(last) = self.downtimes.last_mut()
            && last.end >= during.start
        {
            last.end = last.end.max(during.end);
        } else {
            self.downtimes.push(during.clone());
        }
    }

    fn is_down_during(&self, during: Range<Time>) -> bool {
        let past = self.downtimes.partition_point(|downtime| downtime.end <= during.start);
        self.downtimes.get(past).is_some_and(|next| next.start < during.end)
    }
}

/// The processors that an attempt holds on a site, or on a node.
#[derive(Clone, Copy)]
struct Holding {
    start: Time,
    end: Time,
    processors: u32,
}

/// Finds the first time at which some holdings, in order of start, need more than `processors`.
fn first_overfull(processors: u32, holdings: &[Holding]) -> Option<Time> {
    let mut free = processors;
    // Entry i is the processors that come free after holding i starts, and no later than holding i
    // + 1 starts.
    let mut freed_after = vec![0; holdings.len()];
    for (position, holding) in holdings.iter().enumerate() {
        if holding.processors > free {
            return Some(holding.start);
        }
        let started_meanwhile = count_starting_before(&holdings[position + 1..], holding.end);
        freed_after[position + started_meanwhile] += holding.processors;
        free = free - holding.processors + freed_after[position];
    }
    None
}

/// Counts the holdings that start before a time. There are usually few, so it searches only the
/// first 64 if that is enough.
#[inline]
fn count_starting_before(holdings: &[Holding], time: Time) -> usize {
    let is_before = |holding: &Holding| holding.start < time;
    match holdings.first_chunk::<64>() {
        Some(near @ [.., last]) if !is_before(last) => near.partition_point(is_before),
        _ => holdings.partition_point(is_before),
    }
}
