//! Buffers, bindings and read-backs, shared by Manylight's own crates. This is no part of their API.

mod bindings;
mod boxes;
mod buffers;
mod kernel;
mod layout;
mod readback;

pub use bindings::{Bindings, Reflection, Resource, Resources, bind_group, buffer_type, layout};
pub use boxes::{Bounds, Disorder, affine_rows, merged, sort_in_space};
pub use buffers::{GpuVec, Pool, buffer, largest_storage, texture, uniform_buffer};
pub use kernel::{
    Constants, Kernel, Shader, Workgroups, compute_pass, compute_pipeline, full_screen_pass,
    shader_module,
};
pub use layout::assert_layout;
pub use manylight_core as core;
pub use readback::Readback;
