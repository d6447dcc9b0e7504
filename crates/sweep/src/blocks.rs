//! Missing rows, gathered so that each instance is made once for all the algorithms that lack it.

use std::ops::Range;
use std::sync::Arc;

use gridsweep_store::{CellId, Inventory};

/// Instances of one scenario that all need the same algorithms.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Block {
    pub scenario: usize,
    pub instances: Range<u64>,
    pub algorithms: Arc<[usize]>,
}

impl Block {
    pub fn rows(&self) -> u64 {
        (self.instances.end - self.instances.start) * self.algorithms.len() as u64
    }
}

/// The rows that are missing or failed, among those that `wanted` gives for each cell.
pub(crate) fn to_compute(
    inventory: &Inventory,
    wanted: impl Fn(CellId) -> Range<u64>,
) -> Vec<Block> {
    let design = inventory.design();
    let mut blocks = Vec::new();
    for (scenario, record) in design.scenarios.iter().enumerate() {
        let cells = (0..design.algorithms.len()).map(|algorithm| CellId { scenario, algorithm });
        let gaps: Vec<_> =
            cells.map(|cell| inventory.missing_or_failed(cell, wanted(cell))).collect();
        if record.repeats.is_some() {
            blocks.extend(separate_blocks(scenario, gaps));
        } else {
            blocks.extend(shared_blocks(scenario, &gaps));
        }
    }
    blocks
}

/// Gives each algorithm blocks of its own. A fixed scenario's instance is not generated, so sharing
/// a block would save nothing, and separate blocks can go to different threads.
fn separate_blocks(scenario: usize, gaps: Vec<Vec<Range<u64>>>) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (algorithm, own_gaps) in gaps.into_iter().enumerate() {
        for instances in own_gaps {
            blocks.push(Block { scenario, instances, algorithms: [algorithm].into() });
        }
    }
    blocks
}

/// Cuts the instances wherever the set of algorithms that lack them changes. `gaps` has each
/// algorithm's missing instances, in order.
fn shared_blocks(scenario: usize, gaps: &[Vec<Range<u64>>]) -> Vec<Block> {
    let mut edges: Vec<u64> = gaps.iter().flatten().flat_map(|gap| [gap.start, gap.end]).collect();
    edges.sort_unstable();
    edges.dedup();
    let mut blocks = Vec::new();
    for &[start, end] in edges.array_windows() {
        let lacking = (0..gaps.len()).filter(|&algorithm| contains(&gaps[algorithm], start));
        let algorithms: Arc<[usize]> = lacking.collect();
        if !algorithms.is_empty() {
            blocks.push(Block { scenario, instances: start..end, algorithms });
        }
    }
    blocks
}

fn contains(gaps: &[Range<u64>], instance: u64) -> bool {
    let first_not_before = gaps.partition_point(|gap| gap.end <= instance);
    gaps.get(first_not_before).is_some_and(|gap| gap.contains(&instance))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_missing_row_is_in_one_block_with_the_others_of_its_instance() {
        let gaps = [vec![0..4, 8..10], vec![2..5, 9..10], vec![]];
        let blocks: Vec<_> = shared_blocks(0, &gaps)
            .into_iter()
            .map(|block| (block.instances, block.algorithms.to_vec()))
            .collect();
        let expected = [
            (0..2, vec![0]),
            (2..4, vec![0, 1]),
            (4..5, vec![1]),
            (8..9, vec![0]),
            (9..10, vec![0, 1]),
        ];
        assert_eq!(blocks, expected);
    }
}
