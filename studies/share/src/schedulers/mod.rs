//! The built-in schedulers. Ties go to the lowest client unless a rule says otherwise.

mod debf;
mod deficit_ring;
mod fair_tree;
mod gr3;
mod hierarchical;
mod lottery;
mod service;
mod smooth_wrr;
mod srr;
mod stride;
mod tijdeman;
mod vtrr;
mod wrr;

use crate::Scheduler;

type Entry = gridsweep_core::Entry<dyn Scheduler>;

const WALDSPURGER: &str = "Waldspurger and Weihl 1995";
/// The source of the schedulers that are known only from a review and from their abstracts.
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
        tijdeman::entry(),
        smooth_wrr::entry(),
        srr::entry(),
        vtrr::entry(),
        gr3::gr3(),
        debf::entry(),
        gr3::iifs(),
        fair_tree::entry(),
    ]
}

/// Makes the entry of a scheduler that has no parameters.
fn entry<S: Scheduler + Default + 'static>(name: &str, summary: &'static str) -> Entry {
    Entry::new(name, summary, |_| Ok(Box::new(S::default())))
}
