//! What can go wrong.

use manylight_core::LightError;

/// Why a call was refused. It changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The light, mesh or caster was removed.
    #[error("the handle's light, mesh or caster has been removed")]
    StaleHandle,
    /// A mesh cannot go while a caster shows it.
    #[error("the mesh is still used by a caster")]
    MeshInUse,
    /// A field of a light makes no sense.
    #[error(transparent)]
    InvalidLight(#[from] LightError),
    /// An argument makes no sense; the text says which and why.
    #[error("{0}")]
    InvalidInput(&'static str),
    /// There is more of something than this library or this device can hold.
    #[error("too many {what}: {needed} are needed, and the limit is {limit}")]
    TooMany {
        /// What there is too much of.
        what: &'static str,
        /// How many it would take.
        needed: u64,
        /// How many there may be.
        limit: u64,
    },
    /// The shadow memory cannot hold even the coarsest shadow of every light.
    #[error(
        "{given_mib} MiB of shadow memory is too little for {lights} lights, which need {needed_mib} MiB"
    )]
    ShadowMemoryTooSmall {
        /// The lights that cast shadows.
        lights: u32,
        /// The budget.
        given_mib: u32,
        /// The least that would do.
        needed_mib: u32,
    },
    /// A stage was used before its `record`, or was left out of the list of stages.
    #[error("a stage is missing, or has not recorded a frame yet")]
    NotRecorded,
}

impl Error {
    /// Refuses `needed` if it is above `limit`.
    #[doc(hidden)]
    pub fn check_limit(what: &'static str, needed: u64, limit: u64) -> Result<(), Self> {
        if needed > limit { Err(Self::TooMany { what, needed, limit }) } else { Ok(()) }
    }

    /// Refuses an argument unless the condition holds.
    #[doc(hidden)]
    pub fn require(holds: bool, otherwise: &'static str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::InvalidInput(otherwise)) }
    }
}
