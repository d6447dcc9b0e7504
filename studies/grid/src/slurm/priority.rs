//! Multifactor priority: a weighted sum of factors from 0 to 1.

use super::fair_tree::FairTree;
use super::usage::Usage;
use crate::Time;
use crate::cluster::{Amounts, Class, Cluster, Demand, Partition, PriorityRules, Tres};

pub struct Priorities {
    rules: PriorityRules,
    tree: FairTree,
    pub usage: Usage,
    /// Each association's fair-share factor, as of the last calculation.
    fair_shares: Vec<f64>,
    /// When that was.
    pub calculated: Time,
    /// All that the cluster has, and that each partition has.
    cluster_total: Amounts,
    partition_totals: Vec<Amounts>,
    /// Each association's, partition's and QOS's term in the sum.
    association_terms: Vec<f64>,
    partition_terms: Vec<f64>,
    qos_terms: Vec<f64>,
}

impl Priorities {
    pub fn new(
        rules: PriorityRules,
        cluster: &Cluster,
        partitions: &[Partition],
        now: Time,
    ) -> Self {
        let total = |nodes: &mut dyn Iterator<Item = usize>| {
            let mut total = Amounts::ZERO;
            for node in nodes {
                total.add_node(cluster.nodes[node].resources);
            }
            total
        };
        let accounts = &cluster.accounts;
        let flags = rules.flags;
        let of_associations = accounts.associations.iter().map(|it| it.priority);
        let of_partitions = partitions.iter().map(|it| f64::from(it.job_factor));
        let of_qos = accounts.qos.iter().map(|it| it.priority);
        Self {
            tree: FairTree::new(&accounts.associations),
            usage: Usage::new(accounts.associations.len(), rules.half_life, now),
            fair_shares: vec![0.0; accounts.associations.len()],
            calculated: Time::MIN,
            cluster_total: total(&mut (0..cluster.nodes.len())),
            partition_totals: partitions.iter().map(|it| total(&mut it.nodes.ones())).collect(),
            association_terms: terms(
                of_associations,
                rules.association_weight,
                flags.raw_association,
            ),
            partition_terms: terms(of_partitions, rules.partition_weight, flags.raw_partition),
            qos_terms: terms(of_qos, rules.qos_weight, flags.raw_qos),
            rules,
        }
    }

    /// Whether a job's priority can change while it waits.
    pub fn are_changing(&self) -> bool {
        self.rules.is_multifactor && self.rules.age_weight + self.rules.fair_share_weight > 0.0
    }

    pub fn uses_fair_share(&self) -> bool {
        self.rules.is_multifactor && self.rules.fair_share_weight > 0.0
    }

    /// When priorities are next calculated.
    pub fn next_calculation(&self) -> Time {
        self.calculated.saturating_add(self.rules.period)
    }

    /// Does the last calculation that is due by now, and gives whether there was one. The periods
    /// count from `opening`.
    pub fn catch_up(&mut self, now: Time, opening: Time) -> bool {
        let is_due = now >= self.next_calculation();
        if is_due {
            self.calculated = now - (now - opening) % self.rules.period;
            if self.uses_fair_share() {
                self.rank_users(self.usage.at(self.calculated));
            }
        }
        is_due
    }

    pub fn rank_users(&mut self, usage: Vec<f64>) {
        self.fair_shares = self.tree.factors(usage);
    }

    /// The terms of a job's priority that never change.
    pub fn fixed_terms(
        &self,
        class: &Class,
        partition: usize,
        demand: &Demand,
        limit: Time,
    ) -> f64 {
        let asked = demand.amounts();
        let mut sum = self.association_terms[class.association]
            + self.partition_terms[partition]
            + class.qos.map_or(0.0, |qos| self.qos_terms[qos])
            + self.rules.size_weight * self.size_factor(asked, limit);
        for tres in Tres::OF_NODES {
            let total = self.partition_totals[partition][tres];
            if total > 0.0 {
                let whole = if self.rules.flags.raw_tres { 1.0 } else { total };
                sum += self.rules.tres_weights[tres] * asked[tres] / whole;
            }
        }
        sum
    }

    /// A job's priority, if it had waited so long at its last calculation.
    #[inline]
    pub fn of(&self, fixed_terms: f64, association: usize, waited: Time) -> u32 {
        if !self.rules.is_multifactor {
            return 1;
        }
        let age = waited.clamp(0, self.rules.max_age) as f64 / self.rules.max_age as f64;
        let fair_share = self.rules.fair_share_weight * self.fair_shares[association];
        ((fixed_terms + fair_share + self.rules.age_weight * age) as u32).max(1)
    }

    /// The mean of a job's share of the cluster's nodes and its share of the CPUs.
    fn size_factor(&self, asked: Amounts, limit: Time) -> f64 {
        let [nodes, cpus] = [Tres::Nodes, Tres::Cpus].map(|it| asked[it] / self.cluster_total[it]);
        let mut size = (nodes + cpus) / 2.0;
        if self.rules.flags.size_is_relative_to_time {
            size = nodes.max(cpus) / (limit as f64 / 60.0).ceil();
        }
        (if self.rules.favors_small { 1.0 - size } else { size }).clamp(0.0, 1.0)
    }

    /// What a job that holds these amounts is charged for a second, before its QOS's factor.
    pub fn billing(&self, partition: &Partition, held: Amounts) -> f64 {
        let Some(weights) = partition.billing_weights else { return held[Tres::Cpus] };
        let charges = Tres::OF_NODES.into_iter().map(|tres| held[tres] * weights[tres]);
        if self.rules.flags.bills_the_greatest {
            charges.fold(0.0, f64::max)
        } else {
            charges.sum()
        }
    }
}

/// Each value times the weight, and over the greatest value unless they are to stay raw.
fn terms(values: impl Iterator<Item = f64> + Clone, weight: f64, is_raw: bool) -> Vec<f64> {
    let greatest = if is_raw { 1.0 } else { values.clone().fold(1.0, f64::max) };
    values.map(|value| weight * (value / greatest)).collect()
}
