//! Virtual-time round robin (Nieh, Vaill and Zhong 2001): clients by descending weight. After
//! each pick, go on to the next client if it has more picks left in the period, or would not get
//! ahead by a whole pick. Otherwise go back to the head.
//!
//! Picks left follow from a client's count of picks, so a period ends with no burst of refills.

use super::rebuilt::{Fixed, Rebuilt};
use super::{Entry, by_descending_weight, is_behind};

pub(super) fn entry() -> Entry {
    let summary = "Round robin by descending weight, restarting at the head when the next client is ahead. Rebuilds on a change";
    super::entry::<Rebuilt<Vtrr>>("vtrr", summary)
        .citation("Nieh, Vaill and Zhong 2001")
        .cost("O(1)")
}

struct Vtrr {
    queue: Vec<Member>,
    current: usize,
    total: u64,
    picks: u64,
    /// Counting from 1.
    period: u64,
}

struct Member {
    client: usize,
    weight: u64,
    picks: u64,
}

impl Fixed for Vtrr {
    fn new(weights: &[u64]) -> Self {
        let member = |(weight, client)| Member { client, weight, picks: 0 };
        let queue = by_descending_weight(weights).into_iter().map(member).collect();
        Self { queue, current: 0, total: weights.iter().sum(), picks: 0, period: 1 }
    }

    #[inline]
    fn pick(&mut self) -> usize {
        self.queue[self.current].picks += 1;
        self.picks += 1;
        let left = |member: &Member| self.period * member.weight - member.picks;
        let served = &self.queue[self.current];
        let goes_on = self.queue.get(self.current + 1).is_some_and(|next| {
            left(next) > left(served)
                || is_behind((next.picks, next.weight), (self.picks + 1, self.total))
        });
        let ends_period = self.picks == self.period * self.total;
        self.period += u64::from(ends_period);
        self.current = if goes_on && !ends_period { self.current + 1 } else { 0 };
        served.client
    }
}
