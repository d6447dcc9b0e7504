//! One metric of many algorithms on many instances, in memory: the fitness function of a search for
//! a rule.

use std::collections::HashMap;

use gridsweep_core::{
    Algorithm, AnyStudy, Call, Error, Metric, Result, Wants, find_named, require,
};
use gridsweep_sweep::{Attempt, fatal_error, solve};

use crate::{Instance, Library};

/// The most runs whose whole outcomes are held at once.
const BATCH: usize = 1 << 16;
const MAX_VALUES: usize = 1 << 28;

impl Library {
    /// A row for each algorithm, with its metric on each instance, on all threads. That is the
    /// study's primary metric unless one is named, and NaN where the run fails or has no value.
    /// An algorithm with lists has a row for each combination.
    ///
    /// ```
    /// let library = gridsweep_library::Library::new();
    /// let mut keys = library.keys("grid")?;
    /// keys.set("job_count", 200)?;
    /// let instances = [library.generate(keys, 1, 0)?];
    /// let orders = ["easy(order=shortest)", "easy(order=formula('a * estimate', a=[1, -1]))"];
    /// let rows = library.evaluate(&instances, &orders, Some("mean_wait"))?;
    /// assert!(rows[0] == rows[1] && rows[1] != rows[2]);
    /// # Ok::<(), gridsweep_library::Error>(())
    /// ```
    pub fn evaluate(
        &self,
        instances: &[Instance],
        algorithms: &[impl AsRef<str>],
        metric: Option<&str>,
    ) -> Result<Vec<Vec<f64>>> {
        require!(!instances.is_empty(), "no instance is given");
        let study = &*instances[0].study;
        let about = study.about();
        if let Some(other) = instances.iter().find(|it| it.about().name != about.name) {
            let [one, other] = [about.name, other.about().name];
            return Err(Error::new(format!("the instances are of two studies, {one} and {other}")));
        }
        let elapsed = Metric::ELAPSED;
        let names = about.metrics.iter().chain([&elapsed]).map(|metric| &*metric.name);
        let metric = metric.map_or(Ok(0), |name| find_named("metric", name, names))?;
        let (distinct, rows) = resolve(algorithms, study)?;
        require!(
            rows.len() * instances.len() <= MAX_VALUES,
            "the algorithms times the instances are past the limit of 2^28"
        );

        let mut values = vec![Vec::with_capacity(instances.len()); distinct.len()];
        let batch = BATCH.div_ceil(distinct.len().max(1));
        for some in instances.chunk_by(|a, b| a.seed == b.seed).flat_map(|it| it.chunks(batch)) {
            // Each instance's runs are together, so that a thread makes it only once.
            let mut attempts = Vec::new();
            for Instance { scenario, index, .. } in some {
                let attempt = |algorithm| Attempt { scenario, instance: *index, algorithm };
                attempts.extend((0..distinct.len()).map(attempt));
            }
            let outcomes =
                solve(study, &distinct, &attempts, some[0].seed, Wants::default(), &self.host)?;
            for (Attempt { algorithm, .. }, outcome) in attempts.into_iter().zip(outcomes) {
                fatal_error(&outcome, &distinct[algorithm], &self.host)?;
                let value = outcome.ok().and_then(|it| {
                    it.metrics.get(metric).copied().unwrap_or(Some(it.elapsed.as_nanos() as f64))
                });
                values[algorithm].push(value.unwrap_or(f64::NAN));
            }
        }
        Ok(rows.into_iter().map(|position| values[position].clone()).collect())
    }
}

/// The distinct algorithms, and which of them each row has. A population often repeats itself.
fn resolve(
    texts: &[impl AsRef<str>],
    study: &dyn AnyStudy,
) -> Result<(Vec<Algorithm>, Vec<usize>)> {
    let mut distinct = Vec::new();
    let mut positions = HashMap::new();
    let mut rows = Vec::new();
    for text in texts {
        for call in Call::expand(text.as_ref())? {
            let algorithm = study.algorithm(&call)?;
            rows.push(*positions.entry(algorithm.identity.clone()).or_insert_with(|| {
                distinct.push(algorithm);
                distinct.len() - 1
            }));
        }
    }
    Ok((distinct, rows))
}
