//! The jobs that a site may offer to others, found without a look at the rest of its queue.
//!
//! A job is offered if it is at least as old as its queue's mean age, and has not been offered
//! lately. Those that have been are *resting*, in the order in which their rests end. The others
//! are kept oldest first. A round takes from the front of each list, so however long the queue, it
//! touches only the jobs that it offers, that change lists, or that have left.

use std::collections::{BTreeMap, VecDeque};

use super::roster::Roster;
use crate::{Request, Time};

/// One site's waiting jobs. A job that leaves stays listed until it comes to the front.
pub struct Offers {
    site: usize,
    /// The jobs that are not resting, by when each came to the site, and then by ticket.
    oldest_first: BTreeMap<(Time, u64), Listing>,
    /// The resting jobs, each with the time at which it was last offered.
    resting: VecDeque<(Time, Listing)>,
}

#[derive(Clone, Copy)]
struct Listing {
    request: Request,
    /// When the job came to the site.
    since: Time,
}

impl Offers {
    /// The memory for a job, in a list that may be half full.
    pub const BYTES_A_JOB: u64 = 2 * (size_of::<Listing>() as u64 + 16);

    pub fn new(site: usize) -> Self {
        Self { site, oldest_first: BTreeMap::new(), resting: VecDeque::new() }
    }

    /// Lists a job that has waited at the site since this time.
    pub fn add(&mut self, request: Request, since: Time) {
        self.oldest_first.insert((since, request.ticket), Listing { request, since });
    }

    /// Fills `offers` with the jobs of at least the mean age that have not been offered in the last
    /// `rest` seconds, and notes that they are offered now. They are sorted by job number.
    pub fn take_due(&mut self, roster: &Roster, now: Time, rest: Time, offers: &mut Vec<Request>) {
        offers.clear();
        if self.resting.is_empty() && self.oldest_first.is_empty() {
            return;
        }
        let site = self.site;
        let mean_age = roster.mean_age(site, now);
        let is_older = |since: Time| (now - since) as f64 >= mean_age;
        loop {
            let rested = self.resting.pop_front_if(|(offered, _)| *offered <= now - rest);
            let rested = rested.map(|(_, listing)| listing);
            let Some(listing) = rested.or_else(|| self.pop_oldest_if(is_older)) else {
                break;
            };
            if !roster.has(listing.request.job, site, listing.since) {
                continue;
            }
            if is_older(listing.since) {
                offers.push(listing.request);
                self.resting.push_back((now, listing));
            } else {
                self.add(listing.request, listing.since);
            }
        }
        offers.sort_unstable_by_key(|request| request.job);
    }

    fn pop_oldest_if(&mut self, is_older: impl Fn(Time) -> bool) -> Option<Listing> {
        let oldest = self.oldest_first.first_entry()?;
        is_older(oldest.get().since).then(|| oldest.remove())
    }
}
