//! Manylight's WGSL, and the one place that says which files make up each shader.
//!
//! The files are plain WGSL but for one marker: `@bind` stands for a group and a binding, which
//! [`Program::wgsl`] numbers in order. Names that reach a host's shader start with `manylight` if
//! hosts may use them, and with `ml` if not.
//!
//! ```
//! use manylight_shaders::{Program, Shadows};
//!
//! let wgsl = Program::Host { shadows: Shadows::Paged, lighting: true }.wgsl(1);
//! assert!(wgsl.contains("fn manylight_shade(") && wgsl.contains("@group(1) @binding(0)"));
//! ```

pub mod constants;

macro_rules! files {
    ($($path:literal),* $(,)?) => { concat!($(include_str!(concat!($path, ".wgsl"))),*) };
}

const LIGHTS: &str = files!("gpu/view", "gpu/light", "gpu/face_normal", "gpu/receivers");
const TILES: &str = files!("gpu/emission", "gpu/tile_lights");
const PAGES: &str = files!("shadows/cube", "shadows/probe", "shadows/paged/pages");
const TABLE: &str = files!("shadows/paged/table", "shadows/paged/levels");
const ATLAS: &str = files!("shadows/filter", "shadows/paged/visibility");
const WORK: &str = files!("gpu/casters", "shadows/paged/work", "shadows/paged/slots");

/// The shadow method that a fragment shader reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shadows {
    /// Every light reaches everything in its range.
    #[default]
    None,
    /// The paged atlas.
    Paged,
    /// Whole depth cubes.
    Layered,
}

/// A whole shader module, or the part of one that a host adds to its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each variant's fields are described with it")]
pub enum Program {
    /// What a host's fragment shader calls, with or without shadows and light models.
    Host { shadows: Shadows, lighting: bool },
    /// What a host's depth prepass calls to write face normals.
    FaceNormal,
    /// What a host's vertex shader calls to draw into whole cubes.
    CubeCaster,
    /// Reads a depth buffer, of one sample or of four.
    FindReceivers { multisampled: bool },
    /// Forward+ light culling.
    CullLights,
    /// Copies a deformed caster's positions.
    Deform,
    /// Finds the pages that a frame needs, and gives them slots.
    RequestPages,
    /// Draws pages.
    DrawPages,
    /// Works out each pixel's visibility.
    ResolveVisibility,
    /// Pictures of the atlas.
    AtlasPictures,
    /// The renderer's depth prepass.
    Prepass,
    /// Leaves hidden instances out of the renderer's main pass.
    Occlusion,
    /// The renderer's casters in whole cubes, all faces in a pass or one.
    CubePass { multiview: bool },
    /// The renderer's light meter.
    Meter(Shadows),
    /// The renderer's main pass.
    Forward(Shadows),
    /// The renderer's legend and final copy.
    Overlay,
}

impl Program {
    /// Every program that can be composed.
    pub fn all() -> Vec<Self> {
        use Program::*;
        let mut all = vec![FaceNormal, CubeCaster, CullLights, Deform, RequestPages, DrawPages];
        all.extend([ResolveVisibility, AtlasPictures, Prepass, Occlusion, Overlay]);
        for on in [false, true] {
            all.extend([FindReceivers { multisampled: on }, CubePass { multiview: on }]);
        }
        for shadows in [Shadows::None, Shadows::Paged, Shadows::Layered] {
            all.extend([false, true].map(|lighting| Host { shadows, lighting }));
            all.extend([Meter(shadows), Forward(shadows)]);
        }
        all
    }

    /// Its source, with its `@bind` resources in this bind group.
    pub fn wgsl(self, group: u32) -> String {
        let mut text = self.parts().concat();
        if let Self::CubePass { multiview } = self {
            text = with_face_parameter(&text, multiview);
        }
        let mut pieces = text.split("@bind ");
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.enumerate().fold(start, |done, (binding, rest)| {
            done + &format!("@group({group}) @binding({binding}) ") + rest
        })
    }

