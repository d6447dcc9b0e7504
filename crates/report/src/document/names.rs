//! What a name in a `paper.toml` stands for.

use gridsweep_core::{Call, Result, find_named};
use gridsweep_store::Design;

/// The algorithms that a text stands for. It may have lists, as in an experiment, and a bare name
/// that is no label stands for all of that algorithm's variants.
pub fn algorithms_named(design: &Design, written: &str) -> Result<Vec<usize>> {
    let all = || design.algorithms.iter().enumerate();
    if let Some((exact, _)) = all().find(|(_, algorithm)| algorithm.label == written) {
        return Ok(vec![exact]);
    }
    if design.is_imported() {
        return Ok(vec![design.find_algorithm(written)?]);
    }
    if let Ok(first) = find_named("algorithm", written, all().map(|(_, it)| it.name.as_str())) {
        let variants = all().filter(|(_, it)| it.name == design.algorithms[first].name);
        return Ok(variants.map(|(position, _)| position).collect());
    }
    Call::expand(written)?.iter().map(|call| design.find_algorithm(&call.to_string())).collect()
}
