//! A lower bound on the makespan, from a price on each resource's time.
//!
//! Every job costs at least its least price x time. A resource earns its price for each second
//! that it works, and the resources of any plan must have earned the cost of all the jobs by the
//! makespan. The i-th of them to get a group cannot start before i dispatch overheads and a
//! start-up, so they would pay the cost off soonest if the dearest went first. That time is a bound
//! for any prices, and [`gridsweep_core::ascent`] finds good ones.
//!
//! With the prices y in descending order, a cost N of all jobs, an overhead h and a least start-up
//! c, it is the least over k of (N + Σ y(i) x (i x h + c)) / Σ y(i), with both sums from 1 to k. Nor
//! can a plan end before h plus the time of any one job, with start-up, on its quickest resource.

use gridsweep_core::ascent::{Relaxation, UPDATES, ascend};
use gridsweep_core::{SimdLevel, Size, checkpoint, first_least};

use crate::demand::DemandTable;
use crate::{Job, Problem};

const FIRST_STEP: f64 = 0.1;
const LAST_STEP: f64 = 0.0005;
/// Prices are sought on at most this many jobs, spread evenly over the list.
const SAMPLE_SIZE: usize = 2000;

/// A makespan that no plan for this problem can beat.
pub fn lower_bound(problem: &Problem) -> f64 {
    lower_bound_on(problem, SimdLevel::detect())
}

/// The same bound, with no wider vector instructions than these.
pub(crate) fn lower_bound_on(problem: &Problem, simd: SimdLevel) -> f64 {
    let every_resource: Vec<usize> = (0..problem.resources.len()).collect();
    let mut sample = JobSample::new(problem, &every_resource, simd);
    let prices = sample.best_prices(|prices, cost| earliest_payment(problem, prices, cost));

    // The sample only chose the prices. The bound itself counts every job.
    let mut cost = 0.0;
    let mut longest_job = 0.0_f64;
    for job in &*problem.jobs {
        checkpoint(problem.resources.len());
        let mut cheapest = f64::INFINITY;
        let mut soonest = f64::INFINITY;
        for (resource, price) in problem.resources.iter().zip(&prices) {
            let time = resource.time(job);
            cheapest = cheapest.min(price * time);
            soonest = soonest.min(resource.startup + time);
        }
        cost += cheapest;
        longest_job = longest_job.max(soonest);
    }
    let priced = earliest_payment(problem, &prices, cost).makespan;
    // The bound is lowered by the most that rounding could add to it or take from a plan's times,
    // so that no plan can appear to beat it.
    let rounding = 4.0 * (problem.jobs.len() + problem.resources.len()) as f64 * f64::EPSILON;
    priced.max(problem.overhead + longest_job) * (1.0 - rounding)
}

/// How some resources, each earning its price, pay off the cost of the jobs.
pub(crate) struct Payment {
    /// When they have paid it.
    pub makespan: f64,
    /// When each resource can start, or `None` if it takes no part.
    pub ready: Vec<Option<f64>>,
}

/// The soonest that any resources could pay `cost`.
pub(crate) fn earliest_payment(problem: &Problem, prices: &[f64], cost: f64) -> Payment {
    let (_, startup) = first_least(problem.resources.iter().map(|resource| resource.startup));
    let mut payment = Payment { makespan: f64::INFINITY, ready: vec![None; prices.len()] };
    // To keep the sum simple, a resource is treated as earning from time 0, and what it would have
    // earned before its start is added to the amount owed.
    let mut owed = cost;
    let mut earning_rate = 0.0;
    let dearest_first = problem.resources_by(|resource| prices[resource]);
    for (resource, dispatches) in dearest_first.into_iter().zip(1_u32..) {
        let ready = f64::from(dispatches) * problem.overhead + startup;
        if ready < payment.makespan {
            owed += prices[resource] * ready;
            earning_rate += prices[resource];
            payment.makespan = owed / earning_rate;
            payment.ready[resource] = Some(ready);
        }
    }
    payment
}

/// The times of a sample of the jobs on some of the resources.
pub(crate) struct JobSample {
    table: DemandTable,
    /// What the whole sample would take on each resource, if memory were no limit.
    totals: Vec<f64>,
    /// The time asked of each resource at the last prices.
    demand: Vec<f64>,
}

impl JobSample {
    /// The bytes that a sample takes, with the search for its prices.
    pub fn bytes(size: Size) -> u64 {
        (8 * size.resources + 24) * (size.items.min(SAMPLE_SIZE as u64) + 8) + 128 * size.resources
    }

    /// Samples the problem's jobs. Prices and positions follow the order of `resources`.
    pub fn new(problem: &Problem, resources: &[usize], simd: SimdLevel) -> Self {
        let count = problem.jobs.len().min(SAMPLE_SIZE);
        let jobs: Vec<&Job> =
            (0..count).map(|rank| &problem.jobs[rank * problem.jobs.len() / count]).collect();
        let mut whole_sample = Job::default();
        for job in &jobs {
            whole_sample.length += job.length;
            whole_sample.data += job.data;
        }
        let time_on = |position: usize, job: &Job| problem.resources[resources[position]].time(job);
        let jobs_for_each = problem.jobs.len() as f64 / count as f64;
        let table =
            DemandTable::new(count, resources.len(), jobs_for_each, simd, |job, position| {
                time_on(position, jobs[job])
            });
        let totals = (0..resources.len()).map(|position| time_on(position, &whole_sample));
        Self { table, totals: totals.collect(), demand: vec![0.0; resources.len()] }
    }

    /// Its resources' positions, from the one that would do all the jobs soonest.
    pub fn by_total_time(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.totals.len()).collect();
        order.sort_by(|&a, &b| self.totals[a].total_cmp(&self.totals[b]));
        order
    }

    /// Searches for the prices that give the highest bound. `pay` turns prices, and the jobs' least
    /// cost at those prices, into the time by which that cost can be paid.
    pub fn best_prices(&mut self, pay: impl Fn(&[f64], f64) -> Payment) -> Vec<f64> {
        let slowest = self.totals.iter().fold(1e-100, |most, &total| total.max(most));
        let speeds =
            self.totals.iter().map(|&total| if total > 0.0 { slowest / total } else { 1.0 });
        let first_prices = speeds.collect();
        // Counting an evaluation as any amount of work lets a run be cancelled after each one.
        ascend(&mut PricedSample { sample: self, pay }, first_prices, usize::MAX)
    }

    /// The least that all the jobs cost at these prices, going by the sample.
    pub fn cost(&mut self, prices: &[f64]) -> f64 {
        self.table.demand(prices, &mut self.demand);
        self.demand.iter().zip(prices).map(|(time, price)| time * price).sum()
    }
}

/// A sample, with the rule by which resources pay for it.
struct PricedSample<'a, Pay> {
    sample: &'a mut JobSample,
    pay: Pay,
}

impl<Pay: Fn(&[f64], f64) -> Payment> Relaxation for PricedSample<'_, Pay> {
    fn evaluate(&mut self, prices: &[f64], overloads: &mut [f64]) -> f64 {
        let cost = self.sample.cost(prices);
        let Payment { makespan, ready } = (self.pay)(prices, cost);
        for (resource, overload) in overloads.iter_mut().enumerate() {
            let available = ready[resource].map_or(0.0, |ready| makespan - ready);
            *overload = (self.sample.demand[resource] - available) / makespan;
        }
        makespan
    }

    fn step_size(&self, update: usize) -> f64 {
        FIRST_STEP + (LAST_STEP - FIRST_STEP) * update as f64 / (UPDATES - 1) as f64
    }
}
