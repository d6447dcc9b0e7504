//! The program, driven as its users drive it. One binary, since each would link polars.

mod across;
mod cluster;
mod compare;
mod custom;
mod experiments;
mod folders;
mod grid;
mod grouping;
mod help;
mod import;
mod legible;
mod limits;
mod mapping;
mod pairing;
mod paper;
mod report;
mod resume;
mod sandbox;
mod search;
mod settle;
mod share;
mod stored;
mod tables;
mod trust;
mod tune;
mod tutorial;
