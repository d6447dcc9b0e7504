//! Reads a matrix in any of the layouts in use: one value a line, one row a task, or the pairs of
//! Fanjul-Peyro and Ruiz. [`layout`] tells which from the first rows, and [`shape`] checks the
//! result against what the file and the user declared.

mod layout;
mod shape;

use std::path::Path;

use gridsweep_core::{Result, require};
use gridsweep_input::{Numbers, Rows, Separator, excerpt, in_file, is_total, on_line};
use layout::{Body, Layout, Line};

use crate::{Problem, Shape};

/// Enough rows to see past any title.
const SAMPLE_ROWS: usize = 64;
const SAMPLE_CELLS: usize = 1 << 20;

pub struct MatrixFile {
    pub problem: Problem,
    /// What was assumed, for the user to see.
    pub note: Option<String>,
}

pub fn read_matrix(path: &Path, shape: Option<Shape>) -> Result<MatrixFile> {
    in_file(path, |path| {
        let rows = Rows::open(path)?;
        let separator = rows.separator();
        let mut lines = rows.map(|row| row.map(|row| Line::new(row, separator)));
        let (mut sample, mut cells) = (Vec::new(), 0);
        while sample.len() < SAMPLE_ROWS && cells < SAMPLE_CELLS {
            let Some(line) = lines.next().transpose()? else { break };
            cells += line.cells.len();
            sample.push(line);
        }
        let layout = Layout::recognize(&mut sample, separator, shape)?;
        let mut reader = Reader::new(&layout, separator);
        for line in sample.into_iter().map(Ok).chain(lines) {
            reader.add(&line?)?;
        }
        let Reader { numbers, times, last_line, zero_padded_line, .. } = reader;
        numbers.finish()?;
        shape::settle(times, &layout, last_line, zero_padded_line)
    })
}

struct Reader<'a> {
    layout: &'a Layout,
    numbers: Numbers,
    times: Vec<f64>,
    last_line: usize,
    /// A line such as `52,019`, which is more likely one number than two.
    zero_padded_line: Option<usize>,
}

impl<'a> Reader<'a> {
    fn new(layout: &'a Layout, separator: Separator) -> Self {
        let numbers = Numbers::new(separator);
        Self { layout, numbers, times: Vec::new(), last_line: 0, zero_padded_line: None }
    }

    fn add(&mut self, line: &Line) -> Result<()> {
        let Line { number, cells, .. } = line;
        self.last_line = *number;
        match self.layout.body {
            Body::DecimalCommaColumn => self.push(&cells.join(","), *number)?,
            Body::Pairs { machines } => self.add_pairs(line, machines)?,
            Body::Rows { width, named } => {
                let (names, values) = cells.split_at(usize::from(named));
                self.check_width(line, values.len(), width)?;
                if let Some(name) = names.iter().find(|name| is_total(name)) {
                    let cause = format!("{} looks like a summary, not a task", excerpt(name));
                    return Err(on_line(*number, format!("{cause}; remove the row or rename it")));
                }
                if matches!(values, [_, second] if second.len() > 1 && second.starts_with('0')) {
                    self.zero_padded_line.get_or_insert(*number);
                }
                values.iter().try_for_each(|cell| self.push(cell, *number))?;
            }
        }
        Ok(())
    }

    fn add_pairs(&mut self, line: &Line, machines: usize) -> Result<()> {
        self.check_width(line, line.cells.len(), 2 * machines)?;
        let mut row = vec![None; machines];
        for [machine, time] in line.cells.as_chunks().0 {
            match machine.parse().ok().and_then(|machine: usize| row.get_mut(machine)) {
                Some(slot @ None) => *slot = Some(time),
                _ => {
                    let cause = format!("expected each machine from 0 to {} once", machines - 1);
                    return Err(on_line(
                        line.number,
                        format!("{cause}, found {}", excerpt(machine)),
                    ));
                }
            }
        }
        row.into_iter().flatten().try_for_each(|time| self.push(time, line.number))
    }

    fn check_width(&self, line: &Line, found: usize, expected: usize) -> Result<()> {
        if found == expected {
            return Ok(());
        }
        let counts =
            format!("{found} values, where line {} has {expected}", self.layout.first_line);
        Err(on_line(line.number, format!("{counts}; the matrix is ragged or cut off")))
    }

    fn push(&mut self, cell: &str, line: usize) -> Result<()> {
        require!(
            self.times.len() < Shape::MAX_CELLS,
            "line {line}: the matrix is past the limit of 2^28 cells"
        );
        let time = self.numbers.parse(cell, line, || "a time".to_owned())?;
        require!(time >= 0.0, "line {line}: the time {} is negative", excerpt(cell));
        require!(
            time <= Problem::MAX_TIME,
            "line {line}: {} is past the limit of 1e100",
            excerpt(cell)
        );
        self.times.push(time);
        Ok(())
    }
}
