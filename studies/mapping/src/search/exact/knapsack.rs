//! The most that one machine can earn from tasks that fit in its room, by dynamic programming.
//!
//! The table is in whole numbers, so it is the same at any SIMD level. Its weights are times that
//! are rounded down, which can only make the machine earn more. If the table's choice does not
//! truly fit, a short search with the table as its bound looks for the best one that does. That
//! matters most where times are equal, since the best plan so far then just fails to fit in many
//! ways.

use fearless_simd::{Level, dispatch};

/// The search for a choice that truly fits gives up after this many steps for each item.
const STEPS_AN_ITEM: usize = 24;

/// A task that a machine may take.
#[derive(Clone, Copy)]
pub struct Item {
    pub task: usize,
    pub time: f64,
    /// Its time, in steps. It is at most the capacity.
    pub weight: usize,
}

/// One machine's choice.
#[derive(Clone, Default)]
pub struct Knapsack {
    /// Equal ones should be neighbours.
    pub items: Vec<Item>,
    pub room: f64,
    pub steps_a_time: f64,
    /// Its room, in steps.
    pub capacity: usize,
}

/// The working memory that all knapsacks share.
pub struct Table {
    level: Level,
    /// Row k has the most that the first k items earn, within each capacity.
    rows: Vec<i32>,
    /// The same for the items after some item, and the row that is being made from that.
    later: [Vec<i32>; 2],
    /// Whether each item is in the last choice.
    pub is_taken: Vec<bool>,
}

/// By how much a knapsack earns less than its best, if it must take an item, or must leave it.
pub struct Losses {
    pub taken: i32,
    pub left: i32,
}

impl Knapsack {
    /// About how many matrix entries could be read in the time that [`Table::choose`] takes.
    pub fn work(&self) -> usize {
        self.items.len() * (self.capacity / 16 + 16)
    }
}

impl Table {
    pub fn new(level: Level) -> Self {
        Self { level, rows: Vec::new(), later: Default::default(), is_taken: Vec::new() }
    }

    /// Makes a knapsack's choice, when the tasks have these values, and gives what that earns. No
    /// items that truly fit earn more.
    pub fn choose(&mut self, knapsack: &Knapsack, values: &[i32]) -> i32 {
        let rounded_best = self.fill(knapsack, values);
        if self.trace(knapsack) <= knapsack.room {
            return rounded_best;
        }
        let items = knapsack.items.len();
        let mut search = TrueFit {
            knapsack,
            values,
            rows: &self.rows,
            is_taken: vec![false; items],
            best: (-1, vec![false; items]),
            steps_left: STEPS_AN_ITEM * items,
        };
        search.decide(items, knapsack.room, 0);
        if search.steps_left == 0 {
            return rounded_best;
        }
        let earned;
        (earned, self.is_taken) = search.best;
        earned
    }

    /// Gives the most that a knapsack earns by its rounded weights.
    fn fill(&mut self, knapsack: &Knapsack, values: &[i32]) -> i32 {
        let width = knapsack.capacity + 1;
        let length = width * (knapsack.items.len() + 1);
        if self.rows.len() < length {
            self.rows.resize(length, 0);
        }
        let rows = &mut self.rows[..length];
        rows[..width].fill(0);
        dispatch!(self.level, _simd => {
            for (position, item) in knapsack.items.iter().enumerate() {
                let (before, after) = rows[position * width..][..2 * width].split_at_mut(width);
                add_item(before, after, item.weight, values[item.task]);
            }
        });
        rows[length - 1]
    }

    /// Finds the best choice in the table, and gives its true time.
    fn trace(&mut self, knapsack: &Knapsack) -> f64 {
        let width = knapsack.capacity + 1;
        let mut room = knapsack.capacity;
        let mut time = 0.0;
        self.is_taken.resize(knapsack.items.len(), false);
        for (position, item) in knapsack.items.iter().enumerate().rev() {
            let without = position * width + room;
            self.is_taken[position] = self.rows[without + width] != self.rows[without];
            if self.is_taken[position] {
                room -= item.weight;
                time += item.time;
            }
        }
        time
    }

    /// Fills a knapsack, tells each task its losses, and gives the most that it earns.
    pub fn losses(
        &mut self,
        knapsack: &Knapsack,
        values: &[i32],
        mut tell: impl FnMut(usize, Losses),
    ) -> i32 {
        let best = self.fill(knapsack, values);
        let width = knapsack.capacity + 1;
        let Self { level, rows, later: [later, next], .. } = self;
        later.clear();
        later.resize(width, 0);
        next.resize(width, 0);
        dispatch!(*level, _simd => {
            for (position, &Item { task, weight, .. }) in knapsack.items.iter().enumerate().rev() {
                let earlier = &rows[position * width..][..width];
                let rest = width - weight;
                let with = best_division(&earlier[..rest], &later[..rest]) + values[task];
                let without = best_division(earlier, later);
                tell(task, Losses { taken: best - with, left: best - without });
                add_item(later, next, weight, values[task]);
                std::mem::swap(later, next);
            }
        });
        best
    }
}

