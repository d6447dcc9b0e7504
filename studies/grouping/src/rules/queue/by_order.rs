//! A binary tree over blocks of the jobs as they are listed, which a scan goes through in order.

use super::{BLOCK_SIZE, Packer, ROOT, TAKEN, is_taken, least_of};
use crate::Job;

pub struct OrderTree {
    /// The children of node n are 2n and 2n + 1. The second half has a leaf for each block.
    least_needs: Vec<Job>,
    blocks_opened_in_vain: usize,
}

impl OrderTree {
    pub fn new(jobs: &[(u32, Job)]) -> Self {
        let leaves = jobs.len().div_ceil(BLOCK_SIZE).next_power_of_two();
        let mut least_needs = vec![TAKEN; 2 * leaves];
        for (leaf, block) in least_needs[leaves..].iter_mut().zip(jobs.chunks(BLOCK_SIZE)) {
            *leaf = block.iter().map(|(_, job)| job).fold(TAKEN, least_of);
        }
        for node in (ROOT..leaves).rev() {
            least_needs[node] = least_of(least_needs[2 * node], &least_needs[2 * node + 1]);
        }
        Self { least_needs, blocks_opened_in_vain: 0 }
    }

    pub fn is_empty(&self) -> bool {
        is_taken(&self.least_needs[ROOT])
    }

    /// How often a scan has gone through a block and found no job that fits.
    pub fn blocks_opened_in_vain(&self) -> usize {
        self.blocks_opened_in_vain
    }

    /// Offers the jobs in order, and marks those that the packer takes.
    pub fn scan(&mut self, jobs: &mut [(u32, Job)], packer: &mut impl Packer) {
        self.scan_under(ROOT, jobs, packer);
    }

    fn scan_under(&mut self, node: usize, jobs: &mut [(u32, Job)], packer: &mut impl Packer) {
        let least = &self.least_needs[node];
        if is_taken(least) || !packer.fits(least) {
            return;
        }
        let first_leaf = self.least_needs.len() / 2;
        self.least_needs[node] = if node < first_leaf {
            self.scan_under(2 * node, jobs, packer);
            self.scan_under(2 * node + 1, jobs, packer);
            least_of(self.least_needs[2 * node], &self.least_needs[2 * node + 1])
        } else {
            self.scan_block(&mut jobs[(node - first_leaf) * BLOCK_SIZE..], packer)
        };
    }

    /// Offers the first block of these jobs, and gives the least needs of those that stay.
    #[inline]
    fn scan_block(&mut self, jobs: &mut [(u32, Job)], packer: &mut impl Packer) -> Job {
        let mut least = TAKEN;
        let mut is_in_vain = true;
        for (number, job) in jobs.iter_mut().take(BLOCK_SIZE) {
            if is_taken(job) {
                continue;
            }
            if packer.fits(job) {
                packer.take(*number, job);
                *job = TAKEN;
                is_in_vain = false;
            } else {
                least = least_of(least, job);
            }
        }
        self.blocks_opened_in_vain += usize::from(is_in_vain);
        least
    }
}
