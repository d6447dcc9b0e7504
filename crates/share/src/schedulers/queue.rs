//! A rule that serves some of the clients, so that it can run alone or within GR3's groups.

use gridsweep_core::Seed;

use crate::Scheduler;
use crate::scheduler::slot;

/// Its methods mean what [`Scheduler`]'s do. All queues of a scheduler share one table of members,
/// in which a client's state outlives its stay in any one queue.
pub trait Queue: Default {
    type Member: Default + Clone;

    fn join(&mut self, members: &mut [Self::Member], client: usize, weight: u64);

    fn leave(&mut self, members: &mut [Self::Member], client: usize);

    fn pick(&mut self, members: &mut [Self::Member]) -> usize;

    fn charge(&mut self, members: &mut [Self::Member], client: usize, quanta: u64);
}

/// A queue as a whole scheduler.
#[derive(Default)]
pub struct Alone<Q: Queue> {
    pub queue: Q,
    pub members: Vec<Q::Member>,
}

impl<Q: Queue> Scheduler for Alone<Q> {
    fn start(&mut self, weights: &[u64], _: Seed) {
        *self = Self { queue: Q::default(), members: Vec::with_capacity(weights.len()) };
        weights.iter().enumerate().for_each(|(client, &weight)| self.join(client, weight));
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
