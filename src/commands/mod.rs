//! One file for each command. Each parses its flags, calls the library, and prints.

pub mod clean;
pub mod compare;
pub mod completions;
pub mod counterexample;
pub mod group;
pub mod import;
pub mod init;
pub mod list;
pub mod map;
pub mod overhead;
pub mod paper;
pub mod replay;
pub mod report;
pub mod run;
pub mod share;
pub mod simulate;
pub mod slurm;
pub mod status;
pub mod tune;
pub mod verify;
pub mod workflow;
