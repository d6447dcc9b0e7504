#![no_main]

use gridsweep_core::Call;

// These two parsers are private to their crate, and the target uses only a part of each.
#[allow(dead_code)]
#[path = "../../crates/tune/src/domain.rs"]
mod domain;
#[allow(dead_code)]
#[path = "../../crates/tune/src/template.rs"]
mod template;

/// Reads a text with ranges, as `tune` does, and fills them in.
fn read_ranges(text: &str) {
    let Ok(template) = template::Template::parse(text) else { return };
    let _ = Call::parse(&template.without_slots());
    let domains = template.slots().iter().flat_map(|it| domain::Domain::parse(&it.written, None));
    let _ = Call::parse(&template.fill(domains.map(|domain| domain.value(0.5).literal())));
}

// An algorithm's label must name that same algorithm. The grid's take the others as parameters.
libfuzzer_sys::fuzz_target!(|text: &str| {
    read_ranges(text);
    let registry = gridsweep_grid::registry();
    for call in Call::expand(text).unwrap_or_default().iter().take(8) {
        assert_eq!(Call::parse(&call.to_string()).unwrap().to_string(), call.to_string());
        if let Ok(algorithm) = registry.resolve(call) {
            let again = registry.resolve(&Call::parse(&algorithm.label).unwrap()).unwrap();
            assert_eq!(again.identity, algorithm.identity);
        }
    }
});
