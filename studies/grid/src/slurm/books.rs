//! What Slurm keeps account of: the limits, the usage and the priorities.

use rustc_hash::FxHashMap;

use super::ledger::Ledger;
use super::priority::Priorities;
use super::queue::Waiting;
use crate::cluster::{Amounts, Class, Cluster, Partition, Rules, Share, Tres};
use crate::engine::Nodes;
use crate::{Grid, Time};

pub struct Books {
    pub rules: Rules,
    /// The cluster's partitions, as the policy's parameters have changed them.
    pub partitions: Vec<Partition>,
    pub priorities: Priorities,
    pub ledger: Ledger,
    running: FxHashMap<u32, Charge>,
}

/// What a running job counts for.
struct Charge {
    amounts: Amounts,
    /// Its usage in a second.
    rate: f64,
    /// They are kept only if some limit bears on it.
    shares: Vec<Share>,
}

impl Books {
    /// Opens the books with the usage of the past, and with the jobs that are underway.
    pub fn new(rules: Rules, partitions: Vec<Partition>, nodes: &Nodes) -> Self {
        let Nodes { cluster, jobs, .. } = *nodes;
        let opening = jobs.opening;
        let mut books = Self {
            priorities: Priorities::new(rules.priority.clone(), cluster, &partitions, opening),
            ledger: Ledger::new(cluster, rules.enforces_limits),
            rules,
            partitions,
            running: FxHashMap::default(),
        };
        if books.priorities.uses_fair_share() {
            for past in jobs.past() {
                let class = &cluster.classes[past.class as usize];
                let rate = books.rate(cluster, class, past.amounts);
                books.priorities.usage.charge_past(class.association, rate, past.start, past.end);
            }
        }
        for (underway, job) in jobs.underway.iter().zip(0..) {
            let rate = books.enter(nodes, job, &underway.shares, opening);
            let association = jobs.class(job).association;
            books.priorities.usage.charge_past(association, rate, underway.start, opening);
        }
        books
    }

    /// Whether the limits let a job start with these shares.
    #[inline]
    pub fn allow(&self, nodes: &Nodes, waiting: &Waiting, shares: &[Share]) -> bool {
        !self.ledger.limits(waiting.class)
            || self.ledger.allows(waiting.class, self.amounts(nodes, waiting.job, shares), shares)
    }

    /// Whether a job that cannot start may keep others from the nodes that it waits for.
    #[inline]
    pub fn may_reserve(&self, waiting: &Waiting, now: Time) -> bool {
        let rules = &self.rules.passes;
        now - waiting.eligible >= rules.bf_min_age_reserve
            && waiting.priority >= rules.bf_min_prio_reserve
    }

    pub fn start(&mut self, grid: &mut Grid, job: u32, shares: Vec<Share>) {
        self.enter(super::nodes_of(grid), job, &shares, grid.now());
        grid.start_on(job, shares);
    }

    pub fn end(&mut self, nodes: &Nodes, job: u32, now: Time) {
        let Some(Charge { amounts, rate, shares }) = self.running.remove(&job) else { return };
        self.ledger.remove(nodes.jobs.needs[job as usize].class, amounts, &shares);
        self.priorities.usage.stop(nodes.jobs.class(job).association, rate, now);
    }

    /// Enters a job that runs from now on, and gives its usage in a second.
    fn enter(&mut self, nodes: &Nodes, job: u32, shares: &[Share], now: Time) -> f64 {
        let class_number = nodes.jobs.needs[job as usize].class;
        let class = nodes.jobs.class(job);
        let amounts = self.amounts(nodes, job, shares);
        let rate = self.rate(nodes.cluster, class, amounts);
        let shares = if self.ledger.limits(class_number) { shares.to_vec() } else { Vec::new() };
        self.ledger.add(class_number, amounts, &shares);
        self.priorities.usage.start(class.association, rate, now);
        self.running.insert(job, Charge { amounts, rate, shares });
        rate
    }

    fn amounts(&self, nodes: &Nodes, job: u32, shares: &[Share]) -> Amounts {
        let mut amounts = nodes.jobs.demand(job).amounts_with(shares, &nodes.cluster.nodes);
        amounts[Tres::Billing] = self.billing(nodes.jobs.class(job), amounts).floor();
        amounts
    }

    fn billing(&self, class: &Class, held: Amounts) -> f64 {
        match class.partition {
            Some(partition) => self.priorities.billing(&self.partitions[partition], held),
            None => held[Tres::Cpus],
        }
    }

    fn rate(&self, cluster: &Cluster, class: &Class, held: Amounts) -> f64 {
        let factor = class.qos.map_or(1.0, |qos| cluster.accounts.qos[qos].usage_factor);
        factor * self.billing(class, held)
    }
}
