//! What every kind of figure gives.

use gridsweep_analysis::Table;
use gridsweep_plot::{Figure, Plot};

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
    pub fn new(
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

/// The heading of a column of data that tells panels apart.
pub const PANEL: &str = "panel";

/// Drops the column of panels' titles, if there is only one panel.
pub fn without_lone_panel(mut data: Table) -> Table {
    let has_panels = data.rows.iter().any(|row| row[0] != "".into());
    data.retain_columns(|name, _| has_panels || name != PANEL);
    data
}
