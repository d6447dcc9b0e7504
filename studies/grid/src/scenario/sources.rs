//! A scenario's sites and its trace, each of which depends on the other: the trace's header may
//! give the processors, and the sites decide which jobs fit.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use gridsweep_core::{Error, Inputs, Result, Settings, keys, require};
use gridsweep_input::{ColumnChoices, Remarks, SHEET, Source, counted};

use super::keys::{COLUMN, OVERRUNS, PROCESSORS, SITES, SITES_FILE, SPEED_RATIO, TRACE};
use crate::files::{JOBS_TABLE, SITES_TABLE, Sites, read_sites, read_trace_with};
use crate::generate::TAGS;
use crate::world::{MAX_PROCESSORS, total_processors};
use crate::{Overruns, Trace, generate_sites};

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
    sheet: Option<String>,
    processors: Option<u64>,
    sites: usize,
}

/// The sites, and the trace fitted to them if there is one.
pub fn sites_and_trace(
    values: &mut Settings,
    inputs: &mut Inputs,
    remarks: &mut Remarks,
) -> Result<(Sites, Option<Arc<Trace>>)> {
    let tables = [SITES_TABLE.columns, JOBS_TABLE.columns];
    let choices = ColumnChoices::parse(values.get(&COLUMN).as_deref(), &tables)?;
    let sites_file = Source::of(&SITES_FILE, values, inputs);
    let trace_file = Source::of(&TRACE, values, inputs);
    let mut sites_for = |trace: Option<&Trace>, values: &mut Settings| match &sites_file {
        Some(file) => {
            values.exclude(keys![PROCESSORS, SITES, SPEED_RATIO], "on sites from a file")?;
            read_sites(file, &choices, remarks)
        }
        None => generated_sites(values, trace),
    };
    let Some(file) = trace_file else {
        let sites = sites_for(None, values)?;
        choices.finish()?;
        return Ok((sites, None));
    };
    let path = file.path();
    let overruns = values.get(&OVERRUNS);
    let fitting = Fitting {
        trace: path.to_owned(),
        keeps_overruns: overruns.map(|overruns| overruns == Overruns::Keep),
        sites_file: values.get(&SITES_FILE),
        column: values.get(&COLUMN),
        sheet: values.get(&SHEET),
        processors: values.get(&PROCESSORS),
        sites: values.get(&SITES),
    };
    let known = inputs.cache::<FittedTraces>().0.get(&fitting).cloned();
    let (sites, trace) = if let Some(trace) = known {
        (sites_for(Some(&trace), values)?, trace)
    } else {
        let mut trace = read_trace_with(&file, &choices)?;
        trace.overruns = overruns.unwrap_or(trace.overruns);
        let sites = sites_for(Some(&trace), values)?;
        choices.finish()?;
        let trace = Arc::new(trace.fitted(&sites.list).map_err(|it| it.at(path.display()))?);
        inputs.cache::<FittedTraces>().0.insert(fitting, trace.clone());
        (sites, trace)
    };
    let processors = counted(total_processors(&sites.list) as usize, "processor");
    remarks.lead_with(format!("{}, for {processors}", trace.reading()));
    remarks.revise(Trace::REVISION);
    for note in trace.notes() {
        remarks.note(path, note);
    }
    Ok((sites, Some(trace)))
}

/// Unless the `processors` key is given, a trace's header says how many processors to generate.
fn generated_sites(values: &mut Settings, trace: Option<&Trace>) -> Result<Sites> {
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
