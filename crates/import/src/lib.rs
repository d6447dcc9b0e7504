//! Reads another program's table of results as a design and its rows. docs/import.md describes it
//! for users.
//!
//! The table is opened as rows of text, whatever its format. A `Layout` finds the columns that
//! the user named, each row becomes a run or several, and the runs are put in a grid of scenarios,
//! algorithms and instances, in which every gap is a failed row.

mod design;
mod grid;
mod layout;
mod runs;
mod scenarios;
mod sheet;

use gridsweep_core::{Direction, Monitor, Result};
use gridsweep_input::Source;
use gridsweep_store::Design;
use gridsweep_store::part::PendingRows;

use crate::grid::Grid;
use crate::layout::Layout;
use crate::runs::Runs;
use crate::sheet::Sheet;

/// What a table's columns mean. Each is named by its heading, in any letter case and punctuation.
#[derive(Debug, Clone, Default)]
pub struct ImportColumns {
    /// The column of algorithms' names. Without it the table is wide: each other column of numbers
    /// is an algorithm.
    pub algorithm: Option<String>,
    /// The column that tells instances apart. Rows with one value of it are a pair.
    pub instance: String,
    /// The columns that tell scenarios apart.
    pub scenario: Vec<String>,
    /// Those of `scenario` whose values each have instances of their own. Scenarios that differ in
    /// none of these are taken to share an instance wherever they share its value.
    pub independent: Vec<String>,
    /// The metrics' columns, each with the way that is better. The first is the primary one. A wide
    /// table has one metric, which this only names.
    pub metrics: Vec<(String, Direction)>,
    /// The algorithm that the others are compared with, if not the table's first.
    pub baseline: Option<String>,
}

/// A table that has been read.
pub struct ImportedTable {
    /// Its scenarios, algorithms and metrics. It has no name yet.
    pub design: Design,
    /// Every row of the design.
    pub rows: PendingRows,
    /// What was assumed or left out.
    pub notes: Vec<String>,
}

/// Reads text, a workbook or Parquet.
pub fn read(source: &Source, columns: &ImportColumns, monitor: &Monitor) -> Result<ImportedTable> {
    layout::check(columns)?;
    sheet::read(source, |mut sheet: Sheet| {
        let mut layout = Layout::find(&mut sheet, columns)?;
        let runs = Runs::read(sheet, &mut layout, monitor)?;
        let grid = Grid::new(&runs, &layout)?;
        let design = design::of(&runs, &grid, &layout)?;
        let mut notes = Vec::from_iter(layout.note_on_unused());
        notes.extend(design::notes(&design, &layout));
        notes.extend(runs.notes(&layout));
        notes.extend(grid.note_on_gaps(&runs, &design));
        Ok(ImportedTable { rows: grid.rows(&runs, &design), design, notes })
    })
}
