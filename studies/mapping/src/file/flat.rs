//! Files with nothing but numbers: one value a line, Fanjul-Peyro and Ruiz's pairs, and arrays.

use std::path::Path;

use gridsweep_core::{Result, require};
use gridsweep_input::{Array, Row, Separator, counted, excerpt, looks_numeric, on_line};

use super::preamble::Preamble;
use super::times::{Place, TimeReader};
use super::{MatrixFile, MatrixOptions, Missing, RowsAre};
use crate::Shape;

/// The size of Braun et al.'s files, which are passed around without one.
pub const BRAUN: Shape = Shape { tasks: 512, machines: 16 };

/// Whether a file is named as Braun et al.'s are, such as `u_c_hihi.0`. Any other digits in its
/// name may give another size.
fn is_named_as_brauns(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let classes = ["c", "i", "s"].into_iter().flat_map(|consistency| {
        ["hihi", "hilo", "lohi", "lolo"].map(|spread| format!("u_{consistency}_{spread}."))
    });
    classes.filter_map(|class| name.split_once(&class)).any(|(before, after)| {
        let ending = after.trim_start_matches(|c: char| c.is_ascii_digit());
        !has_digit(before) && ending != after && !has_digit(ending)
    })
}

/// Whether the rows hold one value each.
pub fn is_column(body: &[Row], separator: Separator, preamble: &Preamble) -> bool {
    let is_digits = |cell: &str| !cell.is_empty() && cell.bytes().all(|it| it.is_ascii_digit());
    let could_be_one_number =
        |row: &Row| row.width() <= 2 && row.cells(0..row.width()).all(is_digits);
    // `4,5` could also be two machines' times, or a task's number and one time.
    let is_too_many_for_rows = |shape: Shape| {
        shape.tasks.min(shape.machines) > 2
            || body.len() > shape.tasks.max(shape.machines) + 1
            || body.iter().any(|row| row.width() == 1)
    };
    let has_decimal_commas = separator == Separator::Comma
        && preamble.shape.is_some_and(is_too_many_for_rows)
        && body.iter().all(could_be_one_number);
    let is_one_cell = |row: &Row| row.filled().len() == 1 && row.filled() == body[0].filled();
    let has_gaps = body[0].width() > 1 && preamble.shape.is_none();
    has_decimal_commas || (body.iter().all(is_one_cell) && !has_gaps)
}

/// Reads one value a line.
pub fn read_column(
    rows: impl Iterator<Item = Result<Row>>,
    mut reader: TimeReader,
    preamble: &Preamble,
    options: MatrixOptions,
    path: &Path,
) -> Result<MatrixFile> {
    let mut times = Vec::new();
    for row in rows {
        let row = row?;
        if !looks_numeric(row.first()) {
            preamble.refuse_more(times.len(), row.line)?;
        }
        let place = Place { line: row.line, column: row.filled().start };
        match row.filled().len() {
            1 => reader.push(&mut times, row.first(), place)?,
            _ => {
                reader.push(&mut times, &row.filled_cells().collect::<Vec<_>>().join(","), place)?
            }
        }
    }
    reader.finish()?;
    fold(times, preamble, options, path)
}

/// Cuts a run of values into rows of the size declared.
fn fold(
    times: Vec<f64>,
    preamble: &Preamble,
    options: MatrixOptions,
    path: &Path,
) -> Result<MatrixFile> {
    let count = times.len();
    let rows = options.rows.unwrap_or(RowsAre::Tasks);
    let Some(shape) = preamble.shape else {
        require!(
            count == BRAUN.cells() && is_named_as_brauns(path),
            "a column of {} has no line of sizes above it; give --shape TASKSxMACHINES (`shape` \
             in a scenario), or --lengths if they are tasks' lengths",
            counted(count, "value")
        );
        let file = MatrixFile::new(times, rows.size(BRAUN), rows)?;
        return Ok(
            file.remark(&format!("no sizes, so its {count} values are taken as Braun's {BRAUN}"))
        );
    };
    if shape.cells() != count {
        return Err(preamble.miscount(shape, &count.to_string()));
    }
    MatrixFile::new(times, rows.size(shape), rows)
}

/// Whether the line of sizes is followed by the count of machines alone, and then by longer rows.
pub fn starts_pairs(body: &[Row], preamble: &Preamble) -> bool {
    let ([count, first, ..], Some(shape)) = (body, preamble.shape) else { return false };
    preamble.size_line.is_some()
        && count.filled_cells().eq([shape.machines.to_string().as_str()])
        && first.filled().len() == 2 * shape.machines
}

/// Reads a row for each task, which lists each machine's number with its time.
pub fn read_pairs(
    rows: impl Iterator<Item = Result<Row>>,
    mut reader: TimeReader,
    preamble: &Preamble,
) -> Result<MatrixFile> {
    let shape = preamble.shape.expect("pairs have a line of sizes");
    let machines = shape.machines;
    let mut times = Vec::new();
    for row in rows {
        let row = row?;
        let line = row.line;
        preamble.refuse_more(times.len(), line)?;
        let count = row.filled().len();
        require!(count == 2 * machines, "line {line}: {count} values are not {machines} pairs");
        let mut columns = vec![None; machines];
        for column in row.filled().step_by(2) {
            let machine = row.cell(column);
            let slot = machine.parse().ok().and_then(|machine: usize| columns.get_mut(machine));
            let Some(slot @ None) = slot else {
                let cause = format!("expected each machine from 0 to {} once", machines - 1);
                return Err(on_line(line, format!("{cause}, found {}", excerpt(machine))));
            };
            *slot = Some(column + 1);
        }
        for column in columns.into_iter().flatten() {
            reader.push(&mut times, row.cell(column), Place { line, column })?;
        }
    }
    reader.finish()?;
    if shape.cells() != times.len() {
        return Err(preamble.miscount(shape, &times.len().to_string()));
    }
    let file = MatrixFile::new(times, [shape.tasks, machines], RowsAre::Tasks)?;
    Ok(file.remark("pairs of machine and time"))
}

/// Reads an array. It has no heading and no names, unless the user says that it has.
pub fn read_array(array: Array, options: MatrixOptions, path: &Path) -> Result<MatrixFile> {
    let Array { rows: height, columns: width, .. } = array;
    require!(
        height.saturating_mul(width) <= Shape::MAX_CELLS,
        "its {height}x{width} values are past the limit of 2^28 cells"
    );
    let is_flat = array.is_flat;
    let first_row = usize::from(options.heading == Some(true));
    let first_column = options.name_columns.unwrap_or(0);
    let mut times = array.values()?;
    if first_row + first_column > 0 {
        let rows = times.chunks(width.max(1)).skip(first_row);
        times = rows.flat_map(|row| row.iter().skip(first_column)).copied().collect();
    }
    for time in times.iter_mut().filter(|time| time.is_nan()) {
        require!(
            options.missing == Missing::Forbidden,
            "it holds NaN; if a task cannot run there, give --missing forbidden (`missing` in a \
             scenario)"
        );
        *time = f64::INFINITY;
    }
    let preamble = Preamble { rows: 0, size_line: None, shape: options.shape };
    if is_flat {
        return fold(times, &preamble, options, path);
    }
    let rows = options.rows.unwrap_or(RowsAre::Tasks);
    let size = [height.saturating_sub(first_row), width.saturating_sub(first_column)];
    if let Some(shape) = options.shape.filter(|&shape| rows.size(shape) != size) {
        return Err(preamble.miscount(shape, &format!("{} rows of {}", size[0], size[1])));
    }
    MatrixFile::new(times, size, rows)
}
