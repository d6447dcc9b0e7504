#![no_main]

use gridsweep_core::{Direction, Monitor};
use gridsweep_fuzz::Files;
use gridsweep_import::{ImportColumns, read};
use gridsweep_input::Source;

// The bytes are tried as a wide table of results, and as a long one with and without scenarios.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Parquet is parsed by polars, which aborts if a damaged page asks for too much memory.
    if bytes.starts_with(b"PAR1") {
        return;
    }
    let files = Files::default();
    let source = Source::from(&files.write("runs", bytes));
    let wide = ImportColumns {
        instance: "seed".to_owned(),
        metrics: vec![("time".to_owned(), Direction::Lower)],
        ..ImportColumns::default()
    };
    let long = ImportColumns { algorithm: Some("method".to_owned()), ..wide.clone() };
    let with_scenarios = ImportColumns { scenario: vec!["size".to_owned()], ..long.clone() };
    for columns in [wide, long, with_scenarios] {
        let _ = read(&source, &columns, &Monitor::default());
    }
});
