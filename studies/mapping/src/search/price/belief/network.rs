//! The tasks and machines, and the messages between them.
//!
//! An offer's *cost* is its priced time, plus its machine's surcharge, plus a *bias* of the task's
//! own. A task believes in each offer in proportion to exp(-cost). It tells each machine the odds
//! that it will go there. Those odds leave out that machine's own surcharge, which would otherwise
//! echo back.

use fearless_simd::{f32x8, prelude::*};
use gridsweep_core::{Rng, first_least};

use super::knapsack::{Callers, Knapsack};
use super::rough::{exp, ln};
use crate::Problem;
use crate::search::price::offers::{CHOICES, Task};

/// The cost of a place that holds no offer.
const NO_OFFER: f32 = 1e30;
/// An offer that costs this much more than the first is left out, unless it is among the
/// task's first few or is its fastest.
const HOPELESS_COST: f32 = 12.0;
const LEAST_OFFERS: usize = 2;
/// Each bias starts at a random value from 0 up to this.
const NOISE: f64 = 0.4;
/// A bias stops here, so that a machine whose price keeps rising can still drive a task away.
const MAX_BIAS: f32 = 30.0;
/// The least `haste`, so that even the shortest task settles at this share of a mean task's pace.
const LEAST_HASTE: f64 = 0.1;
const MAX_REINFORCEMENT: f32 = 0.5;
/// The most that a price changes in a sweep, as a share of it.
const MAX_PRICE_STEP: f64 = 0.05;
/// The work of passing one link's messages, and of one row of a machine's grid.
const LINK_WORK: usize = 4;
const ROW_WORK: usize = 16;

/// What one task thinks of its offers.
#[derive(Clone)]
#[repr(align(64))]
struct Belief {
    /// Each offer's cost, less `offset`.
    costs: [f32; CHOICES],
    /// About exp(-cost).
    weights: [f32; CHOICES],
    biases: [f32; CHOICES],
    machines: [u16; CHOICES],
    /// Taking this from all costs keeps them small enough for `f32`.
    offset: f64,
    /// A factor on this task's reinforcement, which makes long tasks settle sooner than short ones.
    haste: f32,
}

/// A task's offer, as its machine holds it.
#[derive(Clone, Copy)]
pub struct Link {
    pub task: usize,
    pub time: f64,
    /// Its place among the task's offers.
    choice: usize,
}

/// One round's state.
pub struct Network {
    /// For each machine, the offers that it is in.
    pub links: Vec<Vec<Link>>,
    beliefs: Vec<Belief>,
    prices: Vec<f64>,
    /// The time that each machine has before the target.
    rooms: Vec<f64>,
    target: f64,
    unit: f64,
    knapsack: Knapsack,
    /// This and the next three are scratch space, with an entry for each link of one machine.
    times: Vec<f32>,
    own_costs: Vec<f32>,
    odds: Vec<f32>,
    surcharges: Vec<f32>,
}

impl Network {
    /// The most bytes that it holds for each task. Vectors that grow may take twice their length.
    pub const BYTES_A_TASK: usize =
        size_of::<Belief>() + 2 * CHOICES * size_of::<Link>() + 16 + Knapsack::BYTES_A_CALLER;

    /// Beliefs that go by the prices alone. `unit` is what all times are multiples of, or 0.
    pub fn new(
        problem: &Problem,
        tasks: &[Task],
        prices: Vec<f64>,
        target: f64,
        unit: f64,
        rng: &mut Rng,
    ) -> Self {
        let prices: Vec<f64> = prices.into_iter().map(|price| in_range(price, target)).collect();
        let mut links = vec![Vec::new(); problem.machines()];
        let mut beliefs = Vec::with_capacity(tasks.len());
        let first_cost = |task: &Task| task.offers()[0].priced_time(&prices);
        let mean_cost = tasks.iter().map(first_cost).sum::<f64>() / tasks.len() as f64;
        for task in tasks {
            let mut belief = Belief {
                costs: [NO_OFFER; CHOICES],
                weights: [0.0; CHOICES],
                biases: [0.0; CHOICES],
                machines: [0; CHOICES],
                offset: first_cost(task),
                haste: (first_cost(task) / mean_cost).sqrt().max(LEAST_HASTE) as f32,
            };
            let (fastest, _) = first_least(task.offers().iter().map(|offer| offer.time));
            for (choice, offer) in task.offers().iter().enumerate() {
                let cost = (offer.priced_time(&prices) - belief.offset) as f32;
                if choice < LEAST_OFFERS || choice == fastest || cost < HOPELESS_COST {
                    // A little noise parts tasks that are alike.
                    belief.biases[choice] = (NOISE * rng.unit()) as f32;
                    belief.costs[choice] = cost + belief.biases[choice];
                    belief.weights[choice] = exp(-belief.costs[choice]);
                    belief.machines[choice] = offer.machine as u16;
                    links[offer.machine].push(Link { task: task.id, time: offer.time, choice });
                }
            }
            beliefs.push(belief);
        }
        let longest = links.iter().map(Vec::len).max().unwrap_or(0);
        Self {
            links,
            beliefs,
            prices,
            rooms: problem.ready().iter().map(|ready| target - ready).collect(),
            target,
            unit,
            knapsack: Knapsack::default(),
            times: vec![0.0; longest],
            own_costs: vec![0.0; longest],
            odds: vec![0.0; longest],
            surcharges: vec![0.0; longest],
        }
    }

