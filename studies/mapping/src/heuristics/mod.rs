//! Algorithms that build one plan and stop. Ties go to the lowest task, then the lowest machine.

mod alternating;
mod batch;
mod bpisg;
mod draft;
mod greedy;
mod immediate;
mod kpb;
mod longest_first;
mod min_mean;
mod round_robin;
mod switching;

pub(crate) use greedy::MachineVariable;
pub(crate) use longest_first::longest_first;
pub(crate) use round_robin::deal;

use crate::mapper::Entry;

pub(crate) const BRAUN: &str = "Braun et al. 2001";
const MAHESWARAN: &str = "Maheswaran et al. 1999";

pub(crate) fn entries() -> Vec<Entry> {
    vec![
        round_robin::entry(),
        immediate::olb(),
        immediate::met(),
        immediate::mct(),
        kpb::entry(),
        switching::entry(),
        longest_first::entry(),
        greedy::entry(),
        batch::min_min(),
        batch::max_min(),
        batch::duplex(),
        alternating::rasa(),
        alternating::ljfr_sjfr(),
        batch::sufferage(),
        batch::sufferage_single(),
        min_mean::plain(),
        min_mean::improved(),
        bpisg::entry(),
    ]
}
