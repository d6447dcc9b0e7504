//! The few machines that a task may choose among, and its chance of taking each.

use gridsweep_core::{Rng, first_least};

use crate::problem::completions;
use crate::{Problem, Shape};

/// How many machines a task may choose among.
pub const CHOICES: usize = 8;
/// Priced times are ranked with noise of up to this share. On related machines they all but tie,
/// and without noise every task would be offered the same few.
const BLUR: f64 = 1e-3;
/// A mask of the low bits that any machine's number fits in.
const MACHINE_BITS: u64 = Shape::MAX_MACHINES as u64 - 1;
/// An offer that costs this much more than the cheapest gets no chance, which saves an `exp`.
const HOPELESS_EXCESS: f64 = 10.0;

/// One machine that a task may take.
#[derive(Debug, Clone, Copy, Default)]
pub struct Offer {
    pub machine: usize,
    /// The task's time there.
    pub time: f64,
    /// How likely a random plan is to take it.
    pub chance: f64,
}

impl Offer {
    /// An offer whose chance is not yet known.
    pub fn new(machine: usize, time: f64) -> Self {
        Self { machine, time, chance: 0.0 }
    }

    /// Its time x its machine's price.
    #[inline]
    pub fn priced_time(&self, prices: &[f64]) -> f64 {
        self.time * prices[self.machine]
    }
}

/// A task with its offers.
#[derive(Debug, Clone, Copy)]
pub struct Task {
    /// Its row of the matrix.
    pub id: usize,
    offers: [Offer; CHOICES],
    /// How many of `offers` are in use.
    count: usize,
}

impl Task {
    /// A copy of the task with `first` as its first offer, and without the offers that fail
    /// `is_allowed`. Gives `None` if no offer is left.
    pub fn narrowed(&self, first: Offer, is_allowed: impl Fn(&Offer) -> bool) -> Option<Self> {
        let others = self.offers().iter().copied().filter(|offer| offer.machine != first.machine);
        Self::from_offers(self.id, [first].into_iter().chain(others).filter(is_allowed))
    }

    fn from_offers(id: usize, offers: impl Iterator<Item = Offer>) -> Option<Self> {
        let mut task = Self { id, offers: Default::default(), count: 0 };
        for offer in offers.take(CHOICES) {
            task.offers[task.count] = offer;
            task.count += 1;
        }
        (task.count > 0).then_some(task)
    }

    /// Its offers, of which there is at least one.
    pub fn offers(&self) -> &[Offer] {
        &self.offers[..self.count]
    }

    /// Sets each chance in proportion to exp(-priced time). Gives the soft minimum of the priced
    /// times, which is -log Σ exp(-priced time).
    pub fn set_chances(&mut self, prices: &[f64]) -> f64 {
        let offers = &mut self.offers[..self.count];
        let priced_times = offers.iter().map(|offer| offer.priced_time(prices));
        let least = priced_times.fold(f64::INFINITY, f64::min);
        let mut total = 0.0;
        for offer in &mut *offers {
            let excess = offer.priced_time(prices) - least;
            offer.chance = if excess == 0.0 {
                1.0
            } else if excess < HOPELESS_EXCESS {
                libm::exp(-excess)
            } else {
                0.0
            };
            total += offer.chance;
        }
        for offer in offers {
            offer.chance /= total;
        }
        if total > 1.0 { least - libm::log(total) } else { least }
    }

    /// Drops the offers with less than this chance, and shares theirs among the rest, which end up
    /// in falling order of chance.
    pub fn drop_unlikely(&mut self, least_chance: f64) {
        self.offers[..self.count].sort_by(|a, b| b.chance.total_cmp(&a.chance));
        self.count = self.offers().partition_point(|offer| offer.chance >= least_chance);
        let total: f64 = self.offers().iter().map(|offer| offer.chance).sum();
        for offer in &mut self.offers {
            offer.chance /= total;
        }
    }
}

/// The work of [`shortlist`], and of setting its tasks' chances a few times.
pub fn shortlist_work(problem: &Problem) -> usize {
    2 * problem.shape.cells() + 100 * problem.tasks()
}

/// Offers each task its cheapest machines, cheapest first, among those where it can end by `limit`.
/// Gives `None` if some task can end nowhere.
///
/// The machine where it would end soonest is always among them. Otherwise many tasks might be
/// offered only slow, cheap machines, which have no time for them all.
pub fn shortlist(
    problem: &Problem,
    prices: &[f64],
    limit: f64,
    rng: &mut Rng,
) -> Option<Vec<Task>> {
    let mut tasks = Vec::with_capacity(problem.tasks());
    for (id, row) in problem.rows().enumerate() {
        // The machine's number replaces the lowest bits of the cost, so that one integer both ranks
        // an offer and names its machine.
        let mut ranked = [u64::MAX; CHOICES];
        for (machine, (time, price)) in row.iter().zip(prices).enumerate() {
            let cost = time * price;
            if cost.to_bits() < ranked[CHOICES - 1] && problem.ready()[machine] + time <= limit {
                let blurred = cost * (1.0 + BLUR * rng.unit());
                let mut rank = blurred.to_bits() & !MACHINE_BITS | machine as u64;
                for kept in &mut ranked {
                    (*kept, rank) = (rank.min(*kept), rank.max(*kept));
                }
            }
        }
        let machine_of = |rank: u64| (rank & MACHINE_BITS) as usize;
        let (fastest, _) = first_least(completions(row, problem.ready()));
        if ranked[CHOICES - 1] < u64::MAX && ranked.iter().all(|&it| machine_of(it) != fastest) {
            ranked[CHOICES - 1] = fastest as u64;
        }
        let machines = ranked.into_iter().take_while(|&rank| rank < u64::MAX).map(machine_of);
        let offers = machines.map(|machine| Offer::new(machine, row[machine]));
        tasks.push(Task::from_offers(id, offers)?);
    }
    Some(tasks)
}
