//! The library's values on their way to Python, and tables on their way back.

use gridsweep::core::Metric;
use gridsweep::core::tables::{Column, Layout, Table, Tables};
use gridsweep::{TableView, table_from_csv};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;

pub type Floats<'py> = Bound<'py, PyArray1<f64>>;
pub type Integers<'py> = Bound<'py, PyArray1<i64>>;

/// Each metric's name with its value, in the study's order.
pub type NamedValues = Vec<(String, Option<f64>)>;

/// Each table's name, and its CSV.
pub type CsvTables = Vec<(String, PyBackedBytes)>;

/// A table on its way to polars.
#[derive(IntoPyObject)]
pub struct TableData {
    columns: Vec<String>,
    /// An array with an object for each row.
    json: Vec<u8>,
}

impl TableData {
    pub fn of(table: &TableView) -> Self {
        let mut json = Vec::new();
        table.write_json(&mut json).expect("writing to memory");
        Self { columns: table.columns().into_iter().map(str::to_owned).collect(), json }
    }
}

pub fn named_metrics(metrics: &[Metric], values: &[Option<f64>]) -> NamedValues {
    metrics.iter().map(|metric| metric.name.to_string()).zip(values.iter().copied()).collect()
}

pub fn indices<'py>(py: Python<'py>, values: &[usize]) -> Integers<'py> {
    PyArray1::from_iter(py, values.iter().map(|&index| index as i64))
}

pub fn read_tables(tables: &CsvTables) -> gridsweep::Result<Tables> {
    let tables = tables.iter().map(|(name, csv)| table_from_csv(name, csv[..].into()));
    Ok(Tables(tables.collect::<gridsweep::Result<_>>()?))
}

/// A dict of arrays, and of dicts of arrays.
pub fn tables_dict(py: Python, tables: Tables) -> PyResult<Bound<PyDict>> {
    let dict = PyDict::new(py);
    for table in tables.0 {
        dict.set_item(table.name.clone(), table_object(py, table)?)?;
    }
    Ok(dict)
}

fn table_object(py: Python, table: Table) -> PyResult<Bound<PyAny>> {
    let layout = table.layout;
    let columns = PyDict::new(py);
    for (name, column) in table.into_columns() {
        let array = match column {
            Column::Wholes(values) => values.into_pyarray(py).into_any(),
            Column::Numbers(values) => values.into_pyarray(py).into_any(),
            Column::Text(texts) => py.import("numpy")?.call_method1("array", (texts, "object"))?,
        };
        match layout {
            Layout::Columns => columns.set_item(name, array)?,
            Layout::Matrix(width) => return array.call_method1("reshape", (-1, width)),
            Layout::List | Layout::Single => return Ok(array),
        }
    }
    Ok(columns.into_any())
}
