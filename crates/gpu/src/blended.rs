//! Cuts the bounds of blended surfaces into boxes that are small on screen. They stand in for the
//! depth that such surfaces do not leave.

use std::collections::VecDeque;

use glam::{Mat4, Vec3};
use manylight_core::{Aabb, Frustum};

use crate::plumbing::merged;

const MOST_BOXES: usize = 512;
/// A box this many pixels wide needs a few pages from each light.
const PIXELS_ACROSS: f32 = 256.0;
/// Ends the splitting of a box that holds the camera.
const MOST_SPLITS: u32 = 18;

crate::shader_struct! {
    pub(crate) struct BlendedBox as "MlBlendedBox" {
        center: Vec3,
        footprint: f32,
        half_size: Vec3,
        _end: u32,
    }
}

/// `pixel_size` is the metres across a pixel for each unit of clip-space W.
pub(crate) fn blended_boxes(
    bounds: &[Aabb],
    clip_from_relative: Mat4,
    camera: Vec3,
    pixel_size: f32,
) -> Vec<BlendedBox> {
    let (frustum, w_row) = (Frustum::new(clip_from_relative, camera), clip_from_relative.row(3));
    let seen = bounds.iter().copied().filter(|bounds| frustum.may_see(bounds)).collect();
    let mut pending: VecDeque<_> =
        merged(seen, MOST_BOXES / 2).into_iter().map(|bounds| (bounds, 0)).collect();
    let mut boxes = Vec::new();
    while let Some((bounds, splits)) = pending.pop_front() {
        let (center, half_size) = (bounds.center() - camera, bounds.half_size());
        let footprint = pixel_size
            * w_row
                .dot(center.extend(1.0))
                .max(half_size.max_element() * w_row.truncate().length());
        let wide = 2.0 * half_size.max_element() > PIXELS_ACROSS * footprint;
        if wide && splits < MOST_SPLITS && boxes.len() + pending.len() + 2 <= MOST_BOXES {
            let (axis, mut low, mut high) = (half_size.max_position(), bounds, bounds);
            (low.max[axis], high.min[axis]) = (bounds.center()[axis], bounds.center()[axis]);
            pending.extend(
                [low, high]
                    .into_iter()
                    .filter(|half| frustum.may_see(half))
                    .map(|half| (half, splits + 1)),
            );
        } else {
            boxes.push(BlendedBox { center, footprint, half_size: half_size + footprint, _end: 0 });
        }
    }
    boxes
}
