//! Users' jobs and resources, from CSV.

use std::collections::HashSet;
use std::path::Path;

use gridsweep_core::{Result, require};
use gridsweep_input::{Column, excerpt, in_file, read_table};

use crate::problem::{MAX_AMOUNT, MAX_JOBS, MAX_RESOURCES};
use crate::{Job, Resource};

const NAME: Column = Column::optional("name");
const MEMORY: Column = Column::optional("memory_mb");
const LENGTH: Column = Column::required("length_mi");
const DATA: Column = Column::optional("data_mbit");
const PRIORITY: Column = Column::optional("priority");
const SPEED: Column = Column::required("mips");
const BANDWIDTH: Column = Column::optional("bandwidth_mbit_s");
const STARTUP: Column = Column::optional("startup_s");
const PRICE: Column = Column::optional("price_per_s");

/// The jobs and their names. None may need more than `most_memory`.
pub(crate) fn read_jobs(path: &Path, most_memory: f64) -> Result<(Vec<Job>, Vec<String>)> {
    let mut names = Vec::new();
    let jobs = in_file(path, |path| {
        read_table(path, &[LENGTH, DATA, MEMORY, PRIORITY, NAME], "job", MAX_JOBS, |record| {
            let mut amount =
                |column| record.amount(column, 0.0, MAX_AMOUNT).map(Option::unwrap_or_default);
            let (length, data, memory) = (amount(LENGTH)?, amount(DATA)?, amount(MEMORY)?);
            require!(
                memory <= most_memory,
                "line {}: job {} needs {memory} MB and fits nowhere; the largest resource has {most_memory} MB",
                record.line,
                record.text(NAME).map_or(names.len().to_string(), excerpt)
            );
            names.push(record.text(NAME).unwrap_or_default().to_owned());
            Ok(Job {
                length,
                data,
                memory,
                priority: record.number(PRIORITY)?.unwrap_or(0.0) + 0.0,
            })
        })
    })?;
    Ok((jobs, names))
}

pub(crate) fn read_resources(path: &Path) -> Result<Vec<Resource>> {
    let mut names = HashSet::new();
    in_file(path, |path| {
        read_table(
            path,
            &[SPEED, BANDWIDTH, MEMORY, STARTUP, PRICE, NAME],
            "resource",
            MAX_RESOURCES,
            |record| {
                let name = record.text(NAME).map_or(names.len().to_string(), str::to_owned);
                require!(
                    names.insert(name.clone()),
                    "line {}: a plan could not tell two resources named {} apart",
                    record.line,
                    excerpt(&name)
                );
                let mut amount = |column, least, missing| {
                    record.amount(column, least, MAX_AMOUNT).map(|it| it.unwrap_or(missing))
                };
                Ok(Resource {
                    name,
                    speed: amount(SPEED, 1.0 / MAX_AMOUNT, 0.0)?,
                    bandwidth: amount(BANDWIDTH, 1.0 / MAX_AMOUNT, f64::INFINITY)?,
                    memory: amount(MEMORY, 0.0, f64::INFINITY)?,
                    startup: amount(STARTUP, 0.0, 0.0)?,
                    price: amount(PRICE, 0.0, 0.0)?,
                })
            },
        )
    })
}
