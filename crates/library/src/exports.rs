//! The files that can be written from a solved instance. Each replaces an older one whole, or not
//! at all.

use std::fs;
use std::path::{Path, PathBuf};

use gridsweep_analysis::{Cell, write_csv};
use gridsweep_core::tables::{Column, Layout, Table, Tables};
use gridsweep_core::{Chart, Error, ErrorKind, Result, Value, require};
use gridsweep_report::{Audience, ImageFormat, draw_charts};
use gridsweep_store::replace_file;
use serde_json::value::RawValue;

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
        write_table(&table.spread(), &folder.join(format!("{}.csv", table.name)))?;
    }
    Ok(())
}

/// Writes an instance's first table, which must be a matrix, with a name for each row.
pub(crate) fn write_matrix(tables: &Tables, path: &Path) -> Result<()> {
    let matrix = &tables.0[0];
    require!(matches!(matrix.layout, Layout::Matrix(_)), "this study has no matrix; use --export");
    let names = Column::Text((0..matrix.rows()).map(|row| format!("t{row}")).collect());
    write_table(&matrix.spread().into_owned().with_at(0, "task", names), path)
}

fn write_table(table: &Table, path: &Path) -> Result<()> {
    let (names, columns): (Vec<String>, Vec<&Column>) =
        table.columns().iter().map(|(name, column)| (name.clone(), column)).unzip();
    let cell = |column: &Column, row: usize| match column {
        // A numeric cell cannot show infinity.
        Column::Numbers(values) if values[row].is_infinite() => Cell::from(column.text(row)),
        Column::Numbers(values) => Cell::from(values[row]),
        Column::Wholes(values) => Cell::Whole(values[row]),
        Column::Text(values) => Cell::from(values[row].as_str()),
    };
    let rows = (0..table.rows()).map(|row| columns.iter().map(|it| cell(it, row)).collect());
    replace_file(path, |file| write_csv(file, &names, rows))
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
        self.plot_for(Audience::Screen, format)
    }

    pub(crate) fn plot_for(&self, audience: Audience, format: ImageFormat) -> Result<Vec<u8>> {
        let mut charts: Vec<(&str, Chart)> = Vec::new();
        for Answer { algorithm, outcome } in &self.answers {
            let chart = outcome.detail.as_ref().and_then(|detail| detail.chart());
            charts.push((
                algorithm,
                chart.ok_or_else(|| Error::new("there is no chart of its plans"))?,
            ));
        }
        let charts: Vec<_> = charts.iter().map(|(title, chart)| (*title, chart)).collect();
        draw_charts(&charts, audience, format)
    }

    /// Writes the best plan with the proof of its lower bound, as JSON.
    pub fn write_certificate(&self, path: &Path) -> Result<()> {
        let best = self.best();
        let certificate = best.plan()?.certificate();
        let certificate = certificate.ok_or_else(|| Error::new("it has no certificate"))?;
        let mut fields = fields_of(&certificate.value);
        fields.insert("algorithm".to_owned(), best.algorithm.as_str().into());
        replace_file(path, |file| writeln!(file, "{}", serde_json::Value::from(fields)))
    }

    /// Writes the best plan as CSV, with a row for each job.
    pub fn write_best_records(&self, path: &Path) -> Result<()> {
        write_records(path, each_record(&self.best().records()?))
    }

    /// Writes each job's record under each algorithm, as CSV.
    pub fn write_all_records(&self, path: &Path) -> Result<()> {
        let of_each = self.answers.iter().map(Answer::records).collect::<Result<Vec<_>>>()?;
        let records = self.answers.iter().zip(&of_each).flat_map(|(answer, records)| {
            each_record(records).map(|mut fields| {
                fields.insert("algorithm".to_owned(), answer.algorithm.as_str().into());
                fields
            })
        });
        write_records(path, records)
    }
}

type Fields = serde_json::Map<String, serde_json::Value>;

fn fields_of(object: &RawValue) -> Fields {
    serde_json::from_str(object.get()).expect("it is an object")
}

fn each_record(records: &RawValue) -> impl Iterator<Item = Fields> {
    let objects: Vec<&RawValue> = serde_json::from_str(records.get()).expect("it is an array");
    objects.into_iter().map(fields_of)
}

/// Writes records as CSV, with a column for each field.
fn write_records(path: &Path, records: impl Iterator<Item = Fields>) -> Result<()> {
    let mut records = records.peekable();
    let columns: Vec<String> =
        records.peek().iter().flat_map(|first| first.keys().cloned()).collect();
    let rows = records.map(|fields| fields.into_values().map(cell_of).collect());
    replace_file(path, |file| write_csv(file, &columns, rows))
}

fn cell_of(value: serde_json::Value) -> Cell {
    serde_json::from_value::<Option<Value>>(value).ok().flatten().as_ref().into()
}
