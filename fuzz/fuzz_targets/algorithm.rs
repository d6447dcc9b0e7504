#![no_main]

use gridsweep_core::Call;

// An algorithm's label must name that same algorithm. The grid's take the others as parameters.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let registry = gridsweep_grid::registry();
    for call in Call::expand(text).unwrap_or_default().iter().take(8) {
        assert_eq!(Call::parse(&call.to_string()).unwrap().to_string(), call.to_string());
        if let Ok(algorithm) = registry.resolve(call) {
            let again = registry.resolve(&Call::parse(&algorithm.label).unwrap()).unwrap();
            assert_eq!(again.identity, algorithm.identity);
        }
    }
});
