//! Service error over time: each client's if there are few, and otherwise the least and greatest.

use gridsweep_core::{Chart, Failure, Panel, Series};

use crate::{Ledger, Workload};

const MAX_LINES: usize = 7;
const MAX_POINTS: u64 = 600;

pub(crate) struct ErrorChart {
    picks_per_point: u64,
    by_client: bool,
    picks: u64,
    /// The extremes that picks have met since the last point.
    range: (f64, f64),
    series: Vec<Series>,
}

impl ErrorChart {
    pub fn new(workload: &Workload) -> Self {
        let by_client = workload.weights.len() <= MAX_LINES && workload.picks <= MAX_POINTS;
        let client = |(client, weight)| format!("client {client} (weight {weight})");
        let names = match by_client {
            true => workload.weights.iter().enumerate().map(client).collect(),
            false => vec!["greatest".to_owned(), "least".to_owned()],
        };
        let series =
            names.into_iter().map(|name| Series { name, points: vec![(0.0, 0.0)] }).collect();
        let picks_per_point = workload.picks.div_ceil(MAX_POINTS);
        Self { picks_per_point, by_client, picks: 0, range: (0.0, 0.0), series }
    }

    /// Records a pick in the ledger, and notes what it did.
    pub fn record(&mut self, ledger: &mut Ledger, client: usize) -> Result<(), Failure> {
        let before = ledger.error(client);
        ledger.record(client)?;
        self.picks += 1;
        self.range = (self.range.0.min(before), self.range.1.max(ledger.error(client)));
        if self.picks.is_multiple_of(self.picks_per_point) {
            let range = std::mem::take(&mut self.range);
            let (least, greatest) =
                ledger.errors().fold(range, |(a, b), error| (a.min(error), b.max(error)));
            let values =
                if self.by_client { ledger.errors().collect() } else { vec![greatest, least] };
            for (series, value) in self.series.iter_mut().zip(values) {
                series.points.push((self.picks as f64, value));
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Chart {
        let panel = Panel { label: "service error (quanta)", series: self.series };
        Chart::Lines { time: "picks", panels: vec![panel] }
    }
}
