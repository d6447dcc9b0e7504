//! Recorded outages, as Alea keeps them: a start, a site, the seconds, and the nodes' numbers.

use std::path::Path;

use gridsweep_core::{Error, Result, find_named, require};
use gridsweep_input::{Lines, excerpt, in_file, looks_numeric, on_line};

use crate::failures::MAX_EVENTS;
use crate::world::MAX_TIME;
use crate::{Outage, Site, Time};

pub(crate) fn read_outages(path: &Path, sites: &[Site]) -> Result<Vec<Outage>> {
    in_file(path, |path| {
        let (mut lines, mut outages) = (Lines::open(path)?, Vec::new());
        while let Some((number, line)) = lines.next_line()? {
            let fields: Vec<&str> = if line.contains(['\t', ',', ';']) {
                line.split(['\t', ',', ';']).collect()
            } else {
                line.split(' ').collect()
            };
            let fields: Vec<&str> = fields
                .iter()
                .map(|field| field.trim().trim_matches('"'))
                .filter(|field| !field.is_empty())
                .collect();
            let is_heading = outages.is_empty()
                && ![0, 2]
                    .iter()
                    .any(|&at| fields.get(at).is_some_and(|field| looks_numeric(field)));
            if !(fields.is_empty() || is_heading || line.starts_with([';', '#'])) {
                require!(
                    outages.len() < MAX_EVENTS as usize,
                    "line {number}: past the limit of {MAX_EVENTS} outages"
                );
                outages.push(outage(&fields, sites).map_err(|cause| on_line(number, cause))?);
            }
        }
        require!(!outages.is_empty(), "it holds no outages");
        outages.retain(|outage| !outage.during.is_empty());
        Ok(outages)
    })
}

/// With no nodes listed, the whole site is down.
fn outage(fields: &[&str], sites: &[Site]) -> Result<Outage> {
    let [start, site, seconds, nodes @ ..] = fields else {
        return Err(Error::new("expected a start, a site, the seconds, and node numbers"));
    };
    let time = |field: &str| {
        let time = field.parse().ok().filter(|time: &f64| (0.0..=MAX_TIME as f64).contains(time));
        time.map(|time| time.round() as Time).ok_or_else(|| {
            Error::new(format!("{} is not a time from 0 to 2^40 seconds", excerpt(field)))
        })
    };
    let (start, at) =
        (time(start)?, find_named("site", site, sites.iter().map(|site| site.name.as_str()))?);
    let count = sites[at].nodes;
    let node = |word: &str| {
        let node = word.parse().ok().filter(|&node: &u32| node < count);
        node.map(|node| node..node + 1).ok_or_else(|| {
            Error::new(format!("{site} has nodes 0 to {}, not {}", count - 1, excerpt(word)))
        })
    };
    let mut nodes: Vec<_> =
        nodes.iter().flat_map(|field| field.split_whitespace()).map(node).collect::<Result<_>>()?;
    nodes.extend(nodes.is_empty().then_some(0..count));
    Ok(Outage { site: at, during: start..start + time(seconds)?, nodes })
}
