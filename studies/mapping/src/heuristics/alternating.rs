//! RASA (Parsa and Entezari-Maleki 2009) and LJFR-SJFR (Abraham, Buyya and Nath 2000): take steps
//! of Min-min and of Max-min by turns.
//!
//! RASA begins with Min-min if the number of machines is odd, and otherwise with Max-min.
//! LJFR-SJFR ("longest job to fastest resource, shortest job to fastest resource") begins with one
//! step of Max-min for each machine, and goes on with Min-min. It was stated for lengths and
//! speeds, and this is one reading of it for a matrix.

use super::Entry;
use crate::kernels::{self, by_priority_memory};
use crate::{Step, mapper};

pub(super) fn rasa() -> Entry {
    let summary = "Steps of `min-min` and `max-min` by turns; `min-min` first if m is odd";
    entry("rasa", summary, |machines| usize::from(machines.is_multiple_of(2)))
        .citation("Parsa and Entezari-Maleki 2009")
}

pub(super) fn ljfr_sjfr() -> Entry {
    let summary = "m steps of `max-min`, then steps of `min-min` and `max-min` by turns";
    entry("ljfr-sjfr", summary, |machines| machines)
        .citation("Abraham, Buyya and Nath 2000")
        .reconstruction()
}

/// Given the number of machines, `opening` says how many steps of Max-min come before the first of
/// Min-min.
fn entry(name: &str, summary: &'static str, opening: fn(usize) -> usize) -> Entry {
    Entry::new(name, summary, move |_| {
        Ok(mapper(move |problem, context| {
            let opening = opening(problem.machines());
            Step::assignment(&kernels::alternating(problem, opening, &mut context.scratch))
        }))
    })
    .cost("O(t²·√m)")
    .memory(|_, size| by_priority_memory(size))
}
