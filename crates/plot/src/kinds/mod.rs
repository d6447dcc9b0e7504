//! The kinds of plot, one to a file.

mod dodging;
mod gantt;
mod heatmap;
mod lines;
mod ranks;
mod scatter;
mod strips;
mod tiles;

pub use gantt::{Gantt, Gantts, Lane};
pub use heatmap::{HeatCell, Heatmap, ShadeKey};
pub use lines::{ErrorBar, Line, LinePanel, Lines, Trace};
pub use ranks::RankDiagram;
pub use scatter::{Scatter, ScatterPoint};
pub use strips::{BoxPlot, Mark, StripPanel, Strips};
pub use tiles::{Tile, Tiles};
