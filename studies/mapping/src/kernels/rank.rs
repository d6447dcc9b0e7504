//! Which of two candidates wins.

/// A candidate's priority, task and slot, packed so that the greater of two wins: the one with the
/// higher priority, and then the lower task. Comparing them takes no branch, so ties cost nothing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(u128);

impl Rank {
    /// Any real rank beats this. Its priority is 0, and its task is above all others.
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub fn new(priority: f64, task: usize, slot: usize) -> Self {
        // Priorities are never negative, so their bits order as they do.
        Self(u128::from(priority.to_bits()) << 64 | u128::from(!(task as u64) << 32 | slot as u64))
    }

    /// The same candidate in a contest that the lower priority wins. Ties still go to the lower
    /// task.
    #[inline(always)]
    pub fn inverted(self) -> Self {
        Self(self.0 ^ u128::from(u64::MAX) << 64)
    }

    #[inline(always)]
    pub fn priority(self) -> f64 {
        f64::from_bits((self.0 >> 64) as u64)
    }

    #[inline(always)]
    pub fn task(self) -> usize {
        !(self.0 >> 32) as u32 as usize
    }

    /// Where the kernel keeps the candidate.
    #[inline(always)]
    pub fn slot(self) -> usize {
        self.0 as u32 as usize
    }

    /// The higher of the two.
    #[inline(always)]
    pub fn or_higher(self, other: Self) -> Self {
        std::hint::select_unpredictable(other > self, other, self)
    }

    /// The highest of these.
    #[inline(always)]
    pub fn highest(ranks: &[Self]) -> Self {
        ranks.iter().copied().fold(Self::NONE, Self::or_higher)
    }
}
