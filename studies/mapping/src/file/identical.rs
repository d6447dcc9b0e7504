//! The usual file for identical machines: `p p_cmax TASKS MACHINES`, the lengths, and a closing 0.

use std::iter::repeat_n;

use gridsweep_core::{Result, require};
use gridsweep_input::{Row, Rows, counted, make_room, on_line};

use super::labels::is_text;
use super::times::{Place, TimeReader};
use super::{MatrixFile, MatrixOptions, Missing, RowsAre};
use crate::Shape;

/// The header may be parted by spaces, whatever parts the lengths.
fn words(row: &Row) -> impl Iterator<Item = &str> {
    row.filled_cells().flat_map(str::split_whitespace)
}

/// Comments are as in DIMACS files.
fn is_comment(row: &Row) -> bool {
    words(row).next().is_some_and(|word| word.eq_ignore_ascii_case("c"))
}

pub fn is_header(row: &Row) -> bool {
    words(row).take(2).map(str::to_lowercase).eq(["p", "p_cmax"])
}

/// Reads a file whose header has `rows_above` rows above it.
pub fn read(mut rows: Rows, rows_above: usize, options: MatrixOptions) -> Result<MatrixFile> {
    let mut reader = TimeReader::new(rows.separator(), Missing::Refused);
    for title in rows.by_ref().take(rows_above) {
        let title = title?;
        require!(is_text(title.first()), "line {}: numbers come before `p p_cmax`", title.line);
    }
    let header = rows.next().expect("the header was found among the rows")?;
    let line = header.line;
    let shape = shape_in(&header)?;
    if let Some(given) = options.shape {
        require!(given == shape, "line {line} says {shape}, but the shape given is {given}");
    }

    let mut lengths = Vec::new();
    for row in rows {
        let row = row?;
        if is_comment(&row) {
            continue;
        }
        for column in row.filled() {
            reader.push(&mut lengths, row.cell(column), Place { line: row.line, column })?;
        }
    }
    reader.finish()?;
    lengths.pop_if(|last| *last == 0.0);
    require!(
        lengths.len() == shape.tasks,
        "line {line} says {}, but the file holds {}",
        counted(shape.tasks, "task"),
        counted(lengths.len(), "length")
    );
    let mut times = Vec::new();
    make_room(&mut times, shape.cells())?;
    times.extend(lengths.into_iter().flat_map(|length| repeat_n(length, shape.machines)));
    let file = MatrixFile::new(times, [shape.tasks, shape.machines], RowsAre::Tasks)?;
    Ok(file.remark("the machines are identical"))
}

fn shape_in(header: &Row) -> Result<Shape> {
    let sizes: Vec<_> = words(header).skip(2).map(str::parse).collect();
    let [Ok(tasks), Ok(machines)] = sizes[..] else {
        return Err(on_line(header.line, "expected `p p_cmax TASKS MACHINES`"));
    };
    Shape::new(tasks, machines).map_err(|error| on_line(header.line, error))
}
