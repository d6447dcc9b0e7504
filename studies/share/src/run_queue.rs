//! A rule for serving a set of clients, which can be a whole scheduler or one of GR3's groups.

use gridsweep_core::Seed;

use crate::Scheduler;
use crate::scheduler::slot;

/// The clients that one rule serves. The methods mean what those of [`Scheduler`] do.
///
/// A scheduler keeps one table of members, indexed by client, and lends it to each of its queues.
/// A client's state therefore outlives its stay in any one queue.
pub trait RunQueue: Default {
    /// What the rule remembers about one client. The default is for a client never seen before.
    type Member: Default + Clone;

    /// Adds an absent client, which already has a place in `members`.
    fn join(&mut self, members: &mut [Self::Member], client: usize, weight: u64);

    /// Removes a client of this queue.
    fn leave(&mut self, members: &mut [Self::Member], client: usize);

    /// Chooses the client that gets the next quantum. The queue is not empty.
    fn pick(&mut self, members: &mut [Self::Member]) -> usize;

    /// Counts extra quanta against a client of this queue.
    fn charge(&mut self, members: &mut [Self::Member], client: usize, quanta: u64);
}

/// A scheduler that keeps all of its clients in one run queue.
#[derive(Default)]
pub struct SingleQueue<Q: RunQueue> {
    queue: Q,
    members: Vec<Q::Member>,
}

impl<Q: RunQueue> Scheduler for SingleQueue<Q> {
    fn start(&mut self, weights: &[u64], _: Seed) {
        *self = Self { queue: Q::default(), members: Vec::with_capacity(weights.len()) };
        for (client, &weight) in weights.iter().enumerate() {
            self.join(client, weight);
        }
    }

    #[inline]
    fn pick(&mut self) -> usize {
        self.queue.pick(&mut self.members)
    }

    fn join(&mut self, client: usize, weight: u64) {
        slot(&mut self.members, client);
        self.queue.join(&mut self.members, client, weight);
    }

    fn leave(&mut self, client: usize) {
        self.queue.leave(&mut self.members, client);
    }

    fn can_charge(&self) -> bool {
        true
    }

    fn charge(&mut self, client: usize, quanta: u64) {
        self.queue.charge(&mut self.members, client, quanta);
    }
}
