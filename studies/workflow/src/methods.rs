//! What a paper says of how this study's instances are made. It must follow the generators.

/// Each text comes after its [condition](gridsweep_core::MethodText).
pub const TEXTS: &[(&str, &str)] = &[
    (
        "shape",
        "In a generated graph, each task's run time and each edge's data are from U[1, 199).",
    ),
    (
        "shape=layered",
        "In a layered graph, the mean size of a layer is the number of tasks to the power of the \
         width. Each layer's size is that times a draw from U[r, 2 − r), where r is the \
         regularity. A task has one parent in the layer above, and draws up to four more. The \
         jump is how many layers above it those may be.",
    ),
    ("density", "With a density, it draws up to that share of a layer in place of four."),
    (
        "shape=fork-join",
        "A fork-join graph is a row of stages, each of which forks from the task that joined the \
         last.",
    ),
    (
        "shape=fft",
        "An fft graph is a binary tree of calls, and then a layer of butterflies for each of its \
         levels.",
    ),
    (
        "shape=gaussian",
        "A gaussian graph is that of Gaussian elimination, with a task for each pivot and for each \
         update of a column.",
    ),
    ("shape=cholesky", "A cholesky graph is that of a tiled Cholesky factorization."),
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
