//! Recorded outages, as Alea keeps them: a start, a site, the seconds, and the nodes' numbers.

use std::ops::Range;
use std::path::Path;

use gridsweep_core::{Error, Result, find_named, require};
use gridsweep_input::{Lines, excerpt, in_file, looks_numeric, on_line};

use crate::failures::MAX_EVENTS;
use crate::world::MAX_TIME;
use crate::{Outage, Site, Time};

/// The [revision](gridsweep_input::Remarks::revise) of the rules for reading outages.
pub(crate) const OUTAGES_REVISION: u32 = 2;

/// A line is parted by the first of these that it has, or else by spaces.
const SEPARATORS: [char; 3] = ['\t', ';', ','];

pub(crate) fn read_outages(path: &Path, sites: &[Site]) -> Result<Vec<Outage>> {
    in_file(path, |path| {
        let mut lines = Lines::open(path)?;
        let mut outages = Vec::new();
        while let Some((number, line)) = lines.next_line()? {
            let fields = split(line);
            let is_number = |field: usize| fields.get(field).is_some_and(|it| looks_numeric(it));
            let is_heading = outages.is_empty() && !is_number(0) && !is_number(2);
            if fields.is_empty() || is_heading || is_comment(line, fields[0]) {
                continue;
            }
            require!(
                outages.len() < MAX_EVENTS as usize,
                "line {number}: past the limit of {MAX_EVENTS} outages"
            );
            outages.push(outage(&fields, sites).map_err(|error| on_line(number, error))?);
        }
        require!(!outages.is_empty(), "it holds no outages");
        outages.retain(|outage| !outage.during.is_empty());
        Ok(outages)
    })
}

/// Whether a line is a comment, and does not start with a spreadsheet's error such as `#REF!`.
fn is_comment(line: &str, first_field: &str) -> bool {
    let is_an_error = first_field.ends_with(['!', '?', 'A']) && !first_field.contains(' ');
    line.starts_with(';') || (line.starts_with('#') && !is_an_error)
}

/// A line's fields. An empty one keeps its place, unless nothing follows it.
fn split(line: &str) -> Vec<&str> {
    let fields: Vec<&str> = match SEPARATORS.into_iter().find(|&mark| line.contains(mark)) {
        Some(mark) => line.trim_end().trim_end_matches(mark).split_terminator(mark).collect(),
        None => line.split_whitespace().collect(),
    };
    fields.into_iter().map(|field| unquoted(field.trim())).collect()
}

fn unquoted(field: &str) -> &str {
    field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(field)
}

/// Reads the outage on one line. If the line lists no nodes, the whole site is down.
fn outage(fields: &[&str], sites: &[Site]) -> Result<Outage> {
    let [start, name, seconds, nodes @ ..] = fields else {
        return Err(Error::new("expected a start, a site, the seconds, and node numbers"));
    };
    let start = time(start)?;
    let during = start..start + time(seconds)?;
    let site = find_named("site", name, sites.iter().map(|site| site.name.as_str()))?;
    let words =
        nodes.iter().flat_map(|field| field.split([' ', ',', '"'])).filter(|word| !word.is_empty());
    let mut nodes: Vec<_> = words.map(|word| node(word, &sites[site])).collect::<Result<_>>()?;
    if nodes.is_empty() {
        nodes.push(0..sites[site].nodes);
    }
    Ok(Outage { site, during, nodes })
}

fn time(field: &str) -> Result<Time> {
    require!(
        field
            .split_once('.')
            .is_none_or(|(whole, fraction)| whole.len() > 3 || fraction.len() != 3),
        "the point in {} could set off decimals or thousands; write whole seconds",
        excerpt(field)
    );
    match field.parse::<f64>() {
        Ok(time) if (0.0..=MAX_TIME as f64).contains(&time) => Ok(time.round() as Time),
        _ => Err(Error::new(format!("{} is not a time from 0 to 2^40 seconds", excerpt(field)))),
    }
}

fn node(word: &str, site: &Site) -> Result<Range<u32>> {
    match word.parse() {
        Ok(node) if node < site.nodes => Ok(node..node + 1),
        _ => {
            let last = site.nodes - 1;
            Err(Error::new(format!("{} has nodes 0 to {last}, not {}", site.name, excerpt(word))))
        }
    }
}
