//! A list for each machine, such as its tasks or their times, with all lists in one allocation.

use std::ops::{Index, IndexMut};

/// A list for each machine. Indexing by a machine gives its list.
pub(crate) struct Queues<T> {
    /// Where each machine's list starts, and then where the last ends.
    starts: Vec<usize>,
    items: Vec<T>,
}

impl<T: Copy + Default> Queues<T> {
    /// Puts each item in the list of the machine that `owners` gives for it. Within a list, the
    /// items keep their order.
    pub fn new(
        machines: usize,
        owners: impl Iterator<Item = usize> + Clone,
        items: impl Iterator<Item = T>,
    ) -> Self {
        let mut starts = vec![0; machines + 1];
        // Each entry but the first holds a list's length, then its start, and at last its end.
        let ends = &mut starts[1..];
        for owner in owners.clone() {
            ends[owner] += 1;
        }
        let mut count = 0;
        for end in &mut *ends {
            count += std::mem::replace(end, count);
        }
        let mut placed = vec![T::default(); count];
        for (owner, item) in owners.zip(items) {
            let place = ends[owner];
            ends[owner] = place + 1;
            placed[place] = item;
        }
        Self { starts, items: placed }
    }

    /// A machine's list, followed by those of all later machines.
    #[inline(always)]
    pub fn onward(&self, machine: usize) -> &[T] {
        &self.items[self.starts[machine]..]
    }
}

impl<T> Index<usize> for Queues<T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, machine: usize) -> &[T] {
        &self.items[self.starts[machine]..self.starts[machine + 1]]
    }
}

impl<T> IndexMut<usize> for Queues<T> {
    #[inline(always)]
    fn index_mut(&mut self, machine: usize) -> &mut [T] {
        &mut self.items[self.starts[machine]..self.starts[machine + 1]]
    }
}
