//! Reading and replacing files, and the URIs that name them.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;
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

const BASE64: GeneralPurpose = GeneralPurpose::new(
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

/// Writes a file in one step. A failure leaves it as it was.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming over a link or a read-only file would succeed, and defeat its purpose.
    let real = path.canonicalize().unwrap_or_else(|_| path.into());
    if let Ok(metadata) = fs::metadata(&real) {
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        if metadata.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
    }
    let mut file = AtomicWriteFile::open(real)?;
    file.write_all(bytes)?;
    file.commit()
}

pub(crate) fn data_uri(media_type: &str, bytes: &[u8]) -> String {
    let mut uri = format!("data:{media_type};base64,");
    BASE64.encode_string(bytes, &mut uri);
    uri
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
