//! The count of one site's processors: which work, which are idle, and when the rest come free.

use super::node_pool::NodePool;
use super::releases::Releases;
use crate::{Site, Time};

pub struct SiteState {
    /// The processors that work.
    pub up: u32,
    /// Those of them that are idle.
    pub free: u32,
    pub is_reachable: bool,
    /// How many starts, ends, failures and repairs it has seen.
    pub changes: u64,
    /// The processors that the running jobs' estimates free at each time.
    pub releases: Releases,
    /// The sum of width x limit over the running jobs. A limit is when a job's estimate runs out.
    weighted_limits: i128,
    /// Only a site that has outages needs to know which nodes each job is on.
    pub nodes: Option<NodePool>,
}

impl SiteState {
    pub fn new(site: &Site) -> Self {
        Self {
            up: site.processors,
            free: site.processors,
            is_reachable: true,
            changes: 0,
            releases: Releases::new(),
            weighted_limits: 0,
            nodes: None,
        }
    }

    /// Takes processors for a job whose estimate runs out at `limit`.
    #[inline]
    pub fn occupy(&mut self, width: u32, limit: Time) {
        self.free -= width;
        self.changes += 1;
        self.weighted_limits += i128::from(width) * i128::from(limit);
        self.releases.add(limit, width);
    }

    /// Undoes [`Self::occupy`].
    #[inline]
    pub fn vacate(&mut self, width: u32, limit: Time) {
        self.free += width;
        self.changes += 1;
        self.weighted_limits -= i128::from(width) * i128::from(limit);
        self.releases.remove(limit, width);
    }

    /// The sum of width x (limit - now) over the running jobs.
    #[inline]
    pub fn running_work(&self, now: Time) -> i128 {
        self.weighted_limits - i128::from(self.up - self.free) * i128::from(now)
    }

    /// The earliest attempt that is running on a node.
    pub fn first_attempt_on(&self, node: u32) -> Option<usize> {
        self.nodes.as_ref()?.first_attempt_on(node)
    }

    /// Takes down a node on which nothing runs.
    pub fn fail_node(&mut self, node: u32) {
        let lost = self.node_pool().fail(node);
        self.up -= lost;
        self.free -= lost;
    }

    pub fn repair_node(&mut self, node: u32) {
        let gained = self.node_pool().repair(node);
        self.up += gained;
        self.free += gained;
    }

    fn node_pool(&mut self) -> &mut NodePool {
        self.nodes.as_mut().expect("a site with outages has a node pool")
    }
}
