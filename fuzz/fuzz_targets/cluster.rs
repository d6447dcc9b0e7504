#![no_main]

use gridsweep_fuzz::{Files, parts, read_scenario};
use gridsweep_grid::GridStudy;

/// Whether a slurm.conf might include a file from outside its own folder.
fn may_leave_its_folder(conf: &[u8]) -> bool {
    let text = String::from_utf8_lossy(conf).to_lowercase();
    text.contains("include") && text.contains('/')
}

// The parts are slurm.conf, and then any of the accounts, the qualities of service and the log.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if parts(bytes).any(may_leave_its_folder) {
        return;
    }
    let files = Files::default();
    let keys = ["slurm_conf", "accounts_file", "qos_file", "trace"];
    let written = keys.into_iter().zip(parts(bytes)).filter(|(_, part)| !part.is_empty());
    let paths = Vec::from_iter(written.map(|(key, part)| (key, files.write(key, part))));
    let mut keys = Vec::from_iter(paths.iter().map(|(key, path)| (*key, path.as_str())));
    if keys.iter().all(|&(key, _)| key != "trace") {
        keys.push(("job_count", "5"));
    }
    read_scenario::<GridStudy>(&keys);
});
