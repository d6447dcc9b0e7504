//! Users' jobs and resources, from tables.

use std::collections::HashSet;
use std::sync::Arc;

use gridsweep_core::{Error, Result, require};
use gridsweep_input::{
    Column, ColumnChoices, PRICE, Record, Remarks, Source, TableFormat, check_amount, excerpt,
    on_line, read_table,
};

use crate::problem::{MAX_AMOUNT, MAX_JOBS, MAX_RESOURCES};
use crate::{Job, Resource};

const NAME: Column = Column::optional("name");
const MEMORY: Column = Column::optional("memory_mb")
    .or_infinite()
    .or(&["ram", "ram_mb", "mem_mb"])
    .hinted_by(&["mem", "ramg", "ramk", "ramm", "ramsize"]);
const LENGTH: Column = Column::required("length_mi").or(&["length", "mi", "cloudlet_length"]);
const DATA: Column = Column::optional("data_mbit")
    .or(&["size_mbit", "mbit"])
    .hinted_by(&["data", "size", "input", "output", "transfer", "bytes"]);
const PRIORITY: Column = Column::optional("priority").or(&["prio"]).hinted_by(&["prio"]);
const SPEED: Column = Column::required("mips").or(&["speed_mips"]);
const BANDWIDTH: Column = Column::optional("bandwidth_mbit_s")
    .or_infinite()
    .or(&["bw", "mbps", "mbit_s", "bandwidth_mbps", "bw_mbps", "bw_mbit_s"])
    .hinted_by(&["band", "bw", "bps", "baud", "network", "link"]);
const STARTUP: Column = Column::optional("startup_s")
    .or(&["startup_sec", "startup_seconds", "startup_time_s"])
    .hinted_by(&["start", "boot", "setup", "latency", "overhead"]);

const JOBS: TableFormat =
    TableFormat { noun: "job", columns: &[LENGTH, MEMORY, DATA, PRIORITY, NAME], limit: MAX_JOBS };
const RESOURCES: TableFormat = TableFormat {
    noun: "resource",
    columns: &[SPEED, PRICE, BANDWIDTH, MEMORY, STARTUP, NAME],
    limit: MAX_RESOURCES,
};
/// The columns of both tables.
pub(crate) const TABLES: &[&[Column]] = &[JOBS.columns, RESOURCES.columns];

impl Job {
    /// The headings of the columns that hold [`Self::values`].
    pub const COLUMNS: [&str; 4] = [LENGTH.name, DATA.name, MEMORY.name, PRIORITY.name];

    /// Its row in a table of jobs.
    pub fn values(&self) -> [f64; 4] {
        [self.length, self.data, self.memory, self.priority]
    }
}

impl Resource {
    /// The headings of the columns that hold [`Self::values`].
    pub const COLUMNS: [&str; 5] =
        [SPEED.name, BANDWIDTH.name, MEMORY.name, STARTUP.name, PRICE.name];

    /// Its row in a table of resources, without its name.
    pub fn values(&self) -> [f64; 5] {
        [self.speed, self.bandwidth, self.memory, self.startup, self.price]
    }
}

/// Checked jobs, in their order of arrival.
pub(crate) struct Jobs {
    pub list: Arc<[Job]>,
    pub names: Arc<[String]>,
}

impl Jobs {
    pub fn read(
        source: &Source,
        choices: &ColumnChoices,
        remarks: &mut Remarks,
        most_memory: f64,
    ) -> Result<Self> {
        let mut names = Vec::new();
        let read_job = |record: &mut Record| {
            let job = Job {
                length: record.number(LENGTH)?.unwrap_or(0.0),
                data: record.number(DATA)?.unwrap_or(0.0),
                memory: record.number(MEMORY)?.unwrap_or(0.0),
                priority: record.number(PRIORITY)?.unwrap_or(0.0),
            };
            let name = record.text(NAME).unwrap_or_default();
            let fits = check_fit(&job, name, names.len(), most_memory);
            names.push(name.to_owned());
            fits.and(checked_job(job)).map_err(|error| on_line(record.line(), error))
        };
        let table = source.read(|it| read_table(it.into_rows()?, JOBS, choices, read_job))?;
        remarks.add_table(source.path(), &table, JOBS.noun);
        Ok(Self { list: table.items.into(), names: names.into() })
    }
}

pub(crate) fn read_resources(
    source: &Source,
    choices: &ColumnChoices,
    remarks: &mut Remarks,
) -> Result<Arc<[Resource]>> {
    let mut names = HashSet::new();
    let read_resource = |record: &mut Record| {
        let usual = Resource::default();
        let mut resource = Resource {
            name: record.text(NAME).unwrap_or_default().to_owned(),
            speed: record.number(SPEED)?.unwrap_or(usual.speed),
            bandwidth: record.number(BANDWIDTH)?.unwrap_or(usual.bandwidth),
            memory: record.number(MEMORY)?.unwrap_or(usual.memory),
            startup: record.number(STARTUP)?.unwrap_or(usual.startup),
            price: record.number(PRICE)?.unwrap_or(usual.price),
        };
        admit(&mut resource, &mut names).map_err(|error| on_line(record.line(), error))?;
        Ok(resource)
    };
    let table = source.read(|it| read_table(it.into_rows()?, RESOURCES, choices, read_resource))?;
    remarks.add_table(source.path(), &table, RESOURCES.noun);
    Ok(table.items.into())
}

pub(crate) fn checked_job(job: Job) -> Result<Job> {
    for (column, amount) in [(LENGTH, job.length), (DATA, job.data), (MEMORY, job.memory)] {
        check_amount(column.name, amount, 0.0, MAX_AMOUNT)?;
    }
    require!(job.priority.is_finite(), "`priority` is not a finite number");
    Ok(job)
}

pub(crate) fn check_fit(job: &Job, name: &str, number: usize, most_memory: f64) -> Result<()> {
    if job.memory > most_memory {
        let name = if name.is_empty() { number.to_string() } else { excerpt(name) };
        let cause = format!("job {name} needs {} MB and fits nowhere", job.memory);
        return Err(Error::new(format!("{cause}; the largest resource has {most_memory} MB")));
    }
    Ok(())
}

/// Checks a resource, and adds its name to those of the resources before it.
pub(crate) fn admit(resource: &mut Resource, names: &mut HashSet<String>) -> Result<()> {
    if resource.name.is_empty() {
        resource.name = names.len().to_string();
    }
    require!(
        names.insert(resource.name.clone()),
        "a plan could not tell two resources named {} apart",
        excerpt(&resource.name)
    );
    let least_rate = 1.0 / MAX_AMOUNT;
    check_amount(SPEED.name, resource.speed, least_rate, MAX_AMOUNT)?;
    check_amount(BANDWIDTH.name, resource.bandwidth, least_rate, f64::INFINITY)?;
    check_amount(MEMORY.name, resource.memory, 0.0, f64::INFINITY)?;
    check_amount(STARTUP.name, resource.startup, 0.0, MAX_AMOUNT)?;
    check_amount(PRICE.name, resource.price, 0.0, MAX_AMOUNT)
}
