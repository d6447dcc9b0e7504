//! Reads users' matrices, lengths and machines.
//!
//! No cell that might be a time is dropped, shifted or taken for something else. What is certain
//! is read, and what could be two things is refused with the option that settles it.
//!
//! [`preamble`] passes over titles and the line of sizes, and [`heading`] and [`layout`] tell from
//! the first rows where the names are, by the words in [`labels`]. One of [`wide`], [`long`] and
//! [`flat`] then reads the times, each through [`times`]. [`identical`] has a format of its own.

mod flat;
mod heading;
mod identical;
mod labels;
mod layout;
mod long;
mod machines;
mod preamble;
mod times;
mod wide;

use gridsweep_core::{Error, Result, choices};
use gridsweep_input::{Content, Rows, Source, counted, on_line, transposed};
use layout::Layout;
pub use machines::Machines;
pub(crate) use machines::read_lengths;
use preamble::Preamble;
use times::TimeReader;

use crate::{Problem, Shape};

/// The [revision](gridsweep_input::Remarks::revise) of the rules for reading a matrix.
pub(crate) const REVISION: u32 = 2;

/// The layout is worked out from this many rows, and later rows must fit it.
const SAMPLE_ROWS: usize = 1024;

choices! {
    /// What each row of a file stands for.
    pub enum RowsAre {
        /// Each column is then a machine.
        Tasks = "tasks",
        /// Each column is then a task.
        Machines = "machines",
    }
}

choices! {
    /// What an empty or `NA` cell means.
    #[derive(Default)]
    pub enum Missing {
        /// It is a mistake.
        #[default]
        Refused = "refused",
        /// The task cannot run on that machine.
        Forbidden = "forbidden",
    }
}

/// What the user says of a matrix file. Whatever is `None` must be plain from the file.
#[derive(Debug, Clone, Copy, Default)]
pub struct MatrixOptions {
    /// Its tasks and machines.
    pub shape: Option<Shape>,
    /// Whether its first row, under any title, names the columns.
    pub heading: Option<bool>,
    /// How many leading columns hold names or numbers of rows.
    pub name_columns: Option<usize>,
    /// What its rows stand for.
    pub rows: Option<RowsAre>,
    /// What a cell without a time means.
    pub missing: Missing,
}

/// A matrix, and how it was read.
#[derive(Debug)]
pub struct MatrixFile {
    /// The matrix.
    pub problem: Problem,
    /// One line, such as "512 tasks x 16 machines; names in column 1".
    pub reading: String,
}

/// Reads a matrix from text, gzipped or not, an `.xlsx` workbook or a `.npy` array.
pub fn read_matrix(source: impl Into<Source>, mut options: MatrixOptions) -> Result<MatrixFile> {
    let source = source.into();
    if source.is_in_memory() {
        options.heading.get_or_insert(true);
    }
    source.read(|content| match content {
        Content::Array(array) => flat::read_array(array, options, source.path()),
        cells => read_rows(cells.into_rows()?, options, &source),
    })
}

fn read_rows(mut rows: Rows, options: MatrixOptions, source: &Source) -> Result<MatrixFile> {
    let separator = rows.separator();
    let sample = rows.peek(SAMPLE_ROWS)?;
    if let Some(position) = sample.iter().position(identical::is_header) {
        return identical::read(rows, position, options);
    }
    let preamble = Preamble::find(sample, separator, options)?;
    let body = &sample[preamble.rows..];
    let reader = TimeReader::new(separator, options.missing);
    let above = sample[..preamble.rows].last().filter(|row| !preamble.is_size_line(row));
    let long_form = above.map(|heading| long::Columns::find(heading, &body[0])).transpose()?;

    let mut file = if let Some(columns) = long_form.flatten() {
        long::read(rows.skip(preamble.rows), columns, reader, &preamble)?
    } else if flat::starts_pairs(body, &preamble) {
        flat::read_pairs(rows.skip(preamble.rows + 1), reader, &preamble)?
    } else if !source.is_in_memory() && flat::is_column(body, separator, &preamble) {
        let is_headed_by_number = options.heading == Some(true) && above.is_none();
        let skipped = preamble.rows + usize::from(is_headed_by_number);
        flat::read_column(rows.skip(skipped), reader, &preamble, options, source.path())?
    } else {
        let layout = Layout::find(above, body, separator, &preamble, options)?;
        wide::read(rows.skip(preamble.rows), &layout, reader, &preamble)?
    };
    if let Some(line) = preamble.size_line {
        file.reading += &format!("; sizes on line {line}");
    }
    Ok(file)
}

impl MatrixFile {
    /// Makes a matrix of times that are in the file's order, in `height` rows of `width`.
    fn new(times: Vec<f64>, [height, width]: [usize; 2], rows: RowsAre) -> Result<Self> {
        let problem = match rows {
            RowsAre::Tasks => Problem::new(Shape::new(height, width)?, times)?,
            RowsAre::Machines => {
                Problem::new(Shape::new(width, height)?, transposed(&times, height, width))?
            }
        };
        let mut reading = describe(&problem);
        if rows == RowsAre::Machines {
            reading += "; a row for each machine";
        }
        Ok(Self { problem, reading })
    }

    /// Adds to the line that says what was read.
    fn remark(mut self, remark: &str) -> Self {
        self.reading += &format!("; {remark}");
        self
    }
}

/// A matrix's size in words, with how many of its cells are forbidden.
pub(crate) fn describe(problem: &Problem) -> String {
    let tasks = counted(problem.tasks(), "task");
    let size = format!("{tasks} x {}", counted(problem.machines(), "machine"));
    if !problem.has_forbidden() {
        return size;
    }
    let forbidden = problem.rows().flatten().filter(|time| time.is_infinite()).count();
    format!("{size}; {}", counted(forbidden, "forbidden cell"))
}

impl RowsAre {
    /// The rows and the columns that a file of this shape has.
    fn size(self, shape: Shape) -> [usize; 2] {
        match self {
            Self::Tasks => [shape.tasks, shape.machines],
            Self::Machines => [shape.machines, shape.tasks],
        }
    }
}

/// The error for input that can be read in two ways. It advises giving `flag` the value `if_so` if
/// `cause` is true, and `if_not` otherwise.
fn doubt(line: usize, cause: &str, flag: &str, if_so: &str, if_not: &str) -> Error {
    let key = flag.replace('-', "_");
    let advice =
        format!("give --{flag} {if_so} if so, or --{flag} {if_not} if not (`{key}` in a scenario)");
    on_line(line, cause).advise(advice)
}
