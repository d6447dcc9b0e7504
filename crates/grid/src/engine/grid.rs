//! The present state of the sites: what a policy may see and do.

use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BinaryHeap};

use gridsweep_core::Failure;

use super::Change;
use super::nodes::Nodes;
use crate::{Attempt, Ending, Fate, Job, Request, Schedule, Site, Time, World};

pub struct Grid<'a> {
    world: &'a World,
    now: Time,
    sites: Vec<SiteState>,
    jobs: Vec<JobState>,
    /// Each running attempt's end and position. One that an outage cut short is skipped later.
    ends: BinaryHeap<Reverse<(Time, usize)>>,
    /// For each attempt.
    limits: Vec<Time>,
    schedule: Schedule,
    tickets: u64,
    unsettled: usize,
    /// The first rule that the policy broke.
    fault: Option<String>,
}

struct SiteState {
    up: u32,
    free: u32,
    is_reachable: bool,
    /// The processors that the estimates free at each time.
    releases: BTreeMap<Time, u32>,
    /// The sum of width x limit over the running jobs.
    committed: i128,
    nodes: Option<Nodes>,
}

#[derive(Clone, Copy, Default)]
struct JobState {
    attempts: u16,
    is_waiting: bool,
}

/// What a policy uses.
impl<'a> Grid<'a> {
    #[inline]
    pub fn now(&self) -> Time {
        self.now
    }

    #[inline]
    pub fn sites(&self) -> &'a [Site] {
        &self.world.sites
    }

    /// Processors that are up and idle.
    #[inline]
    pub fn free(&self, site: usize) -> u32 {
        self.sites[site].free
    }

    pub fn up(&self, site: usize) -> u32 {
        self.sites[site].up
    }

    #[inline]
    pub fn is_reachable(&self, site: usize) -> bool {
        self.sites[site].is_reachable
    }

    /// Whether the site has the software and, when all is up, the processors.
    #[inline]
    pub fn can_run(&self, site: usize, request: &Request) -> bool {
        let site = &self.world.sites[site];
        request.width <= site.processors && request.software & !site.software == 0
    }

    /// Each time at which running jobs reach their estimates, with their processors, in order.
    #[inline]
    pub fn releases(&self, site: usize) -> impl Iterator<Item = (Time, u32)> {
        self.sites[site].releases.iter().map(|(&time, &processors)| (time, processors))
    }

    /// The processor-seconds that running jobs have left, by their estimates.
    pub fn running_work(&self, site: usize) -> f64 {
        let state = &self.sites[site];
        (state.committed - i128::from(state.up - state.free) * i128::from(self.now)) as f64
    }

    /// How many attempts have started, and the jobs of those from the `from`th on.
    pub fn started(&self, from: usize) -> (usize, impl Iterator<Item = u32>) {
        let attempts = &self.schedule.attempts;
        (attempts.len(), attempts[from.min(attempts.len())..].iter().map(|attempt| attempt.job))
    }

    #[inline]
    pub fn start(&mut self, job: u32, site: usize) {
        self.launch(job, site, None);
    }

    /// Starts a job in a virtual machine, which has any software but first takes time to boot.
    pub fn start_virtual(&mut self, job: u32, site: usize, boot: Time) {
        self.launch(job, site, Some(boot.max(0)));
    }

    pub fn reject(&mut self, job: u32) {
        if self.take_waiting(job).is_some() {
            self.settle(job, Fate::Rejected);
        }
    }

    pub fn count_messages(&mut self, count: usize) {
        self.schedule.messages += count as u64;
    }

    pub fn count_migration(&mut self) {
        self.schedule.migrations += 1;
    }
}

/// What the event loop uses.
impl<'a> Grid<'a> {
    pub(super) fn new(world: &'a World) -> Self {
        let state = |site: &Site| SiteState {
            up: site.processors,
            free: site.processors,
            is_reachable: true,
            releases: BTreeMap::new(),
            committed: 0,
            nodes: None,
        };
        let (mut sites, count): (Vec<SiteState>, _) =
            (world.sites.iter().map(state).collect(), world.jobs.len());
        for outage in &world.failures.outages {
            sites[outage.site].nodes.get_or_insert_with(|| Nodes::new(&world.sites[outage.site]));
        }
        Self {
            world,
            now: Time::MIN,
            sites,
            jobs: vec![JobState::default(); count],
            ends: BinaryHeap::new(),
            limits: Vec::with_capacity(count),
            schedule: Schedule {
                attempts: Vec::with_capacity(count),
                fates: vec![Fate::Done; count],
                ..Schedule::default()
            },
            tickets: 0,
            unsettled: count,
            fault: None,
        }
    }

    pub(super) fn unsettled(&self) -> usize {
        self.unsettled
    }

    pub(super) fn next_end(&mut self) -> Option<Time> {
        while let Some(&Reverse((end, attempt))) = self.ends.peek() {
            if self.world.failures.outages.is_empty() || self.schedule.attempts[attempt].end == end
            {
                return Some(end);
            }
            self.ends.pop();
        }
        None
    }

    pub(super) fn advance(&mut self, now: Time, endings: &mut Vec<Ending>) {
        self.now = now;
        while self.next_end() == Some(now) {
            let Reverse((_, attempt)) = self.ends.pop().expect("the next end");
            endings.push(self.release(attempt));
        }
    }

