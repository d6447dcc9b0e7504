//! Policies with a queue at each site, and a [`Dispatcher`] that decides which site gets each job.
//!
//! - `site_queue` runs one site's `local` policy, and holds it to that site.
//! - `network` carries jobs to those queues, with a latency and over links that break.
//! - `roster` knows which jobs wait where, and `offers` which of them may be offered elsewhere.
//! - `view` is what a broker knows of the sites.
//! - The other modules are the dispatchers.

mod ant_colony;
mod batch;
mod brokers;
mod casa;
mod independent;
mod network;
mod offers;
mod roster;
mod site_queue;
mod view;

use gridsweep_core::{Key, Kind, Nested, Result, Settings, Size, keys, require};
use network::Network;

use crate::queues::Entry;
use crate::{Ending, Grid, GridStudy, Policy, Request, Scope, Time};

const LOCAL: Key<Nested<GridStudy>> =
    Key::algorithm("local", "The policy of each site's own queue").or("easy");
const LATENCY: Key<Time> =
    Key::new("latency", Kind::Whole(0, 1_000_000), "Seconds that a message takes").or("1");

pub(crate) fn entries() -> Vec<Entry> {
    vec![
        brokers::random(),
        brokers::round_robin(),
        brokers::least_backlog(),
        ant_colony::entry(),
        batch::entry(),
        independent::entry(),
        casa::entry(),
    ]
}

/// Decides which site's queue each job goes to.
trait Dispatcher {
    /// Forgets any earlier run.
    fn begin(&mut self, grid: &Grid, scope: &Scope);

    /// Whether it calls [`Network::offer_older_jobs`], for which the sites must keep lists.
    fn moves_waiting_jobs(&self) -> bool {
        false
    }

    /// Hears that an attempt has ended.
    fn ended(&mut self, _ending: &Ending) {}

    /// Receives a job that some site can run.
    fn arrive(&mut self, grid: &mut Grid, network: &mut Network, request: Request);

    /// Acts once an instant, before the sites decide. It may give a time at which to act again.
    fn act(&mut self, _grid: &mut Grid, _network: &mut Network) -> Option<Time> {
        None
    }
}

/// Makes the entry of a dispatcher, with the parameters that all of them have.
fn entry<D: Dispatcher + 'static>(
    name: &str,
    summary: &'static str,
    build_dispatcher: impl Fn(&Settings) -> Result<D> + Send + Sync + 'static,
) -> Entry {
    Entry::new(name, summary, move |parameters| {
        let local = parameters.get(&LOCAL);
        require!(
            !local.parameters.declares(&LOCAL),
            "`local` takes a policy with one queue, which `{}` is not",
            local.label
        );
        let network = Network::new(local, parameters.get(&LATENCY));
        Ok(Box::new(Federation { dispatcher: build_dispatcher(parameters)?, network }))
    })
    .parameters(keys![LOCAL, LATENCY])
    .memory(memory)
}

/// The bytes that the roster and the local policies take if every job waits at once.
fn memory(parameters: &Settings, size: Size) -> u64 {
    const BYTES_A_JOB: u64 = 64;
    const BYTES_A_SITE: u64 = 4096;
    BYTES_A_JOB * size.items + BYTES_A_SITE * size.resources + parameters.get(&LOCAL).memory(size)
}

/// The earlier of two times, either of which may be missing.
#[inline]
fn earlier(a: Option<Time>, b: Option<Time>) -> Option<Time> {
    match (a, b) {
        (Some(a), Some(b)) => Some(a.min(b)),
        _ => a.or(b),
    }
}

/// A dispatcher and the sites' queues, as one policy.
struct Federation<D> {
    dispatcher: D,
    network: Network,
}

impl<D: Dispatcher> Policy for Federation<D> {
    fn begin(&mut self, grid: &Grid, scope: Scope) {
        self.dispatcher.begin(grid, &scope);
        self.network.begin(grid, scope);
        if self.dispatcher.moves_waiting_jobs() {
            self.network.keep_offers();
        }
    }

    fn ended(&mut self, grid: &Grid, ending: &Ending) {
        self.network.ended(grid, ending);
        self.dispatcher.ended(ending);
    }

    fn site_changed(&mut self, grid: &Grid, site: usize) {
        self.network.site_changed(grid, site);
    }

    fn arrive(&mut self, grid: &mut Grid, request: Request) {
        if self.network.has_begun(grid) && self.network.scope().admits(grid, &request) {
            self.dispatcher.arrive(grid, &mut self.network, request);
        }
    }

    fn decide(&mut self, grid: &mut Grid) -> Option<Time> {
        if !self.network.has_begun(grid) {
            return None;
        }
        let dispatcher_wakes = self.dispatcher.act(grid, &mut self.network);
        let network_wakes = self.network.step(grid);
        earlier(dispatcher_wakes, network_wakes)
    }
}
