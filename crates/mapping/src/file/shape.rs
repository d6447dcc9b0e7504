//! Settles a file's size once all of its values are read. Where two readings fit, only a declared
//! size chooses between them.

use gridsweep_core::{Error, Result, require};
use gridsweep_input::{Separator, on_line};

use super::MatrixFile;
use super::layout::{Body, Heading, Layout, counts_up};
use crate::{Problem, Shape};

const BRAUN: Shape = Shape { tasks: 512, machines: 16 };
const GIVE_SHAPE: &str = "give --shape (`shape` in a scenario)";

pub(super) fn settle(
    times: Vec<f64>,
    layout: &Layout,
    last_line: usize,
    zero_padded_line: Option<usize>,
) -> Result<MatrixFile> {
    let (width, named) = match layout.body {
        Body::Rows { width: 1, named: false } | Body::DecimalCommaColumn => {
            return column(times, layout, last_line);
        }
        Body::Rows { width, named } => (width, named),
        Body::Pairs { machines } => (machines, true),
    };
    let table = Table { times, width };
    let problem = match layout.declared {
        Some(shape) => table.fit(shape, layout, last_line)?,
        None => {
            if !named {
                table.refuse_if_ambiguous(layout, zero_padded_line)?;
            }
            Problem::new(Shape::new(table.height(), width)?, table.times)?
        }
    };
    Ok(MatrixFile { problem, note: None })
}

fn column(times: Vec<f64>, layout: &Layout, last_line: usize) -> Result<MatrixFile> {
    let count = times.len();
    let (shape, note) = match layout.declared {
        Some(shape) if shape.cells() == count => (shape, None),
        Some(shape) => return Err(miscount(shape, layout, last_line, &format!("{count}"))),
        None => {
            require!(
                count == BRAUN.cells(),
                "a column of {count} values has no header; {GIVE_SHAPE}, as TASKSxMACHINES"
            );
            (BRAUN, Some(format!("no header, so its {count} values are read as Braun's {BRAUN}")))
        }
    };
    Ok(MatrixFile { problem: Problem::new(shape, times)?, note })
}

fn miscount(shape: Shape, layout: &Layout, last_line: usize, found: &str) -> Error {
    let source = match layout.header {
        Some((_, line)) => format!("the header on line {line} says"),
        None => "the shape given is".to_owned(),
    };
    Error::new(format!(
        "{source} {shape}, which is {} values, but lines {} to {last_line} hold {found}",
        shape.cells(),
        layout.first_line
    ))
}

/// Rows whose first row or first column may turn out not to be times.
struct Table {
    times: Vec<f64>,
    width: usize,
}

impl Table {
    fn height(&self) -> usize {
        self.times.len() / self.width
    }

    fn first_row_is_a_header(&self) -> bool {
        let size = [self.height() - 1, self.width].map(|size| size as f64);
        (2..=3).contains(&self.width) && self.times[..2] == size && size[0] > 0.0
    }

    fn first_row_counts(&self) -> bool {
        counts_up(self.times[..self.width].iter().copied())
    }

    fn first_column_counts(&self) -> bool {
        counts_up(self.times.iter().copied().step_by(self.width))
    }

    fn fit(mut self, shape: Shape, layout: &Layout, last_line: usize) -> Result<Problem> {
        let found = format!("{}, in {} rows of {}", self.times.len(), self.height(), self.width);
        let is_label_row = self.first_row_is_a_header() || self.first_row_counts();
        if self.height() == shape.tasks + 1 && is_label_row && layout.header.is_none() {
            self.times.drain(..self.width);
        }
        if self.width == shape.machines + 1 && self.first_column_counts() {
            self.times = self.times.chunks(self.width).flat_map(|row| &row[1..]).copied().collect();
            self.width -= 1;
        }
        if (self.height(), self.width) != (shape.tasks, shape.machines) {
            return Err(miscount(shape, layout, last_line, &found));
        }
        Problem::new(shape, self.times)
    }

    fn refuse_if_ambiguous(&self, layout: &Layout, zero_padded_line: Option<usize>) -> Result<()> {
        let (height, width, line) = (self.height(), self.width, layout.first_line);
        let whole = |times: &[f64]| times.iter().all(|time| time.fract() == 0.0);
        let doubt = |cause: &str, tasks: usize, machines: usize| {
            let fix = format!("{GIVE_SHAPE}: {tasks}x{machines} if so, {height}x{width} if not");
            Err(on_line(line, format!("{cause}; {fix}")))
        };
        let no_heading = layout.heading == Heading::Absent;
        if no_heading && self.first_row_is_a_header() {
            return doubt("this may be a header, not a task", height - 1, width);
        }
        // Short runs such as `1 2 3` are common in small examples, and are taken as times.
        let data_frame_heading = self.times[0] == 0.0 && (width >= 4 || !whole(&self.times));
        if no_heading && height > 1 && self.first_row_counts() && (data_frame_heading || width >= 8)
        {
            return doubt("this row may number the machines", height - 1, width);
        }
        let telling_height = match layout.heading {
            Heading::UnlikeTheOthers => 3,
            Heading::Absent => 8,
            Heading::LikeTheOthers | Heading::Tasks => usize::MAX,
        };
        if height >= telling_height && self.first_column_counts() {
            return doubt("the first column may number the tasks", height, width - 1);
        }
        let two_integers = layout.separator == Separator::Comma && width == 2 && whole(&self.times);
        let suspect = zero_padded_line.or((height == BRAUN.cells()).then_some(line));
        match suspect.filter(|_| two_integers && no_heading) {
            Some(line) => {
                Err(on_line(line, format!("the comma may be a decimal mark; {GIVE_SHAPE}")))
            }
            None => Ok(()),
        }
    }
}
