//! The plain ways to give jobs to sites.

use gridsweep_core::{Rng, Seed};

use super::network::Network;
use super::view::{VIEW_AGE, View};
use super::{Dispatcher, Entry};
use crate::{Grid, Request, Scope};

#[derive(Clone, Copy)]
enum Choice {
    Random,
    RoundRobin,
    LeastBacklog,
}

pub(super) fn random() -> Entry {
    entry("random", "A broker sends each job to any site that can run it", Choice::Random).random()
}

pub(super) fn round_robin() -> Entry {
    entry(
        "round-robin",
        "A broker sends each job to the next site that can run it",
        Choice::RoundRobin,
    )
}

pub(super) fn least_backlog() -> Entry {
    entry(
        "least-backlog",
        "A broker sends each job to the least work a processor",
        Choice::LeastBacklog,
    )
}

fn entry(name: &str, summary: &'static str, choice: Choice) -> Entry {
    super::entry(name, summary, move |parameters| {
        Ok(Broker { choice, view: View::new(parameters), rng: Seed(0).rng(), next: 0 })
    })
    .parameters(&[VIEW_AGE])
}

struct Broker {
    choice: Choice,
    view: View,
    rng: Rng,
    next: usize,
}

impl Dispatcher for Broker {
    fn begin(&mut self, _: &Grid, scope: &Scope) {
        self.view.forget();
        (self.rng, self.next) = (scope.seed.rng(), 0);
    }

    fn arrive(&mut self, grid: &mut Grid, network: &mut Network, request: Request) {
        self.view.renew(grid, network);
        let candidates = self.view.candidates(grid, network, &request);
        let site = match self.choice {
            Choice::Random => candidates[self.rng.below(candidates.len())],
            Choice::RoundRobin => *candidates
                .iter()
                .min_by_key(|&&site| (site < self.next, site))
                .expect("a site that can run it"),
            Choice::LeastBacklog => self.view.least_backlog(&candidates),
        };
        self.next = site + 1;
        self.view.assign(grid, network, request, site);
    }
}

pub(super) fn independent() -> Entry {
    super::entry("independent", "Jobs stay at home, and are rejected if it cannot run them", |_| {
        Ok(Independent)
    })
}

struct Independent;

impl Dispatcher for Independent {
    fn begin(&mut self, _: &Grid, _: &Scope) {}

    fn arrive(&mut self, grid: &mut Grid, network: &mut Network, request: Request) {
        match request.home as usize {
            home if grid.can_run(home, &request) => network.keep(grid, request, home),
            _ => grid.reject(request.job),
        }
    }
}
