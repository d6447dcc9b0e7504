//! A temporary folder with a user's program in it.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use gridsweep_core::tables::{Table, Tables};
use gridsweep_core::{Failure, Interface, Parameters, Program, Seed};
use gridsweep_external::{Definition, Function, Launch, Workers};
use serde_json::Value;
use tempfile::TempDir;

pub type UserProgram = Arc<dyn Program>;

pub struct Folder(TempDir);

impl Folder {
    /// A folder that holds these files, each given by its path and its text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// The definition of a program here that is given a number `x`, and `y` if it asks.
    pub fn definition(&self, launch: Launch) -> Definition {
        Definition {
            launch,
            study: "test",
            interface: Interface::Plan { arguments: &["x"], extras: &["y"], searches: false },
            folder: self.0.path().to_owned(),
            depends: Vec::new(),
            timeout: Duration::from_secs(60),
        }
    }

    /// The shell script `mine.sh`.
    pub fn script(&self) -> UserProgram {
        let launch = Launch::Command(vec!["sh".into(), "mine.sh".into()]);
        Workers::default().define(self.definition(launch)).unwrap()
    }

    /// The function `plan` of `mine.py`.
    pub fn function(&self) -> UserProgram {
        self.function_in("python3")
    }

    /// The function `plan` of `mine.py`, run by this interpreter.
    pub fn function_in(&self, interpreter: &str) -> UserProgram {
        self.function_among(&Workers::default(), interpreter, "mine.py")
    }

    /// The function `plan` of this file, which shares these workers with others.
    pub fn function_among(&self, workers: &Workers, interpreter: &str, file: &str) -> UserProgram {
        let function = Function::InFile { file: file.into(), name: "plan".into() };
        let launch = Launch::Python { interpreter: interpreter.into(), function };
        workers.define(self.definition(launch)).unwrap()
    }
}

/// Asks a program for its plan for `x`.
pub fn call(program: &UserProgram, x: u32) -> Result<Value, Failure> {
    let arguments = Tables(vec![Table::number("x", x.into()), Table::number("y", -1.0)]);
    program.call(arguments, &Parameters::new(), Seed(7))
}
