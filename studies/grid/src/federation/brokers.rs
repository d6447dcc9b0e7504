//! The plain brokers, which send each job to a site as soon as it arrives.

use gridsweep_core::{Rng, Seed};

use super::network::Network;
use super::view::{VIEW_AGE, View};
use super::{Dispatcher, Entry};
use crate::{Grid, Request, Scope};

/// How a broker chooses among the sites that can run a job.
#[derive(Clone, Copy)]
enum Selection {
    Random,
    RoundRobin,
    LeastBacklog,
}

pub(super) fn random() -> Entry {
    let summary = "A broker sends each job to any site that can run it";
    entry("random", summary, Selection::Random).random()
}

pub(super) fn round_robin() -> Entry {
    let summary = "A broker sends each job to the next site that can run it";
    entry("round-robin", summary, Selection::RoundRobin)
}

pub(super) fn least_backlog() -> Entry {
    let summary = "A broker sends each job to the least work a processor";
    entry("least-backlog", summary, Selection::LeastBacklog)
}

fn entry(name: &str, summary: &'static str, selection: Selection) -> Entry {
    super::entry(name, summary, move |parameters| {
        let view = View::new(parameters);
        Ok(Broker { selection, view, candidates: Vec::new(), rng: Seed(0).rng(), next_in_turn: 0 })
    })
    .parameters(&[VIEW_AGE])
}

struct Broker {
    selection: Selection,
    view: View,
    /// The sites that could run the job in hand.
    candidates: Vec<usize>,
    rng: Rng,
    /// The site after the one that got the last job.
    next_in_turn: usize,
}

impl Broker {
    /// The lowest candidate from `next_in_turn` on, or else the lowest of all.
    fn first_in_turn(&self, candidates: &[usize]) -> usize {
        // The sites that have had their turn wrap round to the greatest numbers.
        let first = candidates.iter().min_by_key(|site| site.wrapping_sub(self.next_in_turn));
        *first.expect("a site that can run the job")
    }
}

impl Dispatcher for Broker {
    fn begin(&mut self, _: &Grid, scope: &Scope) {
        self.view.forget();
        self.rng = scope.seed.rng();
        self.next_in_turn = 0;
    }

    fn arrive(&mut self, grid: &mut Grid, network: &mut Network, request: Request) {
        self.view.renew_if_stale(grid, network);
        self.view.find_candidates(grid, network, &request, &mut self.candidates);
        let candidates = &self.candidates;
        let site = match self.selection {
            Selection::Random => candidates[self.rng.below(candidates.len())],
            Selection::RoundRobin => self.first_in_turn(candidates),
            Selection::LeastBacklog => self.view.least_backlogged(candidates),
        };
        self.next_in_turn = site + 1;
        self.view.assign(grid, network, request, site);
    }
}
