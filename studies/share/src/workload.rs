//! An instance: weights, a number of picks, and the changes that come between them.

use std::sync::Arc;

use gridsweep_core::{Rng, Seed};

use crate::Scheduler;

/// What a scheduler is run on. Every scheduler meets the same changes at the same picks.
#[derive(Debug, Clone)]
pub struct Workload {
    /// The first weight of each client. All are present at the start.
    pub weights: Arc<[u64]>,
    /// The length of the run.
    pub picks: u64,
    /// The chance of a change before each pick.
    pub churn: f64,
    /// The stream from which the changes are drawn.
    pub seed: Seed,
    /// Changes that are given in place of drawn ones, in order, each with the pick that follows it.
    pub script: Arc<[(u64, Change)]>,
}

/// Something that happens to a client between two picks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    /// An absent client comes back.
    Join {
        /// The client that joins.
        client: usize,
        /// The weight that it has from now on.
        weight: u64,
    },
    /// A present client goes away.
    Leave {
        /// The client that leaves.
        client: usize,
    },
    /// A present client's weight changes.
    Reweight {
        /// The client whose weight changes.
        client: usize,
        /// The weight that it has from now on.
        weight: u64,
    },
}

impl Change {
    /// Its client, and the weight that it leaves, which is 0 for none.
    pub(crate) fn client_and_weight(self) -> (usize, u64) {
        match self {
            Self::Join { client, weight } | Self::Reweight { client, weight } => (client, weight),
            Self::Leave { client } => (client, 0),
        }
    }

    /// Tells a scheduler of the change.
    pub fn apply(self, scheduler: &mut dyn Scheduler) {
        match self {
            Self::Join { client, weight } => scheduler.join(client, weight),
            Self::Leave { client } => scheduler.leave(client),
            Self::Reweight { client, weight } => scheduler.reweight(client, weight),
        }
    }
}

/// An endless supply of changes. Joins, leaves and reweights are drawn with equal chances, and one
/// that cannot happen becomes a reweight. The last client present never leaves.
pub struct Churn {
    rng: Rng,
    first_weights: Arc<[u64]>,
    weights: Vec<u64>,
    present: Vec<usize>,
    absent: Vec<usize>,
}

impl Churn {
    /// Starts with all of these clients present.
    pub fn new(weights: Arc<[u64]>, seed: Seed) -> Self {
        Self {
            rng: seed.rng(),
            weights: weights.to_vec(),
            present: (0..weights.len()).collect(),
            absent: Vec::new(),
            first_weights: weights,
        }
    }

    /// Draws the next change.
    pub fn change(&mut self) -> Change {
        match self.rng.below(3) {
            0 if !self.absent.is_empty() => self.join(),
            1 if self.present.len() > 1 => self.leave(),
            _ => self.reweight(),
        }
    }

    /// Draws whether a change comes before the next pick, and if so which.
    #[inline]
    pub(crate) fn change_with_chance(&mut self, chance: f64) -> Option<Change> {
        self.rng.chance(chance).then(|| self.change())
    }

    fn join(&mut self) -> Change {
        let client = self.absent.swap_remove(self.rng.below(self.absent.len()));
        self.present.push(client);
        Change::Join { client, weight: self.weights[client] }
    }

    fn leave(&mut self) -> Change {
        let client = self.present.swap_remove(self.rng.below(self.present.len()));
        self.absent.push(client);
        Change::Leave { client }
    }

    fn reweight(&mut self) -> Change {
        let client = self.present[self.rng.below(self.present.len())];
        // Drawing from the first weights keeps their distribution.
        let weight = self.first_weights[self.rng.below(self.first_weights.len())];
        self.weights[client] = weight;
        Change::Reweight { client, weight }
    }
}
