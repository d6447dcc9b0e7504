//! A commented experiment for a user to edit, perhaps with an algorithm of their own.

use std::path::{Path, PathBuf};

use gridsweep_core::{Error, Result, Template, require};
use gridsweep_store::replace_file;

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
        let script = path.with_extension("py");
        require!(
            script != path,
            "name the experiment, such as mine.toml; its Python file goes beside it"
        );
        let template = study.template().ok_or_else(|| {
            Error::new(format!(
                "the {} study has no algorithm in Python to start from",
                study.about().name
            ))
        })?;
        let experiment = with_own_algorithm(text, &template, &script);
        write_new(&[(path, &experiment), (&script, template.script)])?;
        Ok(Started { experiment: path.to_owned(), script: Some(script) })
    }
}

/// The experiment with an algorithm `mine` in `script`, and few enough instances for Python.
fn with_own_algorithm(experiment: &str, template: &Template, script: &Path) -> String {
    let mut text = String::new();
    for line in experiment.lines() {
        let most = template.most_instances;
        if instances_in(line).is_some_and(|instances| instances > most) {
            text += &format!("instances = {most} # for each scenario; more resolve finer gaps\n");
            continue;
        }
        text.extend([line, "\n"]);
        if line.starts_with("algorithms = ") {
            text += &format!("    \"{}\",\n", template.algorithm);
        }
    }
    let file_name = script.file_name().unwrap_or_default().to_string_lossy();
    // A string in JSON is also one in TOML.
    let target = serde_json::Value::from(format!("{file_name}:{}", template.callable));
    text + &format!(
        "\n[custom.mine]\n\
         python = {target}\n\
         # timeout = 60 # seconds for one call\n"
    )
}

/// The number of instances, if this line of an experiment sets it.
fn instances_in(line: &str) -> Option<u64> {
    let number = line.strip_prefix("instances = ")?.split_whitespace().next()?;
    number.replace('_', "").parse().ok()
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