    /// Gives the site that changed.
    pub(super) fn apply(&mut self, change: Change, endings: &mut Vec<Ending>) -> usize {
        let (outage, is_repair) = match change {
            Change::Outage(at) => (&self.world.failures.outages[at], false),
            Change::Repair(at) => (&self.world.failures.outages[at], true),
            Change::Cut(site) | Change::Reconnect(site) => {
                self.sites[site].is_reachable = change == Change::Reconnect(site);
                return site;
            }
        };
        for node in outage.nodes.iter().cloned().flatten() {
            while let Some(attempt) =
                self.sites[outage.site].nodes.as_ref().and_then(|nodes| nodes.tenant(node))
            {
                let killed = &mut self.schedule.attempts[attempt];
                (killed.end, killed.succeeded) = (self.now, false);
                endings.push(self.release(attempt));
            }
            let state = &mut self.sites[outage.site];
            let nodes = state.nodes.as_mut().expect("a site with outages");
            let gained =
                if is_repair { nodes.repair(node) as i32 } else { -(nodes.fail(node) as i32) };
            (state.up, state.free) =
                (state.up.strict_add_signed(gained), state.free.strict_add_signed(gained));
        }
        outage.site
    }

    pub(super) fn submit(&mut self, job: u32) -> Request {
        let Job { estimate, deadline, width, user, home, software, .. } =
            self.world.jobs[job as usize];
        self.jobs[job as usize].is_waiting = true;
        self.tickets += 1;
        Request { job, width, estimate, ticket: self.tickets, deadline, user, home, software }
    }

    pub(super) fn take_fault(&mut self) -> Result<(), Failure> {
        self.fault.take().map_or(Ok(()), |fault| {
            Err(Failure::invalid_plan(format!("at time {}, {fault}", self.now)))
        })
    }

    pub(super) fn finish(self) -> Schedule {
        self.schedule
    }

    fn take_waiting(&mut self, job: u32) -> Option<&'a Job> {
        if self
            .jobs
            .get_mut(job as usize)
            .is_some_and(|state| std::mem::take(&mut state.is_waiting))
        {
            return Some(&self.world.jobs[job as usize]);
        }
        self.fault.get_or_insert_with(|| format!("job {job} is not waiting"));
        None
    }

    fn launch(&mut self, number: u32, at: usize, boot: Option<Time>) {
        let Some(job) = self.take_waiting(number) else { return };
        let is_able = |(site, state): &(&Site, &mut SiteState)| {
            job.width <= state.free && (boot.is_some() || job.software & !site.software == 0)
        };
        let Some((site, state)) =
            self.world.sites.get(at).zip(self.sites.get_mut(at)).filter(is_able)
        else {
            self.fault.get_or_insert_with(|| {
                format!("site {at} lacks the free processors or the software for job {number}")
            });
            return;
        };
        let (failures, attempts) = (&self.world.failures, &mut self.jobs[number as usize].attempts);
        let (booted, fault) =
            (self.now + boot.unwrap_or(0), failures.fault(number, (*attempts).into()));
        let run = fault.map_or(job.run, |share| ((job.run as f64 * share) as Time).max(1));
        let (finish, limit) =
            (failures.finish(at, booted, site.duration(run)), booted + site.duration(job.estimate));
        let (attempt, end) = (self.limits.len(), finish.min(limit));
        *attempts += 1;

        state.free -= job.width;
        state.committed += i128::from(job.width) * i128::from(limit);
        *state.releases.entry(limit).or_default() += job.width;
        if let Some(nodes) = &mut state.nodes {
            self.schedule.placements.extend(
                nodes.place(attempt, job.width).iter().map(|&(node, taken)| (attempt, node, taken)),
            );
        }
        let succeeded = fault.is_none() && finish <= limit;
        self.schedule.attempts.push(Attempt {
            start: self.now,
            end,
            job: number,
            site: at as u16,
            succeeded,
        });
        self.limits.push(limit);
        self.ends.push(Reverse((end, attempt)));
    }

    fn release(&mut self, attempt: usize) -> Ending {
        let (Attempt { job, site, succeeded, .. }, limit) =
            (self.schedule.attempts[attempt], self.limits[attempt]);
        let (width, state) =
            (self.world.jobs[job as usize].width, &mut self.sites[usize::from(site)]);
        state.free += width;
        state.committed -= i128::from(width) * i128::from(limit);
        match state.releases.entry(limit) {
            Entry::Occupied(alone) if *alone.get() == width => drop(alone.remove()),
            shared => drop(shared.and_modify(|processors| *processors -= width)),
        }
        state.nodes.iter_mut().for_each(|nodes| nodes.release(attempt));
        let will_retry = !succeeded
            && u32::from(self.jobs[job as usize].attempts) <= self.world.failures.retries;
        if !will_retry {
            self.settle(job, if succeeded { Fate::Done } else { Fate::Failed });
        }
        Ending { job, site: site.into(), width, limit, succeeded, will_retry }
    }

    fn settle(&mut self, job: u32, fate: Fate) {
        self.schedule.fates[job as usize] = fate;
        self.unsettled -= 1;
    }
}
