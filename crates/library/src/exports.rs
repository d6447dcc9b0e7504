//! The files that can be written from a solved instance. Each replaces an older one whole, or not
//! at all.

use std::fs;
use std::path::{Path, PathBuf};

use gridsweep_analysis::{Cell, write_csv};
use gridsweep_core::tables::{Column, Tables};
use gridsweep_core::{Chart, Error, ErrorKind, Result, Study, Value, require};
use gridsweep_grid::GridStudy;
use gridsweep_grouping::Grouping;
use gridsweep_mapping::Mapping;
use gridsweep_report::{ImageFormat, draw_charts};
use gridsweep_store::replace_file;
use serde::Serialize;

use crate::{Answer, Solved};

/// The extensions of well-known formats. Writing another format under one of them would mislead.
const FORMATS: [&str; 9] = ["parquet", "gz", "xlsx", "toml", "py", "json", "csv", "pdf", "svg"];

/// Refuses a path whose extension is that of a well-known format other than `extension`.
pub fn require_format(path: &Path, extension: &str) -> Result<()> {
    let given = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    require!(
        given == extension || !FORMATS.contains(&&*given),
        "{} would be written as {}; name it .{extension}",
        path.display(),
        extension.to_uppercase()
    );
    Ok(())
}

/// Refuses an output that is one of the inputs, under any name.
pub fn spare_inputs(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    require!(
        !inputs.iter().any(|input| same_file::is_same_file(input, output).unwrap_or(false)),
        "{} is an input, and would be overwritten; choose another name",
        output.display()
    );
    Ok(())
}

/// Writes each table as a CSV file, into a folder that is new or empty.
pub fn write_tables(tables: &Tables, folder: &Path) -> Result<()> {
    require_unused(folder)?;
    fs::create_dir_all(folder).map_err(|error| {
        Error::new(format!("cannot make {}: {error}", folder.display())).with_kind(ErrorKind::Io)
    })?;
    for table in &tables.0 {
        let (names, columns): (Vec<String>, Vec<&Column>) =
            table.columns().iter().map(|(name, column)| (name.clone(), column)).unzip();
        let cell = |column: &Column, row: usize| match column {
            Column::Numbers(values) => number_cell(values[row]),
            Column::Wholes(values) => Cell::Whole(values[row]),
            Column::Text(values) => Cell::from(values[row].as_str()),
        };
        let rows = (0..table.rows()).map(|row| columns.iter().map(|it| cell(it, row)).collect());
        let path = folder.join(format!("{}.csv", table.name));
        replace_file(&path, |file| write_csv(file, &names, rows))?;
    }
    Ok(())
}

/// Refuses a path that holds anything. An old table there would become part of the instance.
pub(crate) fn require_unused(folder: &Path) -> Result<()> {
    let is_empty = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    require!(
        is_empty || folder.symlink_metadata().is_err(),
        "{} exists, and is not an empty folder; choose another name",
        folder.display()
    );
    Ok(())
}

impl Solved {
    /// Draws each algorithm's plan, in the format that the path's extension names. The instance
    /// must have been solved with `Wants::chart` set.
    pub fn write_plot(&self, path: &Path) -> Result<()> {
        let image = self.plot(ImageFormat::of(path)?)?;
        replace_file(path, |file| file.write_all(&image))
    }

    /// The same drawing, in memory.
    pub fn plot(&self, format: ImageFormat) -> Result<Vec<u8>> {
        let mut charts: Vec<(&str, Chart)> = Vec::new();
        for Answer { algorithm, outcome } in &self.answers {
            let chart = outcome.detail.as_ref().and_then(|detail| detail.chart());
            charts.push((algorithm, chart.ok_or_else(|| Error::new("no chart was asked for"))?));
        }
        let charts: Vec<_> = charts.iter().map(|(title, chart)| (*title, chart)).collect();
        draw_charts(&charts, format)
    }

    /// For the mapping study, writes the best plan with the proof of its lower bound, as JSON.
    pub fn write_certificate(&self, path: &Path) -> Result<()> {
        let best = self.best();
        let certificate = self.plan::<Mapping>(best, "certificate")?.certificate();
        let certificate = certificate.ok_or_else(|| Error::new("no lower bound was computed"))?;
        let signed = WithAlgorithm { fields: certificate, algorithm: &best.algorithm };
        replace_file(path, |file| {
            serde_json::to_writer(&mut *file, &signed)?;
            writeln!(file)
        })
    }

    /// For the mapping study, writes the instance's matrix as CSV.
    pub fn write_matrix(&self, path: &Path) -> Result<()> {
        let problem = &self.plan::<Mapping>(&self.answers[0], "matrix")?.problem;
        let mut columns = vec!["task".to_owned()];
        columns.extend((0..problem.machines()).map(|machine| format!("m{machine}")));
        let rows = problem.rows().enumerate().map(|(task, times)| {
            let mut row = vec![Cell::from(format!("t{task}"))];
            row.extend(times.iter().map(|&time| number_cell(time)));
            row
        });
        replace_file(path, |file| write_csv(file, &columns, rows))
    }

    /// For the grouping study, writes the best plan as CSV, with a row for each job.
    pub fn write_groups(&self, path: &Path) -> Result<()> {
        write_records(path, self.plan::<Grouping>(self.best(), "groups")?.records())
    }

    /// For the grid study, writes each job's record under each policy, as CSV.
    pub fn write_jobs(&self, path: &Path) -> Result<()> {
        let mut of_each = Vec::new();
        for answer in &self.answers {
            let records = self.plan::<GridStudy>(answer, "records of jobs")?.records();
            of_each
                .push(records.map(|fields| WithAlgorithm { fields, algorithm: &answer.algorithm }));
        }
        write_records(path, of_each.into_iter().flatten())
    }

    /// An answer's decisions, in the type of the study `S`. If the instance is of another study,
    /// the error says that its study has no such thing as `wanted`.
    fn plan<'a, S: Study>(&self, answer: &'a Answer, wanted: &str) -> Result<&'a S::Detail> {
        require!(
            self.study.name == S::about().name,
            "the {} study has no {wanted}",
            self.study.name
        );
        answer.detail::<S>().ok_or_else(|| Error::new("no plan was asked for"))
    }
}

/// A record's fields, followed by the label of the algorithm that produced it.
#[derive(Serialize)]
struct WithAlgorithm<'a, T> {
    #[serde(flatten)]
    fields: T,
    algorithm: &'a str,
}

/// A numeric cell cannot show infinity, so that is written as text.
fn number_cell(number: f64) -> Cell {
    if number.is_finite() { Cell::from(number) } else { Cell::from("inf") }
}

/// Writes structs as CSV, with a column for each field.
fn write_records(path: &Path, records: impl Iterator<Item = impl Serialize>) -> Result<()> {
    let mut objects = records.map(fields_of).peekable();
    let columns: Vec<String> =
        objects.peek().iter().flat_map(|first| first.keys().cloned()).collect();
    let rows = objects.map(|object| object.into_values().map(cell_of).collect());
    replace_file(path, |file| write_csv(file, &columns, rows))
}

fn fields_of(record: impl Serialize) -> serde_json::Map<String, serde_json::Value> {
    match serde_json::to_value(record) {
        Ok(serde_json::Value::Object(fields)) => fields,
        _ => unreachable!("a record is a struct of plain values"),
    }
}

fn cell_of(value: serde_json::Value) -> Cell {
    serde_json::from_value::<Value>(value).ok().as_ref().into()
}
