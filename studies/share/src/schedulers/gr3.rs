//! Group ratio round robin (Caprita, Chan, Nieh, Stein and Zheng 2005), and inter-intra fairness
//! scheduling (IIFS) on top of it. Both are reconstructed without their papers.
//!
//! A client is in the group of its *order*, floor(log2 weight). Groups are sorted by descending
//! total weight. After a group's turn, the next group has a turn if that keeps the two groups'
//! turns in proportion to their weights. Otherwise the turn goes back to the first group. Within a
//! group, GR3 goes round a ring and IIFS runs WF2Q.
//!
//! At a change, the client's group moves to its new place in the order, and its count of turns is
//! set to match its heavier neighbour's ratio of turns to weight. The next turn goes to the first
//! group. That is O(groups), and O(log n) more for IIFS.

use std::cmp::Reverse;

use gridsweep_core::Seed;

use super::deficit_ring::DeficitRing;
use super::service::Service;
use super::{Entry, FROM_A_REVIEW, entry};
use crate::Scheduler;
use crate::run_queue::RunQueue;
use crate::scheduler::slot;
use crate::virtual_time::{DeadlineTree, StrideQueue};

pub(super) fn gr3() -> Entry {
    let summary = "Groups of like weights take turns in ratio; a ring within each";
    entry::<GroupRatio<DeficitRing>>("gr3", summary)
        .citation("Caprita et al. 2005")
        .cost("O(1)")
        .reconstruction()
        .memory(|_, size| 40 * size.items)
}

pub(super) fn iifs() -> Entry {
    let summary = "Inter-intra fairness: `gr3` between groups, `wf2q` within each";
    entry::<GroupRatio<StrideQueue<DeadlineTree>>>("iifs", summary)
        .citation(FROM_A_REVIEW)
        .cost("O(log n)")
        .reconstruction()
        .memory(|_, size| (40 + DeadlineTree::BYTES_A_CLIENT) * size.items)
}

/// GR3 between groups, with a run queue `Q` within each.
#[derive(Default)]
struct GroupRatio<Q: RunQueue> {
    /// The groups that have clients, by rank.
    groups: Vec<Group<Q>>,
    /// The position of the group whose turn is next.
    current: usize,
    /// Each client's last weight.
    weights: Vec<u64>,
    members: Vec<Q::Member>,
}

#[derive(Default)]
struct Group<Q> {
    order: u32,
    /// The turns that it has had, and the total weight of its clients.
    service: Service,
    /// The turns that it must let pass, to pay for charges.
    debt: u64,
    queue: Q,
}

impl<Q> Group<Q> {
    fn rank(&self) -> (Reverse<u64>, u32) {
        (Reverse(self.service.weight), self.order)
    }

    fn debt_for_its_weight(&self) -> Service {
        Service { picks: self.debt, weight: self.service.weight }
    }
}

impl<Q: RunQueue> GroupRatio<Q> {
    /// Finds the position of a client's group. If there is none, adds an empty one at the end.
    fn group_of(&mut self, client: usize) -> usize {
        let order = self.weights[client].ilog2();
        if let Some(position) = self.groups.iter().position(|group| group.order == order) {
            return position;
        }
        self.groups.push(Group { order, ..Group::default() });
        self.groups.len() - 1
    }

    /// Gives a group a new total weight, moves it to its place, and restarts at the first group.
    fn reweight_group(&mut self, position: usize, weight: u64) {
        let mut group = self.groups.remove(position);
        self.forget_whole_periods();
        if weight > 0 {
            group.service.weight = weight;
            let position = self.groups.partition_point(|other| other.rank() < group.rank());
            // The group's count of turns is set in proportion to a neighbour's. The heavier
            // neighbour is preferred, because its ratio of turns to weight is the finer.
            let neighbour = self.groups.get(position.saturating_sub(1));
            group.service.picks = neighbour.map_or(0, |other| other.service.scaled_to(weight));
            self.groups.insert(position, group);
        }
        self.current = 0;
        self.cancel_common_debt();
    }

    /// Takes the periods that every group has completed off the counts of turns. Those say nothing
    /// about who is next, and could overflow when the counts are rescaled.
    fn forget_whole_periods(&mut self) {
        let periods = self.groups.iter().map(|group| group.service.picks / group.service.weight);
        let periods = periods.min().unwrap_or(0);
        for group in &mut self.groups {
            group.service.picks -= periods * group.service.weight;
        }
    }

    /// Skips the turns that every group would let pass.
    fn cancel_common_debt(&mut self) {
        let debts = self.groups.iter().map(Group::debt_for_its_weight);
        let least = debts.reduce(|least, debt| if debt.is_behind(least) { debt } else { least });
        if let Some(least) = least
            && least.picks > 0
        {
            for group in &mut self.groups {
                group.debt -= least.scaled_down_to(group.service.weight);
            }
        }
    }
}

impl<Q: RunQueue> Scheduler for GroupRatio<Q> {
    fn start(&mut self, weights: &[u64], _: Seed) {
        *self = Self::default();
        self.weights = weights.to_vec();
        self.members = vec![Q::Member::default(); weights.len()];
        for (client, &weight) in weights.iter().enumerate() {
            let position = self.group_of(client);
            let group = &mut self.groups[position];
            group.queue.join(&mut self.members, client, weight);
            group.service.weight += weight;
        }
        self.groups.sort_by_key(Group::rank);
    }

    #[inline]
    fn pick(&mut self) -> usize {
        loop {
            let (group, later_groups) =
                self.groups[self.current..].split_first_mut().expect("a client is present");
            group.service.picks += 1;
            let next_is_due = later_groups.first().is_some_and(|next| {
                next.service.after_a_pick().is_behind(group.service.after_a_pick())
            });
            self.current = if next_is_due { self.current + 1 } else { 0 };
            if group.debt == 0 {
                return group.queue.pick(&mut self.members);
            }
            group.debt -= 1;
        }
    }

    fn join(&mut self, client: usize, weight: u64) {
        *slot(&mut self.weights, client) = weight;
        slot(&mut self.members, client);
        let position = self.group_of(client);
        self.groups[position].queue.join(&mut self.members, client, weight);
        self.reweight_group(position, self.groups[position].service.weight + weight);
    }

    fn leave(&mut self, client: usize) {
        let position = self.group_of(client);
        self.groups[position].queue.leave(&mut self.members, client);
        self.reweight_group(position, self.groups[position].service.weight - self.weights[client]);
    }

    fn can_charge(&self) -> bool {
        true
    }

    fn charge(&mut self, client: usize, quanta: u64) {
        let position = self.group_of(client);
        let group = &mut self.groups[position];
        group.queue.charge(&mut self.members, client, quanta);
        group.debt = group.debt.saturating_add(quanta);
        self.cancel_common_debt();
    }
}
