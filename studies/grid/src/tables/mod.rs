//! An instance as tables. Users, homes, sites and nodes are numbers from 0.

mod cluster;
mod origins;

use std::ops::{Range, RangeInclusive};

pub(crate) use cluster::{read_shares, shares_table};
use gridsweep_core::tables::{MAX_EXACT, Table, Tables};
use gridsweep_core::{Error, Result, Seed};

use crate::failures::{MAX_EVENTS, ProgramFaults};
use crate::instance::Instance;
use crate::world::{MAX_JOBS, MAX_PROCESSORS, MAX_SITES, MAX_TIME, check_duration, serial_time};
use crate::{Failures, Job, Outage, Site, Time, World};

const JOB_COLUMNS: [&str; 13] = [
    "submit",
    "run",
    "width",
    "estimate",
    "user",
    "home",
    "deadline",
    "software",
    "id",
    "was_cut",
    "recorded_wait",
    "account",
    "partition",
];
const SITE_COLUMNS: [&str; 5] = ["processors", "nodes", "speed", "software", "name"];
const SETTINGS: [&str; 7] = [
    "retries",
    "allows_overruns",
    "dropped",
    "fault_rate",
    "fault_seed",
    "is_as_recorded",
    "opening",
];
const ANY_TIME: RangeInclusive<Time> = -MAX_EXACT..=MAX_EXACT;
const ANY_TAGS: RangeInclusive<i64> = 0..=u32::MAX as i64;
const MAX_USER: i64 = (1 << 24) - 1;

type Spells = Vec<Vec<Range<Time>>>;

pub(crate) fn of(instance: &Instance) -> Tables {
    let World { sites, failures, .. } = &instance.world;
    let sites = Table::new("sites")
        .with_wholes("processors", sites.iter().map(|site| site.processors))
        .with_wholes("nodes", sites.iter().map(|site| site.nodes))
        .with_numbers("speed", sites.iter().map(|site| site.speed))
        .with_wholes("software", sites.iter().map(|site| site.software))
        .with_text("name", sites.iter().map(|site| &site.name));
    let faults = failures.program_faults.unwrap_or(ProgramFaults { chance: 0.0, seed: Seed(0) });
    let settings = Table::new("settings")
        .with_wholes("retries", [failures.retries])
        .with_wholes("allows_overruns", [failures.allows_overruns])
        .with_wholes("dropped", [instance.dropped as i64])
        .with_numbers("fault_rate", [faults.chance])
        // A spreadsheet would round so long a number.
        .with_text("fault_seed", [format!("{:#x}", faults.seed.0)])
        .with_wholes("is_as_recorded", [instance.is_as_recorded])
        .with_wholes("opening", [instance.world.opening()]);

    let outages = &failures.outages;
    let nodes = |outage: &Outage| {
        let ranges = outage.nodes.iter().map(|nodes| format!("{}..{}", nodes.start, nodes.end - 1));
        ranges.collect::<Vec<_>>().join(" ")
    };
    let mut tables = vec![
        of_jobs(instance),
        sites,
        settings,
        of_periods("outages", outages.iter().map(|it| (it.site, &it.during)).collect())
            .with_text("nodes", outages.iter().map(nodes)),
    ];
    for (name, spells) in [("broken_links", &failures.cuts), ("slow_spells", &failures.slow_spells)]
    {
        let by_site = spells.iter().enumerate();
        let periods = by_site.flat_map(|(site, spells)| spells.iter().map(move |it| (site, it)));
        tables.push(of_periods(name, periods.collect()));
    }
    tables.push(origins::names_table(&instance.names));
    tables.extend(instance.world.cluster.iter().flat_map(cluster::of));
    tables.retain(|table| table.rows() > 0);
    Tables(tables)
}

fn of_jobs(instance: &Instance) -> Table {
    let jobs = &instance.world.jobs;
    let was_cut = (0..jobs.len()).map(|job| instance.cut.binary_search(&job).is_ok());
    let table = Table::new("jobs")
        .with_wholes("submit", jobs.iter().map(|job| job.submit))
        .with_wholes("run", jobs.iter().map(|job| job.run))
        .with_wholes("width", jobs.iter().map(|job| job.width))
        .with_wholes("estimate", jobs.iter().map(|job| job.estimate))
        .with_wholes("user", jobs.iter().map(|job| job.user))
        .with_wholes("home", jobs.iter().map(|job| job.home))
        .with_numbers("deadline", jobs.iter().map(|job| deadline_number(job.deadline)))
        .with_wholes("software", jobs.iter().map(|job| job.software));
    if instance.origins.is_empty() && instance.cut.is_empty() {
        return table;
    }
    origins::with_columns(table, &instance.origins).with_wholes("was_cut", was_cut)
}

