//! The numbers that Rust and WGSL share, declared once for both.

macro_rules! shared_constants {
    ($wgsl:ident: $($(#[$doc:meta])* $name:ident = $value:literal;)*) => {
        $($(#[$doc])* pub const $name: u32 = $value;)*

        pub(crate) const $wgsl: &str =
            concat!($("const ", stringify!($name), " = ", stringify!($value), "u;\n",)*);
    };
}

// These reach hosts' shaders, so they carry a prefix.
shared_constants! { FOR_HOSTS:
    /// The most lights.
    ML_MAX_LIGHTS = 4096;
    /// Pixels along a forward+ tile.
    ML_TILE = 16;
    /// Samples along a page of the shadow atlas.
    ML_PAGE = 32;
    /// Workgroups in a row of a dispatch that may pass the limit of 65,535 in one dimension.
    ML_DISPATCH_WIDTH = 256;
    /// Light flag: its slot is in use, and it gives some light.
    ML_SHINES = 1;
    /// Light flag: it has a cone.
    ML_SPOT = 2;
    /// Light flag: it is directional.
    ML_SUN = 4;
    /// Light flag: Direct3D's falloff.
    ML_CLASSIC_FALLOFF = 8;
    /// Light flag: Direct3D's cone.
    ML_CLASSIC_CONE = 16;
    /// Light flag: it has a lamp profile.
    ML_PROFILE = 32;
    /// Light flag: it projects a picture.
    ML_SLIDE = 64;
    /// Light flag: its shadows are soft.
    ML_SOFT = 128;
    /// Light flag: it casts no shadows.
    ML_UNSHADOWED = 256;
    /// Light model: glTF's.
    MANYLIGHT_PBR = 0;
    /// Light model: diffuse alone.
    MANYLIGHT_LAMBERT = 1;
    /// Light model: diffuse that wraps around.
    MANYLIGHT_HALF_LAMBERT = 2;
    /// Light model: a highlight for each pixel.
    MANYLIGHT_PHONG = 3;
    /// Light model: a highlight for each vertex.
    MANYLIGHT_GOURAUD = 4;
}

shared_constants! { INTERNAL:
    /// The children of each node of the caster tree: one for each lane that draws a page.
    FAN_OUT = 32;
    /// A meshlet's centre and half-size, and three indices for each of its triangles.
    MESHLET_WORDS = 102;
    /// A caster with no alpha mask.
    NO_MASK = 0xffffffff;
    /// A mask that repeats.
    WRAP_REPEAT = 0;
    /// A mask that repeats in mirror image.
    WRAP_MIRROR = 1;
    /// A mask that keeps its edge.
    WRAP_CLAMP = 2;
    /// A mask whose texels blend.
    SMOOTH_MASK = 16;
    /// How often a frame may coarsen its shadows and ask again. The last time always fits.
    COARSENING_ROUNDS = 5;
    /// Redraw reason: the page was not in the atlas.
    NEWLY_NEEDED = 1;
    /// Redraw reason: a caster in it changed.
    CASTER_CHANGED = 2;
    /// Redraw reason: its light moved.
    LIGHT_MOVED = 4;
    /// A page that found no slot.
    NO_ROOM = 8;
    /// Material flag: a texture is transformed, or on the second UV set.
    MATERIAL_UV_TRANSFORMS = 64;
    /// Material flag: the mesh has colours.
    MATERIAL_VERTEX_COLORS = 128;
    /// Material flag: alpha cuts holes.
    MATERIAL_CUT_OUT = 256;
    /// Material flag: alpha blends.
    MATERIAL_BLENDED = 512;
    /// Material flag: its back shows.
    MATERIAL_DOUBLE_SIDED = 1024;
    /// Material flag: it ignores lights.
    MATERIAL_UNLIT = 2048;
    /// Material flag: the mesh has no normals.
    MATERIAL_FLAT = 4096;
    /// View: the picture.
    VIEW_LIT = 0;
    /// View: illuminance.
    VIEW_LUX = 1;
    /// View: lights in each tile.
    VIEW_LIGHT_COUNT = 2;
    /// View: normals.
    VIEW_NORMALS = 3;
    /// View: base colour.
    VIEW_ALBEDO = 4;
    /// View: unblocked share.
    VIEW_SHADOW = 5;
    /// View: pages.
    VIEW_SHADOW_PAGES = 6;
    /// View: redrawn pages.
    VIEW_SHADOW_REDRAWS = 7;
    /// Readings along each side of the light meter's grid.
    METER_GRID = 64;
    /// Dots across a false-colour legend.
    LEGEND_WIDTH = 154;
    /// Dots down a false-colour legend.
    LEGEND_HEIGHT = 16;
}
