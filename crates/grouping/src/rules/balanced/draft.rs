//! One group for each of some resources, and the moves and swaps that level their ends.

use gridsweep_core::first_least;

use crate::{Broker, Job, Problem, Resource};

/// A step weighs about this many pairs of jobs, however many jobs and groups there are.
const PAIRS_A_STEP: usize = 1 << 16;
const STEPS_A_GROUP: usize = 30;
const MAX_STEPS: usize = 1500;

pub struct Draft<'a> {
    overhead: f64,
    /// In the order of dispatch.
    groups: Vec<Group<'a>>,
}

struct Group<'a> {
    number: usize,
    resource: &'a Resource,
    price: f64,
    jobs: Vec<&'a (u32, Job)>,
    end: f64,
}

/// A job of the latest group goes to another, and perhaps one comes back.
struct Step {
    job: usize,
    to: usize,
    back: Option<usize>,
    ends: [f64; 2],
    cost: f64,
}

impl Group<'_> {
    fn candidates(&self, most: usize) -> impl Iterator<Item = (usize, &Job)> {
        self.jobs
            .iter()
            .map(|(_, job)| job)
            .enumerate()
            .step_by(self.jobs.len().div_ceil(most).max(1))
    }
}

impl<'a> Draft<'a> {
    /// Each job goes where it is cheapest among the groups that would still end by `target`, or
    /// failing that where it ends soonest.
    pub fn new(
        problem: &'a Problem,
        chosen: &[usize],
        prices: &[f64],
        target: f64,
        jobs: &'a [(u32, Job)],
    ) -> Self {
        let group = |(&number, &price): (&usize, &f64)| Group {
            number,
            resource: &problem.resources[number],
            price,
            jobs: Vec::new(),
            end: 0.0,
        };
        let mut draft = Self {
            overhead: problem.overhead,
            groups: chosen.iter().zip(prices).map(group).collect(),
        };
        draft.retime();
        let mut times = vec![0.0; chosen.len()];
        for entry @ (_, job) in jobs {
            times
                .iter_mut()
                .zip(&draft.groups)
                .for_each(|(time, group)| *time = group.resource.time(job));
            let offers = || draft.groups.iter().zip(&times);
            let (to, _) = match first_least(offers().map(|(group, time)| {
                if group.end + time <= target { group.price * time } else { f64::INFINITY }
            })) {
                (_, f64::INFINITY) => first_least(offers().map(|(group, time)| group.end + time)),
                cheapest => cheapest,
            };
            draft.groups[to].end += times[to];
            draft.groups[to].jobs.push(entry);
        }
        draft
    }

    pub fn makespan(&self) -> f64 {
        self.groups.iter().map(|group| group.end).fold(0.0, f64::max)
    }

    pub fn levelled(mut self) -> Self {
        for _ in 0..2 {
            self.reorder();
            for _ in 0..MAX_STEPS.min(STEPS_A_GROUP * self.groups.len()) {
                let (latest, _) = first_least(self.groups.iter().map(|group| -group.end));
                let Some(step) = self.cheapest_step(latest) else { break };
                let job = self.groups[latest].jobs.swap_remove(step.job);
                let back = step.back.map(|at| self.groups[step.to].jobs.swap_remove(at));
                self.groups[latest].jobs.extend(back);
                self.groups[step.to].jobs.push(job);
                [self.groups[latest].end, self.groups[step.to].end] = step.ends;
            }
        }
        self.reorder();
        self
    }

    pub fn send(self, broker: &mut Broker) {
        for group in self.groups {
            let mut jobs: Vec<u32> = group.jobs.iter().map(|(number, _)| *number).collect();
            jobs.sort_unstable();
            broker.send(group.number, jobs);
        }
    }

    /// Of the steps that close at least a quarter of the gap between two ends, the cheapest.
    fn cheapest_step(&self, latest: usize) -> Option<Step> {
        let most = (PAIRS_A_STEP / self.groups.len()).isqrt();
        let (from, mut best) = (&self.groups[latest], None::<Step>);
        let given: Vec<(usize, &Job, f64)> =
            from.candidates(most).map(|(at, job)| (at, job, from.resource.time(job))).collect();
        for (to, other) in self
            .groups
            .iter()
            .enumerate()
            .filter(|(_, other)| from.end - other.end > 1e-4 * from.end)
        {
            let returns = other
                .candidates(most)
                .map(|(at, job)| (Some(at), from.resource.time(job), other.resource.time(job)));
            let returns: Vec<_> = returns.chain([(None, 0.0, 0.0)]).collect();
            let deadline = from.end - (from.end - other.end) / 4.0;
            for &(job, needs, relief) in &given {
                let burden = other.resource.time(needs);
                for &(back, taken_on, shed) in &returns {
                    let ends = [from.end - relief + taken_on, other.end + burden - shed];
                    if ends[0].max(ends[1]) < deadline {
                        let cost = from.price * (taken_on - relief) + other.price * (burden - shed);
                        if best.as_ref().is_none_or(|best| cost < best.cost) {
                            best = Some(Step { job, to, back, ends, cost });
                        }
                    }
                }
            }
        }
        best
    }

    /// Drops empty groups, and sends the longest first, which is the best order for given groups.
    fn reorder(&mut self) {
        let waits = (1_u32..).map(|position| f64::from(position) * self.overhead);
        self.groups.iter_mut().zip(waits).for_each(|(group, wait)| group.end -= wait);
        self.groups.retain(|group| !group.jobs.is_empty());
        self.groups.sort_by(|a, b| b.end.total_cmp(&a.end));
        self.retime();
    }

    fn retime(&mut self) {
        for (group, position) in self.groups.iter_mut().zip(1_u32..) {
            let work: f64 = group.jobs.iter().map(|(_, job)| group.resource.time(job)).sum();
            group.end = f64::from(position) * self.overhead + group.resource.startup + work;
        }
    }
}
