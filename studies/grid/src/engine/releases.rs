//! The times at which a site's running jobs reach their estimates, in order.
//!
//! Every start and every end changes this list, and most sites run only dozens of jobs at once. A
//! sorted vector is then quicker than a tree. It is cut into blocks, so that a change stays cheap
//! on a site that runs thousands. Within a block, one loop both finds a time and shifts the later
//! ones, as in an insertion sort.

use crate::Time;

/// A block splits when it has twice this many releases.
const BLOCK_SIZE: usize = 16;

/// The processors that come free at each time.
pub struct Releases {
    /// There is at least one block, and none is empty unless it is the only one.
    blocks: Vec<Vec<Release>>,
    /// For each block but the first, a time that parts it from the block before.
    boundaries: Vec<Time>,
}

#[derive(Clone, Copy)]
struct Release {
    time: Time,
    processors: u32,
}

impl Releases {
    pub fn new() -> Self {
        Self { blocks: vec![Vec::new()], boundaries: Vec::new() }
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Time, u32)> {
        self.blocks.iter().flatten().map(|release| (release.time, release.processors))
    }

    #[inline]
    pub fn add(&mut self, time: Time, processors: u32) {
        let number = self.block_for(time);
        let block = &mut self.blocks[number];
        let mut position = block.len();
        block.push(Release { time, processors });
        while position > 0 && block[position - 1].time > time {
            block[position] = block[position - 1];
            position -= 1;
        }
        if position > 0 && block[position - 1].time == time {
            block[position - 1].processors += processors;
            block.remove(position);
            return;
        }
        block[position] = Release { time, processors };
        if block.len() == 2 * BLOCK_SIZE {
            let later_half = block.split_off(BLOCK_SIZE);
            self.boundaries.insert(number, later_half[0].time);
            self.blocks.insert(number + 1, later_half);
        }
    }

    /// Undoes [`Self::add`].
    #[inline]
    pub fn remove(&mut self, time: Time, processors: u32) {
        let number = self.block_for(time);
        let block = &mut self.blocks[number];
        let mut taken = block.pop().expect("a release that was added");
        let mut position = block.len();
        while taken.time != time {
            position -= 1;
            std::mem::swap(&mut taken, &mut block[position]);
        }
        if taken.processors > processors {
            block.insert(position, Release { time, processors: taken.processors - processors });
        }
        if block.is_empty() && self.blocks.len() > 1 {
            self.blocks.remove(number);
            self.boundaries.remove(number.saturating_sub(1));
        }
    }

    #[inline]
    fn block_for(&self, time: Time) -> usize {
        self.boundaries.partition_point(|&boundary| boundary <= time)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use gridsweep_core::Seed;

    use super::*;

    #[test]
    fn it_lists_what_a_tree_does_as_it_grows_and_empties() {
        let mut rng = Seed(1).rng();
        let mut releases = Releases::new();
        let mut running = Vec::new();
        for chance_of_a_start in [0.9, 0.5, 0.1, 0.1, 0.7] {
            for _ in 0..1000 {
                if running.is_empty() || rng.chance(chance_of_a_start) {
                    let (time, width) = (rng.below(2000) as Time, 1 + rng.below(4) as u32);
                    releases.add(time, width);
                    running.push((time, width));
                } else {
                    let (time, width) = running.swap_remove(rng.below(running.len()));
                    releases.remove(time, width);
                }
            }
            let mut tree = BTreeMap::new();
            for &(time, width) in &running {
                *tree.entry(time).or_default() += width;
            }
            assert!(releases.iter().eq(tree));
        }
    }
}
