//! One group for each of some resources, and the moves and swaps that level their ends.
//!
//! Each resource has a price for its time, and a job's *cost* there is price x time. Keeping the
//! total cost low keeps jobs on the resources that suit them best, while the ends are levelled.

use gridsweep_core::{checkpoint, first_least};

use crate::{Broker, Job, Problem, Resource};

/// A step weighs about this many pairs of jobs, however many jobs and groups there are.
const PAIRS_A_STEP: usize = 1 << 16;
/// A round of levelling takes at most this many steps for each group, and at most this many in all.
const STEPS_A_GROUP: usize = 30;
const MAX_STEPS: usize = 1500;
/// Levelling can change the best order of dispatch, so it is done again in the new order.
const ROUNDS: usize = 2;
/// Two ends count as level if they differ by less than this share of the later.
const TOLERANCE: f64 = 1e-4;

/// A plan with one group for each resource that it uses.
pub struct Draft<'a> {
    overhead: f64,
    /// In the order of dispatch.
    groups: Vec<Group<'a>>,
}

struct Group<'a> {
    resource_number: usize,
    resource: &'a Resource,
    price: f64,
    /// Each job with its number.
    jobs: Vec<&'a (u32, Job)>,
    /// When it would end with no background load.
    end: f64,
}

/// A job of the latest group goes to another group, and perhaps one comes back.
struct Exchange {
    other_group: usize,
    /// The position of the job that goes, in the latest group.
    given: usize,
    /// The position of the job that comes back, in the other group.
    returned: Option<usize>,
    latest_end: f64,
    other_end: f64,
    added_cost: f64,
}

/// A job that the latest group could give away.
struct Offer<'a> {
    position: usize,
    job: &'a Job,
    time_on_latest: f64,
}

/// What the other group could give back: one of its jobs, or nothing.
struct Return {
    position: Option<usize>,
    time_on_latest: f64,
    time_on_other: f64,
}

impl Group<'_> {
    /// Gives at most `count` of its jobs, evenly spaced, each with its position.
    fn sample(&self, count: usize) -> impl Iterator<Item = (usize, &Job)> {
        let spacing = self.jobs.len().div_ceil(count).max(1);
        self.jobs.iter().map(|(_, job)| job).enumerate().step_by(spacing)
    }

    /// The cost of a job that takes this time here, or infinity if it would end after `target`.
    #[inline]
    fn cost_within(&self, time: f64, target: f64) -> f64 {
        if self.end + time <= target { self.price * time } else { f64::INFINITY }
    }

    fn offers(&self, count: usize) -> Vec<Offer<'_>> {
        self.sample(count)
            .map(|(position, job)| Offer { position, job, time_on_latest: self.resource.time(job) })
            .collect()
    }

    fn returns_to(&self, latest: &Group, count: usize) -> Vec<Return> {
        let jobs = self.sample(count).map(|(position, job)| Return {
            position: Some(position),
            time_on_latest: latest.resource.time(job),
            time_on_other: self.resource.time(job),
        });
        let nothing = Return { position: None, time_on_latest: 0.0, time_on_other: 0.0 };
        jobs.chain([nothing]).collect()
    }
}

impl<'a> Draft<'a> {
    /// Deals the jobs, in order, to the `chosen` resources. Each goes where it is cheapest among
    /// the groups that would still end by `target`, or failing that where it ends soonest.
    pub fn new(
        problem: &'a Problem,
        chosen: &[usize],
        prices: &[f64],
        target: f64,
        jobs: &'a [(u32, Job)],
    ) -> Self {
        let mut draft = Self { overhead: problem.overhead, groups: Vec::new() };
        for (&resource_number, &price) in chosen.iter().zip(prices) {
            let resource = &problem.resources[resource_number];
            let jobs = Vec::new();
            draft.groups.push(Group { resource_number, resource, price, jobs, end: 0.0 });
        }
        draft.recompute_ends();

        let mut times = vec![0.0; chosen.len()];
        for numbered_job in jobs {
            checkpoint(chosen.len());
            let (_, job) = numbered_job;
            for (time, group) in times.iter_mut().zip(&draft.groups) {
                *time = group.resource.time(job);
            }
            let best = draft.best_group(&times, target);
            draft.groups[best].end += times[best];
            draft.groups[best].jobs.push(numbered_job);
        }
        draft
    }

