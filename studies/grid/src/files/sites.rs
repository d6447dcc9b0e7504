//! Sites, from a table or from Alea's `.machines`.

use std::collections::HashSet;

use gridsweep_core::{Result, require};
use gridsweep_input::{
    Column, ColumnChoices, Numbers, Remarks, Row, Rows, Source, TableFormat, excerpt,
    looks_numeric, on_line, read_table,
};

use crate::Site;
use crate::generate::generate_sites;
use crate::world::{MAX_PROCESSORS, MAX_SITES};

const NAME: Column = Column::optional("name");
const PROCESSORS: Column = Column::required("processors").or(&["procs", "cpus", "cores"]);
const NODES: Column =
    Column::optional("nodes").or(&["node_count", "num_nodes"]).hinted_by(&["node"]);
const SPEED: Column = Column::optional("speed")
    .or(&["relative_speed", "speed_factor", "speed_ratio"])
    .hinted_by(&["speed", "mips", "hz", "rating", "perf", "clock"]);
const SOFTWARE: Column = Column::optional("software");
pub(crate) const SITES_TABLE: TableFormat = TableFormat {
    noun: "site",
    columns: &[PROCESSORS, NODES, SPEED, NAME, SOFTWARE],
    limit: MAX_SITES,
};
/// Tags are the bits of a `u32`, and one bit is kept for software that no site has.
const MAX_TAGS: usize = 31;
/// A speed is a multiple of that of the trace's own machine. One this high is more likely to be in
/// MHz or MIPS.
const UNLIKELY_SPEED: f64 = 100.0;

/// The sites of a scenario.
pub(crate) struct Sites {
    pub list: Vec<Site>,
    /// How many software tags they have between them.
    pub tags: u32,
}

/// A site as a file describes it.
struct Description<'a> {
    name: Option<&'a str>,
    processors: f64,
    nodes: Option<f64>,
    speed: f64,
    software: &'a str,
}

/// The [revision](Remarks::revise) of the rules for reading sites.
const REVISION: u32 = 2;

/// The names and the software tags of the sites so far.
#[derive(Default)]
struct Seen {
    names: HashSet<String>,
    tags: Vec<String>,
}

pub(crate) fn read_sites(
    source: &Source,
    choices: &ColumnChoices,
    remarks: &mut Remarks,
) -> Result<Sites> {
    remarks.revise(REVISION);
    let mut seen = Seen::default();
    let path = source.path();
    let list = source.read(|content| {
        let mut rows = content.into_rows()?;
        if rows.peek(MAX_SITES)?.iter().find(|row| !is_comment(row)).is_some_and(is_machine) {
            let mut sites = read_machines(rows, &mut seen)?;
            // Alea takes a trace's run times to be those on the fastest cluster, so that cluster
            // gets a speed of 1.
            let fastest = sites.iter().map(|site| site.speed).fold(0.0, f64::max);
            for site in &mut sites {
                site.speed /= fastest;
            }
            return Ok(sites);
        }
        let table = read_table(rows, SITES_TABLE, choices, |record| {
            let description = Description {
                processors: record.number(PROCESSORS)?.unwrap_or_default(),
                nodes: record.number(NODES)?,
                speed: record.number(SPEED)?.unwrap_or(1.0),
                name: record.text(NAME),
                software: record.text(SOFTWARE).unwrap_or_default(),
            };
            seen.site(description).map_err(|error| on_line(record.line(), error))
        })?;
        remarks.add_table(path, &table, SITES_TABLE.noun);
        Ok(table.items)
    })?;
    if list.iter().all(|site| site.speed >= UNLIKELY_SPEED) {
        let advice = "if they are MHz or MIPS, scale them to about 1";
        remarks.note(path, format!("run times are divided by these speeds; {advice}"));
    }
    Ok(Sites { list, tags: seen.tags.len() as u32 })
}

/// Alea starts a comment with a semicolon.
fn is_comment(row: &Row) -> bool {
    row.first().starts_with(';')
}

/// Whether a row has an id, a name, nodes, processors a node and a speed. More may follow.
fn is_machine(row: &Row) -> bool {
    [0, 2, 3, 4].into_iter().all(|column| looks_numeric(row.cell(column)))
}

/// Reads Alea's list.
fn read_machines(rows: Rows, seen: &mut Seen) -> Result<Vec<Site>> {
    let mut numbers = Numbers::new(rows.separator());
    let mut sites = Vec::new();
    for row in rows {
        let row = row?;
        let line = row.line;
        if is_comment(&row) {
            continue;
        }
        require!(
            is_machine(&row),
            "line {line}: expected an id, a name, nodes, processors a node and a speed"
        );
        require!(sites.len() < MAX_SITES, "line {line}: past the limit of {MAX_SITES} sites");
        let mut number =
            |column| numbers.parse(row.cell(column), line, format_args!("field {}", column + 1));
        let nodes = number(2)?;
        let description = Description {
            name: Some(row.cell(1)),
            processors: nodes * number(3)?,
            nodes: Some(nodes),
            speed: number(4)?,
            software: "",
        };
        sites.push(seen.site(description).map_err(|error| on_line(line, error))?);
    }
    numbers.finish()?;
    Ok(sites)
}

impl Seen {
    /// Checks a description, and makes the next site of it.
    fn site(&mut self, description: Description) -> Result<Site> {
        let Description { name, processors, nodes, speed, software } = description;
        let is_count =
            |count: f64, most: f64| count.fract() == 0.0 && (1.0..=most).contains(&count);
        require!(
            is_count(processors, MAX_PROCESSORS.into()),
            "a site has a whole number of processors from 1 to 2^24, not {processors}"
        );
        require!(
            nodes.is_none_or(|nodes| is_count(nodes, processors)),
            "the nodes must be a whole number from 1 to the site's {processors} processors"
        );
        require!((1e-3..=1e6).contains(&speed), "a speed is from 0.001 to 1000000, not {speed}");
        let name = name.map_or(self.names.len().to_string(), str::to_owned);
        require!(self.names.insert(name.clone()), "two sites are named {}", excerpt(&name));
        let usual = generate_sites(1, processors as u32, 1.0).remove(0);
        Ok(Site {
            name,
            processors: usual.processors,
            nodes: nodes.map_or(usual.nodes, |nodes| nodes as u32),
            speed,
            software: self.bits_of(software)?,
        })
    }

    /// A bit for each of these software tags.
    fn bits_of(&mut self, tags: &str) -> Result<u32> {
        let mut bits = 0;
        for tag in tags.to_lowercase().split([' ', ',', ';', '|']).filter(|tag| !tag.is_empty()) {
            let bit = self.tags.iter().position(|known| known == tag).unwrap_or(self.tags.len());
            require!(bit < MAX_TAGS, "past the limit of {MAX_TAGS} software tags");
            if bit == self.tags.len() {
                self.tags.push(tag.to_owned());
            }
            bits |= 1 << bit;
        }
        Ok(bits)
    }
}
