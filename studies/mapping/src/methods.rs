//! What a paper says of how this study's instances are made. It must follow the generators.

/// Each text comes after its [condition](gridsweep_core::MethodText).
pub const TEXTS: &[(&str, &str)] = &[
    (
        "generator=range",
        "In the range generator (Braun et al. 2001), each task draws a factor from U[1, a), and \
         its time on each machine is that factor times a draw from U[1, b). The task \
         heterogeneity a is 3,000 if high and 100 if low, and the machine heterogeneity b is \
         1,000 if high and 10 if low.",
    ),
    (
        "generator=cvb",
        "In the cvb generator (Ali et al. 2000), each task draws a mean from a gamma law with \
         mean 1,000, and its times from a gamma law around that. If the machines are to vary more \
         than the tasks, the machines draw the means. A heterogeneity is a coefficient of \
         variation, 0.6 if high and 0.1 if low.",
    ),
    (
        "generator=noise",
        "In the noise generator, a time is a task's weight of mean 1,000, times a machine's \
         factor and the cell's own factor, both of mean 1. All three follow gamma laws, and noise \
         is the coefficient of variation of the last. A heterogeneity is a coefficient of \
         variation, 0.6 if high and 0.1 if low.",
    ),
    (
        "generator=related",
        "In the related generator, a time is a task's length over a machine's speed. Lengths are \
         from U[1, a), where the task heterogeneity a is 3,000 if high and 100 if low. Unless \
         they are given, speeds are from U[1, b), where the machine heterogeneity b is 10 if high \
         and 2 if low.",
    ),
    (
        "generator=uniform",
        "In the uniform generator, each whole number from the minimum time to the maximum time is \
         equally likely.",
    ),
    (
        "generator=job-correlated",
        "In the job-correlated generator, a time is a whole number from 1 to 100 for the task, \
         plus one from 1 to 20 for the cell.",
    ),
    (
        "generator=machine-correlated",
        "In the machine-correlated generator, a time is a whole number from 1 to 100 for the \
         machine, plus one from 1 to 20 for the cell.",
    ),
    ("consistency=consistent", "In a consistent matrix each task's times are sorted."),
    (
        "consistency=semi-consistent",
        "In a semi-consistent matrix each task's times on every second machine are sorted.",
    ),
    (
        "delay_packets",
        "Each delay packet adds to a time a whole number from 1 to 200, times a draw from U[1, \
         1.4).",
    ),
    (
        "estimate_error",
        "The algorithms see each time multiplied by log-normal noise of mean 1, whose coefficient \
         of variation is the estimate error. Plans are scored on the true times.",
    ),
];
