//! What the benchmarks share.

use std::sync::LazyLock;
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode};
use gridsweep::core::SimdLevel;

/// Some benchmarks that `scripts/ratios.py` compares with the first of them.
pub type Group<'a> = BenchmarkGroup<'a, WallTime>;

/// Criterion with short runs, since there are hundreds. Its own flags can lengthen them.
pub fn criterion() -> Criterion {
    Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(800))
        .configure_from_args()
}

/// A group whose samples all have one length, which suits work that takes long.
pub fn group<'a>(criterion: &'a mut Criterion, name: &str) -> Group<'a> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    group
}

/// The level that `GRIDSWEEP_SIMD` names, as `--simd` would.
#[allow(dead_code, reason = "not every study has SIMD kernels")]
pub fn simd() -> SimdLevel {
    static LEVEL: LazyLock<SimdLevel> = LazyLock::new(|| {
        SimdLevel::named(&std::env::var("GRIDSWEEP_SIMD").unwrap_or("auto".to_owned())).unwrap()
    });
    *LEVEL
}
