//! What a paper says of how this study's instances are made. It must follow the generators.

/// Each text comes after its [condition](gridsweep_core::MethodText).
pub const TEXTS: &[(&str, &str)] = &[
    (
        "weights=uniform",
        "Uniform weights are whole numbers in proportion to draws from U(0, 1], which add up to \
         the total weight.",
    ),
    (
        "weights=skewed",
        "With skewed weights, one client holds a tenth of the total weight, and the others share \
         the rest in proportion to draws from U(0, 1].",
    ),
    ("weights=zipf", "Zipf weights share the total weight in proportion to 1, 1/2, 1/3 and so on."),
    (
        "periods",
        "A period has as many picks as the total weight, which is 32 for each client unless it is \
         given.",
    ),
    (
        "churn",
        "The churn is the chance of a change before each pick. A change is equally likely to be a \
         join, a leave, or a new weight that is drawn from the first weights.",
    ),
];
