//! Users' programs in an experiment, and its `[custom.NAME]` sections. Reading them starts none.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use gridsweep_core::{AnyStudy, Error, Interface, Key, Kind, Result, Value, find_named};
use gridsweep_external::{Definition, Function, Launch, Workers};
use gridsweep_input::Field;

use super::AddedProgram;
use super::patterns::matching_files;

const KEYS: [&str; 5] = ["python", "interpreter", "command", "depends", "timeout"];
const TIMEOUT: Key<Option<f64>> = Key::new("timeout", Kind::Number(0.001, 1e7), "");

/// How users' programs are run, where their experiment does not say.
#[derive(Debug, Clone)]
pub struct ProgramDefaults {
    /// The interpreter for Python functions: its path, or its name on the `PATH`.
    pub interpreter: String,
    /// How long one call may take.
    pub timeout: Duration,
}

/// What the programs are wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Run,
    /// The programs are only described to the user, so none of their files need exist.
    Describe,
}

/// What all of an experiment's programs are defined with.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    /// Where their paths start.
    pub folder: &'a Path,
    pub defaults: &'a ProgramDefaults,
    pub workers: &'a Workers,
    pub purpose: Purpose,
}

impl Default for ProgramDefaults {
    fn default() -> Self {
        let interpreter = if cfg!(windows) { "python" } else { "python3" };
        Self { interpreter: interpreter.to_owned(), timeout: Duration::from_secs(60) }
    }
}

impl ProgramDefaults {
    /// Checks and sets the seconds that one call may take.
    pub fn set_timeout(&mut self, seconds: f64) -> Result<()> {
        self.timeout = timeout_of(&Value::Number(seconds))?;
        Ok(())
    }
}

fn timeout_of(seconds: &Value) -> Result<Duration> {
    let seconds = TIMEOUT.check(seconds)?.as_number().expect("the key takes only numbers");
    Ok(Duration::from_secs_f64(seconds))
}

/// The study with each section's algorithm added.
pub(super) fn add_sections(
    mut study: Arc<dyn AnyStudy>,
    sections: Option<Field>,
    surroundings: Surroundings,
) -> Result<Arc<dyn AnyStudy>> {
    let Some(sections) = sections else { return Ok(study) };
    for section in sections.fields()? {
        let definition = read(&section, &[], surroundings)?;
        study = section.locate(add(&*study, section.name, &definition, surroundings))?;
    }
    Ok(study)
}

/// The study with a program that belongs to no experiment.
pub fn add_program(
    study: &dyn AnyStudy,
    program: &AddedProgram,
    defaults: &ProgramDefaults,
) -> Result<Arc<dyn AnyStudy>> {
    let (folder, workers) = (Path::new(""), &Workers::default());
    add_beside_text(
        study,
        program,
        Surroundings { folder, defaults, workers, purpose: Purpose::Run },
    )
}

/// The study with a program that no section defines.
pub(super) fn add_beside_text(
    study: &dyn AnyStudy,
    program: &AddedProgram,
    surroundings: Surroundings,
) -> Result<Arc<dyn AnyStudy>> {
    add(study, &program.name, &definition_of(program, surroundings)?, surroundings)
}

pub(super) fn definition_of(
    AddedProgram { name, launch, depends }: &AddedProgram,
    surroundings: Surroundings,
) -> Result<Definition> {
    let mut definition = usual_definition(launch.clone(), surroundings);
    for pattern in depends {
        let files = matching_files(pattern, surroundings.folder);
        definition.depends.extend(files.map_err(|error| error.at(format_args!("`{name}`")))?);
    }
    Ok(definition)
}

/// A program is defined for each study that may call it. Only those in use are ever started.
fn add(
    study: &dyn AnyStudy,
    name: &str,
    definition: &Definition,
    surroundings: Surroundings,
) -> Result<Arc<dyn AnyStudy>> {
    study.with_program(name, &|caller| {
        let study = caller.about().name;
        let interface = caller.interface();
        surroundings.workers.define(Definition { study, interface, ..definition.clone() })
    })
}

/// It is a metric's definition, until whoever calls the program says otherwise.
pub(super) fn usual_definition(launch: Launch, surroundings: Surroundings) -> Definition {
    Definition {
        launch,
        study: "",
        interface: Interface::Measure,
        folder: surroundings.folder.to_owned(),
        depends: Vec::new(),
        timeout: surroundings.defaults.timeout,
    }
}

/// Reads a section that names a program. Its `other_keys` are left to the caller.
pub(super) fn read(
    section: &Field,
    other_keys: &[&str],
    surroundings: Surroundings,
) -> Result<Definition> {
    let Surroundings { folder, defaults, purpose, .. } = surroundings;
    let mut fields = [None; KEYS.len()];
    for field in section.fields()? {
        let keys = KEYS.iter().chain(other_keys).copied();
        if let Some(slot) = fields.get_mut(field.locate(find_named("key", field.name, keys))?) {
            *slot = Some(field);
        }
    }
    let [python, interpreter, command, depends, timeout] = fields;
    let launch = match (python, command) {
        (Some(python), None) => read_python(&python, interpreter, defaults)?,
        (None, Some(command)) if interpreter.is_none() => read_command(&command)?,
        _ => {
            let cause = "give either `python`, perhaps with `interpreter`, or `command`";
            return section.locate(Err(Error::new(cause)));
        }
    };
    let mut definition = usual_definition(launch, surroundings);
    if let Some(depends) = depends
        && purpose == Purpose::Run
    {
        for pattern in depends.items_if_any() {
            definition.depends.extend(pattern.locate(matching_files(pattern.text()?, folder))?);
        }
    }
    if let Some(timeout) = timeout {
        definition.timeout = timeout.locate(timeout_of(&timeout.value()?))?;
    }
    Ok(definition)
}

pub(super) fn read_python(
    python: &Field,
    interpreter: Option<Field>,
    defaults: &ProgramDefaults,
) -> Result<Launch> {
    let target = python.text()?.rsplit_once(':').filter(|(_, function)| !function.is_empty());
    let Some((file, function)) = target else {
        let cause = format!("`{}` is FILE:NAME, as \"mine.py:name\"", python.name);
        return python.locate(Err(Error::new(cause)));
    };
    let interpreter = match interpreter {
        Some(interpreter) => interpreter.text()?,
        None => &defaults.interpreter,
    };
    let function = Function::InFile { file: file.to_owned(), name: function.to_owned() };
    Ok(Launch::Python { interpreter: interpreter.to_owned(), function })
}

fn read_command(command: &Field) -> Result<Launch> {
    let mut words = Vec::new();
    for word in command.items()? {
        words.push(word.text()?.to_owned());
    }
    Ok(Launch::Command(words))
}
