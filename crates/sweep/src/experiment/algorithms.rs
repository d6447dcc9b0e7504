//! An experiment's algorithms, and its baseline.

use std::collections::HashSet;

use gridsweep_core::{
    Algorithm, AnyStudy, Call, Dependency, Error, MAX_ALGORITHMS, Result, require,
};
use gridsweep_input::Field;
use gridsweep_store::AlgorithmRecord;

use super::records::of_algorithm;

/// Expands each text's lists, checks every algorithm, and keeps the first of any that are the same.
pub fn resolve_algorithms(
    texts: &[impl AsRef<str>],
    study: &dyn AnyStudy,
) -> Result<Vec<Algorithm>> {
    let mut set = AlgorithmSet::default();
    for text in texts {
        set.add(text.as_ref(), study)?;
    }
    Ok(set.algorithms)
}

/// The algorithms that are `listed`, and then each of the programs `added` that none of them uses.
pub(super) fn read(
    listed: Option<Field>,
    added: &[&str],
    study: &dyn AnyStudy,
) -> Result<Vec<Algorithm>> {
    let mut set = AlgorithmSet::default();
    if let Some(listed) = listed {
        for item in listed.items()? {
            item.locate(set.add(item.text()?, study))?;
        }
    }
    // A study in Python has no algorithms but the user's, so they need not be listed.
    let mut added = added.to_vec();
    if listed.is_none() && study.referees().generator.is_some() {
        added = study.algorithms().into_iter().map(|it| it.name.as_str()).collect();
    }
    for name in added {
        if !any_uses(&set.algorithms, name) {
            set.add(name, study)?;
        }
    }
    require!(
        !set.algorithms.is_empty() || !study.algorithms().is_empty(),
        "it has no algorithms; give your own as `custom`"
    );
    require!(
        !set.algorithms.is_empty(),
        "`algorithms` is missing; `gridsweep list {}` has them",
        study.about().name
    );
    Ok(set.algorithms)
}

/// Each algorithm's record. A user's program checks its parameters only now, and its error names
/// the line where it is `listed`.
pub(super) fn records(
    algorithms: &[Algorithm],
    listed: Option<Field>,
    study: &dyn AnyStudy,
) -> Result<Vec<AlgorithmRecord>> {
    let mut records = Vec::new();
    for algorithm in algorithms {
        let mut record = of_algorithm(algorithm);
        if record.is_err()
            && let Some(item) = item_that_names(algorithm, listed.as_ref(), study)
        {
            record = item.locate(record);
        }
        records.push(record?);
    }
    Ok(records)
}

/// The first item of the list that stands for this algorithm, alone or among others.
fn item_that_names<'a>(
    algorithm: &Algorithm,
    listed: Option<&Field<'a>>,
    study: &dyn AnyStudy,
) -> Option<Field<'a>> {
    listed?.items_if_any().into_iter().find(|item| {
        let meant = item.text().and_then(|text| resolve_algorithms(&[text], study));
        meant.is_ok_and(|meant| meant.iter().any(|it| it.identity == algorithm.identity))
    })
}

/// The algorithm that the field names, or else the first.
pub(super) fn baseline<'a>(
    field: Option<Field>,
    algorithms: &'a [Algorithm],
    study: &dyn AnyStudy,
) -> Result<&'a Algorithm> {
    let Some(field) = field else { return Ok(&algorithms[0]) };
    let text = field.text()?;
    let wanted = field.locate(Call::parse(text).and_then(|call| study.algorithm(&call)))?;
    let found = algorithms.iter().find(|algorithm| algorithm.identity == wanted.identity);
    let absent = || Error::new(format!("the baseline `{text}` is not under `algorithms`; add it"));
    field.locate(found.ok_or_else(absent))
}

/// Whether something that one of the algorithm's programs once read is still as it was.
pub(crate) fn is_current(algorithm: &Algorithm, dependency: &Dependency) -> Result<bool> {
    for custom in algorithm.programs() {
        if custom.program.is_current(dependency)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether the algorithm of this name is among these, or is a parameter of one of them.
pub(super) fn any_uses(algorithms: &[Algorithm], name: &str) -> bool {
    algorithms.iter().flat_map(Algorithm::parts).any(|part| part.description.name == name)
}

#[derive(Default)]
struct AlgorithmSet {
    algorithms: Vec<Algorithm>,
    identities: HashSet<String>,
}

impl AlgorithmSet {
    fn add(&mut self, text: &str, study: &dyn AnyStudy) -> Result<()> {
        for call in Call::expand(text)? {
            let algorithm = study.algorithm(&call)?;
            if self.identities.insert(algorithm.identity.clone()) {
                self.algorithms.push(algorithm);
            }
        }
        require!(
            self.algorithms.len() <= MAX_ALGORITHMS,
            "past the limit of {MAX_ALGORITHMS} algorithms"
        );
        Ok(())
    }
}
