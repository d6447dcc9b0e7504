//! K-percent best (Maheswaran et al. 1999): MCT among each task's fastest machines.
//!
//! A task may use its max(1, floor(m x percent / 100)) fastest machines. Among equally fast
//! machines, the lower-numbered are taken first.

use gridsweep_core::{Key, Kind};

use super::{Entry, MAHESWARAN};
use crate::{kernels, mapper};

const PERCENT: Key<f64> =
    Key::new("percent", Kind::Number(0.0, 100.0), "The share of machines to consider").or("20");

pub(super) fn entry() -> Entry {
    Entry::new("kpb", "`mct` among each task's fastest machines", |parameters| {
        let percent = parameters.get(&PERCENT);
        Ok(mapper(move |problem, context| {
            let count = ((problem.machines() as f64 * percent / 100.0) as usize).max(1);
            kernels::kpb(problem, count, &context.scratch)
        }))
    })
    .parameters(&[PERCENT])
    .citation(MAHESWARAN)
    .memory(|_, size| kernels::kpb_memory(size))
    .cost("O(t·m·log² m)")
}
