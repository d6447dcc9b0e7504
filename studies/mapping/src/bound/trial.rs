//! One attempt to show that no plan ends by a given limit.
//!
//! A machine's time and its seats are two resources, each with a charge. The ascent raises what the
//! tasks must pay over what the machines can take in, and stops once that ratio passes 1.

use fearless_simd::{Simd, dispatch};
use gridsweep_core::ascent::{Pace, Relaxation, ascend};

use super::pacing::Pacing;
use super::seats::Seats;
use super::{Proof, dot, rounding};
use crate::Problem;
use crate::kernels::{DemandTable, Tariff, Usage};

/// A ratio this high on the table's rounded times is still above 1 on the true times.
const SURE_RATIO: f64 = 1.0 + 1e-5;
/// When the first fees are set, at least this share of a machine's seats counts as taken. The
/// ascent multiplies fees, so a fee of 0 could never grow.
const LEAST_TAKEN: f64 = 0.3;
/// Seats are scarce on a machine if taking the shortest tasks, in place of tasks of its present
/// mean time, would free the time for fewer than this many more of that mean.
const FEW_SPARE_SEATS: f64 = 10.0;

/// A charge that is carried over from another trial starts at no less than this share of all that
/// its machine asks, for the same reason.
const LEAST_CARRIED: f64 = 0.001;

/// Whether rooms or seats get in the way of the plan that the plain prices give. If neither does,
/// that plan all but solves the stronger program too, and trials would be wasted.
pub fn may_help(
    problem: &Problem,
    mut table: DemandTable,
    prices: &[f64],
    unavoidable: f64,
) -> bool {
    let machines = problem.machines();
    let tariff = Tariff { prices, fees: &vec![0.0; machines] };
    let mut usages = vec![Usage::default(); machines];
    table.limited_demand(tariff, &mut usages);
    let loads = usages.iter().zip(problem.ready()).map(|(usage, ready)| usage.time + ready);
    let limit = dot(&loads.collect::<Vec<_>>(), prices).max(unavoidable);

    let mean_time =
        |usage: &Usage| if usage.tasks > 0.0 { usage.time / usage.tasks } else { limit };
    let means: Vec<f64> = usages.iter().map(mean_time).collect();
    // A task that is shorter than the mean saves the difference. With times capped at the mean, the
    // total falls short of tasks x mean by just the sum of those savings.
    let mut totals = table.capped_totals(&means).into_iter().zip(&means);
    if totals.any(|(total, mean)| problem.tasks() as f64 - total / mean < FEW_SPARE_SEATS) {
        return true;
    }

    let mut usages_in_rooms = usages.clone();
    table.limit_to(&rooms(problem, limit));
    table.limited_demand(tariff, &mut usages_in_rooms);
    usages_in_rooms != usages
}

/// The linear program with rooms and seats, at one limit. Its *charges* are one list: every
/// machine's price, followed by every machine's fee.
pub struct Trial<'a> {
    problem: &'a Problem,
    table: DemandTable<'a>,
    pub limit: f64,
    /// With a lower ratio, the charges would rule out no limit that is of any use.
    least_useful_ratio: f64,
    pacing: Pacing,
    /// What each charge is paid on: each machine's room, and then each one's seats.
    supplies: Vec<f64>,
    usages: Vec<Usage>,
}

impl<'a> Trial<'a> {
    /// A trial of `limit`, which must be above every ready time. The trial gives up once it has no
    /// hope of ruling out even the lower limit `least_useful`.
    pub fn new(
        problem: &'a Problem,
        mut table: DemandTable<'a>,
        seats: &mut Seats,
        limit: f64,
        least_useful: f64,
        pacing: Pacing,
    ) -> Self {
        let mut supplies = rooms(problem, limit);
        table.limit_to(&supplies);
        supplies.extend(seats.at(problem, limit));
        let usages = vec![Usage::default(); problem.machines()];
        let least_useful_ratio = least_useful / limit;
        Self { problem, table, limit, least_useful_ratio, pacing, supplies, usages }
    }

    /// The best proof that an ascent finds. It starts from the charges of an `earlier` trial, and
    /// where there are none from `first_prices`. If the trial's limit cannot be ruled out, the proof
    /// is for a lower limit.
    pub fn prove(&mut self, first_prices: &[f64], earlier: Option<&Proof>) -> Proof {
        let machines = self.problem.machines();
        if self.supplies[machines..].iter().sum::<f64>() < self.problem.tasks() as f64 {
            // There are too few seats, which equal fees show at once.
            return self.proof(&[vec![0.0; machines], vec![1.0; machines]].concat());
        }
        let mut charges = self.first_charges(first_prices);
        if let Some(earlier) = earlier {
            self.carry_over(earlier, &mut charges);
        }
        let work = self.problem.shape.cells();
        let charges = dispatch!(self.table.level, simd => {
            ascend(&mut Ascent { simd, trial: self }, charges, work)
        });
        self.proof(&charges)
    }

