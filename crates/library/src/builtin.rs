//! The experiments that come with the studies.

use std::path::Path;

use gridsweep_core::{AnyStudy, Builtin, Error, Result, find_named};
use gridsweep_store::quoted;
use gridsweep_sweep::Specification;

use crate::Library;

/// The experiment that a user means by `name`, among those of the built-in studies.
pub fn named(name: &str) -> Result<Specification> {
    Library::new().builtin(name)
}

impl Library {
    /// Every study's experiments, in the order that `list` shows them.
    pub(crate) fn builtins(&self) -> Vec<(&dyn AnyStudy, &'static Builtin)> {
        let studies = self.studies.iter().map(|study| &**study);
        studies.flat_map(|study| study.experiments().iter().map(move |it| (study, it))).collect()
    }

    pub(crate) fn find_builtin(&self, name: &str) -> Result<(&dyn AnyStudy, &'static Builtin)> {
        let builtins = self.builtins();
        let names = builtins.iter().map(|(_, builtin)| builtin.name);
        Ok(builtins[find_named("built-in experiment", name, names)?])
    }

    /// The built-in experiment that a user means by `name`.
    pub fn builtin(&self, name: &str) -> Result<Specification> {
        let (_, builtin) = self.find_builtin(name)?;
        Ok(Specification::from_text(builtin.name, builtin.text))
    }

    /// The experiment file at `path` if there is one, and otherwise the built-in of that name.
    pub fn file_or_builtin(&self, path: &Path) -> Result<Specification> {
        if path.exists() && !path.is_dir() {
            return Specification::read(path);
        }
        self.builtin(&path.to_string_lossy()).map_err(|unknown| {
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
}
