//! Deficit round robin among clients whose weights have the same order, floor(log2 weight).
//!
//! Arriving at a member adds its weight to its credit, and it takes picks, at 2^order each, while
//! it can pay. Credit is kept here in units where a pick costs 2^32 at every order, so that it
//! means the same after a reweight.

use super::Queue;

const PICK: i128 = 1 << 32;

#[derive(Clone, Default)]
pub struct Member {
    credit: i128,
    income: u64,
    next: u32,
    previous: u32,
}

#[derive(Default)]
pub struct Ring {
    len: usize,
    serving: Option<usize>,
    /// The next to be arrived at. A newcomer goes just before it, and so last.
    head: usize,
}

impl Ring {
    /// Skips the laps in which charges would leave nobody able to pay.
    #[cold]
    fn skip_idle_laps(&self, members: &mut [Member]) {
        let next = |&client: &usize| Some(members[client].next as usize);
        let ring: Vec<usize> =
            std::iter::successors(Some(self.head), next).take(self.len).collect();
        let idle_laps = |&client: &usize| {
            (PICK - 1 - members[client].credit) / i128::from(members[client].income)
        };
        let laps = ring.iter().map(idle_laps).min().unwrap_or(0).max(0);
        for client in ring {
            members[client].credit += laps * i128::from(members[client].income);
        }
    }
}

impl Queue for Ring {
    type Member = Member;

    fn join(&mut self, members: &mut [Member], client: usize, weight: u64) {
        if self.len == 0 {
            (self.head, members[client].previous) = (client, client as u32);
        }
        let (next, previous) = (self.head as u32, members[self.head].previous);
        let income = weight << (PICK.ilog2() - weight.ilog2());
        members[client] = Member { income, next, previous, ..members[client] };
        members[previous as usize].next = client as u32;
        members[self.head].previous = client as u32;
        self.len += 1;
    }

    fn leave(&mut self, members: &mut [Member], client: usize) {
        let Member { next, previous, .. } = members[client];
        members[previous as usize].next = next;
        members[next as usize].previous = previous;
        self.head = if self.head == client { next as usize } else { self.head };
        self.serving = self.serving.filter(|&serving| serving != client);
        self.len -= 1;
    }

    #[inline]
    fn pick(&mut self, members: &mut [Member]) -> usize {
        let mut arrivals = 0;
        loop {
            if let Some(client) = self.serving.filter(|&client| members[client].credit >= PICK) {
                members[client].credit -= PICK;
                return client;
            }
            if arrivals == self.len {
                self.skip_idle_laps(members);
            }
            let member = &mut members[self.head];
            member.credit += i128::from(member.income);
            self.serving = Some(std::mem::replace(&mut self.head, member.next as usize));
            arrivals += 1;
        }
    }

    fn charge(&mut self, members: &mut [Member], client: usize, quanta: u64) {
        members[client].credit -= i128::from(quanta) * PICK;
    }
}
