//! Real worker processes. The tests named `python_*` need Python with NumPy; the rest, a shell.

#![cfg(unix)]

mod commands;
mod dependencies;
mod folder;
mod functions;
