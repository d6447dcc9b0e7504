//! What a paper says of how this study's instances are made. It must follow the generators.

/// Each text comes after its [condition](gridsweep_core::MethodText).
pub const TEXTS: &[(&str, &str)] = &[
    (
        "users",
        "Generated jobs arrive as a Poisson process whose rate swings by 60% over a day. \
         Run times are log-normal, with a median of \
         600 s and a deviation of 1.6 in their logarithm, up to two days. An estimate is the run \
         time times a log-uniform factor from 1 to e², rounded up to one of ten values from 5 \
         minutes to 2 days. A third of the jobs are serial, and the rest have a log-uniform width \
         up to half of their site, of which three in four are powers of two. The n-th user \
         submits about 1/n as much as the first.",
    ),
    (
        "window",
        "An instance is a window: a run of consecutive jobs of the trace. Windows lie end to end \
         from a random offset, so no two share a job, and those used are spread over the trace.",
    ),
    (
        "load",
        "The load is the work that arrives over the work that the processors can do in that \
         time. We set it by scaling the times between an instance's arrivals.",
    ),
    ("estimates=exact", "With exact estimates, a policy is told the true run times."),
    (
        "deadline_share",
        "The deadline share is that of the jobs with a deadline, which is 2 to 10 times the \
         estimate after the arrival.",
    ),
    ("fault_rate", "The fault rate is the chance that an attempt stops part way."),
    (
        "outage_rate",
        "The outage rate is how often a day a site loses a quarter of its nodes, for an \
         exponential time whose mean is the repair time in seconds.",
    ),
    (
        "link_rate",
        "The link rate is how often a day a site cannot be reached, for an exponential time whose \
         mean is the repair time in seconds.",
    ),
    (
        "slowness_rate",
        "The slowness rate is how often a day a site runs at half speed, for an exponential time \
         whose mean is the repair time in seconds.",
    ),
];
