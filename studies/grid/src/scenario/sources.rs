//! A scenario's sites and its trace, each of which depends on the other: the trace's header may
//! give the processors, and the sites decide which jobs fit. A cluster with nodes is one site.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use gridsweep_core::{Error, Inputs, Result, Settings, keys, require};
use gridsweep_input::{ColumnChoices, Remarks, SHEET, Source, counted};

use super::cluster;
use super::keys::*;
use super::replay::Replay;
use crate::cluster::Cluster;
use crate::files::cluster::NODES_TABLE;
use crate::files::{JOBS_TABLE, SITES_TABLE, Sites, read_sites, read_trace_with};
use crate::generate::TAGS;
use crate::world::{MAX_PROCESSORS, total_processors};
use crate::{Overruns, Trace, generate_sites};

const USUAL_PROCESSORS: u64 = 256;

/// The traces that an experiment has read so far. Scenarios that differ only in their load or
/// their failures share one.
#[derive(Default)]
struct FittedTraces(HashMap<Fitting, FittedTrace>);

/// A trace, suited to its sites.
#[derive(Clone)]
pub struct FittedTrace {
    pub trace: Arc<Trace>,
    /// What its jobs need, if they are for a cluster with nodes.
    pub replay: Option<Arc<Replay>>,
}

/// What a scenario's files hold.
pub struct Sources {
    pub sites: Sites,
    /// The nodes of the one site, before any scaling.
    pub cluster: Option<Cluster>,
    pub trace: Option<FittedTrace>,
}

/// All that decides which jobs of which trace are kept, how long they run, and their homes.
#[derive(PartialEq, Eq, Hash)]
struct Fitting {
    trace: PathBuf,
    keeps_overruns: Option<bool>,
    sites_file: Option<PathBuf>,
    cluster_file: Option<PathBuf>,
    column: Option<String>,
    sheet: Option<String>,
    processors: Option<u64>,
    sites: usize,
}

pub fn read(values: &mut Settings, inputs: &mut Inputs, remarks: &mut Remarks) -> Result<Sources> {
    let has_nodes = values.get(&NODES_FILE).is_some();
    let tables = [if has_nodes { NODES_TABLE } else { SITES_TABLE }.columns, JOBS_TABLE.columns];
    let choices = ColumnChoices::parse(values.get(&COLUMN).as_deref(), &tables)?;
    let cluster = cluster::read(values, inputs, &choices, remarks)?;
    let sites_file = Source::of(&SITES_FILE, values, inputs);
    let trace_file = Source::of(&TRACE, values, inputs);
    let mut sites_for = |trace: Option<&Trace>, values: &mut Settings| match (&cluster, &sites_file)
    {
        (Some(cluster), _) => Ok(Sites { list: vec![cluster.site()], tags: 0 }),
        (None, Some(file)) => {
            values.exclude(keys![PROCESSORS, SITES, SPEED_RATIO], "on sites from a file")?;
            read_sites(file, &choices, remarks)
        }
        (None, None) => generated_sites(values, trace),
    };
    let Some(file) = trace_file else {
        let sites = sites_for(None, values)?;
        choices.finish()?;
        return Ok(Sources { sites, cluster, trace: None });
    };
    let path = file.path();
    let overruns = values.get(&OVERRUNS);
    let fitting = Fitting {
        trace: path.to_owned(),
        keeps_overruns: overruns.map(|overruns| overruns == Overruns::Keep),
        sites_file: values.get(&SITES_FILE),
        cluster_file: values.get(&SLURM_CONF).or(values.get(&NODES_FILE)),
        column: values.get(&COLUMN),
        sheet: values.get(&SHEET),
        processors: values.get(&PROCESSORS),
        sites: values.get(&SITES),
    };
    let known = inputs.cache::<FittedTraces>().0.get(&fitting).cloned();
    let (sites, fitted) = if let Some(fitted) = known {
        (sites_for(Some(&fitted.trace), values)?, fitted)
    } else {
        let mut trace = read_trace_with(&file, &choices, cluster.is_some())?;
        trace.overruns = overruns.unwrap_or(trace.overruns);
        let sites = sites_for(Some(&trace), values)?;
        choices.finish()?;
        let mut trace = trace.fitted(&sites.list).map_err(|it| it.at(path.display()))?;
        let replay = cluster.as_ref().map(|it| Replay::new(&mut trace, it)).transpose()?;
        let fitted = FittedTrace { trace: Arc::new(trace), replay: replay.map(Arc::new) };
        inputs.cache::<FittedTraces>().0.insert(fitting, fitted.clone());
        (sites, fitted)
    };
    let processors = counted(total_processors(&sites.list) as usize, "processor");
    let machine = cluster.as_ref().map_or(processors, cluster::summary);
    remarks.lead_with(format!("{}, for {machine}", fitted.trace.reading()));
    if let Some(deeds) = fitted.trace.alterations() {
        let name = values.file_name(&TRACE).unwrap_or_default();
        remarks.add_alteration(format!("From the whole of {name}, for {machine}, we {deeds}."));
    }
    remarks.revise(Trace::REVISION);
    remarks.leave_out(path, &fitted.trace.left_out);
    let of_replay = fitted.replay.iter().flat_map(|replay| replay.notes.clone());
    for note in fitted.trace.notes().chain(of_replay) {
        remarks.note(path, note);
    }
    Ok(Sources { sites, cluster, trace: Some(fitted) })
}

/// Unless the `processors` key is given, a trace's header says how many processors to generate.
fn generated_sites(values: &mut Settings, trace: Option<&Trace>) -> Result<Sites> {
    let usual = trace.map_or(Some(USUAL_PROCESSORS), |trace| trace.processors);
    let Some(processors) = values.get(&PROCESSORS).or(usual) else {
        return Err(Error::new(format!(
            "the trace does not say how many processors there were, as a header's MaxProcs would; \
             give --processors or --slurm-conf (`processors` or `slurm_conf` in a scenario). {}",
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
