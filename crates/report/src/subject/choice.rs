//! The scenarios and algorithms that `scenarios`, `algorithms` and `where` choose.

use std::collections::{BTreeSet, HashSet};

use gridsweep_analysis::number::listed;
use gridsweep_core::{Result, Value};
use gridsweep_store::Design;

use super::Dimension;
use crate::document::{Blame, Fault, List, Outcome, Request, algorithms_named};

/// Positions in a design. Neither list is empty.
pub struct Choice {
    pub scenarios: Vec<usize>,
    pub algorithms: Vec<usize>,
}

impl Choice {
    pub fn new(design: &Design, request: &Request) -> Outcome<Self> {
        let find_scenario = |label: &str| Ok(vec![design.find_scenario(label)?]);
        let find_algorithms = |written: &str| algorithms_named(design, written);
        let mut choice = Self {
            scenarios: chosen(
                "scenarios",
                &request.scenarios,
                design.scenarios.len(),
                find_scenario,
            )?,
            algorithms: chosen(
                "algorithms",
                &request.algorithms,
                design.algorithms.len(),
                find_algorithms,
            )?,
        };
        for (name, wanted) in &request.filters {
            choice.filter(design, name, wanted.items()).blame(&format!("where.{name}"))?;
        }
        Ok(choice)
    }

    /// Keeps what has one of the `wanted` values. An algorithm that lacks a parameter is not
    /// filtered by it.
    fn filter(&mut self, design: &Design, name: &str, wanted: &[Value]) -> Result<()> {
        let dimension = Dimension::named(design, name)?;
        let (items, keeps_the_rest) = match dimension {
            Dimension::Scenario | Dimension::Key(_) => (&mut self.scenarios, false),
            Dimension::Algorithm | Dimension::Parameter(_) => (&mut self.algorithms, true),
        };
        let value_of = |item: usize| match dimension {
            Dimension::Scenario => Some(design.scenarios[item].label.as_str().into()),
            Dimension::Algorithm => Some(design.algorithms[item].name.as_str().into()),
            Dimension::Key(key) => design.scenarios[item].values.get(key).cloned(),
            Dimension::Parameter(key) => design.algorithms[item].parameters.get(key).cloned(),
        };
        let present: Vec<Value> = items.iter().filter_map(|&item| value_of(item)).collect();
        gridsweep_core::require!(!wanted.is_empty(), "an empty list for `{name}` leaves nothing");
        for value in wanted {
            if !present.iter().any(|other| are_alike(value, other)) {
                let present: BTreeSet<String> = present.iter().map(Value::to_string).collect();
                let advice = match listed(present).as_str() {
                    "" => "it does not apply to them".to_owned(),
                    values => format!("they have {values}"),
                };
                let cause = format!("none of those chosen has {name} = {value}; {advice}");
                return Err(gridsweep_core::Error::new(cause));
            }
        }
        items.retain(|&item| match value_of(item) {
            Some(own) => wanted.iter().any(|value| are_alike(value, &own)),
            None => keeps_the_rest,
        });
        Ok(())
    }
}

/// What a list names, in its order and each once, or all `count` if there is no list.
fn chosen(
    key: &str,
    list: &Option<List<String>>,
    count: usize,
    find: impl Fn(&str) -> Result<Vec<usize>>,
) -> Outcome<Vec<usize>> {
    let Some(list) = list else { return Ok((0..count).collect()) };
    let mut positions = Vec::new();
    for written in list.items() {
        positions.extend(find(written).blame(&format!("{key}.{written}"))?);
    }
    let mut seen = HashSet::new();
    positions.retain(|&position| seen.insert(position));
    if positions.is_empty() {
        return Err(Fault::new(key, format!("`{key}` is empty, which leaves nothing")));
    }
    Ok(positions)
}

/// Whether a value in `where` matches `own`. The number 2 matches 2.0, case is ignored, and a file
/// may be given without its folders.
fn are_alike(wanted: &Value, own: &Value) -> bool {
    if let (Some(wanted), Some(own)) = (wanted.as_number(), own.as_number()) {
        return wanted == own;
    }
    let wanted = wanted.to_string();
    let own = own.to_string();
    wanted.eq_ignore_ascii_case(&own)
        || (!wanted.is_empty() && std::path::Path::new(&own).ends_with(wanted))
}
