//! An experiment's study: a built-in one or a user's own, with any metrics that the user adds.

use std::path::Path;
use std::sync::Arc;

use gridsweep_core::family::MUTATIONS;
use gridsweep_core::{AnyStudy, Direction, Error, Metric, Referees, Result, find_named};
use gridsweep_external::{Blueprint, Definition, Function, Launch};
use gridsweep_input::{Document, Field};
use gridsweep_store::{Design, Maker};

use super::Specification;
use super::custom::{self, ProgramDefaults, Purpose, Surroundings};

const KEYS_SHOWN_IN_AN_ERROR: usize = 8;

/// The studies that an experiment may name.
pub type Studies = [Arc<dyn AnyStudy>];

/// The study that a user means by `name`.
pub fn find_study<'a>(name: &str, studies: &'a Studies) -> Result<&'a Arc<dyn AnyStudy>> {
    let names = studies.iter().map(|study| study.about().name);
    Ok(&studies[find_named("study", name, names)?])
}

/// The way that a user means by a metric's `better`.
pub fn direction_named(word: &str) -> Result<Direction> {
    let position = find_named("`better` value", word, ["lower", "higher"])?;
    Ok([Direction::Lower, Direction::Higher][position])
}

/// A specification's study, with all of its programs. A study in Python is loaded.
pub(super) fn specified(
    specification: &Specification,
    document: &Document,
    studies: &Studies,
    surroundings: Surroundings,
) -> Result<Arc<dyn AnyStudy>> {
    let mut study = match &specification.study {
        Some(program) => {
            let definition = custom::definition_of(program, surroundings)?;
            let study = surroundings.workers.study(&program.name, definition, None)?;
            with_sections(study, document, surroundings)?
        }
        None => of_document(document, studies, None, surroundings)?,
    };
    for (program, better) in &specification.metrics {
        let definition = custom::definition_of(program, surroundings)?;
        let metric = Metric::named(&program.name, *better);
        study = study.with_metric(metric, surroundings.workers.define(definition)?)?;
    }
    for program in &specification.programs {
        study = custom::add_beside_text(&*study, program, surroundings)?;
    }
    Ok(study)
}

/// The study of a stored experiment, with the programs that its text defines. None is started
/// unless they are to run.
pub(crate) fn stored_study(
    text: &str,
    design: &Design,
    studies: &Studies,
    surroundings: Surroundings,
) -> Result<Arc<dyn AnyStudy>> {
    let document = Document::parse(text, true)?;
    let metrics = design.metrics.iter().filter(|metric| metric.name != Metric::ELAPSED.name);
    let blueprint = Blueprint {
        mutates: design.scenario_keys.iter().any(|key| key == MUTATIONS.name),
        keys: design
            .scenario_keys
            .iter()
            .filter(|&key| key != MUTATIONS.name)
            .map(|key| (key.clone(), None))
            .collect(),
        treatments: Vec::new(),
        metrics: metrics.map(|metric| (metric.name.to_string(), metric.direction)).collect(),
    };
    let was_in_memory = document.field("study").is_some_and(|field| !names_a_file(&field));
    if design.maker == Maker::Python && was_in_memory {
        let study = blueprint.study(&design.study, Referees::default())?;
        return with_sections(study, &document, surroundings);
    }
    let known = (surroundings.purpose == Purpose::Describe).then_some(&blueprint);
    of_document(&document, studies, known, surroundings)
}

fn of_document(
    document: &Document,
    studies: &Studies,
    known: Option<&Blueprint>,
    surroundings: Surroundings,
) -> Result<Arc<dyn AnyStudy>> {
    let Some(field) = document.field("study") else {
        return Err(missing_study(&document.fields(), studies));
    };
    if !names_a_file(&field) {
        let study = field.locate(find_study(field.text()?, studies))?;
        return with_sections(study.clone(), document, surroundings);
    }
    let definition = definition_of_study(&field, surroundings)?;
    let Launch::Python { interpreter, function: Function::InFile { file, .. } } =
        definition.launch.clone()
    else {
        return field.locate(Err(Error::new("a study of your own is in Python; give `python`")));
    };
    let name = Path::new(&file).file_stem().unwrap_or_default().to_string_lossy();
    let study = field.locate(surroundings.workers.study(&name, definition, known))?;
    // Its algorithms meet its instances in its own workers.
    let defaults = &ProgramDefaults { interpreter, ..*surroundings.defaults };
    with_sections(study, document, Surroundings { defaults, ..surroundings })
}

fn names_a_file(study: &Field) -> bool {
    !study.text().is_ok_and(|text| !text.contains(':') && !text.ends_with(".py"))
}

/// Reads `FILE:NAME`, or a table with the keys of a `[custom]` section.
fn definition_of_study(field: &Field, surroundings: Surroundings) -> Result<Definition> {
    if field.text().is_err() {
        return custom::read(field, &[], surroundings);
    }
    let launch = custom::read_python(field, None, surroundings.defaults)?;
    Ok(custom::usual_definition(launch, surroundings))
}

/// The study with the document's `[metrics]` and `[custom]` sections.
fn with_sections(
    mut study: Arc<dyn AnyStudy>,
    document: &Document,
    surroundings: Surroundings,
) -> Result<Arc<dyn AnyStudy>> {
    // Without them, a study's own metrics can be computed again with no trust in anybody's code.
    if let Some(sections) = document.field("metrics")
        && surroundings.purpose == Purpose::Run
    {
        for section in sections.fields()? {
            let definition = custom::read(&section, &["better"], surroundings)?;
            let program = section.locate(surroundings.workers.define(definition))?;
            let metric = Metric::named(section.name, direction_in(&section)?);
            study = section.locate(study.with_metric(metric, program))?;
        }
    }
    custom::add_sections(study, document.field("custom"), surroundings)
}

fn direction_in(section: &Field) -> Result<Direction> {
    match section.fields()?.into_iter().find(|field| field.name.eq_ignore_ascii_case("better")) {
        Some(better) => better.locate(direction_named(better.text()?)),
        None => Ok(Direction::Lower),
    }
}

fn missing_study(fields: &[Field], studies: &Studies) -> Error {
    let shown = fields.iter().take(KEYS_SHOWN_IN_AN_ERROR);
    let keys: Vec<String> = shown.map(|field| format!("`{}`", field.name)).collect();
    let found = if keys.is_empty() { "no keys".to_owned() } else { keys.join(", ") };
    let names: Vec<&str> = studies.iter().map(|study| study.about().name).collect();
    Error::new(format!("`study` is missing (found {found})"))
        .advise(format_args!("set it to one of {}", names.join(", ")))
}
