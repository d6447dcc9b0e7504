//! WfCommons' JSON, from version 1.2 to 1.5.
//!
//! Before 1.5 a task holds its run time and its files, and others call it by its `name`. In 1.5
//! those are in lists of their own, and others call it by its `id`.

use std::collections::HashMap;

use gridsweep_core::{Error, Result, require};
use gridsweep_input::excerpt;
use serde::Deserialize;

use super::draft::{Draft, Files};

#[derive(Deserialize)]
struct Document {
    workflow: Workflow,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Workflow {
    #[serde(alias = "jobs")]
    tasks: Vec<Task>,
    specification: Option<Section>,
    execution: Section,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Section {
    tasks: Vec<Task>,
    files: Vec<File>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Task {
    id: Option<String>,
    name: String,
    parents: Vec<String>,
    children: Vec<String>,
    #[serde(alias = "runtime")]
    runtime_in_seconds: Option<f64>,
    files: Vec<File>,
    input_files: Vec<String>,
    output_files: Vec<String>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct File {
    id: Option<String>,
    name: String,
    link: String,
    /// Versions before 1.4 say that `size` is in KB, but their files have bytes there.
    #[serde(alias = "size")]
    size_in_bytes: Option<f64>,
}

pub(super) fn read(text: &str) -> Result<Draft> {
    let not_wfformat = |error| Error::new(format!("it is not WfFormat: {error}"));
    let Document { workflow } = serde_json::from_str(text).map_err(not_wfformat)?;
    let (tasks, listed_files) = match &workflow.specification {
        Some(section) => (&section.tasks, &section.files[..]),
        None => (&workflow.tasks, &[][..]),
    };
    let has_ids = workflow.specification.is_some();
    let name = |task: &'_ Task| task.id.clone().filter(|_| has_ids).unwrap_or(task.name.clone());
    let records = workflow.execution.tasks.iter().map(|task| (name(task), task.runtime_in_seconds));
    let mut run_times = by_name(records, "run times")?;
    let listed =
        listed_files.iter().map(|it| (it.id.clone().unwrap_or(it.name.clone()), it.size_in_bytes));
    let sizes = by_name(listed, "sizes")?;

    let mut draft = Draft::default();
    let mut files = Vec::new();
    for task in tasks {
        let name = name(task);
        draft.task(&name, &[run_times.remove(&name).unwrap_or(task.runtime_in_seconds)])?;
        let mut own = Files::default();
        for file in &task.input_files {
            draft.file(&mut own, file, "input", None)?;
        }
        for file in &task.output_files {
            draft.file(&mut own, file, "output", sizes.get(file.as_str()).copied().flatten())?;
        }
        for file in &task.files {
            draft.file(&mut own, &file.name, &file.link, file.size_in_bytes)?;
        }
        files.push(own);
    }
    if let Some(unknown) = run_times.keys().min() {
        return Err(Error::new(format!("`execution` has the unknown task {}", excerpt(unknown))));
    }
    for task in tasks {
        let name = name(task);
        for parent in &task.parents {
            draft.edge(parent, &name, 0.0)?;
        }
        for child in &task.children {
            draft.edge(&name, child, 0.0)?;
        }
    }
    draft.size_edges_by(&files)?;
    Ok(draft)
}

/// Amounts by name. A name may be listed again, but only with the same amount.
fn by_name(
    amounts: impl Iterator<Item = (String, Option<f64>)>,
    noun: &str,
) -> Result<HashMap<String, Option<f64>>> {
    let mut known = HashMap::new();
    for (name, amount) in amounts {
        let agrees = known.get(&name).is_none_or(|earlier| *earlier == amount);
        require!(agrees, "{} has two different {noun}", excerpt(&name));
        known.insert(name, amount);
    }
    Ok(known)
}
