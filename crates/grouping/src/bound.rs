//! A lower bound on the makespan, from a price on each resource's time.
//!
//! Every job costs at least its least price x time. The resources that a plan uses must pay for
//! all of that by the makespan, and the i-th of them to get a group cannot start before i dispatch
//! overheads and a start-up. The dearest resources, first, would pay soonest. Any prices give a
//! bound; better ones are found by raising the price of those that are asked for too much.

use gridsweep_core::first_least;

use crate::{Job, Problem};

const UPDATES: usize = 200;
const FIRST_STEP: f64 = 0.1;
const LAST_STEP: f64 = 0.0005;
const MOMENTUM: f64 = 0.8;
/// Prices are sought on about this many jobs, spread evenly over the list.
const SAMPLE: usize = 2000;

pub fn lower_bound(problem: &Problem) -> f64 {
    let market = Market::new(problem, (0..problem.resources.len()).collect());
    let prices = market.search(|prices, cost| earliest_payment(problem, prices, cost)).0;
    let (mut cost, mut longest) = (0.0, 0.0_f64);
    for job in &*problem.jobs {
        let (mut cheapest, mut soonest) = (f64::INFINITY, f64::INFINITY);
        for (resource, price) in problem.resources.iter().zip(&prices) {
            let time = resource.time(job);
            (cheapest, soonest) =
                (cheapest.min(price * time), soonest.min(resource.startup + time));
        }
        (cost, longest) = (cost + cheapest, longest.max(soonest));
    }
    // Less what rounding could add here or take from a plan's times.
    let rounding = 4.0 * (problem.jobs.len() + problem.resources.len()) as f64 * f64::EPSILON;
    earliest_payment(problem, &prices, cost).makespan.max(problem.overhead + longest)
        * (1.0 - rounding)
}

pub(crate) struct Payment {
    pub makespan: f64,
    /// When each resource that takes part can start.
    pub ready: Vec<Option<f64>>,
}

/// The soonest that any resources could pay `cost`.
pub(crate) fn earliest_payment(problem: &Problem, prices: &[f64], cost: f64) -> Payment {
    let startup = first_least(problem.resources.iter().map(|resource| resource.startup)).1;
    let mut payment = Payment { makespan: f64::INFINITY, ready: vec![None; prices.len()] };
    let (mut owed, mut rate) = (cost, 0.0);
    for (resource, position) in problem.resources_by(|at| prices[at]).into_iter().zip(1_u32..) {
        let ready = f64::from(position) * problem.overhead + startup;
        if ready < payment.makespan {
            (owed, rate) = (owed + prices[resource] * ready, rate + prices[resource]);
            (payment.makespan, payment.ready[resource]) = (owed / rate, Some(ready));
        }
    }
    payment
}

/// Sampled jobs' times on some of the resources.
pub(crate) struct Market {
    width: usize,
    times: Vec<f64>,
    /// What all of them would take on each, memory aside.
    totals: Vec<f64>,
    /// How many jobs each sampled one stands for.
    weight: f64,
}

impl Market {
    pub fn new(problem: &Problem, resources: Vec<usize>) -> Self {
        let count = problem.jobs.len().min(SAMPLE);
        let sample = (0..count).map(|at| &problem.jobs[at * problem.jobs.len() / count]);
        let row = |job: &'_ Job| {
            resources.iter().map(|&at| problem.resources[at].time(job)).collect::<Vec<_>>()
        };
        let (length, data) = sample
            .clone()
            .fold((0.0, 0.0), |(length, data), job| (length + job.length, data + job.data));
        let totals = resources
            .iter()
            .map(|&at| problem.resources[at].time(&Job { length, data, ..Job::default() }))
            .collect();
        Self {
            width: resources.len(),
            totals,
            times: sample.flat_map(row).collect(),
            weight: problem.jobs.len() as f64 / count as f64,
        }
    }

    /// Its resources' positions, from the one that would do all the jobs soonest.
    pub fn by_total_time(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.width).collect();
        order.sort_by(|&a, &b| self.totals[a].total_cmp(&self.totals[b]));
        order
    }

    /// The prices at which `pay`, given the prices and the jobs' least cost, is latest.
    pub fn search(&self, pay: impl Fn(&[f64], f64) -> Payment) -> (Vec<f64>, Payment) {
        let rows = || self.times.chunks_exact(self.width);
        let totals = &self.totals;
        let slowest = totals.iter().fold(1e-100, |most, &total| total.max(most));
        let mut prices: Vec<f64> =
            totals.iter().map(|&total| if total > 0.0 { slowest / total } else { 1.0 }).collect();
        let (mut best, mut velocities) = (None::<(Vec<f64>, Payment)>, vec![0.0; self.width]);
        for update in 0..UPDATES {
            let mut demand = vec![0.0; self.width];
            for row in rows() {
                let (at, _) =
                    first_least(row.iter().zip(&prices).map(|(time, price)| time * price));
                demand[at] += row[at] * self.weight;
            }
            let payment = pay(
                &prices,
                demand.iter().zip(&prices).map(|(demand, price)| demand * price).sum(),
            );
            let (makespan, asked) = (payment.makespan, prices.clone());
            let step = FIRST_STEP + (LAST_STEP - FIRST_STEP) * update as f64 / (UPDATES - 1) as f64;
            for (at, price) in prices.iter_mut().enumerate().filter(|_| makespan > 0.0) {
                let room = payment.ready[at].map_or(0.0, |ready| makespan - ready);
                velocities[at] = MOMENTUM * velocities[at]
                    + (1.0 - MOMENTUM) * ((demand[at] - room) / makespan).min(3.0);
                *price *= libm::exp(step * velocities[at]);
            }
            if best.as_ref().is_none_or(|(_, best)| makespan > best.makespan) {
                best = Some((asked, payment));
            }
        }
        best.expect("an update")
    }
}
