//! The source of the worker that serves Python functions and classes.

/// The script that the interpreter is started with. It runs the [`WORKER_MODULES`].
pub const BOOT: &str = include_str!("boot.py");

/// The name and the source of each of the worker's modules. A module imports only those before it.
pub const WORKER_MODULES: [(&str, &str); 11] = [
    ("gridsweep_places", include_str!("gridsweep_places.py")),
    ("gridsweep_copies", include_str!("gridsweep_copies.py")),
    ("gridsweep_conduct", include_str!("gridsweep_conduct.py")),
    ("gridsweep_algorithm", include_str!("gridsweep_algorithm.py")),
    ("gridsweep_steps", include_str!("gridsweep_steps.py")),
    ("gridsweep_search", include_str!("gridsweep_search.py")),
    ("gridsweep_server", include_str!("gridsweep_server.py")),
    ("gridsweep_study", include_str!("gridsweep_study.py")),
    ("gridsweep_watcher", include_str!("gridsweep_watcher.py")),
    ("gridsweep_origins", include_str!("gridsweep_origins.py")),
    ("gridsweep_worker", include_str!("gridsweep_worker.py")),
];
