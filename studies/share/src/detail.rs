//! A run's picks, in the forms that commands show.

use gridsweep_core::tables::{Table, Tables};
use gridsweep_core::{Chart, Detail, PlanJson};

/// What one scheduler did with one workload.
#[derive(Debug)]
pub struct Solution {
    /// The client of each pick. It is empty unless the trial wanted the plan.
    pub order: Vec<usize>,
    pub(crate) chart: Option<Chart>,
}

impl Detail for Solution {
    fn tables(&self) -> Tables {
        Tables(vec![Table::positions("order", &self.order)])
    }

    fn json(&self) -> Option<PlanJson> {
        Some(PlanJson::new("order", &self.order))
    }

    fn chart(&self) -> Option<Chart> {
        self.chart.clone()
    }
}
