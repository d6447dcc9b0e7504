//! Sites, from a CSV or from Alea's `.machines`.

use std::collections::HashSet;
use std::path::Path;

use gridsweep_core::{Result, require};
use gridsweep_input::{Column, Numbers, Row, Rows, excerpt, in_file, looks_numeric, read_table};

use crate::Site;
use crate::generate::generate_sites;
use crate::world::{MAX_PROCESSORS, MAX_SITES};

const NAME: Column = Column::optional("name");
const PROCESSORS: Column = Column::required("processors");
const NODES: Column = Column::optional("nodes");
const SPEED: Column = Column::optional("speed");
const SOFTWARE: Column = Column::optional("software");
/// One more bit stands for software that no site has.
const MAX_TAGS: usize = 31;

#[derive(Default)]
struct Sites {
    sites: Vec<Site>,
    names: HashSet<String>,
    tags: Vec<String>,
}

/// The sites, and how many software tags they have between them.
pub(crate) fn read_sites(path: &Path) -> Result<(Vec<Site>, u32)> {
    let mut sites = Sites::default();
    in_file(path, |path| {
        let rows = Rows::open(path)?;
        let mut numbers = Numbers::new(rows.separator());
        let mut rows = rows
            .filter(|row| !row.as_ref().is_ok_and(|row| row.cells[0].starts_with(';')))
            .peekable();
        if rows.peek().is_some_and(|row| row.as_ref().is_ok_and(is_machine)) {
            rows.try_for_each(|row| sites.add_machine(&row?, &mut numbers))?;
            return numbers.finish();
        }
        let added = read_table(
            path,
            &[PROCESSORS, NODES, SPEED, NAME, SOFTWARE],
            "site",
            MAX_SITES,
            |record| {
                let (processors, nodes, speed) = (
                    record.number(PROCESSORS)?.unwrap_or_default(),
                    record.number(NODES)?,
                    record.number(SPEED)?,
                );
                sites.add(
                    record.line,
                    record.text(NAME),
                    processors,
                    nodes,
                    speed.unwrap_or(1.0),
                    record.text(SOFTWARE).unwrap_or_default(),
                )
            },
        );
        added.map(drop)
    })?;
    Ok((sites.sites, sites.tags.len() as u32))
}

/// Id, name, nodes, processors a node, speed, and more that is not used.
fn is_machine(row: &Row) -> bool {
    row.cells.len() >= 5 && [0, 2, 3, 4].iter().all(|&at| looks_numeric(&row.cells[at]))
}

impl Sites {
    fn add_machine(&mut self, row: &Row, numbers: &mut Numbers) -> Result<()> {
        require!(
            is_machine(row),
            "line {}: expected an id, a name, nodes, processors a node and a speed",
            row.line
        );
        require!(
            self.sites.len() < MAX_SITES,
            "line {}: past the limit of {MAX_SITES} sites",
            row.line
        );
        let mut number =
            |at: usize| numbers.parse(&row.cells[at], row.line, || format!("field {}", at + 1));
        let nodes = number(2)?;
        self.add(row.line, Some(&row.cells[1]), nodes * number(3)?, Some(nodes), number(4)?, "")
    }

    fn add(
        &mut self,
        line: usize,
        name: Option<&str>,
        processors: f64,
        nodes: Option<f64>,
        speed: f64,
        tags: &str,
    ) -> Result<()> {
        let is_count =
            |count: f64, most: f64| count.fract() == 0.0 && (1.0..=most).contains(&count);
        require!(
            is_count(processors, MAX_PROCESSORS.into()),
            "line {line}: a site has a whole number of processors from 1 to 2^24, not {processors}"
        );
        require!(
            nodes.is_none_or(|nodes| is_count(nodes, processors)),
            "line {line}: the nodes must be a whole number from 1 to the site's {processors} processors"
        );
        require!(
            (1e-3..=1e6).contains(&speed),
            "line {line}: a speed is from 0.001 to 1000000, not {speed}"
        );
        let name = name.map_or(self.sites.len().to_string(), str::to_owned);
        require!(
            self.names.insert(name.clone()),
            "line {line}: two sites are named {}",
            excerpt(&name)
        );
        let mut software = 0;
        for tag in tags.to_lowercase().split([' ', ',', ';', '|']).filter(|tag| !tag.is_empty()) {
            let bit = self.tags.iter().position(|known| known == tag).unwrap_or(self.tags.len());
            require!(bit < MAX_TAGS, "line {line}: past the limit of {MAX_TAGS} software tags");
            self.tags.extend((bit == self.tags.len()).then(|| tag.to_owned()));
            software |= 1 << bit;
        }
        let usual = generate_sites(1, processors as u32, 1.0).remove(0);
        self.sites.push(Site {
            name,
            nodes: nodes.map_or(usual.nodes, |nodes| nodes as u32),
            speed,
            software,
            ..usual
        });
        Ok(())
    }
}
