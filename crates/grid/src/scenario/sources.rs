//! A scenario's sites and its trace, each of which depends on the other: the trace's header may
//! give the processors, and the sites decide which jobs fit.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use gridsweep_core::{Error, Inputs, Result, Settings, keys, require};
use gridsweep_input::{ColumnChoices, Remarks, counted};

use super::keys::{COLUMN, OVERRUNS, PROCESSORS, SITES, SITES_FILE, SPEED_RATIO, TRACE};
use crate::files::{SITES_TABLE, Sites, read_sites};
use crate::generate::TAGS;
use crate::world::{MAX_PROCESSORS, total_processors};
use crate::{Overruns, Trace, generate_sites, read_trace};

const USUAL_PROCESSORS: u64 = 256;

/// The traces that an experiment has read so far. Scenarios that differ only in their load or
/// their failures share one.
#[derive(Default)]
struct FittedTraces(HashMap<Fitting, Arc<Trace>>);

/// All that decides which jobs of which trace are kept, how long they run, and their homes.
#[derive(PartialEq, Eq, Hash)]
struct Fitting {
    trace: PathBuf,
    keeps_overruns: Option<bool>,
    sites_file: Option<PathBuf>,
    column: Option<String>,
    processors: Option<u64>,
    sites: usize,
}

/// The sites, and the trace fitted to them if there is one.
pub fn sites_and_trace(
    values: &mut Settings,
    inputs: &mut Inputs,
    remarks: &mut Remarks,
) -> Result<(Sites, Option<Arc<Trace>>)> {
    let Some(path) = values.get(&TRACE) else {
        return Ok((sites(values, None, remarks)?, None));
    };
    let overruns = values.get(&OVERRUNS);
    let fitting = Fitting {
        trace: path.clone(),
        keeps_overruns: overruns.map(|overruns| overruns == Overruns::Keep),
        sites_file: values.get(&SITES_FILE),
        column: values.get(&COLUMN),
        processors: values.get(&PROCESSORS),
        sites: values.get(&SITES),
    };
    let known = inputs.cache::<FittedTraces>().0.get(&fitting).cloned();
    let (sites, trace) = if let Some(trace) = known {
        (sites(values, Some(&trace), remarks)?, trace)
    } else {
        let mut trace = match inputs.provided(&TRACE) {
            Some(trace) => Arc::unwrap_or_clone(trace),
            None => read_trace(&path)?,
        };
        trace.overruns = overruns.unwrap_or(trace.overruns);
        let sites = sites(values, Some(&trace), remarks)?;
        let trace = Arc::new(trace.fitted(&sites.list).map_err(|it| it.at(path.display()))?);
        inputs.cache::<FittedTraces>().0.insert(fitting, trace.clone());
        (sites, trace)
    };
    let processors = counted(total_processors(&sites.list) as usize, "processor");
    remarks.lead_with(format!("{}, for {processors}", trace.reading()));
    remarks.is_revised |= trace.is_revised(sites.list.len());
    for note in trace.notes() {
        remarks.note(&path, note);
    }
    Ok((sites, Some(trace)))
}

/// Reads or generates the sites. Unless the `processors` key is given, a trace's header says how
/// many processors to generate.
fn sites(values: &mut Settings, trace: Option<&Trace>, remarks: &mut Remarks) -> Result<Sites> {
    if let Some(path) = values.get(&SITES_FILE) {
        values.exclude(keys![PROCESSORS, SITES, SPEED_RATIO], "on sites from a file")?;
        let choices = ColumnChoices::parse(values.get(&COLUMN).as_deref(), &[SITES_TABLE.columns])?;
        let sites = read_sites(&path, &choices, remarks)?;
        choices.finish()?;
        return Ok(sites);
    }
    values.exclude(keys![COLUMN], "without `sites_file`")?;
    let usual = trace.map_or(Some(USUAL_PROCESSORS), |trace| trace.processors);
    let Some(processors) = values.get(&PROCESSORS).or(usual) else {
        return Err(Error::new(format!(
            "the trace does not say how many processors there were, as a header's MaxProcs would; \
             give --processors (`processors` in a scenario). {}",
            trace.map(Trace::demand).unwrap_or_default()
        )));
    };
    require!(
        processors <= MAX_PROCESSORS.into(),
        "the header's {processors} processors are past the limit of 2^24; give --processors"
    );
    if let Some(usual) = usual {
        values.imply(&PROCESSORS, usual as usize);
    }
    let count = values.get(&SITES);
    require!(count as u64 <= processors, "{count} sites cannot share {processors} processors");
    let list = generate_sites(count, processors as u32, values.get(&SPEED_RATIO));
    Ok(Sites { list, tags: TAGS })
}
