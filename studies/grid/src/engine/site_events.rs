//! The times at which nodes and links fail and are mended.

use crate::{Failures, Time};

/// Something that happens to a site. Within an instant they happen in this order, so a site whose
/// failures follow each other without a gap ends the instant failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SiteEvent {
    OutageEnds { outage: usize },
    OutageBegins { outage: usize },
    LinkMended { site: usize },
    LinkCut { site: usize },
}

/// The events still to come.
pub struct SiteEvents {
    latest_first: Vec<(Time, SiteEvent)>,
}

impl SiteEvents {
    pub fn new(failures: &Failures) -> Self {
        let cuts: usize = failures.cuts.iter().map(Vec::len).sum();
        let mut events = Vec::with_capacity(2 * (failures.outages.len() + cuts));
        for (number, outage) in failures.outages.iter().enumerate() {
            events.push((outage.during.start, SiteEvent::OutageBegins { outage: number }));
            events.push((outage.during.end, SiteEvent::OutageEnds { outage: number }));
        }
        for (site, cuts) in failures.cuts.iter().enumerate() {
            for cut in cuts {
                events.push((cut.start, SiteEvent::LinkCut { site }));
                events.push((cut.end, SiteEvent::LinkMended { site }));
            }
        }
        events.sort_unstable_by(|a, b| b.cmp(a));
        Self { latest_first: events }
    }

    #[inline]
    pub fn next_time(&self) -> Option<Time> {
        self.latest_first.last().map(|&(time, _)| time)
    }

    /// Takes the next event, if it happens at this time.
    #[inline]
    pub fn pop_at(&mut self, now: Time) -> Option<SiteEvent> {
        self.latest_first.pop_if(|(time, _)| *time == now).map(|(_, event)| event)
    }
}
