//! The inner loop of the search for prices: where jobs go at given prices, and for how long.
//!
//! One sweep finds the cheapest resource of eight jobs at a time. A second goes through the jobs in
//! order with the totals of eight resources in one vector, and adds each job's time to the lane of
//! its resource and 0 to the others. Each total is therefore the very sum that a plain loop makes,
//! on every SIMD level, without the wait for memory between two jobs that go to one resource.

use fearless_simd::{dispatch, f64x8, prelude::*};
use gridsweep_core::SimdLevel;

const LANES: usize = 8;
type Lanes = [f64; LANES];

/// The times of some jobs on some resources.
pub(crate) struct DemandTable {
    simd: SimdLevel,
    resources: usize,
    /// For each block of eight jobs, their times on each resource. The last block is padded with
    /// jobs that take no time.
    times: Vec<Lanes>,
    /// What every time is multiplied by as it is added up.
    weight: f64,
    /// Each block's choices at the last prices.
    choices: Vec<Choices>,
}

#[derive(Clone, Copy, Default)]
struct Choices {
    /// The resources' positions. They are floats so that they fit the lanes of the times.
    resources: Lanes,
    weighted_times: Lanes,
}

impl DemandTable {
    /// `time` gives a job's time on a resource, from their two positions.
    pub fn new(
        jobs: usize,
        resources: usize,
        weight: f64,
        simd: SimdLevel,
        time: impl Fn(usize, usize) -> f64,
    ) -> Self {
        let blocks = jobs.div_ceil(LANES);
        let mut times = vec![[0.0; LANES]; blocks * resources];
        for job in 0..jobs {
            for resource in 0..resources {
                times[job / LANES * resources + resource][job % LANES] = time(job, resource);
            }
        }
        Self { simd, resources, times, weight, choices: vec![Choices::default(); blocks] }
    }

    /// Sets the time asked of each resource when every job goes where price x time is least. Ties
    /// go to the first resource.
    pub fn demand(&mut self, prices: &[f64], demand: &mut [f64]) {
        dispatch!(self.simd.0, simd => {
            self.choose(simd, prices);
            self.add_up(simd, demand);
        });
    }

    #[inline(always)]
    fn choose<S: Simd>(&mut self, simd: S, prices: &[f64]) {
        for (block, choices) in self.times.chunks_exact(self.resources).zip(&mut self.choices) {
            let mut least_cost = f64x8::splat(simd, f64::INFINITY);
            let mut chosen = f64x8::splat(simd, 0.0);
            let mut chosen_time = f64x8::load_array_ref(simd, &block[0]);
            let mut resource = f64x8::splat(simd, 0.0);
            for (times, &price) in block.iter().zip(prices) {
                let times = f64x8::load_array_ref(simd, times);
                let cost = times * price;
                let is_cheaper = cost.simd_lt(least_cost);
                least_cost = is_cheaper.select(cost, least_cost);
                chosen = is_cheaper.select(resource, chosen);
                chosen_time = is_cheaper.select(times, chosen_time);
                resource += 1.0;
            }
            choices.resources = chosen.to_array();
            choices.weighted_times = (chosen_time * self.weight).to_array();
        }
    }

    #[inline(always)]
    fn add_up<S: Simd>(&self, simd: S, demand: &mut [f64]) {
        let nothing = f64x8::splat(simd, 0.0);
        let mut resources = f64x8::load_array_ref(simd, &std::array::from_fn(|lane| lane as f64));
        for demand in demand.chunks_mut(LANES) {
            let mut totals = nothing;
            for choices in &self.choices {
                for (&chosen, &time) in choices.resources.iter().zip(&choices.weighted_times) {
                    let is_chosen = resources.simd_eq(f64x8::splat(simd, chosen));
                    totals += is_chosen.select(f64x8::splat(simd, time), nothing);
                }
            }
            demand.copy_from_slice(&totals.to_array()[..demand.len()]);
            resources += LANES as f64;
        }
    }
}

#[cfg(test)]
mod tests {
    use gridsweep_core::{Seed, first_least};

    use super::*;

    fn textbook_demand(times: &[Vec<f64>], prices: &[f64], weight: f64) -> Vec<f64> {
        let mut demand = vec![0.0; prices.len()];
        for row in times {
            let (cheapest, _) = first_least(row.iter().zip(prices).map(|(a, b)| a * b));
            demand[cheapest] += row[cheapest] * weight;
        }
        demand
    }

    #[test]
    fn it_gives_the_sums_of_a_plain_loop_on_every_level() {
        let mut rng = Seed(1).rng();
        for _ in 0..100 {
            let (jobs, resources) = (1 + rng.below(40), 1 + rng.below(20));
            // Tenths tie often, and their sums depend on their order.
            let mut draw = |_| match rng.below(20) {
                0 => f64::INFINITY,
                tenths => (tenths - 1) as f64 / 10.0,
            };
            let times: Vec<Vec<f64>> =
                (0..jobs).map(|_| (0..resources).map(&mut draw).collect()).collect();
            let prices: Vec<f64> = (0..resources).map(|_| 1.0 + rng.below(3) as f64).collect();
            for simd in SimdLevel::available() {
                let time = |job: usize, resource: usize| times[job][resource];
                let mut demand = vec![0.0; resources];
                DemandTable::new(jobs, resources, 1.7, simd, time).demand(&prices, &mut demand);
                assert_eq!(demand, textbook_demand(&times, &prices, 1.7), "{}", simd.name());
            }
        }
    }
}