    fn parts(self) -> Vec<&'static str> {
        let host = |shadows| Self::Host { shadows, lighting: true }.parts();
        let own =
            |parts: &[&'static str]| [&[constants::FOR_HOSTS, constants::INTERNAL], parts].concat();
        match self {
            Self::Host { shadows, lighting } => {
                let models =
                    if lighting { files!("lighting/models", "lighting/shade") } else { "" };
                let shared = [constants::FOR_HOSTS, LIGHTS, TILES, files!("gpu/fragment"), models];
                [&shared, shadows.parts()].concat()
            }
            Self::FaceNormal => vec![files!("gpu/face_normal")],
            Self::CubeCaster => {
                vec![files!("shadows/cube", "shadows/layered/cubes", "shadows/layered/caster")]
            }
            Self::FindReceivers { multisampled } => {
                let textures = if multisampled { MULTISAMPLED } else { SINGLE_SAMPLED };
                own(&[textures, files!("gpu/view", "gpu/face_normal", "gpu/find_receivers")])
            }
            Self::CullLights => own(&[LIGHTS, files!("gpu/blended_boxes", "gpu/cull_lights")]),
            Self::Deform => own(&[files!("gpu/casters", "gpu/deform")]),
            Self::RequestPages => {
                let kernels =
                    files!("shadows/paged/request", "shadows/paged/plan", "shadows/paged/cache");
                own(&[LIGHTS, TILES, PAGES, TABLE, WORK, files!("gpu/blended_boxes"), kernels])
            }
            Self::DrawPages => {
                let kernels = files!(
                    "shadows/paged/cut_out",
                    "shadows/paged/triangles",
                    "shadows/paged/draw"
                );
                own(&[LIGHTS, PAGES, WORK, kernels])
            }
            Self::ResolveVisibility => own(&[
                LIGHTS,
                TILES,
                PAGES,
                TABLE,
                ATLAS,
                files!("shadows/paged/work", "shadows/paged/resolve"),
            ]),
            Self::AtlasPictures => own(&[
                LIGHTS,
                TILES,
                PAGES,
                TABLE,
                ATLAS,
                files!("gpu/full_screen", "shadows/paged/pictures"),
            ]),
            Self::Prepass => own(&[files!(
                "gpu/face_normal",
                "render/placement",
                "render/instances",
                "render/camera",
                "render/prepass"
            )]),
            Self::Occlusion => own(&[files!("gpu/view", "render/placement", "render/occlusion")]),
            Self::CubePass { .. } => [
                Self::CubeCaster.parts(),
                own(&[files!("render/placement", "render/instances", "render/cube_caster")]),
            ]
            .concat(),
            Self::Meter(shadows) => {
                [host(shadows), vec![constants::INTERNAL, files!("render/meter")]].concat()
            }
            Self::Forward(shadows) => {
                let pages = if shadows == Shadows::Paged { "" } else { files!("render/no_pages") };
                let scene = files!(
                    "render/placement",
                    "render/instances",
                    "render/camera",
                    "render/forward"
                );
                let colors = files!("render/tone_map", "render/false_color", "render/views");
                [host(shadows), vec![constants::INTERNAL, pages, scene, colors]].concat()
            }
            Self::Overlay => {
                own(&[files!("gpu/full_screen", "render/false_color", "render/overlay")])
            }
        }
    }
}

impl Shadows {
    fn parts(self) -> &'static [&'static str] {
        match self {
            Self::None => &[files!("gpu/unresolved", "gpu/no_shadows")],
            Self::Paged => &[PAGES, TABLE, ATLAS, files!("shadows/paged/fragment")],
            Self::Layered => &[
                files!("gpu/unresolved", "shadows/cube", "shadows/probe", "shadows/filter"),
                files!("shadows/layered/cubes", "shadows/layered/fragment"),
            ],
        }
    }
}

const SINGLE_SAMPLED: &str = "const SAMPLES = 1u; alias DepthTexture = texture_depth_2d; alias NormalTexture = texture_2d<u32>;\n";
const MULTISAMPLED: &str = "const SAMPLES = 4u; alias DepthTexture = texture_depth_multisampled_2d; \
    alias NormalTexture = texture_multisampled_2d<u32>;\n";

/// Replaces `MANYLIGHT_FACE_PARAMETER` in a vertex function's parameters. Only a device with multiview
/// accepts the built-in that names the face, so other passes leave it out.
pub fn with_face_parameter(wgsl: &str, multiview: bool) -> String {
    let parameter = if multiview { "@builtin(view_index) manylight_face: u32" } else { "" };
    wgsl.replace("MANYLIGHT_FACE_PARAMETER", parameter)
}
