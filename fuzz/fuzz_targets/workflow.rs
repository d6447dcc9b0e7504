#![no_main]

use gridsweep_fuzz::{Files, parts, read_scenario};
use gridsweep_workflow::Workflow;

// One part may be WfFormat, DAX, STG or DOT. Several are the times, the edges and the bandwidths.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let files = Files::default();
    let keys = if parts(bytes).count() == 1 {
        &["file"][..]
    } else {
        &["times", "edges", "bandwidth_file"]
    };
    let paths = Vec::from_iter(keys.iter().zip(parts(bytes)).map(|(key, it)| files.write(key, it)));
    let keys = Vec::from_iter(keys.iter().copied().zip(paths.iter().map(String::as_str)));
    read_scenario::<Workflow>(&keys);
});
