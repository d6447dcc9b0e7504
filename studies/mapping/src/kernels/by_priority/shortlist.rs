//! A task's fastest few machines, which bound its priority without a look at its whole row.

use std::hint::select_unpredictable;

use prefetch_index::prefetch_index;

use crate::kernels::loads::Loads;

/// How many machines a shortlist has. With their times they fill two cache lines.
const LENGTH: usize = 12;

/// A task's fastest machines.
#[repr(C, align(64))]
pub struct Shortlist {
    times: [f64; LENGTH],
    machines: [u16; LENGTH],
    /// The least time on any other machine.
    next_time: f64,
}

/// A priority that a task cannot pass until one of two machines is given a task.
pub struct Ceiling {
    pub priority: f64,
    /// The machines of the best and the second-best completion. Only the first matters to Max-min.
    pub machines: [u16; 2],
}

impl Shortlist {
    /// The shortlist of a row that is longer than it. `buffer` is only working memory.
    pub fn new(row: &[f64], buffer: &mut Vec<(u64, u16)>) -> Self {
        buffer.clear();
        // Times are never negative, so their bits order as they do.
        buffer.extend(row.iter().map(|time| time.to_bits()).zip(0..=u16::MAX));
        let (fastest, next, _) = buffer.select_nth_unstable_by_key(LENGTH, |&(time, _)| time);
        Self {
            times: std::array::from_fn(|place| f64::from_bits(fastest[place].0)),
            machines: std::array::from_fn(|place| fastest[place].1),
            next_time: f64::from_bits(next.0),
        }
    }

    /// Asks the CPU to fetch both of its cache lines.
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch_index(self.times.as_slice(), 0);
        prefetch_index(self.times.as_slice(), LENGTH - 1);
    }

    /// An upper limit on the task's priority. Its best and second-best completions are no later
    /// than the best two on its shortlist. On any other machine it cannot complete before
    /// `least_load` plus `next_time`, which limits how large its bid can be.
    #[inline(always)]
    pub fn ceiling<const BIDS: bool>(&self, loads: &Loads, least_load: f64) -> Ceiling {
        let mut best = (u64::MAX, 0);
        let mut second = best;
        for (&time, &machine) in self.times.iter().zip(&self.machines) {
            let entry = ((loads[usize::from(machine)] + time).to_bits(), machine);
            let loser = select_unpredictable(entry.0 < best.0, best, entry);
            best = select_unpredictable(entry.0 < best.0, entry, best);
            second = select_unpredictable(loser.0 < second.0, loser, second);
        }
        let mut priority = f64::from_bits(best.0);
        if BIDS {
            priority = f64::from_bits(second.0) - priority.min(least_load + self.next_time);
        }
        Ceiling { priority, machines: [best.1, second.1] }
    }
}
