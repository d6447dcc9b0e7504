//! Finds the rows and the columns of a matrix that are equal.
//!
//! Most ties come from repeats: tasks of one length, or machines of one speed. Of equal tasks, only
//! the lowest that is unmapped can win. Of equal machines, only the least loaded can.

use gridsweep_core::Seed;

use crate::Problem;

/// Stands for no task.
const NONE: u32 = u32::MAX;

/// The unmapped tasks. Those with equal times form a queue, whose lowest is the *candidate*.
pub struct Backlog {
    is_candidate: Vec<bool>,
    /// For each task, the next higher one with the same times.
    next_equal: Vec<u32>,
}

impl Backlog {
    /// The most bytes that a task takes while the queues are found.
    pub const BYTES_A_TASK: u64 = 1 + 4 + 8 + 8 * 4;

    /// All of a problem's tasks. If few are equal, each is left in a queue of its own.
    pub fn new(problem: &Problem) -> Self {
        let tasks = problem.tasks();
        let mut backlog = Self { is_candidate: vec![true; tasks], next_equal: vec![NONE; tasks] };
        if !has_many_repeats(problem) {
            return backlog;
        }
        let hashes: Vec<u64> = problem.rows().map(hash).collect();
        // A hash table, at most a quarter full, of the latest task in each queue.
        let mut latest = vec![NONE; (4 * tasks).next_power_of_two()];
        let shift = u64::BITS - latest.len().ilog2();
        for task in 0..tasks {
            let mut place = (hashes[task] >> shift) as usize;
            while latest[place] != NONE {
                let earlier = latest[place] as usize;
                if hashes[earlier] == hashes[task]
                    && are_equal(problem.row(earlier), problem.row(task))
                {
                    backlog.next_equal[earlier] = task as u32;
                    backlog.is_candidate[task] = false;
                    break;
                }
                place = (place + 1) % latest.len();
            }
            latest[place] = task as u32;
        }
        backlog
    }

    #[inline]
    pub fn is_candidate(&self, task: usize) -> bool {
        self.is_candidate[task]
    }

    /// The candidates, the lowest first.
    pub fn candidates(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.is_candidate.len()).filter(|&task| self.is_candidate[task])
    }

    /// Takes a candidate out, and gives the task that now stands for its queue.
    #[inline]
    pub fn take(&mut self, task: usize) -> Option<usize> {
        self.is_candidate[task] = false;
        let next = self.next_equal[task];
        if next == NONE {
            return None;
        }
        self.is_candidate[next as usize] = true;
        Some(next as usize)
    }
}

/// Whether a sample of 2√t rows has two alike. By the birthday paradox, it usually does if most
/// rows have an equal. A wrong answer costs only time.
fn has_many_repeats(problem: &Problem) -> bool {
    let mut rng = Seed(0).rng();
    let tasks = (0..2 * problem.tasks().isqrt()).map(|_| rng.below(problem.tasks()));
    let mut sample: Vec<(u64, usize)> = tasks.map(|task| (hash(problem.row(task)), task)).collect();
    sample.sort_unstable_by_key(|&(hash, _)| hash);
    sample.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1)
}

/// Unlike `==`, this does not stop at the first difference, so it compares in vectors.
fn are_equal(a: &[f64], b: &[f64]) -> bool {
    a.iter().zip(b).fold(0, |differences, (a, b)| differences | (a.to_bits() ^ b.to_bits())) == 0
}

/// A hash whose top bits depend on all of a row. The standard library's would take as long as the
/// kernels that it serves.
fn hash(row: &[f64]) -> u64 {
    /// 2^64 over the golden ratio, which is the usual multiplier.
    const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;
    row.iter()
        .fold(0, |hash, time| (hash.rotate_left(23) ^ time.to_bits()).wrapping_mul(MULTIPLIER))
}

/// The machines, sorted into *kinds* whose columns are equal.
pub struct Kinds {
    /// Each machine's kind.
    pub of_machine: Vec<usize>,
    /// The lowest machine of each kind, in rising order.
    pub examples: Vec<usize>,
}

impl Kinds {
    /// Starts with one kind, and splits kinds by each row that tells their machines apart.
    pub fn new(problem: &Problem) -> Self {
        let mut kinds = Self { of_machine: vec![0; problem.machines()], examples: vec![0] };
        for row in problem.rows() {
            if kinds.are_all_different() {
                break;
            }
            let mut times = row.iter().zip(&kinds.of_machine);
            if times.any(|(&time, &kind)| time != row[kinds.examples[kind]]) {
                kinds.split_by(row);
            }
        }
        kinds
    }

    pub fn are_all_different(&self) -> bool {
        self.examples.len() == self.of_machine.len()
    }

    fn split_by(&mut self, row: &[f64]) {
        let key = |machine: usize| (self.of_machine[machine], row[machine].to_bits());
        let mut machines: Vec<_> = (0..row.len()).map(|machine| (key(machine), machine)).collect();
        machines.sort_unstable();
        let mut kinds: Vec<_> = machines.chunk_by(|a, b| a.0 == b.0).collect();
        kinds.sort_unstable_by_key(|members| members[0].1);
        self.examples.clear();
        for (kind, members) in kinds.into_iter().enumerate() {
            self.examples.push(members[0].1);
            for &(_, machine) in members {
                self.of_machine[machine] = kind;
            }
        }
    }
}
