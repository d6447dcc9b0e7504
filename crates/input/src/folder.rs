//! An instance's tables, from a folder that has a CSV file for each.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gridsweep_core::tables::{Column, Table, Tables};
use gridsweep_core::{Error, Result, require};

use crate::{Lines, Numbers, Rows, in_file, is_infinity, looks_numeric, make_room, unreadable};

/// What a table that was opened and saved again may end in.
const OTHER_EXTENSIONS: [&str; 7] = ["tsv", "txt", "xlsx", "xls", "ods", "gz", "parquet"];

/// The folder's CSV files, in order of their names. A table in another form is refused, since it
/// would be passed over.
pub(crate) fn table_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in in_file(folder, |folder| fs::read_dir(folder).map_err(unreadable))? {
        let path = entry.map_err(unreadable)?.path();
        let is_hidden = path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
        if is_hidden || !path.is_file() {
            continue;
        }
        let ends_in =
            |extension| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension));
        require!(
            !OTHER_EXTENSIONS.into_iter().any(ends_in),
            "{}: a table must be a .csv file; save it as one, or move it out of the folder",
            path.display()
        );
        if ends_in("csv") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// Reads each CSV file in a folder as the table of its name.
pub fn read_tables(folder: &Path) -> Result<Tables> {
    let mut tables = Vec::new();
    for path in table_files(folder)? {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        tables.push(in_file(&path, |path| read(&name, Lines::open(path)?))?);
    }
    Ok(Tables(tables))
}

/// Reads a table from CSV in memory.
pub fn table_from_csv(name: &str, csv: Arc<[u8]>) -> Result<Table> {
    read(name, Lines::of_csv(Cursor::new(csv))).map_err(|error| error.at(name))
}

fn read(name: &str, mut lines: Lines) -> Result<Table> {
    // The heading shows the separator, where text in the rows might mislead.
    let has_commas = lines.peek()?.next().is_some_and(|heading| heading.contains(','));
    lines.is_csv |= has_commas;
    let mut rows = Rows::of_text(lines)?;
    let mut numbers = Numbers::new(rows.separator());
    let heading = rows.next().ok_or_else(|| Error::new("it has no heading"))??;
    let width = heading.filled().end;
    let mut columns = vec![Column::Numbers(Vec::new()); width];
    for row in rows {
        let row = row?;
        let found = row.filled().end;
        require!(found <= width, "line {}: {found} values under {width} headings", row.line);
        for (position, column) in columns.iter_mut().enumerate() {
            push(column, row.cell(position), row.line, &mut numbers)?;
        }
    }
    numbers.finish()?;
    // pandas saves its index as a first column with no heading.
    let has_index = heading.cell(0).is_empty();
    let named = heading.cells(0..width).zip(columns).skip(has_index.into());
    Ok(named.fold(Table::new(name), |table, (name, column)| table.with(name, column)))
}

/// A column holds numbers until one of its cells is none.
fn push(column: &mut Column, cell: &str, line: usize, numbers: &mut Numbers) -> Result<()> {
    match column {
        Column::Numbers(values) if is_infinity(cell) || looks_numeric(cell) => {
            make_room(values, 1)?;
            let is_finite = !is_infinity(cell);
            values.push(if is_finite {
                numbers.parse(cell, line, "a value")?
            } else {
                f64::INFINITY
            });
        }
        Column::Numbers(values) => {
            let earlier = values.iter().map(f64::to_string);
            *column = Column::Text(earlier.chain([cell.to_owned()]).collect());
        }
        Column::Text(values) => {
            make_room(values, 1)?;
            values.push(cell.to_owned());
        }
        Column::Wholes(_) => unreachable!("numbers are read as floats"),
    }
    Ok(())
}
