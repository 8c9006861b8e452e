//! How a frame is drawn. Each enum prints and parses the name that the command line uses.

use strum::{Display, EnumString, IntoStaticStr, VariantArray};

/// Everything about a frame but the scene, the camera and the image's size.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// What the image shows.
    pub view: View,
    /// The light model of materials that name none.
    pub shading: Shading,
    /// Light from all around.
    pub ambient: Ambient,
    /// A glow at silhouettes.
    pub rim: Option<RimLight>,
    /// How bright the picture is.
    pub exposure: Exposure,
    /// How light becomes display colours.
    pub tone_map: ToneMap,
    /// Samples for each pixel: 1 or 4.
    pub msaa: u32,
    /// `None` turns all shadows off.
    pub shadows: Option<ShadowSettings>,
    /// Hides from the camera each point where `x * a + y * b + z * c + d` is positive, for
    /// `[a, b, c, d]`. What it hides still casts shadows.
    pub section_plane: Option<[f32; 4]>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            view: View::default(),
            shading: Shading::default(),
            ambient: Ambient::default(),
            rim: None,
            exposure: Exposure::default(),
            tone_map: ToneMap::default(),
            msaa: 4,
            shadows: Some(ShadowSettings::default()),
            section_plane: None,
        }
    }
}

/// How shadows are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShadowSettings {
    /// The technique.
    pub method: ShadowMethod,
    /// The most that the paged method's atlas, page table and work lists take, in MiB.
    pub memory_mib: u32,
    /// The side of a cube face in texels, for the other methods.
    pub cube_size: u32,
}

impl Default for ShadowSettings {
    fn default() -> Self {
        Self { method: ShadowMethod::Paged, memory_mib: 256, cube_size: 512 }
    }
}

macro_rules! named_enums {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Display, EnumString, IntoStaticStr, VariantArray)]
        #[strum(serialize_all = "kebab-case")]
        #[cfg_attr(feature = "serde", derive(serde::Deserialize, serde::Serialize))]
        #[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
        $item
    )*};
}

named_enums! {
    /// A technique for shadows.
    pub enum ShadowMethod {
        /// Only the pages of each depth cube that visible surfaces need, in one atlas.
        #[default]
        Paged,
        /// Whole depth cubes, each in one multiview pass.
        Layered,
        /// Whole depth cubes, a pass for each face.
        SixPass,
    }

    /// A light model.
    pub enum Shading {
        /// glTF's metallic-roughness model.
        #[default]
        Pbr,
        /// `albedo / π * max(N·L, 0)`.
        Lambert,
        /// Lambert with `0.5 + 0.5 * max(N·L, 0) * visibility` for the cosine.
        HalfLambert,
        /// Lambert and a highlight, for each pixel.
        Phong,
        /// Phong's sum, for each vertex.
        Gouraud,
    }

    /// What an image shows.
    pub enum View {
        /// The finished picture.
        #[default]
        Lit,
        /// Direct illuminance on the interpolated normal: false colour, or lux in a float image.
        Lux,
        /// How many lights each forward+ tile holds.
        LightCount,
        /// Shading normals, on the world's axes.
        Normals,
        /// The base colour.
        Albedo,
        /// The share of direct light that is not blocked.
        Shadow,
        /// A colour for each atlas page of the strongest light at each pixel.
        ShadowPages,
        /// Where this frame drew pages, coloured by the reason.
        ShadowRedraws,
    }

    /// A curve from light to display colours.
    pub enum ToneMap {
        /// Khronos PBR Neutral, which keeps base colours true.
        #[default]
        PbrNeutral,
        /// AgX, which fades bright colours to white as film does.
        Agx,
    }
}

/// How bright the picture is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Exposure {
    /// Metered in each frame, from the light that falls on what the camera sees.
    #[default]
    Automatic,
    /// The exposure value at ISO 100: white is `1.2 * 2^ev100` candela a square metre, so one more
    /// is half as bright. A living room is about 5, and full sun 15.
    Ev100(f32),
}

impl Exposure {
    /// The candela a square metre that are white at an exposure value of zero.
    pub const WHITE_AT_EV_ZERO: f32 = 1.2;
}

/// Unshadowed light from all around, times each material's occlusion. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ambient {
    /// The lux in linear RGB on a surface that faces up.
    pub sky: [f32; 3],
    /// The lux in linear RGB on a surface that faces down.
    pub ground: [f32; 3],
}

impl Ambient {
    /// The same lux from every side.
    pub fn constant(lux: [f32; 3]) -> Self {
        Self { sky: lux, ground: lux }
    }
}

/// Adds `color * strength * (1 - N·V) ^ power` to every lit surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize, serde::Serialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct RimLight {
    /// Linear RGB.
    pub color: [f32; 3],
    /// Candela a square metre at the silhouette.
    pub strength: f32,
    /// Higher is narrower.
    pub power: f32,
}
