//! The experiments that come with the program.

use std::path::Path;

use gridsweep_core::{Error, Result, find_named};
use gridsweep_store::quoted;
use gridsweep_sweep::Specification;

/// An experiment that comes with the program.
pub struct Builtin {
    /// The name that `run` accepts in place of a file.
    pub name: &'static str,
    /// The experiment, in TOML. Its first line is a comment that says what it is for.
    pub text: &'static str,
}

macro_rules! embed {
    ($($name:literal),*) => {
        &[$(Builtin {
            name: $name,
            text: include_str!(concat!("../experiments/", $name, ".toml")),
        }),*]
    };
}

/// The built-in experiments, in the order that `list` shows them.
pub const EXPERIMENTS: &[Builtin] = embed![
    "braun",
    "bpisg",
    "search",
    "cloud",
    "robustness",
    "mapping-overhead",
    "fair-share",
    "fair-share-churn",
    "share-overhead",
    "grouping",
    "granularity",
    "backfilling",
    "grid-architectures",
    "grid-failures"
];

impl Builtin {
    /// What it is for, in a line.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_matches(['#', ' ', '.'])
    }
}

/// The built-in experiment that a user means by `name`.
pub fn named(name: &str) -> Result<Specification> {
    let names = EXPERIMENTS.iter().map(|builtin| builtin.name);
    let builtin = &EXPERIMENTS[find_named("built-in experiment", name, names)?];
    Ok(Specification::from_text(builtin.name, builtin.text))
}

/// The experiment file at `path` if there is one, and otherwise the built-in of that name.
pub fn file_or_named(path: &Path) -> Result<Specification> {
    if path.exists() && !path.is_dir() {
        return Specification::read(path);
    }
    named(&path.to_string_lossy()).map_err(|unknown| {
        let shown = path.display();
        if path.is_dir() {
            Error::new(format!("{shown} is a folder"))
                .advise("give an experiment file or a built-in name, and the folder as --out")
        } else if path.extension().is_some() {
            Error::new(format!("{shown}: no such file"))
                .advise(format_args!("`gridsweep init {}` writes one", quoted(path)))
        } else {
            Error::new(format!("there is no file {shown}, and it is an {unknown}"))
        }
    })
}
