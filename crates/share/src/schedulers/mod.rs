//! The built-in schedulers. Ties go to the lowest client unless a rule says otherwise.

mod debf;
mod gr3;
mod hierarchical;
mod lottery;
mod queue;
mod rebuilt;
mod ring;
mod smooth_wrr;
mod srr;
mod stride;
mod vtrr;
mod wrr;

pub use queue::Queue;

use crate::Scheduler;

type Entry = gridsweep_core::Entry<dyn Scheduler>;

const WALDSPURGER: &str = "Waldspurger and Weihl 1995";
/// The papers behind these were not at hand.
const FROM_A_REVIEW: &str = "A published review of fair-share scheduling for grids";

pub(crate) fn entries() -> Vec<Entry> {
    vec![
        wrr::entry(),
        lottery::entry(),
        stride::stride(),
        stride::stride_linear(),
        hierarchical::entry(),
        stride::wf2q(),
        stride::ste_vft(),
        stride::tijdeman(),
        smooth_wrr::entry(),
        srr::entry(),
        vtrr::entry(),
        gr3::gr3(),
        debf::entry(),
        gr3::iifs(),
    ]
}

fn entry<S: Scheduler + Default + 'static>(name: &str, summary: &'static str) -> Entry {
    Entry::new(name, summary, |_| Ok(Box::new(S::default())))
}

/// Each weight with its client, the heaviest first.
fn by_descending_weight(weights: &[u64]) -> Vec<(u64, usize)> {
    let mut clients: Vec<(u64, usize)> = weights.iter().copied().zip(0..).collect();
    clients.sort_by_key(|&(weight, _)| std::cmp::Reverse(weight));
    clients
}

/// Whether `picks / weight` is under `other_picks / other_weight`, exactly.
#[inline]
fn is_behind((picks, weight): (u64, u64), (other_picks, other_weight): (u64, u64)) -> bool {
    u128::from(picks) * u128::from(other_weight) < u128::from(other_picks) * u128::from(weight)
}