    fn first_charges(&mut self, first_prices: &[f64]) -> Vec<f64> {
        let machines = self.problem.machines();
        let (rooms, seats) = self.supplies.split_at(machines);
        let mut charges = vec![0.0; 2 * machines];
        charges[..machines].copy_from_slice(first_prices);
        self.table.limited_demand(tariff(&charges), &mut self.usages);
        for (machine, usage) in self.usages.iter().enumerate() {
            if seats[machine] == 0.0 {
                // No task pays a machine that can take none, so a price there would only add to
                // what the machines can take in, and weaken the proof.
                charges[machine] = 0.0;
                continue;
            }
            // A machine's seats start out worth a share of what its time is worth. That share is
            // slight unless most of the seats are taken.
            let taken = (usage.tasks / seats[machine]).clamp(LEAST_TAKEN, 1.0);
            let share = taken * taken * taken * taken;
            let price = first_prices[machine] / (1.0 + share);
            charges[machine] = price;
            charges[machines + machine] = share * price * rooms[machine] / seats[machine];
        }
        charges
    }

    /// Replaces the charges of each machine that charged anything in the `earlier` trial, on a
    /// scale where all would earn as much as they do now.
    fn carry_over(&self, earlier: &Proof, charges: &mut [f64]) {
        let machines = self.problem.machines();
        let (rooms, seats) = self.supplies.split_at(machines);
        let earned = dot(&earlier.prices, rooms) + dot(&earlier.fees, seats);
        let scale = dot(charges, &self.supplies) / earned;
        for (machine, inclusive) in self.inclusive_prices(earlier).enumerate() {
            if seats[machine] > 0.0 && inclusive > 0.0 {
                let least_price = LEAST_CARRIED * inclusive;
                let least_fee = least_price * rooms[machine] / seats[machine];
                charges[machine] = scale * earlier.prices[machine].max(least_price);
                charges[machines + machine] = scale * earlier.fees[machine].max(least_fee);
            }
        }
    }

    /// What each machine charges for a unit of time if its fees are spread over its room.
    pub fn inclusive_prices(&self, proof: &Proof) -> impl Iterator<Item = f64> {
        let (rooms, seats) = self.supplies.split_at(self.problem.machines());
        (0..rooms.len()).map(move |machine| {
            let for_seats = proof.fees[machine] * seats[machine];
            proof.prices[machine] + for_seats / rooms[machine].max(f64::MIN_POSITIVE)
        })
    }

    /// The highest limit, up to this trial's, that the charges rule out on the true times. A lower
    /// limit has no more rooms or seats, so only the time that is sold need be counted anew.
    fn proof(&self, charges: &[f64]) -> Proof {
        let Tariff { prices, fees } = tariff(charges);
        let rooms = &self.supplies[..prices.len()];
        let mut paid = dot(prices, self.problem.ready());
        for row in self.problem.rows() {
            let mut least = f64::INFINITY;
            for (((&time, price), fee), &room) in row.iter().zip(prices).zip(fees).zip(rooms) {
                let cost = if time <= room { time * price + fee } else { f64::INFINITY };
                least = if cost < least { cost } else { least };
            }
            paid += least;
        }
        let for_seats = dot(fees, &self.supplies[rooms.len()..]);
        let for_time = paid * (1.0 - 2.0 * rounding(self.problem)) - for_seats;
        let limit = if for_time > 0.0 { for_time / prices.iter().sum::<f64>() } else { 0.0 };
        let limit = limit.min(self.limit);
        Proof { limit, prices: prices.to_vec(), fees: fees.to_vec(), unit: None }
    }
}

/// A trial at one SIMD level. An update is so short that a call for each would show.
struct Ascent<'t, 'a, S> {
    simd: S,
    trial: &'t mut Trial<'a>,
}

impl<S: Simd> Relaxation for Ascent<'_, '_, S> {
    #[inline(always)]
    fn evaluate(&mut self, charges: &[f64], overloads: &mut [f64]) -> f64 {
        let Trial { table, usages, supplies, .. } = self.trial;
        table.find_limited_demand(self.simd, tariff(charges), usages);
        // `overloads` is used as working memory: it holds the demands until the last loop.
        let (times, counts) = overloads.split_at_mut(usages.len());
        for ((time, count), usage) in times.iter_mut().zip(counts).zip(usages) {
            *time = usage.time;
            *count = usage.tasks;
        }
        let ratio = dot(charges, overloads) / dot(charges, supplies);
        for (demand, supply) in overloads.iter_mut().zip(supplies) {
            *demand = *demand / (*supply * ratio).max(f64::MIN_POSITIVE) - 1.0;
        }
        ratio
    }

    fn step_size(&self, update: usize) -> f64 {
        self.trial.pacing.step_size(update)
    }

    fn pace(&self) -> Pace {
        Pace { goal: SURE_RATIO, ..self.trial.pacing.pace }
    }

    fn is_hopeless(&self, best_ratio: f64, update: usize) -> bool {
        best_ratio + self.trial.pacing.possible_gain(update) < self.trial.least_useful_ratio
    }

    fn growth(change: f64) -> f64 {
        1.0 + change
    }
}

fn tariff(charges: &[f64]) -> Tariff<'_> {
    let (prices, fees) = charges.split_at(charges.len() / 2);
    Tariff { prices, fees }
}

/// How much time each machine has before `limit`.
fn rooms(problem: &Problem, limit: f64) -> Vec<f64> {
    problem.ready().iter().map(|ready| limit - ready).collect()
}
