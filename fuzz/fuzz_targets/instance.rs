#![no_main]

use gridsweep_core::tables::Tables;
use gridsweep_core::{Settings, SimdLevel, Study};
use gridsweep_fuzz::parts;
use gridsweep_grid::GridStudy;
use gridsweep_grouping::Grouping;
use gridsweep_input::table_from_csv;
use gridsweep_mapping::Mapping;
use gridsweep_share::Share;
use gridsweep_workflow::Workflow;

/// An instance that is accepted must be accepted again from its own tables.
fn read_instance<S: Study>(tables: &Tables) {
    let options = Settings::new(S::about().options);
    let workspace = &mut S::workspace(SimdLevel::OFF);
    let Ok((instance, size)) = S::from_tables(tables, &options, workspace) else { return };
    let own_tables = S::to_tables(&instance).unwrap();
    let (_, size_again) = S::from_tables(&own_tables, &options, workspace).unwrap();
    assert_eq!(size_again, size);
}

// Each part is a table's name on a line of its own, and then the table as CSV.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut tables = Vec::new();
    for part in parts(bytes) {
        let Some(end) = part.iter().position(|&byte| byte == b'\n') else { return };
        let name = String::from_utf8_lossy(&part[..end]);
        let Ok(table) = table_from_csv(&name, part[end + 1..].into()) else { return };
        tables.push(table);
    }
    let tables = Tables(tables);
    read_instance::<Mapping>(&tables);
    read_instance::<Share>(&tables);
    read_instance::<Grouping>(&tables);
    read_instance::<GridStudy>(&tables);
    read_instance::<Workflow>(&tables);
});
