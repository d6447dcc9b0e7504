//! What the running jobs of each association and QOS hold, against their limits.

use std::collections::{HashMap, HashSet};

use crate::cluster::{Amounts, Cluster, OneJob, Share, Tres};

pub struct Ledger {
    sums: Vec<Sum>,
    /// For each class, the sums that its jobs count towards, each with its limit for them.
    entries: Vec<Vec<(usize, Amounts)>>,
    /// For each class.
    pub one_job: Vec<OneJob>,
}

struct Sum {
    held: Amounts,
    /// How many of the jobs are on each node, if nodes are limited. Each node counts once.
    jobs_on_nodes: Option<HashMap<u32, u32>>,
}

impl Ledger {
    pub fn new(cluster: &Cluster, is_enforced: bool) -> Self {
        let quotas: Vec<_> =
            cluster.classes.iter().map(|class| cluster.quotas(class, is_enforced)).collect();
        // Only the sums that some class is limited by are kept.
        let mut positions = HashMap::new();
        let mut limiting_nodes = HashSet::new();
        for &(holder, most) in quotas.iter().flat_map(|quotas| &quotas.sums) {
            if most != Amounts::UNLIMITED {
                let next = positions.len();
                let position = *positions.entry(holder).or_insert(next);
                if most[Tres::Nodes].is_finite() {
                    limiting_nodes.insert(position);
                }
            }
        }
        let sum = |position| Sum {
            held: Amounts::ZERO,
            jobs_on_nodes: limiting_nodes.contains(&position).then(HashMap::new),
        };
        let entry = |&(holder, most)| Some((*positions.get(&holder)?, most));
        Self {
            sums: (0..positions.len()).map(sum).collect(),
            entries: quotas.iter().map(|it| it.sums.iter().filter_map(entry).collect()).collect(),
            one_job: quotas.iter().map(|quotas| quotas.for_one_job()).collect(),
        }
    }

    /// Whether any limit bears on a class.
    #[inline]
    pub fn limits(&self, class: u32) -> bool {
        !self.entries[class as usize].is_empty()
            || self.one_job[class as usize].most != Amounts::UNLIMITED
    }

    /// Whether a class may have one more job running, however small.
    #[inline]
    pub fn allows_another_job(&self, class: u32) -> bool {
        let mut entries = self.entries[class as usize].iter();
        entries.all(|(sum, most)| self.sums[*sum].held[Tres::Jobs] < most[Tres::Jobs])
    }

    /// Whether a job may start with these amounts, on these nodes.
    pub fn allows(&self, class: u32, amounts: Amounts, shares: &[Share]) -> bool {
        let is_within = |(sum, most): &(usize, Amounts)| {
            let Sum { held, jobs_on_nodes } = &self.sums[*sum];
            let mut after = held.zip(amounts, |held, more| held + more);
            if let Some(in_use) = jobs_on_nodes {
                let new = shares.iter().filter(|share| !in_use.contains_key(&share.node));
                after[Tres::Nodes] = (in_use.len() + new.count()) as f64;
            }
            after.is_within(*most)
        };
        amounts.is_within(self.one_job[class as usize].most)
            && self.entries[class as usize].iter().all(is_within)
    }

    pub fn add(&mut self, class: u32, amounts: Amounts, shares: &[Share]) {
        for &(sum, _) in &self.entries[class as usize] {
            let Sum { held, jobs_on_nodes } = &mut self.sums[sum];
            *held = held.zip(amounts, |held, more| held + more);
            let Some(in_use) = jobs_on_nodes else { continue };
            for share in shares {
                *in_use.entry(share.node).or_default() += 1;
            }
        }
    }

    /// Undoes [`Self::add`]. That is exact, since the amounts are whole.
    pub fn remove(&mut self, class: u32, amounts: Amounts, shares: &[Share]) {
        for &(sum, _) in &self.entries[class as usize] {
            let Sum { held, jobs_on_nodes } = &mut self.sums[sum];
            *held = held.zip(amounts, |held, less| held - less);
            let Some(in_use) = jobs_on_nodes else { continue };
            for share in shares {
                let jobs = in_use.remove(&share.node).unwrap_or(0);
                if jobs > 1 {
                    in_use.insert(share.node, jobs - 1);
                }
            }
        }
    }
}
