//! What the shadows of one frame cost, and why.

/// One frame's shadows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShadowStatistics {
    /// The totals.
    pub atlas: AtlasStatistics,
    /// Each light's part, by [`LightId::index`](crate::LightId::index).
    pub lights: Vec<LightStatistics>,
}

/// The totals of one frame. For whole cubes, a page is a face.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AtlasStatistics {
    /// The pages that this frame looked at.
    pub pages_used: u32,
    /// The pages that fit.
    pub page_capacity: u32,
    /// The texels that this frame drew. The rest were kept from earlier ones.
    pub texels_drawn: u64,
    /// How many times wider than wanted every texel is, for lack of memory; 1 if there is enough.
    /// Infinite if each light is down to one page a face.
    pub coarsening: f32,
    /// The lights that went without a page that they needed.
    pub lights_without_shadow: u32,
    /// The pieces into which crowded pages were split.
    pub jobs: u32,
    /// The pieces that did not fit the job list, so that their pages were drawn whole.
    pub jobs_without_room: u32,
    /// Whether some pixels' visibility did not fit its buffer, and was looked up while shading.
    pub visibility_overflowed: bool,
    /// The atlas, its page table and its work lists, in bytes.
    pub memory_bytes: u64,
    /// Each pixel's resolved visibility, in bytes. It grows with the image, like a render target.
    pub visibility_bytes: u64,
}

impl Default for AtlasStatistics {
    fn default() -> Self {
        Self {
            pages_used: 0,
            page_capacity: 0,
            texels_drawn: 0,
            coarsening: 1.0,
            lights_without_shadow: 0,
            jobs: 0,
            jobs_without_room: 0,
            visibility_overflowed: false,
            memory_bytes: 0,
            visibility_bytes: 0,
        }
    }
}

/// One light's shadow in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LightStatistics {
    /// The pages that this frame looked at.
    pub pages: u32,
    /// The texels that this frame drew.
    pub texels_drawn: u64,
    /// Why it drew any. Of several reasons, this is the first in [`RedrawReason`]'s order.
    pub reason: Option<RedrawReason>,
}

/// Why pages were drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RedrawReason {
    /// The light moved, or its range changed.
    LightMoved,
    /// A caster came, went, moved or changed shape.
    CasterChanged,
    /// They were not in the atlas: the camera sees something new, or from nearer.
    NewlyNeeded,
    /// Whole cubes are drawn in every frame.
    NotCached,
}

impl std::fmt::Display for RedrawReason {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::LightMoved => "light moved",
            Self::CasterChanged => "caster changed",
            Self::NewlyNeeded => "newly needed",
            Self::NotCached => "not cached",
        })
    }
}
