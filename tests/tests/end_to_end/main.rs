//! Manylight from end to end, on a real adapter. Without one, these fail.

mod caching;
mod capacity;
mod command_line;
mod export;
mod faults;
mod host;
mod hosts;
mod import;
mod light_kinds;
mod light_models;
mod rays;
mod soak;
mod support;
mod surfaces;
