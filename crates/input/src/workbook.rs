//! The first sheet of an `.xlsx` workbook.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::iter::Peekable;

use calamine::{DataRef, Reader, SheetVisible, Xlsx};
use gridsweep_core::{Error, Result, require};
use zip::ZipArchive;

use crate::packed::{PAST_THE_LIMIT, unpacked_limit};
use crate::{Row, make_room, unreadable};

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

impl Sheet {
    pub const MAGIC: &[u8] = b"PK\x03\x04";

    pub fn read(mut file: BufReader<File>) -> Result<Self> {
        let size = file.get_ref().metadata().map_err(unreadable)?.len();
        let limit = unpacked_limit(size);
        check_unpacked_size(&mut file, limit)?;
        file.rewind().map_err(unreadable)?;
        let mut workbook = Xlsx::new(file).map_err(not_a_workbook)?;
        let sheets = workbook.sheets_metadata();
        let first = sheets.iter().find(|sheet| sheet.visible == SheetVisible::Visible);
        let name = first.ok_or_else(|| not_a_workbook("it shows no sheet"))?.name.clone();
        let mut reader = workbook.worksheet_cells_reader(&name).map_err(not_a_workbook)?;

        let mut cells = Vec::new();
        let mut bytes = 0;
        while let Some(cell) = reader.next_cell().map_err(not_a_workbook)? {
            let (row, column) = cell.get_position();
            let text = text_of(cell.get_value());
            // Many cells may share one long text, which the archive holds only once.
            bytes += text.len() as u64;
            require!(bytes <= limit, "{PAST_THE_LIMIT}; save it as CSV");
            if !text.trim().is_empty() {
                make_room(&mut cells, 1)?;
                cells.push(Cell { row, column, text: text.into() });
            }
        }
        if !cells.is_sorted_by(|a, b| (a.row, a.column) < (b.row, b.column)) {
            return Err(not_a_workbook("its cells are out of order"));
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

/// Checks that the archive unpacks to under `limit` bytes. The sizes that it declares may be false,
/// so every part is really unpacked, and then discarded.
fn check_unpacked_size(file: &mut BufReader<File>, limit: u64) -> Result<()> {
    let mut archive = ZipArchive::new(file).map_err(not_a_workbook)?;
    let mut left = limit;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(not_a_workbook)?;
        left -= io::copy(&mut part.take(left), &mut io::sink()).map_err(not_a_workbook)?;
        require!(left > 0, "{PAST_THE_LIMIT}; save it as CSV");
    }
    Ok(())
}

/// A cell's value as text. A number is written so that parsing it gives exactly the same number.
fn text_of(value: &DataRef) -> String {
    match value {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Bool(flag) => flag.to_string(),
        // Excel stores these as a count of days, which must not be mistaken for seconds.
        DataRef::DateTime(_) => "a date or a time of day".to_owned(),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

fn not_a_workbook(cause: impl Display) -> Error {
    Error::new(format!(
        "it cannot be read as an .xlsx workbook ({cause}); save it as one, or as CSV"
    ))
}
