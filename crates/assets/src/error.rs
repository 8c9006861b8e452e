//! Why a file could not be read.

use std::{
    fmt::Display,
    io,
    path::{Path, PathBuf},
};

/// A file that could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct LoadError {
    /// The file that was asked for.
    pub path: PathBuf,
    /// What is wrong with it.
    pub fault: Fault,
}

/// What is wrong with a file. A `place` reads like `meshes[2].primitives[0]` or `line 12`, and is
/// empty where the whole file is meant.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// The file, or one that it names, is missing or cannot be read.
    #[error("{}{cause}", prefix(place))]
    Unreadable {
        /// Where it is named.
        place: String,
        /// What the system said.
        cause: io::Error,
    },
    /// It breaks the rules of its format.
    #[error("{}{cause}", prefix(place))]
    Invalid {
        /// Where.
        place: String,
        /// How.
        cause: String,
    },
    /// It needs something that Manylight does not read.
    #[error("{}{feature} is not supported", prefix(place))]
    Unsupported {
        /// Where.
        place: String,
        /// What it needs.
        feature: String,
    },
    /// It is past one of the [`limits`](crate::limits).
    #[error("{}{count} {what} are more than the limit of {limit}", prefix(place))]
    TooLarge {
        /// Where.
        place: String,
        /// What was counted.
        what: &'static str,
        /// How many there are, at least.
        count: u64,
        /// How many there may be.
        limit: u64,
    },
}

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

fn prefix(place: &str) -> String {
    if place.is_empty() { String::new() } else { format!("{place}: ") }
}

impl Fault {
    pub(crate) fn invalid(cause: impl Display) -> Self {
        Self::Invalid { place: String::new(), cause: cause.to_string() }
    }

    pub(crate) fn unsupported(feature: impl Display) -> Self {
        Self::Unsupported { place: String::new(), feature: feature.to_string() }
    }

    pub(crate) fn in_file(self, path: &Path) -> LoadError {
        LoadError { path: path.to_owned(), fault: self }
    }

    /// Puts an outer place before the one that it has.
    pub(crate) fn at(mut self, outer: impl Display) -> Self {
        let (Self::Unreadable { place, .. }
        | Self::Invalid { place, .. }
        | Self::Unsupported { place, .. }
        | Self::TooLarge { place, .. }) = &mut self;
        *place = if place.is_empty() { outer.to_string() } else { format!("{outer}: {place}") };
        self
    }
}

impl From<io::Error> for Fault {
    fn from(cause: io::Error) -> Self {
        Self::Unreadable { place: String::new(), cause }
    }
}

/// Says where in a file a result's fault lies.
pub(crate) trait At {
    fn at(self, place: impl Display) -> Self;
}

impl<T> At for Result<T> {
    fn at(self, place: impl Display) -> Self {
        self.map_err(|fault| fault.at(place))
    }
}

/// Returns [`Fault::Invalid`] with a formatted cause unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $($cause:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err($crate::Fault::invalid(format_args!($($cause)+)));
        }
    };
}
pub(crate) use ensure;
