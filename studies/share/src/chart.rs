//! Service error over time: each client's if there are few, and otherwise the least and greatest.

use gridsweep_core::{Chart, Failure, Panel, Series};

use crate::{Ledger, Workload};

/// With more clients or more picks than these, a line for each client could not be read.
const MAX_LINES: usize = 7;
const MAX_POINTS: u64 = 600;

pub(crate) struct ErrorChart {
    picks_per_point: u64,
    has_a_line_for_each_client: bool,
    picks: u64,
    /// The extreme errors that picks have met since the last point.
    least: f64,
    greatest: f64,
    series: Vec<Series>,
}

impl ErrorChart {
    pub fn new(workload: &Workload) -> Self {
        let has_a_line_for_each_client =
            workload.weights.len() <= MAX_LINES && workload.picks <= MAX_POINTS;
        let names = if has_a_line_for_each_client {
            let clients = workload.weights.iter().enumerate();
            clients.map(|(client, weight)| format!("client {client} (weight {weight})")).collect()
        } else {
            vec!["greatest".to_owned(), "least".to_owned()]
        };
        let series = names.into_iter().map(|name| Series { name, points: vec![(0.0, 0.0)] });
        Self {
            picks_per_point: workload.picks.div_ceil(MAX_POINTS),
            has_a_line_for_each_client,
            picks: 0,
            least: 0.0,
            greatest: 0.0,
            series: series.collect(),
        }
    }

    /// Records a pick in the ledger, and notes what it did.
    pub fn record(&mut self, ledger: &mut Ledger, client: usize) -> Result<(), Failure> {
        self.least = self.least.min(ledger.error(client));
        ledger.record(client)?;
        self.greatest = self.greatest.max(ledger.error(client));
        self.picks += 1;
        if self.picks.is_multiple_of(self.picks_per_point) {
            self.add_points(ledger);
        }
        Ok(())
    }

    fn add_points(&mut self, ledger: &Ledger) {
        let values = if self.has_a_line_for_each_client {
            ledger.errors().collect()
        } else {
            for error in ledger.errors() {
                self.least = self.least.min(error);
                self.greatest = self.greatest.max(error);
            }
            vec![self.greatest, self.least]
        };
        for (series, value) in self.series.iter_mut().zip(values) {
            series.points.push((self.picks as f64, value));
        }
        self.least = 0.0;
        self.greatest = 0.0;
    }

    pub fn finish(self) -> Chart {
        let panel = Panel { label: "service error (quanta)", series: self.series, recorded: None };
        Chart::Lines { time: "picks", panels: vec![panel] }
    }
}
