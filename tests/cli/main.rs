//! The program, driven as its users drive it. One binary, since each would link polars.

mod experiments;
mod mapping;
mod resume;
mod sandbox;
mod share;