    pub fn makespan(&self) -> f64 {
        self.groups.iter().map(|group| group.end).fold(0.0, f64::max)
    }

    /// Moves work away from whichever group ends last, for as long as that helps.
    pub fn levelled(mut self) -> Self {
        for _ in 0..ROUNDS {
            self.reorder();
            for _ in 0..MAX_STEPS.min(STEPS_A_GROUP * self.groups.len()) {
                checkpoint(PAIRS_A_STEP);
                let (latest, _) = first_least(self.groups.iter().map(|group| -group.end));
                let Some(exchange) = self.cheapest_exchange(latest) else { break };
                self.apply(latest, &exchange);
            }
        }
        self.reorder();
        self
    }

    pub fn send(self, broker: &mut Broker) {
        for group in self.groups {
            let mut jobs: Vec<u32> = group.jobs.iter().map(|(number, _)| *number).collect();
            jobs.sort_unstable();
            broker.send(group.resource_number, jobs);
        }
    }

    /// Chooses the group for a job, given the job's time in each group.
    #[inline]
    fn best_group(&self, times: &[f64], target: f64) -> usize {
        let groups = || self.groups.iter().zip(times);
        let (cheapest, cost) =
            first_least(groups().map(|(group, &time)| group.cost_within(time, target)));
        if cost < f64::INFINITY {
            return cheapest;
        }
        let (soonest, _) = first_least(groups().map(|(group, time)| group.end + time));
        soonest
    }

    /// Finds the cheapest exchange that closes at least a quarter of the gap between two ends.
    fn cheapest_exchange(&self, latest: usize) -> Option<Exchange> {
        let sample_size = (PAIRS_A_STEP / self.groups.len()).isqrt();
        let latest = &self.groups[latest];
        let offers = latest.offers(sample_size);
        let mut best: Option<Exchange> = None;
        for (other_group, other) in self.groups.iter().enumerate() {
            let gap = latest.end - other.end;
            let is_earlier = gap > TOLERANCE * latest.end;
            if !is_earlier {
                continue;
            }
            let must_end_before = latest.end - gap / 4.0;
            let returns = other.returns_to(latest, sample_size);
            for offer in &offers {
                let time_on_other = other.resource.time(offer.job);
                for back in &returns {
                    let latest_end = latest.end - offer.time_on_latest + back.time_on_latest;
                    let other_end = other.end + time_on_other - back.time_on_other;
                    if (latest_end >= must_end_before) | (other_end >= must_end_before) {
                        continue;
                    }
                    let added_cost = latest.price * (back.time_on_latest - offer.time_on_latest)
                        + other.price * (time_on_other - back.time_on_other);
                    if best.as_ref().is_none_or(|best| added_cost < best.added_cost) {
                        best = Some(Exchange {
                            other_group,
                            given: offer.position,
                            returned: back.position,
                            latest_end,
                            other_end,
                            added_cost,
                        });
                    }
                }
            }
        }
        best
    }

    fn apply(&mut self, latest: usize, exchange: &Exchange) {
        let other = exchange.other_group;
        let given = self.groups[latest].jobs.swap_remove(exchange.given);
        if let Some(position) = exchange.returned {
            let returned = self.groups[other].jobs.swap_remove(position);
            self.groups[latest].jobs.push(returned);
        }
        self.groups[other].jobs.push(given);
        self.groups[latest].end = exchange.latest_end;
        self.groups[other].end = exchange.other_end;
    }

    /// Drops empty groups, and puts the longest first, which is the best order for given groups.
    fn reorder(&mut self) {
        // Without its wait for the broker, a group's end is its length.
        for (group, turn) in self.groups.iter_mut().zip(1_u32..) {
            group.end -= f64::from(turn) * self.overhead;
        }
        self.groups.retain(|group| !group.jobs.is_empty());
        self.groups.sort_by(|a, b| b.end.total_cmp(&a.end));
        self.recompute_ends();
    }

    fn recompute_ends(&mut self) {
        for (group, turn) in self.groups.iter_mut().zip(1_u32..) {
            let work: f64 = group.jobs.iter().map(|(_, job)| group.resource.time(job)).sum();
            group.end = f64::from(turn) * self.overhead + group.resource.startup + work;
        }
    }
}
