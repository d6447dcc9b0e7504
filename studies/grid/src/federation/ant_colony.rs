//! The ant colony broker, reconstructed from the five steps that a review gives.
//!
//! A job goes to the site with the largest pheromone entry: the site's trail, over its backlog plus
//! the job's time there. An assignment wears the trail down. A completion lays it again, and a
//! failure lays less.

use gridsweep_core::{Key, Kind, first_least, keys};

use super::network::Network;
use super::view::{VIEW_AGE, View};
use super::{Dispatcher, Entry};
use crate::{Ending, Grid, Request, Scope};

const EVAPORATION: Key<f64> = Key::new(
    "evaporation",
    Kind::Number(0.0, 1.0),
    "What an assignment takes from a trail, and a completion adds",
)
.or("0.05");
const FAILURE_REWARD: Key<f64> =
    Key::new("failure_reward", Kind::Number(0.0, 1.0), "The share of that which a failure adds")
        .or("0.2");

/// Limits on a trail keep one site from getting every job, or none.
const MIN_TRAIL: f64 = 0.1;
const MAX_TRAIL: f64 = 2.0;

pub(super) fn entry() -> Entry {
    let summary = "A broker sends each job to its largest pheromone entry";
    super::entry("ant-colony", summary, |parameters| {
        Ok(AntColony {
            evaporation: parameters.get(&EVAPORATION),
            failure_reward: parameters.get(&FAILURE_REWARD),
            view: View::new(parameters),
            candidates: Vec::new(),
            trails: Vec::new(),
        })
    })
    .parameters(keys![VIEW_AGE, EVAPORATION, FAILURE_REWARD])
    .reconstruction()
}

struct AntColony {
    evaporation: f64,
    failure_reward: f64,
    view: View,
    /// The sites that could run the job in hand.
    candidates: Vec<usize>,
    /// The strength of each site's trail.
    trails: Vec<f64>,
}

impl AntColony {
    fn pheromone(&self, grid: &Grid, site: usize, request: &Request) -> f64 {
        let duration = grid.estimated_duration(site, request) as f64;
        self.trails[site] / (self.view.backlog(site) + duration)
    }
}

impl Dispatcher for AntColony {
    fn begin(&mut self, grid: &Grid, _: &Scope) {
        self.view.forget();
        self.trails = vec![1.0; grid.sites().len()];
    }

    fn ended(&mut self, ending: &Ending) {
        let reward = if ending.succeeded { 1.0 } else { self.failure_reward };
        let trail = &mut self.trails[ending.site];
        *trail = (*trail + self.evaporation * reward).min(MAX_TRAIL);
    }

    fn arrive(&mut self, grid: &mut Grid, network: &mut Network, request: Request) {
        self.view.renew_if_stale(grid, network);
        self.view.find_candidates(grid, network, &request, &mut self.candidates);
        let candidates = &self.candidates;
        let (largest, _) =
            first_least(candidates.iter().map(|&site| -self.pheromone(grid, site, &request)));
        let site = candidates[largest];
        self.trails[site] = (self.trails[site] * (1.0 - self.evaporation)).max(MIN_TRAIL);
        self.view.assign(grid, network, request, site);
        // The site will report the job's end, which is one more message.
        grid.count_messages(1);
    }
}
