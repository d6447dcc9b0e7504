//! The kinds of figure. Each turns results into a plot, its caption and its data.

mod axes;
mod distributions;
mod effort;
mod heat_cells;
mod heatmap;
mod overhead;
mod pooled;
mod ratios;
mod shading;
mod tradeoff;
mod trend;

use gridsweep_analysis::Table;
use gridsweep_plot::{Figure, Plot};
pub use overhead::{growth, tails};
pub use trend::{families, is_balanced};

use crate::document::{FigureKind, Outcome};
use crate::evidence::Evidence;
use crate::subject::Subject;

/// A figure that is ready to be laid out.
pub struct Drawing {
    pub title: String,
    /// How to read it.
    pub caption: String,
    pub figure: Figure,
    /// The numbers that it shows.
    pub data: Table,
}

impl Drawing {
    /// Call this last, since the footnote has only the notes that the subject has gathered so far.
    fn new(
        subject: &Subject,
        title: String,
        caption: String,
        plot: impl Plot + 'static,
        data: Table,
    ) -> Self {
        let figure = Figure { plot: Box::new(plot), footnote: subject.footnote("") };
        Self { title, caption, figure, data }
    }
}

/// A figure of a run.
pub fn of_run(kind: FigureKind, evidence: &Evidence) -> Outcome<Drawing> {
    match kind {
        FigureKind::Heatmap => heatmap::draw(evidence),
        FigureKind::Ratios => ratios::draw(evidence),
        FigureKind::Distributions => distributions::draw(evidence),
        FigureKind::Trend => trend::draw(evidence),
        FigureKind::Tradeoff => tradeoff::draw(evidence),
        FigureKind::Effort => effort::draw(evidence),
        FigureKind::Profiles => pooled::profiles(evidence),
        FigureKind::CriticalDifference => pooled::critical_difference(evidence),
        FigureKind::Wins => pooled::wins(evidence),
        FigureKind::Growth | FigureKind::Tails => unreachable!("those are of timings"),
    }
}

/// The heading of a column of data that tells panels apart.
const PANEL: &str = "panel";

/// Drops the column of panels' titles, if there is only one panel.
fn without_lone_panel(mut data: Table) -> Table {
    let has_panels = data.rows.iter().any(|row| row[0] != "".into());
    data.retain_columns(|name, _| has_panels || name != PANEL);
    data
}
