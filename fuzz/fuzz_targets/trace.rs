#![no_main]

use gridsweep_core::{Seed, SimdLevel};
use gridsweep_fuzz::Files;
use gridsweep_grid::{World, check, generate_sites, read_trace, registry, simulate};

// The bytes may be SWF, GWF or from sacct. Whatever is accepted must also simulate.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let files = Files::default();
    let path = files.write("trace", bytes);
    let sites = generate_sites(3, 24, 2.0);
    let Ok(trace) = read_trace(&path).and_then(|trace| trace.fitted(&sites)) else { return };
    let world = World::new(trace.jobs, sites);
    for name in ["easy", "conservative", "casa(local=fair-share)"] {
        let mut policy = registry().build_named(name).unwrap();
        check(&world, &simulate(&world, &mut *policy, Seed(1), SimdLevel::OFF).unwrap()).unwrap();
    }
});
