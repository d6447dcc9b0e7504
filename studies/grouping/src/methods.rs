//! What a paper says of how this study's instances are made. It must follow the generators.

/// Each text comes after its [condition](gridsweep_core::MethodText).
pub const TEXTS: &[(&str, &str)] = &[
    (
        "distribution",
        "A job's length (MI), data (megabits) and memory (MB) are drawn independently from the \
         distribution, with the given means and with the job spread as their coefficient of \
         variation. Its priority is equally likely to be any level.",
    ),
    (
        "resource_spread",
        "A resource's speed (MIPS), bandwidth (megabits a second) and memory (MB) are uniform and \
         independent, with the given means and with the resource spread as their coefficient of \
         variation.",
    ),
    (
        "dispatch_overhead",
        "Each group costs the broker the dispatch overhead, and its resource the startup, both in \
         seconds.",
    ),
    (
        "background_load",
        "In each load period, in seconds, other work takes a share of each resource's speed that \
         is uniform from 0 to the background load.",
    ),
];
