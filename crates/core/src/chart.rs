//! What a plan looks like, in forms that can be drawn with no knowledge of its study.

/// A picture of one algorithm's decisions.
#[derive(Debug, Clone)]
pub enum Chart {
    /// Work laid out over time.
    Gantt(Gantt),
    /// Panels above each other, over one axis of time.
    Lines {
        /// The label of the axis of time.
        time: &'static str,
        /// The panels, from top to bottom.
        panels: Vec<Panel>,
    },
}

/// When each machine or resource is busy.
#[derive(Debug, Clone)]
pub struct Gantt {
    /// What a lane is, such as `machine`.
    pub lane: &'static str,
    /// The label of the axis of time.
    pub time: &'static str,
    /// The lanes, from top to bottom.
    pub lanes: Vec<Lane>,
    /// Whether a lane's busy time in all is worth comparing, as a machine's is.
    pub has_loads: bool,
    /// A time before which no plan can end.
    pub lower_bound: Option<f64>,
}

/// One machine's or resource's work.
#[derive(Debug, Clone, Default)]
pub struct Lane {
    /// Its label.
    pub name: String,
    /// The start and end of each busy period, in order of time.
    pub bars: Vec<(f64, f64)>,
    /// What each bar is called. It is empty if there are too many to name.
    pub labels: Vec<String>,
}

impl Gantt {
    /// In a chart of more tasks or jobs than this, few labels would fit.
    pub const MOST_LABELLED: usize = 200;
}

/// Lines that share a vertical axis.
#[derive(Debug, Clone)]
pub struct Panel {
    /// The label of that axis.
    pub label: &'static str,
    /// The lines.
    pub series: Vec<Series>,
    /// What really happened, if that is known. It is the same for every algorithm.
    pub recorded: Option<Series>,
}

/// One line.
#[derive(Debug, Clone)]
pub struct Series {
    /// Its name in the legend.
    pub name: String,
    /// Each time with its value.
    pub points: Vec<(f64, f64)>,
}
