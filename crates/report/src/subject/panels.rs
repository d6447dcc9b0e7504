//! The panels of a figure, with their titles.

use super::groups::{Dimension, Group, by_values};
use super::{MAX_SCENARIOS, Subject};
use crate::document::{Blame, Fault, Outcome};

impl Subject<'_> {
    /// The panels that `panels` asks for among these scenarios, if it is given.
    pub fn requested_panels(&self, scenarios: &[usize]) -> Outcome<Option<Vec<Group>>> {
        let Some(names) = &self.request.panels else { return Ok(None) };
        let mut keys = Vec::new();
        for name in names.items() {
            match Dimension::named(self.design, name).blame("panels")? {
                Dimension::Scenario => return Ok(Some(self.panel_for_each(scenarios))),
                Dimension::Key(key) => keys.push(key),
                Dimension::Algorithm | Dimension::Parameter(_) => {
                    let cause =
                        format!("panels go by scenario keys or by `scenario`, not by `{name}`");
                    return Err(Fault::new("panels", cause));
                }
            }
        }
        let groups = self.first(by_values(self.design, scenarios, &keys), MAX_SCENARIOS, "panels");
        Ok(Some(self.titled(groups, &keys)))
    }

    /// The panels that `panels` asks for, or one of all scenarios.
    pub fn panels(&self) -> Outcome<Vec<Group>> {
        let whole = || vec![Group { title: String::new(), scenarios: self.scenarios.clone() }];
        Ok(self.requested_panels(&self.scenarios)?.unwrap_or_else(whole))
    }

    /// The panels that `panels` asks for, or one for each scenario.
    pub fn panels_by_scenario(&self) -> Outcome<Vec<Group>> {
        let requested = self.requested_panels(&self.scenarios)?;
        Ok(requested.unwrap_or_else(|| self.panel_for_each(&self.scenarios)))
    }

    /// Gives each of the [`series`](super::series) a title.
    pub fn titled_series(&self, series: Vec<Vec<usize>>, key: &str) -> Vec<Group> {
        let firsts: Vec<usize> = series.iter().map(|members| members[0]).collect();
        let mut keys = self.wording.scenarios(&firsts).keys;
        keys.retain(|&other| other != key && series.len() > 1);
        self.titled(series, &keys)
    }

    fn titled(&self, groups: Vec<Vec<usize>>, keys: &[&str]) -> Vec<Group> {
        let titled = |scenarios: Vec<usize>| Group {
            title: self.wording.phrase(scenarios[0], keys),
            scenarios,
        };
        groups.into_iter().map(titled).collect()
    }

    /// A panel for each of these scenarios, as far as there is room.
    pub fn panel_for_each(&self, scenarios: &[usize]) -> Vec<Group> {
        let shown = self.first_scenarios(scenarios);
        let titles = self.wording.scenarios(scenarios).names(&shown);
        let panels = shown.into_iter().zip(titles);
        panels.map(|(scenario, title)| Group { title, scenarios: vec![scenario] }).collect()
    }
}
