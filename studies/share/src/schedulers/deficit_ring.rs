//! Deficit round robin among clients whose weights have the same order, floor(log2 weight).
//!
//! A visit adds a member's weight to its credit, and the member takes picks, at 2^order each, while
//! it can pay. Credit is kept here in units in which a pick costs 2^32 at every order, so that it
//! means the same after a reweight.

use crate::run_queue::RunQueue;

const PICK_COST: i128 = 1 << 32;

/// A client's credit, and its links in the ring.
#[derive(Clone, Default)]
pub struct Member {
    credit: i128,
    /// What each visit adds to the credit: from one pick's cost up to two.
    income: u64,
    next: u32,
    previous: u32,
}

/// A circular list of members, which are visited in turn.
#[derive(Default)]
pub struct DeficitRing {
    len: usize,
    /// The client being visited, unless it has left.
    serving: Option<usize>,
    /// The client to be visited next. A newcomer goes just before it, and so comes last.
    head: usize,
}

impl DeficitRing {
    /// Skips the laps of the ring in which nobody could pay for a pick, and credits their income
    /// all at once. Large charges can leave every member that far in debt.
    #[cold]
    fn skip_idle_laps(&self, members: &mut [Member]) {
        let mut idle_laps = i128::MAX;
        let mut client = self.head;
        for _ in 0..self.len {
            let member = &members[client];
            idle_laps = idle_laps.min((PICK_COST - 1 - member.credit) / i128::from(member.income));
            client = member.next as usize;
        }
        for _ in 0..self.len {
            let member = &mut members[client];
            member.credit += idle_laps.max(0) * i128::from(member.income);
            client = member.next as usize;
        }
    }
}

impl RunQueue for DeficitRing {
    type Member = Member;

    fn join(&mut self, members: &mut [Member], client: usize, weight: u64) {
        if self.len == 0 {
            self.head = client;
            members[client].previous = client as u32;
        }
        let tail = members[self.head].previous;
        members[client] = Member {
            credit: members[client].credit,
            income: weight << (PICK_COST.ilog2() - weight.ilog2()),
            next: self.head as u32,
            previous: tail,
        };
        members[tail as usize].next = client as u32;
        members[self.head].previous = client as u32;
        self.len += 1;
    }

    fn leave(&mut self, members: &mut [Member], client: usize) {
        let Member { next, previous, .. } = members[client];
        members[previous as usize].next = next;
        members[next as usize].previous = previous;
        if self.head == client {
            self.head = next as usize;
        }
        if self.serving == Some(client) {
            self.serving = None;
        }
        self.len -= 1;
    }

    #[inline]
    fn pick(&mut self, members: &mut [Member]) -> usize {
        let mut visits = 0;
        loop {
            if let Some(client) = self.serving
                && members[client].credit >= PICK_COST
            {
                members[client].credit -= PICK_COST;
                return client;
            }
            if visits == self.len {
                self.skip_idle_laps(members);
            }
            let member = &mut members[self.head];
            member.credit += i128::from(member.income);
            self.serving = Some(self.head);
            self.head = member.next as usize;
            visits += 1;
        }
    }

    fn charge(&mut self, members: &mut [Member], client: usize, quanta: u64) {
        members[client].credit -= i128::from(quanta) * PICK_COST;
    }
}
