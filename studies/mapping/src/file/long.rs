//! The long form: a row for each pair of a task and a machine.

use std::collections::HashMap;

use gridsweep_core::{Error, Result, require};
use gridsweep_input::{Row, excerpt, folded, is_missing, make_room, on_line};

use super::labels::{heads_machines, heads_names, heads_tasks};
use super::preamble::Preamble;
use super::times::{Place, TimeReader};
use super::{MatrixFile, RowsAre};
use crate::Shape;

const TIME_WORDS: [&str; 4] = ["time", "etc", "duration", "seconds"];

/// Where the three columns are.
pub struct Columns {
    task: usize,
    machine: usize,
    time: usize,
    /// How many columns the heading has.
    width: usize,
    /// The headings of any other columns, so that the user can be told that they were not used.
    unused: Vec<String>,
}

impl Columns {
    /// Gives `None` unless the heading is of the long form, and fits the `first` row under it.
    pub fn find(heading: &Row, first: &Row) -> Result<Option<Self>> {
        if heading.width() != first.width() && heading.filled().end != first.filled().end {
            return Ok(None);
        }
        let find = |test: fn(&str) -> bool| -> Vec<usize> {
            heading.filled().filter(|&column| test(heading.cell(column))).collect()
        };
        let tasks = find(heads_tasks);
        let machines = find(heads_machines);
        let times = find(|cell| TIME_WORDS.iter().any(|word| folded(cell).contains(word)));
        let (Some(&task), Some(&machine)) = (tasks.first(), machines.first()) else {
            return Ok(None);
        };
        // `task,cpu,gpu` heads a row for each task.
        if times.is_empty() || (machines.len() > 1 && !heads_names(heading.cell(machine))) {
            return Ok(None);
        }
        let exact = find(|cell| folded(cell) == "time");
        let candidates = if exact.is_empty() { times } else { exact };
        let [time] = candidates[..] else {
            let cause = "several columns could hold the times; head one of them `time`";
            return Err(on_line(heading.line, cause));
        };
        let others = heading.filled().filter(|column| ![task, machine, time].contains(column));
        let unused = others.map(|column| excerpt(heading.cell(column))).collect();
        Ok(Some(Self { task, machine, time, width: heading.filled().end, unused }))
    }
}

/// The names of the tasks, or of the machines, each with its place in the order first seen.
#[derive(Default)]
struct Names(HashMap<String, usize>);

impl Names {
    fn number(&mut self, row: &Row, column: usize) -> Result<usize> {
        let name = row.cell(column);
        require!(!is_missing(name), "{} has no name", Place { line: row.line, column });
        if let Some(&number) = self.0.get(name) {
            return Ok(number);
        }
        let number = self.0.len();
        self.0.insert(name.to_owned(), number);
        Ok(number)
    }

    /// The names in the matrix's order: by value if all are whole numbers, else as first seen.
    fn in_order(self) -> Vec<(String, usize)> {
        let mut names: Vec<(String, usize)> = self.0.into_iter().collect();
        names.sort_unstable_by_key(|&(_, first_seen)| first_seen);
        if names.iter().all(|(name, _)| name.parse::<u64>().is_ok()) {
            names.sort_by_cached_key(|(name, _)| name.parse::<u64>().ok());
        }
        names
    }
}

/// One row, with its task and machine numbered in the order first seen.
struct ListedTime {
    line: usize,
    task: usize,
    machine: usize,
    time: f64,
}

/// Reads the rows under the heading. They may come in any order.
pub fn read(
    rows: impl Iterator<Item = Result<Row>>,
    columns: Columns,
    mut reader: TimeReader,
    preamble: &Preamble,
) -> Result<MatrixFile> {
    let mut tasks = Names::default();
    let mut machines = Names::default();
    let mut entries = Vec::new();
    for row in rows {
        let row = row?;
        let line = row.line;
        require!(
            row.width() >= columns.width && row.filled().end <= columns.width,
            "line {line}: {} values under {} headings",
            row.width(),
            columns.width
        );
        let task = tasks.number(&row, columns.task)?;
        let machine = machines.number(&row, columns.machine)?;
        let shape = Shape::new(tasks.0.len(), machines.0.len()).map_err(|it| on_line(line, it))?;
        let time = reader.read(row.cell(columns.time), Place { line, column: columns.time })?;
        make_room(&mut entries, 1)?;
        entries.push(ListedTime { line, task, machine, time });
        // With more entries than cells, some pair is repeated, and `place` will report its line.
        if entries.len() > shape.cells() {
            break;
        }
    }
    let tasks = tasks.in_order();
    let machines = machines.in_order();
    let size = [tasks.len(), machines.len()];
    let placed = place(&entries, size)?;
    if let Some(shape) = preamble.shape.filter(|&shape| RowsAre::Tasks.size(shape) != size) {
        return Err(preamble.miscount(shape, &format!("{}x{}", size[0], size[1])));
    }

    let mut times = Vec::new();
    make_room(&mut times, placed.len())?;
    for (task, row) in &tasks {
        for (machine, column) in &machines {
            let time = placed[row * machines.len() + column];
            let absent = || {
                let [task, machine] = [task, machine].map(|name| excerpt(name));
                Error::new(format!("task {task} has no time on machine {machine}"))
            };
            times.push(if time.is_nan() { reader.absent(absent)? } else { time });
        }
    }
    reader.finish()?;
    let file = MatrixFile::new(times, size, RowsAre::Tasks)?.remark("a row for each pair");
    if columns.unused.is_empty() {
        return Ok(file);
    }
    Ok(file.remark(&format!("not used: {}", columns.unused.join(", "))))
}

/// Puts each time in its cell, and NaN in those that have none.
fn place(entries: &[ListedTime], [tasks, machines]: [usize; 2]) -> Result<Vec<f64>> {
    let mut times = Vec::new();
    make_room(&mut times, tasks * machines)?;
    times.resize(tasks * machines, f64::NAN);
    for entry in entries {
        let cell = &mut times[entry.task * machines + entry.machine];
        require!(
            cell.is_nan(),
            "line {}: this task already has a time on this machine",
            entry.line
        );
        *cell = entry.time;
    }
    Ok(times)
}
