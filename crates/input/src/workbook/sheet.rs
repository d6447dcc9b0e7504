//! The cells of one sheet.

use std::fs::File;
use std::io::BufReader;
use std::iter::Peekable;

use calamine::{DataRef, Dimensions};
use gridsweep_core::{Error, Result, require};

use super::{SheetChoice, Workbook, not_a_workbook, text_of};
use crate::packed::PAST_THE_LIMIT;
use crate::{Row, looks_numeric, make_room, on_line};

/// The most columns that Excel has.
const MAX_COLUMNS: usize = 1 << 14;

/// The cells that hold anything, which are spread into rows only as those are asked for.
pub(crate) struct Sheet {
    cells: Peekable<std::vec::IntoIter<Cell>>,
    width: usize,
}

struct Cell {
    row: u32,
    column: u32,
    text: Box<str>,
}

impl Cell {
    fn place(&self) -> (u32, u32) {
        (self.row, self.column)
    }
}

impl Sheet {
    pub fn read(file: BufReader<File>, choice: &SheetChoice) -> Result<Self> {
        let mut workbook = Workbook::open(file)?;
        let name = choice.find_in(&mut workbook)?;
        let mut cells = read_cells(&mut workbook, &name)?;
        let merges = workbook.xlsx.merge_cells_by_sheet_name(&name).map_err(not_a_workbook)?;
        let mut copies = merged_copies(&cells, &merges, workbook.limit)?;
        if !copies.is_empty() {
            // A covered cell may keep an old value, which nobody sees. The copy goes before it.
            make_room(&mut copies, cells.len())?;
            copies.append(&mut cells);
            cells = copies;
            cells.sort_by_key(Cell::place);
            cells.dedup_by_key(|cell| cell.place());
        }
        let width = cells.iter().map(|cell| cell.column as usize + 1).max().unwrap_or(0);
        require!(width <= MAX_COLUMNS, "it is past the limit of {MAX_COLUMNS} columns a sheet");
        Ok(Self { cells: cells.into_iter().peekable(), width })
    }

    /// The next row that holds anything. It is padded to the sheet's width, as it would be in CSV.
    pub fn next_row(&mut self) -> Option<Row> {
        let index = self.cells.peek()?.row;
        let mut row = Row::new(index as usize + 1, []);
        for column in 0..self.width as u32 {
            let cell = self.cells.next_if(|cell| (cell.row, cell.column) == (index, column));
            row.push(cell.as_ref().map_or("", |cell| &cell.text));
        }
        Some(row)
    }
}

/// The cells that hold anything, in order.
fn read_cells(workbook: &mut Workbook, sheet: &str) -> Result<Vec<Cell>> {
    let mut reader = workbook.xlsx.worksheet_cells_reader(sheet).map_err(not_a_workbook)?;
    let mut cells = Vec::new();
    let mut bytes = 0;
    while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(not_a_workbook)? {
        let (row, column) = cell.pos;
        let text = text_of(&cell.value);
        let is_placeholder = workbook.awaits_calculation && (text == "0" || text.is_empty());
        if cell.formula.is_some() && (cell.value == DataRef::Empty || is_placeholder) {
            return Err(never_calculated(row, column));
        }
        // Many cells may share one long text, which the archive holds only once.
        bytes += text.len() as u64;
        require!(bytes <= workbook.limit, "{PAST_THE_LIMIT}; save it as CSV");
        if !text.trim().is_empty() {
            make_room(&mut cells, 1)?;
            cells.push(Cell { row, column, text: text.into() });
        }
    }
    if !cells.is_sorted_by(|a, b| a.place() < b.place()) {
        return Err(not_a_workbook("its cells are out of order"));
    }
    Ok(cells)
}

fn never_calculated(row: u32, column: u32) -> Error {
    let cause = format!("column {} has a formula that was never calculated", column as usize + 1);
    on_line(row as usize + 1, cause)
        .advise("recalculate the workbook in a spreadsheet program, and save it")
}

/// A copy of each merged cell's value for each other cell that it covers.
fn merged_copies(cells: &[Cell], merges: &[Dimensions], limit: u64) -> Result<Vec<Cell>> {
    let mut copies = Vec::new();
    let mut bytes = 0;
    for &Dimensions { start, end } in merges {
        let Ok(position) = cells.binary_search_by_key(&start, Cell::place) else { continue };
        if end.1 < start.1 || (end.1 > start.1 && is_title(cells, position)) {
            continue;
        }
        let text = &cells[position].text;
        let covered =
            (start.0..=end.0).flat_map(|row| (start.1..=end.1).map(move |column| (row, column)));
        for (row, column) in covered.skip(1) {
            bytes += (size_of::<Cell>() + text.len()) as u64;
            require!(bytes <= limit, "with its merged cells {PAST_THE_LIMIT}; save it as CSV");
            make_room(&mut copies, 1)?;
            copies.push(Cell { row, column, text: text.clone() });
        }
    }
    Ok(copies)
}

/// Whether a cell is alone in its row, and is text or the sheet's first. Copies of a title would
/// pass for a heading, or for a row of numbers.
fn is_title(cells: &[Cell], position: usize) -> bool {
    let cell = &cells[position];
    let is_beside = |other: Option<&Cell>| other.is_some_and(|other| other.row == cell.row);
    !is_beside(cells[..position].last())
        && !is_beside(cells.get(position + 1))
        && (position == 0 || !looks_numeric(cell.text.trim()))
}