/// A job without a deadline has an infinite one.
pub(crate) fn deadline_number(deadline: Time) -> f64 {
    if deadline == Time::MAX { f64::INFINITY } else { deadline as f64 }
}

fn of_periods(name: &str, periods: Vec<(usize, &Range<Time>)>) -> Table {
    Table::new(name)
        .with_wholes("site", periods.iter().map(|(site, _)| *site as i64))
        .with_wholes("start", periods.iter().map(|(_, during)| during.start))
        .with_wholes("end", periods.iter().map(|(_, during)| during.end))
}

pub(crate) fn read(tables: &Tables) -> Result<Instance> {
    let of_pools = ["jobs", "sites", "settings", "outages", "broken_links", "slow_spells", "names"];
    tables.check_names(&[&of_pools[..], &cluster::TABLES].concat())?;
    let sites = read_sites(tables.get("sites")?)?;
    let table = tables.get("jobs")?.checked(1..=MAX_JOBS, &JOB_COLUMNS)?;
    let jobs = read_jobs(table, sites.len())?;
    let was_cut = wholes_or(table, "was_cut", 0..=1, 0)?;
    let settings = tables.get("settings")?.checked(1..=1, &SETTINGS)?;
    let failures = read_failures(tables, settings, &sites)?;
    check_duration(serial_time(&jobs, &sites, failures.retries))?;
    let mut world = World { jobs, sites: sites.into(), failures, cluster: None };
    if tables.find("cluster").is_some() {
        let opening = wholes_or(settings, "opening", 0..=MAX_EXACT, world.opening())?[0];
        cluster::read(tables, &mut world, opening)?;
    }
    let underway = world.cluster.as_ref().map_or(0, |cluster| cluster.underway.len());
    let mut pairs = world.jobs[underway..].windows(2);
    if let Some(row) = pairs.position(|pair| pair[1].submit < pair[0].submit) {
        let cause = "it comes before the row above; sort the jobs by `submit`";
        return Err(table.fault(underway + row + 1, cause));
    }
    Ok(Instance {
        origins: origins::read(table)?,
        names: origins::read_names(tables.find("names"))?.into(),
        is_as_recorded: wholes_or(settings, "is_as_recorded", 0..=1, 1)?[0] == 1,
        dropped: settings.wholes("dropped", 0..=MAX_EXACT)?[0] as usize,
        cut: (0..was_cut.len()).filter(|&job| was_cut[job] == 1).collect(),
        ..Instance::of(world)
    })
}

/// A column that may be left out.
fn wholes_or(
    table: &Table,
    name: &str,
    range: RangeInclusive<i64>,
    default: i64,
) -> Result<Vec<i64>> {
    if table.has(name) { table.wholes(name, range) } else { Ok(vec![default; table.rows()]) }
}

fn read_sites(table: &Table) -> Result<Vec<Site>> {
    let table = table.checked(1..=MAX_SITES, &SITE_COLUMNS)?;
    let processors = table.wholes("processors", 1..=MAX_PROCESSORS.into())?;
    let nodes = table.wholes("nodes", 1..=MAX_PROCESSORS.into())?;
    let speeds = table.numbers("speed", 1e-9..=1e6)?;
    let software = table.wholes("software", ANY_TAGS)?;
    let mut sites = Vec::new();
    for (row, name) in table.text("name")?.into_iter().enumerate() {
        if nodes[row] > processors[row] {
            return Err(table.fault(row, "it has more nodes than processors"));
        }
        sites.push(Site {
            name,
            processors: processors[row] as u32,
            nodes: nodes[row] as u32,
            speed: speeds[row],
            software: software[row] as u32,
        });
    }
    Ok(sites)
}

