//! Sites that do not cooperate: the baseline for every other way to share jobs among them.

use super::network::Network;
use super::{Dispatcher, Entry};
use crate::{Grid, Request, Scope};

pub(super) fn entry() -> Entry {
    let summary = "Jobs stay at home, and are rejected if it cannot run them";
    super::entry("independent", summary, |_| Ok(Independent))
}

struct Independent;

impl Dispatcher for Independent {
    fn begin(&mut self, _: &Grid, _: &Scope) {}

    fn arrive(&mut self, grid: &mut Grid, network: &mut Network, request: Request) {
        let home = request.home as usize;
        if grid.can_run(home, &request) {
            network.keep(request, home);
        } else {
            grid.reject(request.job);
        }
    }
}
