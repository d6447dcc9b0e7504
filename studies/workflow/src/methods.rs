//! What a paper says of how this study's instances are made. It must follow the generators.

/// Each text comes after its [condition](gridsweep_core::MethodText).
pub const TEXTS: &[(&str, &str)] = &[
    (
        "shape",
        "In a generated graph, each task's run time and each edge's data are from U[1, 199).",
    ),
    (
        "shape=layered",
        "A layered graph of n tasks has layers of n^width tasks, each times a draw from U[r, 2 − \
         r), where r is the regularity. A task has a parent in the layer above, and further ones \
         up to jump layers above: at most four, or the share density of a layer if that is given.",
    ),
    (
        "heterogeneity",
        "With a heterogeneity h, a task's time on each machine is multiplied by a draw from U[1 − \
         h/2, 1 + h/2).",
    ),
    (
        "speed_spread",
        "With a speed spread s, each machine's speed is multiplied by a draw from U[1 − s/2, 1 + \
         s/2).",
    ),
    (
        "ccr",
        "The bandwidth is such that the mean edge's data takes CCR times the mean task's time.",
    ),
    (
        "contention",
        "With contention, a plan is replayed with transfers that share each machine's link in and \
         its link out, max-min fairly.",
    ),
    (
        "estimate_error",
        "The algorithms see each time multiplied by log-normal noise of mean 1, whose coefficient \
         of variation is the estimate error. Plans are replayed on the true times.",
    ),
];
