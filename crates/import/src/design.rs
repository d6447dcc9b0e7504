//! What the table shows of the experiment that made it.

use std::collections::HashSet;

use gridsweep_core::{Direction, Metric, Result, Scale, Value};
use gridsweep_store::{AlgorithmRecord, Design, Maker, Pairing, ScenarioRecord};

use crate::grid::Grid;
use crate::layout::Layout;
use crate::runs::Runs;

/// What stands for the study's name.
const STUDY: &str = "imported";
/// The label of a scenario that has no values.
const NO_VALUES: &str = "all";
/// The columns that `runs.parquet` has of its own.
const TAKEN: [&str; 6] =
    ["scenario", "instance", "instance_name", "algorithm", "status", "message"];

pub(crate) fn of(runs: &Runs, grid: &Grid, layout: &Layout) -> Result<Design> {
    let names = layout.names;
    // A single column called `scenario` holds labels, as that of `runs.parquet` does.
    let has_labels = matches!(&names.scenario[..], [only] if only.eq_ignore_ascii_case("scenario"));
    let keys: Vec<String> = names.scenario.iter().map(|name| free_name(name)).collect();
    let independent = (0..keys.len()).filter(|&place| layout.is_independent(place));
    let mut design = Design {
        study: STUDY.to_owned(),
        maker: Maker::Elsewhere,
        pairing: Some(Pairing {
            instance: names.instance.clone(),
            independent: independent.map(|place| names.scenario[place].clone()).collect(),
        }),
        instances: grid.instances.iter().map(Vec::len).max().unwrap_or_default() as u64,
        metrics: (0..names.metrics.len()).map(|it| metric(runs, layout, it)).collect(),
        algorithms: runs.algorithms.texts.iter().map(|name| algorithm(name)).collect(),
        ..Design::default()
    };
    for (values, instances) in runs.scenarios.values.iter().zip(&grid.instances) {
        let mut record = scenario(&keys, values, layout);
        record.most_instances = Some(instances.len() as u64);
        record.instance_names.clone_from(instances);
        if has_labels {
            record.values.clear();
        }
        design.scenarios.push(record);
    }
    if !has_labels {
        design.scenario_keys = keys;
    }
    for name in names.scenario.iter().chain(names.metrics.iter().map(|(name, _)| name)) {
        if free_name(name) != *name {
            design.vocabulary.phrases.insert(free_name(name), name.clone());
        }
    }
    let baseline = names.baseline.as_ref().map_or(Ok(0), |name| design.find_algorithm(name));
    let baseline = baseline.map_err(|error| error.at("--baseline"))?;
    design.baseline.clone_from(&runs.algorithms.texts[baseline]);
    Ok(design)
}

/// A name for a key or a metric that no other column of `runs.parquet` has.
fn free_name(name: &str) -> String {
    if TAKEN.contains(&name) { format!("{name}_") } else { name.to_owned() }
}

fn metric(runs: &Runs, layout: &Layout, position: usize) -> Metric {
    let (name, direction) = &layout.names.metrics[position];
    let mut metric = Metric::named(&free_name(name), *direction);
    let way = if *direction == Direction::Higher { "Higher" } else { "Lower" };
    metric.help = format!("As imported. {way} is better").into();
    if name == &Metric::ELAPSED.name {
        metric.unit = Metric::ELAPSED.unit;
    }
    if runs.metric(position).any(|value| value <= 0.0) { metric.by_difference(0.0) } else { metric }
}

/// A name is only text, even if it looks like a call with parameters.
fn algorithm(name: &str) -> AlgorithmRecord {
    AlgorithmRecord {
        label: name.to_owned(),
        name: name.to_owned(),
        identity: name.to_owned(),
        ..AlgorithmRecord::default()
    }
}

fn scenario(keys: &[String], values: &[Option<Value>], layout: &Layout) -> ScenarioRecord {
    let mut record = ScenarioRecord::default();
    let mut settings = Vec::new();
    let mut of_workload = Vec::new();
    for (place, (key, value)) in keys.iter().zip(values).enumerate() {
        let Some(value) = value else { continue };
        record.values.insert(key.clone(), value.clone());
        let setting = format!("{}={}", layout.names.scenario[place], value.literal());
        if layout.is_independent(place) {
            of_workload.push(setting.clone());
        }
        settings.push(setting);
    }
    record.label = match values {
        [Some(Value::Text(word))] => word.clone(),
        [] => NO_VALUES.to_owned(),
        _ if settings.is_empty() => format!("{}=", layout.names.scenario[0]),
        _ => settings.join(","),
    };
    // Two tables that are combined may have had their columns named in different orders.
    settings.sort();
    of_workload.sort();
    record.identity = settings.join(",");
    record.workload = of_workload.join(",");
    record
}

/// What is assumed of the instances and the metrics.
pub(crate) fn notes(design: &Design, layout: &Layout) -> Vec<String> {
    let instance = layout.name(layout.instance);
    let mut notes = vec![format!(
        "it is assumed that rows with one value of {instance} are of the same instance, and so a \
         pair, and that different values are independent"
    )];
    if has_shared_instances(design) {
        notes.push(format!(
            "scenarios share values of {instance}, so over all scenarios each value counts as one \
             pair; if a scenario column draws its instances afresh, name it in --independent"
        ));
    }
    for metric in design.metrics.iter().filter(|it| it.scale != Scale::Ratio) {
        notes.push(format!(
            "`{}` is not always positive, so it is compared by difference; for a verdict of \
             `equivalent`, give `compare` a margin with --negligible",
            metric.name
        ));
    }
    notes
}

fn has_shared_instances(design: &Design) -> bool {
    let mut seen = HashSet::new();
    design.scenarios.len() > 1
        && design.scenarios.iter().any(|scenario| {
            scenario.instance_names.iter().any(|name| !seen.insert((&scenario.workload, name)))
        })
}
