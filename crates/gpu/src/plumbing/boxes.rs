//! Boxes and matrices as shaders read them, and ways to group many boxes.

use glam::{Affine3A, Mat4, Vec3, Vec4};
use manylight_core::Aabb;

crate::shader_struct! {
    /// A box. An empty one has a negative size.
    pub struct Bounds as "Bounds" {
        pub center: Vec3,
        _gap: u32,
        pub half_size: Vec3,
        _end: u32,
    }
}

impl From<Aabb> for Bounds {
    fn from(bounds: Aabb) -> Self {
        if bounds.is_empty() {
            return Self { half_size: Vec3::NEG_ONE, ..Self::default() };
        }
        // World positions are rounded, whereas vertices are placed relative to each light.
        let rounding = bounds.min.abs().max(bounds.max.abs()).max_element() * 4.0 * f32::EPSILON;
        Self {
            center: bounds.center(),
            half_size: bounds.half_size() + rounding,
            ..Self::default()
        }
    }
}

/// An affine matrix as shaders read it.
pub fn affine_rows(matrix: &Affine3A) -> [Vec4; 3] {
    [0, 1, 2].map(|row| Mat4::from(*matrix).row(row))
}

/// Counts changes to items that were sorted in space. Sorting again once it is due costs little when
/// spread over those changes.
#[derive(Default)]
pub struct Disorder {
    moves: usize,
}

impl Disorder {
    /// An item that comes or goes lands in any place, so it counts for this many moves.
    const MOVES_PER_INSERTION: usize = 1024;
    const MOVES_PER_ITEM_BEFORE_SORTING: usize = 128;

    pub fn count_move(&mut self) {
        self.moves += 1;
    }

    pub fn count_insertion_or_removal(&mut self) {
        self.moves += Self::MOVES_PER_INSERTION;
    }

    /// Whether this many items are due for sorting. If so, the count starts again.
    pub fn take_due(&mut self, items: usize) -> bool {
        let due = self.moves > Self::MOVES_PER_ITEM_BEFORE_SORTING * items;
        if due {
            self.moves = 0;
        }
        due
    }
}

/// Orders items so that each run of `run` lies close together, by splitting at medians.
pub fn sort_in_space<T>(items: &mut [T], run: usize, center: &impl Fn(&T) -> Vec3) {
    if items.len() > run {
        let axis = Aabb::around(items.iter().map(center)).half_size().max_position();
        let middle = items.len().div_ceil(run) / 2 * run;
        items.select_nth_unstable_by(middle, |a, b| center(a)[axis].total_cmp(&center(b)[axis]));
        let (low, high) = items.split_at_mut(middle);
        sort_in_space(low, run, center);
        sort_in_space(high, run, center);
    }
}

/// At most `most` boxes that cover all the given ones.
pub fn merged(mut boxes: Vec<Aabb>, most: usize) -> Vec<Aabb> {
    if boxes.len() <= most {
        return boxes;
    }
    let run = boxes.len().div_ceil(most);
    sort_in_space(&mut boxes, run, &Aabb::center);
    boxes.chunks(run).map(|near| near.iter().copied().collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_merge() {
        let at = |x: f32| Aabb::new([x, 0.0, 0.0], [x + 1.0, 1.0, 1.0]);
        let boxes = merged([50.0, 0.0, 52.0, 2.0].map(at).to_vec(), 2);
        assert_eq!(boxes, [at(0.0).union(at(2.0)), at(50.0).union(at(52.0))]);
    }
}