fn read_jobs(table: &Table, sites: usize) -> Result<Vec<Job>> {
    let submits = table.wholes("submit", 0..=MAX_EXACT)?;
    let runs = table.wholes("run", 1..=MAX_TIME)?;
    let widths = table.wholes("width", 1..=u32::MAX.into())?;
    let estimates = table.wholes("estimate", 1..=MAX_TIME)?;
    let users = table.wholes("user", 0..=MAX_USER)?;
    let homes = table.wholes("home", 0..=sites as i64 - 1)?;
    let deadlines = table.numbers("deadline", 0.0..=f64::INFINITY)?;
    let software = table.wholes("software", ANY_TAGS)?;
    let job = |row: usize| Job {
        submit: submits[row],
        run: runs[row],
        estimate: estimates[row],
        // Infinity becomes `Time::MAX`, which stands for no deadline.
        deadline: deadlines[row] as Time,
        width: widths[row] as u32,
        user: users[row] as u32,
        home: homes[row] as u32,
        software: software[row] as u32,
    };
    Ok((0..table.rows()).map(job).collect())
}

fn read_failures(tables: &Tables, settings: &Table, sites: &[Site]) -> Result<Failures> {
    let chance = settings.numbers("fault_rate", 0.0..=1.0)?[0];
    let seed = u64::from_str_radix(settings.text("fault_seed")?[0].trim_start_matches("0x"), 16)
        .map_err(|_| settings.fault(0, "`fault_seed` is not a number in hexadecimal"))?;
    let mut outages = Vec::new();
    if let Some(table) = tables.find("outages") {
        let periods = read_periods(table, sites.len(), &["site", "start", "end", "nodes"])?;
        for (row, ((site, during), nodes)) in
            periods.into_iter().zip(table.text("nodes")?).enumerate()
        {
            let nodes =
                read_nodes(&nodes, &sites[site]).map_err(|error| table.fault(row, error))?;
            outages.push(Outage { site, during, nodes });
        }
    }
    Ok(Failures {
        retries: settings.wholes("retries", 0..=1000)?[0] as u32,
        allows_overruns: settings.wholes("allows_overruns", 0..=1)?[0] == 1,
        outages,
        cuts: read_spells(tables.find("broken_links"), sites.len())?,
        slow_spells: read_spells(tables.find("slow_spells"), sites.len())?,
        program_faults: (chance > 0.0).then_some(ProgramFaults { chance, seed: Seed(seed) }),
    })
}

/// Reads a list such as `0..3 7`, whose ranges include both ends.
fn read_nodes(text: &str, site: &Site) -> Result<Vec<Range<u32>>> {
    let range = |word: &str| {
        let (first, last) = word.split_once("..").unwrap_or((word, word));
        let [first, last]: [u32; 2] = [first.parse().ok()?, last.parse().ok()?];
        (first <= last && last < site.nodes).then(|| first..last + 1)
    };
    let ranges: Option<Vec<_>> = text.split(' ').map(range).collect();
    let last = site.nodes - 1;
    let wanted = format!("a list such as `0..3 7`, from 0 to {last}");
    ranges.ok_or_else(|| Error::new(format!("`nodes` is `{text:.40}`, not {wanted}")))
}

/// Each row's site and times.
fn read_periods(
    table: &Table,
    sites: usize,
    columns: &[&str],
) -> Result<Vec<(usize, Range<Time>)>> {
    let table = table.checked(0..=4 * MAX_EVENTS as usize, columns)?;
    let sites = table.wholes("site", 0..=sites as i64 - 1)?;
    let starts = table.wholes("start", ANY_TIME)?;
    let ends = table.wholes("end", ANY_TIME)?;
    if let Some(row) = (0..table.rows()).find(|&row| ends[row] <= starts[row]) {
        return Err(table.fault(row, "it does not end after it starts"));
    }
    Ok((0..table.rows()).map(|row| (sites[row] as usize, starts[row]..ends[row])).collect())
}

fn read_spells(table: Option<&Table>, sites: usize) -> Result<Spells> {
    let Some(table) = table else { return Ok(Vec::new()) };
    let mut spells: Spells = vec![Vec::new(); sites];
    let periods = read_periods(table, sites, &["site", "start", "end"])?;
    for (row, (site, during)) in periods.into_iter().enumerate() {
        if spells[site].last().is_some_and(|earlier| earlier.end > during.start) {
            return Err(table.fault(row, "it starts before its site's last one has ended"));
        }
        spells[site].push(during);
    }
    Ok(spells)
}
