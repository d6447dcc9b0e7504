//! The rows above a matrix's numbers: titles, a line of sizes, and a heading of words.

use gridsweep_core::{Error, Result, require};
use gridsweep_input::{Row, Separator, counted, on_line};

use super::MatrixOptions;
use super::labels::{heads_names, is_text};
use crate::Shape;

/// What comes before the first row of numbers.
pub struct Preamble {
    /// How many rows it has.
    pub rows: usize,
    /// The line that reads `t m` or `t m c`, if there is one.
    pub size_line: Option<usize>,
    /// The size that the line of sizes gives, or else the size that the user gives.
    pub shape: Option<Shape>,
}

impl Preamble {
    pub fn find(sample: &[Row], separator: Separator, options: MatrixOptions) -> Result<Self> {
        let first = first_values(sample).ok_or_else(|| Error::new("no times were found in it"))?;
        let line = sample[first].line;
        let below = &sample[first + 1..];
        let is_size_line = is_size_line(&sample[first], below, separator, options);
        let Some([tasks, machines]) = sizes(&sample[first]).filter(|_| is_size_line) else {
            return Ok(Self { rows: first, size_line: None, shape: options.shape });
        };
        let shape = Shape::new(tasks, machines)
            .map_err(|error| error.at(format_args!("line {line}, read as the sizes")))?;
        if let Some(given) = options.shape {
            require!(given == shape, "line {line} says {shape}, but the shape given is {given}");
        }
        let next = first_values(below).ok_or_else(|| {
            on_line(line, format!("it says {shape}, but no times follow"))
                .advise("if it is one task's times, give --heading no")
        })?;
        Ok(Self { rows: first + 1 + next, size_line: Some(line), shape: Some(shape) })
    }

    pub fn is_size_line(&self, row: &Row) -> bool {
        self.size_line == Some(row.line)
    }

    /// Refuses a line that comes after `cells` times, if those are all that the line of sizes
    /// gives.
    pub fn refuse_more(&self, cells: usize, line: usize) -> Result<()> {
        match self.shape {
            Some(shape) if self.size_line.is_some() && cells == shape.cells() => {
                let cause = format!("more follows the matrix's {}", counted(shape.tasks, "task"));
                Err(on_line(line, cause).advise("remove it, if a plan may ignore it"))
            }
            _ => Ok(()),
        }
    }

    /// The error for a file that holds `found`, which is not the size `shape` that was declared.
    pub fn miscount(&self, shape: Shape, found: &str) -> Error {
        let source = match self.size_line {
            Some(line) => format!("line {line} says"),
            None => "the shape given is".to_owned(),
        };
        let cells = shape.cells();
        Error::new(format!("{source} {shape}, which is {cells} values, but the file holds {found}"))
    }
}

/// The numbers of tasks and machines, if the row is two or three whole numbers. They may have a
/// different separator from the times, and so all be in one cell.
pub fn sizes(row: &Row) -> Option<[usize; 2]> {
    let words: Vec<&str> = match row.filled().len() {
        1 => row.first().split([' ', '\t', ',', ';', 'x']).filter(|it| !it.is_empty()).collect(),
        _ => row.filled_cells().collect(),
    };
    let numbers: Vec<usize> = words.iter().map(|word| word.parse().ok()).collect::<Option<_>>()?;
    match numbers[..] {
        [tasks, machines] | [tasks, machines, _] => Some([tasks, machines]),
        _ => None,
    }
}

/// The first row that is neither a title nor a heading of words.
fn first_values(rows: &[Row]) -> Option<usize> {
    let last = rows.last()?;
    rows.iter().position(|row| {
        sizes(row).is_some() || (!row.filled_cells().all(is_text) && !is_title(row, last))
    })
}

/// Whether a row with a number or a gap in it is still unlike a row of times, such as `last`.
/// A row of times that is merely short or mistyped must be refused, and not passed over.
fn is_title(row: &Row, last: &Row) -> bool {
    if !is_text(row.first()) {
        return false;
    }
    let rest = row.filled_cells().skip(1).filter(|cell| !cell.is_empty());
    let words = rest.clone().filter(|cell| is_text(cell)).count();
    let values = rest.count() - words;
    if values == 0 {
        return true;
    }
    let is_as_wide = row.filled().end == last.filled().end;
    let is_a_field = row.first().ends_with(':') && !last.first().ends_with(':');
    let is_alone_in_its_name = !is_text(last.first()) && !heads_names(row.first());
    is_a_field || (!is_as_wide && (words >= values || (is_alone_in_its_name && values == 1)))
}

/// Whether a row of two or three whole numbers cannot be a row of the matrix.
fn is_size_line(row: &Row, below: &[Row], separator: Separator, options: MatrixOptions) -> bool {
    let Some(next) = below.first() else {
        let is_one_task = options.shape.is_some_and(|shape| shape.tasks == 1);
        return separator == Separator::Spaces && options.heading.is_none() && !is_one_task;
    };
    if next.filled_cells().all(is_text) {
        return true;
    }
    if row.filled().len() == 1 {
        // The cell `2 3` holds sizes, and so does `2,3` unless the times have decimal commas.
        return is_text(row.first()) || !below.iter().any(|row| row.first().contains(','));
    }
    // A spreadsheet pads every line to one width, so only what the rows hold tells them apart.
    let is_above_a_column = below.len() > 1 && below.iter().all(|row| row.filled() == (0..1));
    let has_own_width = row.width() != next.width() && row.filled() != next.filled();
    // pandas prints `0 1 2` above rows that start with their numbers.
    let is_a_heading = options.heading == Some(true) || row.first() == "0";
    !is_a_heading && (has_own_width || is_above_a_column)
}
