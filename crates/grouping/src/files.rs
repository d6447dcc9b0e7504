//! Users' jobs and resources, from tables or from memory. Both are held to the same limits.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use gridsweep_core::{Error, Result, require};
use gridsweep_input::{
    Column, ColumnChoices, Record, Remarks, Rows, TableFormat, check_amount, excerpt, in_file,
    on_line, read_table,
};

use crate::problem::{MAX_AMOUNT, MAX_JOBS, MAX_RESOURCES};
use crate::{Job, Resource};

const NAME: Column = Column::optional("name");
const MEMORY: Column = Column::optional("memory_mb")
    .or(&["ram", "ram_mb", "mem_mb"])
    .hinted_by(&["mem", "ramg", "ramk", "ramm", "ramsize"]);
const LENGTH: Column = Column::required("length_mi").or(&["length", "mi", "cloudlet_length"]);
const DATA: Column = Column::optional("data_mbit")
    .or(&["size_mbit", "mbit"])
    .hinted_by(&["data", "size", "input", "output", "transfer", "bytes"]);
const PRIORITY: Column = Column::optional("priority").or(&["prio"]).hinted_by(&["prio"]);
const SPEED: Column = Column::required("mips").or(&["speed_mips"]);
const BANDWIDTH: Column = Column::optional("bandwidth_mbit_s")
    .or(&["bw", "mbps", "mbit_s", "bandwidth_mbps", "bw_mbps", "bw_mbit_s"])
    .hinted_by(&["band", "bw", "bps", "baud", "network", "link"]);
const STARTUP: Column = Column::optional("startup_s")
    .or(&["startup_sec", "startup_seconds", "startup_time_s"])
    .hinted_by(&["start", "boot", "setup", "latency", "overhead"]);
const PRICE: Column = Column::optional("price_per_s")
    .or(&["cost_per_s", "price_per_sec", "cost_per_sec", "price_per_second", "cost_per_second"])
    .hinted_by(&["price", "cost"]);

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

/// Checked jobs. [`Inputs::provide`](gridsweep_core::Inputs::provide) takes them for `jobs_file`.
#[derive(Debug, Clone)]
pub struct Jobs {
    pub(crate) list: Arc<[Job]>,
    /// A name for each job, or no names at all.
    pub(crate) names: Arc<[String]>,
}

impl Jobs {
    /// Checks jobs, in their order of arrival. `names` has one for each, or is empty.
    pub fn new(mut jobs: Vec<Job>, names: Vec<String>) -> Result<Self> {
        check_count(jobs.len(), JOBS)?;
        require!(
            names.is_empty() || names.len() == jobs.len(),
            "there are {} names for {} jobs",
            names.len(),
            jobs.len()
        );
        for (number, job) in jobs.iter_mut().enumerate() {
            *job = checked_job(*job).map_err(|error| error.at(format_args!("job {number}")))?;
        }
        Ok(Self { list: jobs.into(), names: names.into() })
    }

    pub(crate) fn read(
        path: &Path,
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
        let table = in_file(path, |path| read_table(Rows::open(path)?, JOBS, choices, read_job))?;
        remarks.add_table(path, &table, JOBS.noun);
        Ok(Self { list: table.items.into(), names: names.into() })
    }

    /// Checks that no job needs more than `most_memory`.
    pub(crate) fn check_fit(&self, most_memory: f64) -> Result<()> {
        for (number, job) in self.list.iter().enumerate() {
            check_fit(job, self.names.get(number).map_or("", String::as_str), number, most_memory)?;
        }
        Ok(())
    }
}

/// Checked resources. [`Inputs::provide`](gridsweep_core::Inputs::provide) takes them for
/// `resources_file`.
#[derive(Debug, Clone)]
pub struct Resources(pub(crate) Arc<[Resource]>);

impl Resources {
    /// Checks resources. One with an empty name is named by its number.
    pub fn new(mut resources: Vec<Resource>) -> Result<Self> {
        check_count(resources.len(), RESOURCES)?;
        let mut names = HashSet::new();
        for (number, resource) in resources.iter_mut().enumerate() {
            admit(resource, &mut names).map_err(|it| it.at(format_args!("resource {number}")))?;
        }
        Ok(Self(resources.into()))
    }

    pub(crate) fn read(
        path: &Path,
        choices: &ColumnChoices,
        remarks: &mut Remarks,
    ) -> Result<Self> {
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
        let table =
            in_file(path, |path| read_table(Rows::open(path)?, RESOURCES, choices, read_resource))?;
        remarks.add_table(path, &table, RESOURCES.noun);
        Ok(Self(table.items.into()))
    }
}

fn check_count(count: usize, TableFormat { noun, limit, .. }: TableFormat) -> Result<()> {
    require!((1..=limit).contains(&count), "there are {count} {noun}s, and must be 1 to {limit}");
    Ok(())
}

fn checked_job(Job { length, data, memory, priority }: Job) -> Result<Job> {
    for (column, amount) in [(LENGTH, length), (DATA, data), (MEMORY, memory)] {
        check_amount(column.name, amount, 0.0, MAX_AMOUNT)?;
    }
    require!(priority.is_finite(), "`priority` is not a finite number");
    // Adding zero turns -0 into 0, since the two would otherwise sort apart.
    Ok(Job {
        length: length + 0.0,
        data: data + 0.0,
        memory: memory + 0.0,
        priority: priority + 0.0,
    })
}

fn check_fit(job: &Job, name: &str, number: usize, most_memory: f64) -> Result<()> {
    if job.memory > most_memory {
        let name = if name.is_empty() { number.to_string() } else { excerpt(name) };
        let cause = format!("job {name} needs {} MB and fits nowhere", job.memory);
        return Err(Error::new(format!("{cause}; the largest resource has {most_memory} MB")));
    }
    Ok(())
}

/// Checks a resource, and adds its name to those of the resources before it.
fn admit(resource: &mut Resource, names: &mut HashSet<String>) -> Result<()> {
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
