//! Reading files, and the URIs that name them.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use base64::{
    Engine,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use percent_encoding::percent_decode_str;

use crate::{
    Fault,
    error::{At, Result},
    limits::{self, Limit},
};

pub(crate) const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Reads a regular file. Pipes and devices are refused, because they may never end.
pub(crate) fn read(path: &Path, limit: Limit) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file").into());
    }
    limit.check(metadata.len())?;
    Ok(fs::read(path)?)
}

/// Where a glTF URI leads.
pub(crate) enum Uri<'a> {
    /// What follows `data:`.
    Data(&'a str),
    File(PathBuf),
}

impl<'a> Uri<'a> {
    /// Refuses all but data URIs and paths relative to `folder`.
    pub fn parse(uri: &'a str, folder: &Path) -> Result<Self> {
        if uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
            return Ok(Self::Data(&uri[5..]));
        }
        let path = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        if path.split('/').next().is_none_or(|first| first.is_empty() || first.contains(':')) {
            let cause = format!("{uri:?} is not a relative path, and only those are read");
            return Err(io::Error::other(cause).into());
        }
        Ok(Self::File(folder.join(path)))
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        match self {
            Self::File(path) => read(path, limits::FILE_BYTES).at(format_args!("{path:?}")),
            Self::Data(data) => match data.split_once(',') {
                Some((kind, text)) if kind.ends_with(";base64") => {
                    BASE64.decode(text).map_err(Fault::invalid).at("data URI")
                }
                _ => Err(Fault::invalid("a data URI must hold base64")),
            },
        }
    }
}
