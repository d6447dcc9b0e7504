//! Policies with a queue at each site, and a [`Dispatcher`] that decides which site gets each job.

mod ant_colony;
mod batch;
mod brokers;
mod casa;
mod network;
mod view;

use gridsweep_core::{Call, Key, Kind, Registry, Result, Settings};
use network::Network;

use crate::queues::{self, Entry};
use crate::{Ending, Grid, GridStudy, Policy, Request, Scope, Time};

const LOCAL: Key = Key::new("local", Kind::Text, "The policy of each site's own queue").or("easy");
const LATENCY: Key =
    Key::new("latency", Kind::Whole(0, 1_000_000), "Seconds that a message takes").or("1");

pub(crate) fn entries() -> Vec<Entry> {
    vec![
        brokers::random(),
        brokers::round_robin(),
        brokers::least_backlog(),
        ant_colony::entry(),
        batch::entry(),
        brokers::independent(),
        casa::entry(),
    ]
}

trait Dispatcher {
    /// Forgets any earlier run.
    fn begin(&mut self, grid: &Grid, scope: &Scope);

    fn ended(&mut self, _ending: &Ending) {}

    /// Some site can run the job.
    fn arrive(&mut self, grid: &mut Grid, network: &mut Network, request: Request);

    /// May give a time at which to act again.
    fn act(&mut self, _grid: &mut Grid, _network: &mut Network) -> Option<Time> {
        None
    }
}

fn entry<D: Dispatcher + 'static>(
    name: &str,
    summary: &'static str,
    dispatcher: impl Fn(&Settings) -> Result<D> + Send + Sync + 'static,
) -> Entry {
    Entry::new(name, summary, move |parameters| {
        let queues = Registry::<GridStudy>::new(queues::entries());
        let local = queues
            .resolve(&Call::parse(parameters.get(&LOCAL))?)
            .map_err(|error| error.at("`local` takes a policy with one queue"))?;
        let make_local =
            Box::new(move || queues.build(&local).expect("parameters that were checked"));
        let network = Network::new(make_local, parameters.get::<u64>(&LATENCY) as Time);
        Ok(Box::new(Federation { dispatcher: dispatcher(parameters)?, network }))
    })
    .parameters(&[LOCAL, LATENCY])
}

struct Federation<D> {
    dispatcher: D,
    network: Network,
}

impl<D: Dispatcher> Policy for Federation<D> {
    fn begin(&mut self, grid: &Grid, scope: Scope) {
        self.dispatcher.begin(grid, &scope);
        self.network.begin(grid, scope);
    }

    fn ended(&mut self, grid: &Grid, ending: &Ending) {
        self.network.stir(ending.site).ended(grid, ending);
        self.dispatcher.ended(ending);
    }

    fn site_changed(&mut self, grid: &Grid, site: usize) {
        self.network.stir(site).site_changed(grid, site);
    }

    fn arrive(&mut self, grid: &mut Grid, request: Request) {
        if self.network.scope.admits(grid, &request) {
            self.dispatcher.arrive(grid, &mut self.network, request);
        }
    }

    fn decide(&mut self, grid: &mut Grid) -> Option<Time> {
        let wake = self.dispatcher.act(grid, &mut self.network);
        wake.into_iter().chain(self.network.run(grid)).min()
    }
}
