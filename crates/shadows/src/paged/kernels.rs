//! The dispatches of one frame, in order.

use manylight_gpu::{
    Error, ViewFrame,
    plumbing::{Kernel, Resources, Shader, Workgroups, compute_pass},
    wgpu,
};
use manylight_shaders::{Program, constants::*};

use super::budget::Budget;

const ONE: Workgroups<'static> = Workgroups::Direct([1; 3]);

/// What every dispatch of a frame shares.
pub(super) struct Inputs<'a> {
    pub resources: &'a [&'a Resources],
    pub frame: &'a ViewFrame,
    pub budget: &'a Budget,
    pub dispatches: &'a wgpu::Buffer,
    pub has_masks: bool,
}

impl Inputs<'_> {
    /// A field of the WGSL struct `Dispatches`.
    fn planned(&self, field: u64) -> Workgroups<'_> {
        Workgroups::Indirect(self.dispatches, 16 * field)
    }

    /// A page's contents depend on no other kind of light, so other kinds need no new pipeline.
    fn suns(&self) -> (&'static str, f64) {
        ("ML_LIGHT_FEATURES", (self.frame.lights.features & ML_SUN).into())
    }
}

pub(super) struct Kernels {
    for_pixels: Kernel,
    for_blended_boxes: Kernel,
    plan_round: Kernel,
    clear_table: Kernel,
    keep_pages: Kernel,
    place_new_pages: Kernel,
    plan_pages: Kernel,
    plan_jobs: Kernel,
    draw: Kernel,
    resolve: Kernel,
}

impl Kernels {
    pub fn new(device: &wgpu::Device) -> Self {
        let [request, draw, resolve] =
            [Program::RequestPages, Program::DrawPages, Program::ResolveVisibility]
                .map(|program| Shader::new(device, program));
        Self {
            for_pixels: request.kernel("for_pixels"),
            for_blended_boxes: request.kernel("for_blended_boxes"),
            plan_round: request.kernel("plan_round"),
            clear_table: request.kernel("clear_table"),
            keep_pages: request.kernel("keep_pages"),
            place_new_pages: request.kernel("place_new_pages"),
            plan_pages: request.kernel("plan_pages"),
            plan_jobs: request.kernel("plan_jobs"),
            draw: draw.kernel("draw"),
            resolve: resolve.kernel("resolve"),
        }
    }

    /// Finds the pages that the frame needs, and gives them slots.
    pub fn request(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        inputs: &Inputs<'_>,
    ) -> Result<(), Error> {
        let (resources, frame) = (inputs.resources, inputs.frame);
        let (pass, features) =
            (&mut compute_pass(encoder, "request pages"), &[frame.light_features()]);
        let mut pixels = frame.receiver_workgroups();
        let mut boxes =
            Workgroups::Direct([frame.blended_boxes.div_ceil(64), frame.lights.slots, 6]);
        for round in 0..=COARSENING_ROUNDS {
            // When the first round fits, as it mostly does, the others have no workgroups.
            if round > 0 {
                self.plan_round.dispatch(pass, resources, &[], ONE)?;
                self.clear_table.dispatch(pass, resources, &[], inputs.planned(0))?;
                (pixels, boxes) = (inputs.planned(1), inputs.planned(2));
            }
            self.for_pixels.dispatch(pass, resources, features, pixels)?;
            if frame.blended_boxes > 0 {
                self.for_blended_boxes.dispatch(pass, resources, features, boxes)?;
            }
        }
        let lanes = |count: u32| Workgroups::Direct([count.div_ceil(64), 1, 1]);
        self.keep_pages.dispatch(pass, resources, &[inputs.suns()], lanes(inputs.budget.slots))?;
        self.place_new_pages.dispatch(pass, resources, &[], lanes(inputs.budget.table_entries / 2))
    }

    /// Draws the pages that are new or stale.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        inputs: &Inputs<'_>,
    ) -> Result<(), Error> {
        let (pass, resources) = (&mut compute_pass(encoder, "draw pages"), inputs.resources);
        self.plan_pages.dispatch(pass, resources, &[], ONE)?;
        self.draw.dispatch(pass, resources, &[inputs.suns()], inputs.planned(3))?;
        self.plan_jobs.dispatch(pass, resources, &[], ONE)?;
        let for_jobs = &[inputs.suns(), ("JOBS", 1.0), ("MASKS", inputs.has_masks.into())];
        self.draw.dispatch(pass, resources, for_jobs, inputs.planned(3))
    }

    /// Works out each light's visibility at each pixel.
    pub fn resolve(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        inputs: &Inputs<'_>,
    ) -> Result<(), Error> {
        let pass = &mut compute_pass(encoder, "resolve visibility");
        self.resolve.dispatch(
            pass,
            inputs.resources,
            &[inputs.frame.light_features()],
            inputs.frame.receiver_workgroups(),
        )
    }
}