    /// The machines that a task is offered.
    pub fn machines_of(&self, task: usize) -> impl Iterator<Item = usize> {
        let belief = &self.beliefs[task];
        let offered = (0..CHOICES).filter(|&choice| belief.costs[choice] < 0.5 * NO_OFFER);
        offered.map(|choice| usize::from(belief.machines[choice]))
    }

    /// Lets each machine in turn hear its tasks and reply, and then reinforces the tasks. Sets
    /// `plan` to their favourites, and gives the work that it took.
    #[inline(always)]
    pub fn sweep<S: Simd>(&mut self, simd: S, reinforcement: f32, plan: &mut [usize]) -> usize {
        let mut work = LINK_WORK * plan.len();
        for machine in 0..self.links.len() {
            let count = self.links[machine].len();
            let price = self.prices[machine];
            let slack = self.hear_tasks(machine);
            let callers = Callers {
                times: &self.times[..count],
                odds: &self.odds[..count],
                slack: (price * slack) as f32,
                unit: (price * self.unit) as f32,
            };
            let spread = self.knapsack.reply(simd, &callers, &mut self.surcharges[..count]);
            self.tell_tasks(machine);
            // The surcharges would make up for any price. But the loads that matter stay on the
            // knapsack's grid only near the price at which the machine meets the target on average,
            // so the price takes half of a Newton step toward that one.
            let step = f64::from(0.5 * spread.drift / spread.variance)
                .clamp(-MAX_PRICE_STEP, MAX_PRICE_STEP);
            self.prices[machine] = in_range(price * (1.0 + step), self.target);
            work += LINK_WORK * count + ROW_WORK * spread.rows;
        }
        self.reinforce(simd, reinforcement, plan);
        work
    }

    /// Fills `times`, `own_costs` and `odds`, and gives the room that the likely load leaves.
    #[inline(always)]
    fn hear_tasks(&mut self, machine: usize) -> f64 {
        let links = &self.links[machine];
        let count = links.len();
        let (times, own_costs) = (&mut self.times[..count], &mut self.own_costs[..count]);
        let odds = &mut self.odds[..count];
        for (at, link) in links.iter().enumerate() {
            let belief = &self.beliefs[link.task];
            let priced_time = self.prices[machine] * link.time;
            times[at] = priced_time as f32;
            own_costs[at] = (priced_time - belief.offset) as f32 + belief.biases[link.choice];
            let others: [f32; CHOICES] = std::array::from_fn(|choice| {
                if choice == link.choice { 0.0 } else { belief.weights[choice] }
            });
            let halves: [f32; 4] = std::array::from_fn(|at| others[at] + others[at + 4]);
            odds[at] = (halves[0] + halves[2]) + (halves[1] + halves[3]);
        }
        for (odds, own_cost) in odds.iter_mut().zip(&*own_costs) {
            *odds = -own_cost - ln(*odds);
        }
        let mut slack = self.rooms[machine];
        for (link, &odds) in links.iter().zip(&*odds) {
            slack -= link.time * f64::from(odds > 0.0);
        }
        slack
    }

    /// Moves each cost half way to what the machine replied, which damps swings.
    #[inline(always)]
    fn tell_tasks(&mut self, machine: usize) {
        let replies = self.own_costs.iter().zip(&self.surcharges);
        for (link, (own_cost, surcharge)) in self.links[machine].iter().zip(replies) {
            let belief = &mut self.beliefs[link.task];
            let cost = 0.5 * (belief.costs[link.choice] + own_cost + surcharge);
            belief.costs[link.choice] = cost;
            belief.weights[link.choice] = exp(-cost);
        }
    }

    /// Biases each task toward the offers that it already prefers, by a share of its preference.
    /// Sets `plan` to each one's favourite.
    #[inline(always)]
    fn reinforce<S: Simd>(&mut self, simd: S, reinforcement: f32, plan: &mut [usize]) {
        for (belief, machine) in self.beliefs.iter_mut().zip(plan) {
            let costs = f32x8::load_array_ref(simd, &belief.costs);
            let biases = f32x8::load_array_ref(simd, &belief.biases);
            let least_cost = costs.reduce_min();
            let favourite =
                costs.simd_eq(least_cost).to_bitmask().trailing_zeros() as usize % CHOICES;
            *machine = usize::from(belief.machines[favourite]);

            // Only differences matter, so the favourite's cost and bias both become 0.
            let excesses = costs - least_cost;
            let biases = biases - belief.biases[favourite];
            belief.offset += f64::from(least_cost - belief.biases[favourite]);
            let share = (reinforcement * belief.haste).min(MAX_REINFORCEMENT);
            let new_biases = (biases + excesses * share).min(MAX_BIAS).max(-MAX_BIAS);
            belief.biases = new_biases.to_array();
            belief.costs = (excesses + (new_biases - biases)).to_array();
            for (weight, cost) in belief.weights.iter_mut().zip(belief.costs) {
                *weight = exp(-cost);
            }
        }
    }
}

/// Clamps a price. The mean idle time, which is 1 / price, must be at most the target, and must not
/// be so small a share of the target that priced times overflow `f32`.
fn in_range(price: f64, target: f64) -> f64 {
    price.clamp(1.0 / target, 1e12 / target)
}
