//! A commented experiment for a user to edit, perhaps with an algorithm of their own.

use std::path::{Path, PathBuf};

use gridsweep_core::{Error, Result, Template, require};
use gridsweep_store::replace_file;
use toml_edit::{DocumentMut, Value, value};

use crate::Library;

/// The files that [`Library::init`] wrote.
#[derive(Debug, Clone)]
pub struct Started {
    /// The experiment.
    pub experiment: PathBuf,
    /// The Python file beside it, if one was asked for.
    pub script: Option<PathBuf>,
}

impl Library {
    /// Writes a copy of the built-in experiment called `from`. With `python`, it has an algorithm
    /// `mine`, whose file is written beside it. Nothing is written if either file exists.
    pub fn init(&self, path: &Path, from: &str, python: bool) -> Result<Started> {
        let (study, builtin) = self.find_builtin(from)?;
        let text = builtin.text;
        if !python {
            write_new(&[(path, text)])?;
            return Ok(Started { experiment: path.to_owned(), script: None });
        }
        let script = script_beside(path)?;
        let template = study.template().ok_or_else(|| {
            Error::new(format!(
                "the {} study has no algorithm in Python to start from",
                study.about().name
            ))
        })?;
        let experiment = with_own_algorithm(text, &template, &script)?;
        write_new(&[(path, &experiment), (&script, template.script)])?;
        Ok(Started { experiment: path.to_owned(), script: Some(script) })
    }

    /// Writes a study in Python, and an experiment that runs it. `path` may name either of them.
    pub fn init_study(&self, path: &Path) -> Result<Started> {
        let is_script = path.extension().is_some_and(|extension| extension == "py");
        let path = if is_script { path.with_extension("toml") } else { path.to_owned() };
        let script = script_beside(&path)?;
        let mut experiment = include_str!("../starter/study.toml").to_owned();
        for name in ["study", "first_fit", "best_fit"] {
            let target = target_in(&script, name).to_string();
            experiment = experiment.replace(&format!("\"study.py:{name}\""), &target);
        }
        write_new(&[(&path, &experiment), (&script, include_str!("../starter/study.py"))])?;
        Ok(Started { experiment: path, script: Some(script) })
    }
}

fn script_beside(experiment: &Path) -> Result<PathBuf> {
    let script = experiment.with_extension("py");
    require!(
        script != experiment,
        "name the experiment, such as mine.toml; its Python file goes beside it"
    );
    Ok(script)
}

/// `FILE:NAME`, for an experiment that is beside the script.
fn target_in(script: &Path, name: &str) -> Value {
    Value::from(format!("{}:{name}", script.file_name().unwrap_or_default().display()))
}

/// The experiment with an algorithm `mine` in `script`, and few enough instances for Python.
fn with_own_algorithm(experiment: &str, template: &Template, script: &Path) -> Result<String> {
    let mut experiment: DocumentMut = experiment.parse().map_err(Error::new)?;
    let most = template.most_instances.try_into().unwrap_or(i64::MAX);
    if experiment.get("instances").and_then(|it| it.as_integer()).is_some_and(|it| it > most) {
        let remark = " # for each scenario; more resolve finer gaps";
        experiment["instances"] = value(Value::from(most).decorated(" ", remark));
    }
    if let Some(algorithms) = experiment["algorithms"].as_array_mut() {
        algorithms.insert_formatted(0, Value::from(template.algorithm).decorated("\n    ", ""));
        // A list that stood on one line stays on one.
        if !algorithms.trailing_comma() {
            algorithms.fmt();
        }
    }
    let target = target_in(script, template.callable);
    Ok(format!(
        "{experiment}\n\
         [custom.mine]\n\
         python = {target}\n\
         # timeout = 60 # seconds for one call\n"
    ))
}

fn write_new(files: &[(&Path, &str)]) -> Result<()> {
    for (path, _) in files {
        let exists = path.symlink_metadata().is_ok();
        require!(!exists, "{} exists already; choose another name", path.display());
    }
    for (path, text) in files {
        replace_file(path, |file| file.write_all(text.as_bytes()))?;
    }
    Ok(())
}