/// A depth-first search for the best choice that fits by the true times.
struct TrueFit<'a> {
    knapsack: &'a Knapsack,
    values: &'a [i32],
    rows: &'a [i32],
    is_taken: Vec<bool>,
    /// What the best choice so far earns, and that choice.
    best: (i32, Vec<bool>),
    steps_left: usize,
}

impl TrueFit<'_> {
    /// Decides on the first `count` items, when the others have left this `room` and `earned` this.
    fn decide(&mut self, mut count: usize, room: f64, earned: i32) {
        let Knapsack { items, capacity, steps_a_time, .. } = self.knapsack;
        let steps = ((room * steps_a_time) as usize).min(*capacity);
        while self.steps_left > 0
            && earned + self.rows[count * (capacity + 1) + steps] > self.best.0
        {
            self.steps_left -= 1;
            let Some((item, earlier)) = items[..count].split_last() else {
                self.best.0 = earned;
                return self.best.1.copy_from_slice(&self.is_taken);
            };
            let value = self.values[item.task];
            count -= 1;
            if item.time <= room {
                self.is_taken[count] = true;
                self.decide(count, room - item.time, earned + value);
                self.is_taken[count] = false;
            }
            // Once an item is left, to take an equal one would only repeat a choice.
            let is_equal =
                |other: &&Item| other.time == item.time && self.values[other.task] == value;
            count -= earlier.iter().rev().take_while(is_equal).count();
        }
    }
}

#[inline(always)]
fn add_item(before: &[i32], after: &mut [i32], weight: usize, value: i32) {
    after[..weight].copy_from_slice(&before[..weight]);
    for ((after, &without), &rest) in after[weight..].iter_mut().zip(&before[weight..]).zip(before)
    {
        *after = without.max(rest + value);
    }
}

/// The most that two sets of items earn, if they divide a capacity between them.
#[inline(always)]
fn best_division(one: &[i32], other: &[i32]) -> i32 {
    one.iter().zip(other.iter().rev()).fold(0, |best, (one, other)| best.max(one + other))
}

#[cfg(test)]
mod tests {
    use gridsweep_core::{Seed, SimdLevel};

    use super::*;
    use crate::kernels::Scratch;

    #[test]
    fn it_agrees_with_trying_every_subset() {
        let mut rng = Seed(1).rng();
        for simd in SimdLevel::available().into_iter().cycle().take(3000) {
            let room = rng.between(1.0, 70.0);
            let mut time = 0.0;
            let item = |task| {
                time = if rng.chance(0.3) { time } else { rng.between(0.0, room) };
                Item { task, time, weight: time as usize }
            };
            let items = (0..7).map(item).collect();
            let knapsack = Knapsack { items, room, steps_a_time: 1.0, capacity: room as usize };
            let values: Vec<i32> = (0..7).map(|_| rng.below(4) as i32).collect();
            let items_in =
                |subset: usize| knapsack.items.iter().filter(move |it| subset >> it.task & 1 == 1);
            let fits =
                |subset| items_in(subset).map(|it| it.weight).sum::<usize>() <= knapsack.capacity;
            let truly_fits = |subset| items_in(subset).map(|it| it.time).sum::<f64>() <= room;
            let best_among = |is_wanted: &dyn Fn(usize) -> bool| {
                let subsets = (0..1 << 7).filter(|&subset| fits(subset) && is_wanted(subset));
                subsets
                    .map(|subset| items_in(subset).map(|it| values[it.task]).sum::<i32>())
                    .max()
                    .unwrap()
            };

            let mut table = Table::new(Scratch::new(simd).level);
            let earned = table.choose(&knapsack, &values);
            let chosen: usize = (0..7).map(|task| usize::from(table.is_taken[task]) << task).sum();
            assert!(truly_fits(chosen));
            assert_eq!([best_among(&truly_fits), best_among(&|it| it == chosen)], [earned; 2]);
            let best = best_among(&|_| true);
            table.losses(&knapsack, &values, |task, Losses { taken, left }| {
                assert_eq!(best - taken, best_among(&|subset| subset >> task & 1 == 1));
                assert_eq!(best - left, best_among(&|subset| subset >> task & 1 == 0));
            });
        }
    }
}
