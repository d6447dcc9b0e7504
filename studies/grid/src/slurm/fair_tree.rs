//! Fair Tree (Cox and Morrison 2014), which turns shares and usage into a factor for each user.
//!
//! Among siblings, an association's *level* is its part of their shares over its part of their
//! usage. The tree is walked depth first, from the highest level down, and users are ranked as they
//! are met. So every user of a better-placed account is ahead of every user of a worse one. A
//! user's factor is that rank, counted from the last, over the number of users.

use crate::cluster::{Association, ROOT};

pub struct FairTree {
    /// For each account, those that compete for its share. An account with `Fairshare=parent`
    /// hands its own to the account above.
    children: Vec<Vec<usize>>,
    members: Vec<Member>,
    users: usize,
}

struct Member {
    parent: usize,
    is_user: bool,
    /// Its part of its siblings' shares. It is `None` for `Fairshare=parent`.
    share: Option<f64>,
}

/// One walk of the tree.
struct Walk<'a> {
    tree: &'a FairTree,
    levels: Vec<f64>,
    factors: Vec<f64>,
    unranked_users: usize,
}

impl FairTree {
    pub fn new(associations: &[Association]) -> Self {
        let mut children = vec![Vec::new(); associations.len()];
        let mut members: Vec<Member> = Vec::new();
        let mut shares_below = vec![0.0; associations.len()];
        for (position, association) in associations.iter().enumerate() {
            let mut parent = association.parent;
            if parent != ROOT && associations[parent].shares.is_none() {
                parent = members[parent].parent;
            }
            let is_user = association.user.is_some();
            members.push(Member { parent, is_user, share: association.shares });
            if position != ROOT && (is_user || association.shares.is_some()) {
                children[parent].push(position);
                shares_below[parent] += association.shares.unwrap_or(0.0);
            }
        }
        for member in &mut members {
            let total = shares_below[member.parent];
            member.share = member.share.map(|own| if own == 0.0 { 0.0 } else { own / total });
        }
        let users = members.iter().filter(|member| member.is_user).count();
        Self { children, members, users }
    }

    /// Each user's factor, given each user's usage. Both are by association, and 0 for an account.
    pub fn factors(&self, mut usage: Vec<f64>) -> Vec<f64> {
        for (position, member) in self.members.iter().enumerate().skip(1).rev() {
            usage[member.parent] += usage[position];
        }
        let level = |(member, &used): (&Member, &f64)| match member.share {
            Some(0.0) => 0.0,
            Some(share) if used > 0.0 => share / (used / usage[member.parent]),
            _ => f64::INFINITY,
        };
        let mut walk = Walk {
            tree: self,
            levels: self.members.iter().zip(&usage).map(level).collect(),
            factors: vec![0.0; self.members.len()],
            unranked_users: self.users,
        };
        walk.rank(self.children[ROOT].clone(), self.users);
        walk.factors
    }
}

impl Walk<'_> {
    /// Ranks the users among and under some siblings, of whom the first take `first_rank`. Tied
    /// users share a rank with each other, and with the first users of the accounts tied with them.
    /// The children of tied accounts compete as siblings.
    fn rank(&mut self, mut siblings: Vec<usize>, first_rank: usize) {
        let tree = self.tree;
        siblings.sort_unstable_by(|&a, &b| self.levels[b].total_cmp(&self.levels[a]));
        let unranked_before = self.unranked_users;
        let mut rest = &siblings[..];
        while let Some(&first) = rest.first() {
            let count =
                rest.iter().take_while(|&&it| self.levels[it] == self.levels[first]).count();
            let is_first = self.unranked_users == unranked_before;
            let rank = if is_first { first_rank } else { self.unranked_users };
            let mut below = Vec::new();
            for &tied in &rest[..count] {
                if tree.members[tied].is_user {
                    self.factors[tied] = rank as f64 / tree.users as f64;
                    self.unranked_users -= 1;
                }
                below.extend(&tree.children[tied]);
            }
            if !below.is_empty() {
                self.rank(below, rank);
            }
            rest = &rest[count..];
        }
    }
}
