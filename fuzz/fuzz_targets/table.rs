#![no_main]

use gridsweep_fuzz::{Files, read_scenario};
use gridsweep_grid::GridStudy;
use gridsweep_grouping::Grouping;
use gridsweep_mapping::Mapping;
use gridsweep_share::Share;

// The first line is the value of `column`, and the rest is tried as every kind of table.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(end) = bytes.iter().position(|&byte| byte == b'\n') else { return };
    let line = &*String::from_utf8_lossy(&bytes[..end]);
    let column = ("column", line);
    let files = Files::default();
    let path = &*files.write("table", &bytes[end + 1..]);
    let few_jobs = ("job_count", "5");
    let few_tasks = ("tasks", "5");
    let related = ("generator", "related");
    read_scenario::<Grouping>(&[("jobs_file", path), column]);
    read_scenario::<Grouping>(&[("jobs", "5"), ("resources_file", path), column]);
    read_scenario::<GridStudy>(&[few_jobs, ("sites_file", path), column]);
    read_scenario::<GridStudy>(&[few_jobs, ("nodes_file", path), column]);
    read_scenario::<GridStudy>(&[few_jobs, ("outages_file", path)]);
    read_scenario::<Mapping>(&[("lengths", path), ("speeds", "1,2"), column]);
    read_scenario::<Mapping>(&[few_tasks, related, ("machines_file", path), column]);
    read_scenario::<Mapping>(&[few_tasks, related, ("speeds", line)]);
    read_scenario::<Share>(&[("weight_list", "3,2,1"), ("changes_file", path)]);
    read_scenario::<Share>(&[("weight_list", line), ("picks", "5")]);
});
