#![no_main]

use gridsweep_core::formula::{Evaluator, Formula, Variable};

const VARIABLES: [Variable; 3] = [
    Variable { name: "a", help: "" },
    Variable { name: "wait", help: "" },
    Variable { name: "min_time", help: "" },
];

// Whatever is accepted has the same value in the evaluator as by plain arithmetic.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(formula) = Formula::parse(text, &VARIABLES) else { return };
    let mut evaluator = Evaluator::new(&formula);
    for row in [[0.0, 1.0, 2.5], [-3.0, 1e300, f64::INFINITY], [7.0, 0.25, -0.0]] {
        let plain = formula.value(|input| row[input]);
        let fast = evaluator.one(|input| row[input]);
        assert!(plain.to_bits() == fast.to_bits() || (plain.is_nan() && fast.is_nan()));
    }
});
