//! The queue that an agent picks from.
//!
//! The pick is the head of the queue until it starts. With backfilling, the others pass it as they
//! would under EASY, in order of arrival. A pick is asked for only once some waiting job has room,
//! since until then none could start.

use super::observation::Sizes;
use crate::queues::Backfill;
use crate::{Grid, Policy, Request, Scope, Time};

pub struct PickedQueue {
    backfills: bool,
    pub(super) scope: Scope,
    /// The job that was picked, and has not started.
    pub(super) head: Option<Request>,
    /// The others, by ticket.
    pub(super) waiting: Vec<(Request, Sizes)>,
    wants_a_pick: bool,
}

impl PickedQueue {
    pub fn new(backfills: bool) -> Self {
        Self {
            backfills,
            scope: Scope::default(),
            head: None,
            waiting: Vec::new(),
            wants_a_pick: false,
        }
    }

    /// Whether the last decision stopped for want of a pick. After one, it must decide again.
    pub fn wants_a_pick(&self) -> bool {
        self.wants_a_pick
    }

    /// Picks the waiting job at a position, or the oldest if there is none there.
    pub fn pick(&mut self, slot: usize) {
        let position = if slot < self.waiting.len() { slot } else { 0 };
        self.head = Some(self.waiting.remove(position).0);
    }
}

impl Policy for PickedQueue {
    fn begin(&mut self, _: &Grid, scope: Scope) {
        *self = Self { scope, ..Self::new(self.backfills) };
    }

    fn arrive(&mut self, grid: &mut Grid, request: Request) {
        if self.scope.admits(grid, &request) {
            let position = self.waiting.partition_point(|(job, _)| job.ticket < request.ticket);
            self.waiting.insert(position, (request, Sizes::of(&request, grid, &self.scope)));
        }
    }

    fn decide(&mut self, grid: &mut Grid) -> Option<Time> {
        let scope = &self.scope;
        self.wants_a_pick = false;
        if let Some(head) = self.head {
            let Some(site) = scope.fastest_with_room(grid, &head) else {
                if self.backfills {
                    let mut backfill = Backfill::new(scope, head);
                    self.waiting.retain(|(job, _)| {
                        scope.fastest_with_room(grid, job).is_none()
                            || !backfill.try_to_start(grid, job)
                    });
                }
                return None;
            };
            grid.start(head.job, site);
            self.head = None;
        }
        self.wants_a_pick =
            self.waiting.iter().any(|(job, _)| scope.fastest_with_room(grid, job).is_some());
        None
    }

    fn withdraw(&mut self, _: &Grid, request: &Request) -> bool {
        let count = self.waiting.len();
        self.waiting.retain(|(job, _)| job.ticket != request.ticket);
        self.waiting.len() < count
            || self.head.take_if(|head| head.ticket == request.ticket).is_some()
    }
}
