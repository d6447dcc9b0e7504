//! Group ratio round robin (Caprita, Chan, Nieh, Stein and Zheng 2005), and IIFS on top of it.
//!
//! A client is in the group of its order, floor(log2 weight). Groups are sorted by total weight.
//! After a group's turn, the next has one if that keeps their work in proportion; otherwise the
//! first does. Within a group, GR3 goes round a ring and IIFS runs WF2Q.

use std::cmp::Reverse;

use gridsweep_core::Seed;

use super::ring::Ring;
use super::{Entry, FROM_A_REVIEW, Queue, entry, is_behind};
use crate::Scheduler;
use crate::passes::{DeadlineTree, Passes};
use crate::scheduler::slot;

pub(super) fn gr3() -> Entry {
    entry::<Groups<Ring>>("gr3", "Groups of like weights take turns in ratio; a ring within each")
        .citation("Caprita et al. 2005")
        .cost("O(1)")
}

pub(super) fn iifs() -> Entry {
    entry::<Groups<Passes<DeadlineTree>>>(
        "iifs",
        "Inter-intra fairness: `gr3` between groups, `wf2q` within each",
    )
    .citation(FROM_A_REVIEW)
    .cost("O(log n)")
    .reconstruction()
}

#[derive(Default)]
struct Groups<Q: Queue> {
    /// None is empty.
    groups: Vec<Group<Q>>,
    current: usize,
    weights: Vec<u64>,
    members: Vec<Q::Member>,
}

#[derive(Default)]
struct Group<Q> {
    order: u32,
    weight: u64,
    work: u64,
    /// Turns that it must let pass, to pay for charges.
    deficit: u64,
    queue: Q,
}

impl<Q: Queue> Groups<Q> {
    fn group_of(&mut self, client: usize) -> usize {
        let order = self.weights[client].ilog2();
        self.groups.iter().position(|group| group.order == order).unwrap_or_else(|| {
            self.groups.push(Group { order, ..Group::default() });
            self.groups.len() - 1
        })
    }

    /// Gives a group a new weight and its place by it, and brings its work in line with a neighbour's.
    fn resize(&mut self, at: usize, weight: u64) {
        let mut group = self.groups.remove(at);
        // Whole periods say nothing about who is next, and could overflow when rescaled.
        let periods = self.groups.iter().map(|group| group.work / group.weight).min().unwrap_or(0);
        self.groups.iter_mut().for_each(|group| group.work -= periods * group.weight);
        if weight > 0 {
            let rank = (Reverse(weight), group.order);
            let at =
                self.groups.partition_point(|other| (Reverse(other.weight), other.order) < rank);
            // The heavier neighbour's ratio is the finer one.
            let neighbour = self.groups.get(at.saturating_sub(1));
            group.work =
                neighbour.map_or(0, |it| scale(2 * it.work, weight, it.weight).div_ceil(2));
            group.weight = weight;
            self.groups.insert(at, group);
        }
        self.current = 0;
        self.cancel_common_deficit();
    }

    /// Skips the turns that every group would let pass.
    fn cancel_common_deficit(&mut self) {
        let shares = self.groups.iter().map(|group| (group.deficit, group.weight));
        let least = shares.reduce(|least, next| if is_behind(next, least) { next } else { least });
        if let Some((deficit @ 1.., weight)) = least {
            self.groups
                .iter_mut()
                .for_each(|group| group.deficit -= scale(deficit, group.weight, weight));
        }
    }
}

fn scale(amount: u64, times: u64, over: u64) -> u64 {
    (u128::from(amount) * u128::from(times) / u128::from(over)) as u64
}

impl<Q: Queue> Scheduler for Groups<Q> {
    fn start(&mut self, weights: &[u64], _: Seed) {
        *self = Self {
            weights: weights.to_vec(),
            members: vec![Q::Member::default(); weights.len()],
            groups: Vec::new(),
            current: 0,
        };
        for (client, &weight) in weights.iter().enumerate() {
            let at = self.group_of(client);
            self.groups[at].queue.join(&mut self.members, client, weight);
            self.groups[at].weight += weight;
        }
        self.groups.sort_by_key(|group| (Reverse(group.weight), group.order));
    }

    #[inline]
    fn pick(&mut self) -> usize {
        loop {
            let (group, later) =
                self.groups[self.current..].split_first_mut().expect("a client is present");
            group.work += 1;
            let next_is_due = later.first().is_some_and(|next| {
                is_behind((next.work + 1, next.weight), (group.work + 1, group.weight))
            });
            self.current = if next_is_due { self.current + 1 } else { 0 };
            if group.deficit == 0 {
                return group.queue.pick(&mut self.members);
            }
            group.deficit -= 1;
        }
    }

    fn join(&mut self, client: usize, weight: u64) {
        *slot(&mut self.weights, client) = weight;
        slot(&mut self.members, client);
        let at = self.group_of(client);
        self.groups[at].queue.join(&mut self.members, client, weight);
        self.resize(at, self.groups[at].weight + weight);
    }

    fn leave(&mut self, client: usize) {
        let at = self.group_of(client);
        self.groups[at].queue.leave(&mut self.members, client);
        self.resize(at, self.groups[at].weight - self.weights[client]);
    }

    fn can_charge(&self) -> bool {
        true
    }

    fn charge(&mut self, client: usize, quanta: u64) {
        let at = self.group_of(client);
        self.groups[at].queue.charge(&mut self.members, client, quanta);
        self.groups[at].deficit = self.groups[at].deficit.saturating_add(quanta);
        self.cancel_common_deficit();
    }
}
