//! Which limits apply to a class of jobs.
//!
//! A limit of the partition's QOS replaces the same limit of the job's QOS, and either replaces
//! that of the association. A running job counts towards a limit even where it is replaced.

use super::{Amounts, Class, Cluster, Demand, Limits, Tres};
use crate::Time;

/// Whose running jobs are added up for a limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holder<'a> {
    Association(usize),
    Qos(usize),
    AccountInQos(usize, &'a str),
    UserInQos(usize, &'a str),
}

/// A class's limits.
pub struct Quotas<'a> {
    /// Each sum that its jobs count towards, and the most that it may be when one of them starts.
    pub sums: Vec<(Holder<'a>, Amounts)>,
    pub per_job: Amounts,
    time: Option<Time>,
}

impl Cluster {
    /// A class's limits. The partition's own apply even if the others are not enforced.
    pub fn quotas(&self, class: &Class, is_enforced: bool) -> Quotas<'_> {
        let accounts = &self.accounts;
        let partition = class.partition.map(|at| &self.partitions[at]);
        let own_qos = class.qos.map(|at| &accounts.qos[at]);
        let association = &accounts.associations[class.association];
        let mut sums = Vec::new();
        let mut in_force = Limits::NONE;
        if is_enforced {
            let mut ranked = vec![partition.and_then(|it| it.qos), class.qos];
            if own_qos.is_some_and(|qos| qos.overrides_partition_qos) {
                ranked.reverse();
            }
            ranked.dedup();
            let user = association.user.as_deref().unwrap_or_default();
            for qos in ranked.into_iter().flatten() {
                let own = accounts.qos[qos].limits;
                let per_account = own.per_account.unless(in_force.per_account);
                sums.push((Holder::Qos(qos), own.group.unless(in_force.group)));
                sums.push((Holder::AccountInQos(qos, &association.account), per_account));
                sums.push((Holder::UserInQos(qos, user), own.per_user.unless(in_force.per_user)));
                in_force = in_force.or(own);
            }
            for at in accounts.lineage(class.association) {
                let mut most = accounts.associations[at].limits.group.unless(in_force.group);
                if at == class.association {
                    let own = association.limits.per_user.unless(in_force.per_user);
                    most = most.zip(own.unless(in_force.per_account), f64::min);
                }
                sums.push((Holder::Association(at), most));
            }
            in_force = in_force.or(association.limits);
        }
        let Limits { mut per_job, mut time, .. } = in_force;
        if let Some(partition) = partition {
            if !own_qos.is_some_and(|qos| qos.lifts_max_time) {
                time = time.into_iter().chain(partition.max_time).min();
            }
            if let Some(most) = partition.max_nodes
                && !own_qos.is_some_and(|qos| qos.lifts_max_nodes)
            {
                per_job[Tres::Nodes] = per_job[Tres::Nodes].min(most.into());
            }
        }
        Quotas { sums, per_job, time }
    }
}

impl Quotas<'_> {
    /// The most that a job may take, if none other runs.
    pub fn for_one_job(&self) -> OneJob {
        let most = self.sums.iter().fold(self.per_job, |most, sum| most.zip(sum.1, f64::min));
        OneJob { most, time: self.time }
    }
}

/// The limits that no waiting can meet.
#[derive(Clone, Copy)]
pub struct OneJob {
    pub most: Amounts,
    pub time: Option<Time>,
}

impl OneJob {
    pub fn allows(&self, demand: &Demand, estimate: Time) -> bool {
        demand.amounts().is_within(self.most) && self.time.is_none_or(|most| estimate <= most)
    }

    /// A limit that a job passes, in words. It is only for a job that is not allowed.
    pub fn passed_by(&self, demand: &Demand) -> String {
        let units = [
            (Tres::Cpus, "CPUs"),
            (Tres::Memory, "MB"),
            (Tres::Gpus, "GPUs"),
            (Tres::Nodes, "nodes"),
            (Tres::Billing, "of billing"),
            (Tres::Jobs, "jobs"),
        ];
        match units.iter().find(|&&(tres, _)| demand.amounts()[tres] > self.most[tres]) {
            Some(&(tres, unit)) => format!("{} {unit}", self.most[tres]),
            None => format!("{} s", self.time.unwrap_or_default()),
        }
    }
}
