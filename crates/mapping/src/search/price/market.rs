//! Soft prices, under which a random plan meets a target makespan on average.
//!
//! A task takes a machine with a chance in proportion to exp(-price x time), and a machine idles
//! for an exponential time of mean 1 / price. Prices clear when every expected load plus idle time
//! is the target. They then maximize a concave function, which Newton's method finds. All plans
//! that meet the target are equally likely under them.

use super::symmetric::solve;

/// How many machines a task may choose among.
pub const CHOICES: usize = 8;
const MAX_STEPS: usize = 30;

#[derive(Debug, Clone, Copy, Default)]
pub struct Offer {
    pub machine: usize,
    pub time: f64,
    pub chance: f64,
}

#[derive(Debug, Clone, Copy)]
pub struct Task {
    pub id: usize,
    offers: [Offer; CHOICES],
    count: usize,
}

impl Task {
    /// With the machines where price x time is least on offer.
    pub fn new(id: usize, times: &[f64], prices: &[f64]) -> Self {
        let mut ranked: Vec<(u64, usize)> = times
            .iter()
            .zip(prices)
            .map(|(time, price)| (time * price).to_bits())
            .zip(0..)
            .collect();
        ranked.sort_unstable();
        let offers = ranked.into_iter().map(|(_, machine)| Offer {
            machine,
            time: times[machine],
            chance: 0.0,
        });
        Self::from_offers(id, offers)
    }

    /// With `first` on offer too, and only what `is_allowed`. `None` if that leaves nothing.
    pub fn narrowed(&self, first: Offer, is_allowed: impl Fn(&Offer) -> bool) -> Option<Self> {
        let others = self.offers().iter().copied().filter(|offer| offer.machine != first.machine);
        Some(Self::from_offers(self.id, [first].into_iter().chain(others).filter(is_allowed)))
            .filter(|task| task.count > 0)
    }

    fn from_offers(id: usize, given: impl Iterator<Item = Offer>) -> Self {
        let mut task = Self { id, offers: Default::default(), count: 0 };
        for offer in given.take(CHOICES) {
            task.offers[task.count] = offer;
            task.count += 1;
        }
        task
    }

    pub fn offers(&self) -> &[Offer] {
        &self.offers[..self.count]
    }

    /// Drops the offers with less than this chance, and shares theirs among the rest.
    pub fn drop_unlikely(&mut self, least: f64) {
        self.offers[..self.count].sort_by(|a, b| b.chance.total_cmp(&a.chance));
        self.count = self.offers().partition_point(|offer| offer.chance >= least);
        let total: f64 = self.offers().iter().map(|offer| offer.chance).sum();
        self.offers.iter_mut().for_each(|offer| offer.chance /= total);
    }

    /// Sets the chances, and gives the soft minimum of the costs.
    fn choose(&mut self, prices: &[f64]) -> f64 {
        let (offers, cost) =
            (&mut self.offers[..self.count], |offer: &Offer| offer.time * prices[offer.machine]);
        let (least, mut total) = (offers.iter().map(cost).fold(f64::INFINITY, f64::min), 0.0);
        for offer in &mut *offers {
            let excess = cost(offer) - least;
            offer.chance = if excess == 0.0 {
                1.0
            } else if excess < 10.0 {
                libm::exp(-excess)
            } else {
                0.0
            };
            total += offer.chance;
        }
        offers.iter_mut().for_each(|offer| offer.chance /= total);
        least - if total > 1.0 { libm::log(total) } else { 0.0 }
    }
}

pub struct Market {
    pub tasks: Vec<Task>,
    /// Each machine's load apart from these tasks.
    pub ready: Vec<f64>,
    pub prices: Vec<f64>,
    pub target: f64,
}

impl Market {
    /// `bound_prices` sum to 1, and give a bound that is `gap` under the target. `None` if no plan
    /// of these offers can meet the target.
    pub fn clear(
        tasks: Vec<Task>,
        ready: Vec<f64>,
        bound_prices: &[f64],
        target: f64,
        gap: f64,
    ) -> Option<Self> {
        let firmness = 3.0 * ready.len() as f64 / gap;
        let prices =
            bound_prices.iter().map(|price| (price * firmness).max(1.0 / target)).collect();
        let mut market = Self { tasks, ready, prices, target };
        let mut value = market.value();
        for _ in 0..MAX_STEPS {
            let (step, gain) = market.newton_step();
            if gain < 0.05 {
                return Some(market);
            }
            let (from, mut length) = (
                market.prices.clone(),
                1.0 / step.iter().fold(1.0_f64, |most, it| most.max(-2.0 * it).max(*it)),
            );
            let before = value;
            while value <= before && length > 1e-3 {
                market
                    .prices
                    .iter_mut()
                    .zip(&from)
                    .zip(&step)
                    .for_each(|((price, from), step)| *price = from * (1.0 + length * step));
                (value, length) = (market.value(), length / 2.0);
            }
            // With no plan to meet the target, prices rise without end.
            let total: f64 = market.prices.iter().sum();
            if total.is_nan() || total > 1e3 * firmness {
                return None;
            }
        }
        Some(market)
    }

    /// The function to maximize. It also sets every chance.
    fn value(&mut self) -> f64 {
        let machines = self.prices.iter().zip(&self.ready);
        let idle: f64 =
            machines.map(|(&price, ready)| price * (ready - self.target) + libm::log(price)).sum();
        idle + self.tasks.iter_mut().map(|task| task.choose(&self.prices)).sum::<f64>()
    }

    /// Each price's relative change, and twice what the value should gain.
    fn newton_step(&self) -> (Vec<f64>, f64) {
        let size = self.prices.len();
        let mut excess: Vec<f64> = self
            .prices
            .iter()
            .zip(&self.ready)
            .map(|(price, ready)| price * (ready - self.target) + 1.0)
            .collect();
        let mut covariance = vec![0.0; size * size];
        covariance.iter_mut().step_by(size + 1).for_each(|idle_variance| *idle_variance = 1.0);
        for task in &self.tasks {
            let likely = || {
                task.offers()
                    .iter()
                    .filter(|offer| offer.chance > 0.0)
                    .map(|it| (it, it.time * self.prices[it.machine]))
            };
            for (offer, cost) in likely() {
                excess[offer.machine] += offer.chance * cost;
                let row = &mut covariance[offer.machine * size..];
                row[offer.machine] += offer.chance * cost * cost;
                likely().for_each(|(other, other_cost)| {
                    row[other.machine] -= offer.chance * cost * other.chance * other_cost
                });
            }
        }
        let mut step = excess.clone();
        solve(&mut covariance, &mut step);
        let gain = step.iter().zip(&excess).map(|(step, excess)| step * excess).sum();
        (step, gain)
    }
}
