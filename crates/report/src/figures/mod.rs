//! The kinds of figure. Each turns results into a plot, its caption and its data.

mod axes;
mod distributions;
mod drawing;
mod effort;
mod heat_cells;
mod heatmap;
mod overhead;
mod pooled;
mod ratios;
mod shading;
mod tradeoff;
mod trend;

pub use drawing::Drawing;
pub use overhead::{growth, tails};
pub use trend::{families, is_balanced};

use crate::document::{FigureKind, Outcome};
use crate::evidence::Evidence;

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
