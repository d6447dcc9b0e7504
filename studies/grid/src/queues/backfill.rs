//! EASY's test of whether a job may pass the blocked head of its queue.

use gridsweep_core::choices;

use super::waiting::Opening;
use crate::engine::NodeReservation;
use crate::{Grid, Request, Reservation, Scope, Time};

choices! {
    /// The order in which jobs are tried for backfilling.
    pub enum BackfillOrder {
        /// The order of the queue.
        Arrival = "arrival",
        /// The least predicted run time first, and then the order of the queue.
        Shortest = "shortest",
    }
}

/// Whether jobs may pass a blocked head, and if so in what order.
pub(super) type Backfilling = Option<BackfillOrder>;

/// One scan of the queue for jobs that can pass its blocked head.
pub(crate) struct Backfill<'a> {
    scope: &'a Scope,
    /// The blocked head, until its reservation has been worked out. That is costly, so it is put
    /// off until some job is a candidate for backfilling.
    unreserved_head: Option<Request>,
    /// The head's reservation. It is `None` until it has been worked out, and also while failures
    /// leave no site that the head could start on.
    reservation: Option<Reservation>,
    /// On a cluster with nodes, what lies behind that reservation.
    on_nodes: Option<NodeReservation>,
}

impl<'a> Backfill<'a> {
    pub fn new(scope: &'a Scope, blocked_head: Request) -> Self {
        Self { scope, unreserved_head: Some(blocked_head), reservation: None, on_nodes: None }
    }

    /// Starts a job on the fastest site where it fits and does not delay the head, if there is one.
    #[inline(always)]
    pub fn try_to_start(&mut self, grid: &mut Grid, request: &Request) -> bool {
        if grid.nodes().is_some() {
            return self.try_to_start_on_nodes(grid, request);
        }
        if let Some(head) = self.unreserved_head.take() {
            self.reservation = self.scope.reservation(grid, &head);
        }
        let reservation = &mut self.reservation;
        let site = self.scope.usable(grid).find(|&site| {
            grid.has_room(site, request)
                && reservation.as_mut().is_none_or(|head| make_way(head, grid, site, request))
        });
        if let Some(site) = site {
            grid.start(request.job, site);
        }
        site.is_some()
    }

    #[inline(never)]
    fn try_to_start_on_nodes(&mut self, grid: &mut Grid, request: &Request) -> bool {
        let Some(nodes) = grid.nodes().filter(|_| grid.has_room(0, request)) else { return false };
        if let Some(head) = self.unreserved_head.take() {
            self.on_nodes = NodeReservation::new(nodes, head.job);
        }
        let head = self.on_nodes.as_mut().expect("a job that was admitted has room in the end");
        let shares = if grid.now() + request.estimate <= head.shadow_time {
            nodes.fit(request.job, |_| true)
        } else {
            head.make_way(nodes, request.job)
        };
        let NodeReservation { shadow_time, spare_cpus, .. } = *head;
        self.reservation = Some(Reservation { site: 0, shadow_time, spare: spare_cpus });
        let Some(shares) = shares else { return false };
        grid.start_on(request.job, shares);
        true
    }

    /// Describes the jobs that could start now. It errs only by admitting too many.
    #[inline(always)]
    pub fn opening(&self, grid: &Grid) -> Opening {
        let reserved_site = self.reservation.map(|reservation| reservation.site);
        let mut free_elsewhere = 0;
        for site in self.scope.usable(grid) {
            if Some(site) != reserved_site {
                free_elsewhere = free_elsewhere.max(grid.free(site));
            }
        }
        let Some(Reservation { site, shadow_time, spare }) = self.reservation else {
            return Opening { any_width: free_elsewhere, short_width: 0, short_estimate: 0 };
        };
        // The small term makes sure that rounding shuts no job out.
        let work_by_shadow_time =
            (shadow_time - grid.now()) as f64 * grid.sites()[site].speed * (1.0 + 1e-12);
        Opening {
            any_width: free_elsewhere.max(spare.min(grid.free(site))),
            short_width: grid.free(site),
            short_estimate: work_by_shadow_time as Time,
        }
    }
}

/// Gives whether a job can start on a site without delaying the head. If it can only by using spare
/// processors, they are taken from the head's reservation.
#[inline]
fn make_way(head: &mut Reservation, grid: &Grid, site: usize, request: &Request) -> bool {
    if site != head.site || grid.now() + grid.estimated_duration(site, request) <= head.shadow_time
    {
        return true;
    }
    if request.width > head.spare {
        return false;
    }
    head.spare -= request.width;
    true
}
