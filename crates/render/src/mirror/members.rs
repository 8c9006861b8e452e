//! The instances of one batch, in runs that lie close together, so that culling skips most of them.
//!
//! A run's box only grows. Once enough has changed, all are sorted in space again.

use manylight_core::Aabb;
use manylight_gpu::plumbing::{Disorder, sort_in_space};

const RUN: usize = 64;

/// What culling reads of an instance.
#[derive(Clone, Copy)]
pub struct Placed {
    pub bounds: Aabb,
    pub instance: u32,
    pub visible: bool,
    pub casts: bool,
}

#[derive(Default)]
pub struct Members {
    placed: Vec<Placed>,
    run_bounds: Vec<Aabb>,
    disorder: Disorder,
}

impl Members {
    pub fn all(&self) -> &[Placed] {
        &self.placed
    }

    /// Each run, with a box around it.
    pub fn runs(&self) -> impl Iterator<Item = (&Aabb, &[Placed])> {
        self.run_bounds.iter().zip(self.placed.chunks(RUN))
    }

    pub fn push(&mut self, placed: Placed) {
        self.placed.push(placed);
        self.run_bounds.resize(self.placed.len().div_ceil(RUN), Aabb::EMPTY);
        self.disorder.count_insertion_or_removal();
    }

    /// Returns the instance that takes its place.
    pub fn swap_remove(&mut self, member: usize) -> Option<u32> {
        self.placed.swap_remove(member);
        self.disorder.count_insertion_or_removal();
        let moved = *self.placed.get(member)?;
        self.set_bounds(member, moved.bounds);
        Some(moved.instance)
    }

    pub fn set_bounds(&mut self, member: usize, bounds: Aabb) {
        self.placed[member].bounds = bounds;
        self.run_bounds[member / RUN] = self.run_bounds[member / RUN].union(bounds);
        self.disorder.count_move();
    }

    /// Returns whether it did.
    pub fn sort_if_due(&mut self) -> bool {
        let due = self.disorder.take_due(self.placed.len());
        if due {
            sort_in_space(&mut self.placed, RUN, &|placed| placed.bounds.center());
            let around = |run: &[Placed]| run.iter().map(|placed| placed.bounds).collect::<Aabb>();
            self.run_bounds = self.placed.chunks(RUN).map(around).collect();
        }
        due
    }
}
