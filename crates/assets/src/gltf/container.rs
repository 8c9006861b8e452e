//! The JSON and binary parts of a `.gltf` or `.glb` file.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    io,
};

use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};

use crate::{
    Fault,
    error::{Result, ensure},
    limits,
};

pub(crate) struct Container<'a> {
    pub json: &'a [u8],
    /// The first buffer of a GLB.
    pub binary: Option<&'a [u8]>,
}

impl<'a> Container<'a> {
    /// Tells the two kinds apart by content, so that the file's name does not matter.
    pub fn split(bytes: &'a [u8]) -> Result<Self> {
        if !bytes.starts_with(b"glTF") {
            return Ok(Self { json: bytes, binary: None });
        }
        let (version, length) = (word(bytes, 4)?, word(bytes, 8)?);
        if version != 2 {
            return Err(Fault::unsupported(format_args!("GLB version {version}")));
        }
        let size = bytes.len();
        ensure!(
            length <= size,
            "it is cut short: its header says {length} bytes, but it has {size}"
        );
        let (mut json, mut binary, mut start) = (None, None, 12);
        while start + 8 <= length {
            let end = (start + 8).saturating_add(word(bytes, start)?);
            ensure!(end <= length, "the chunk at byte {start} runs past the end of the file");
            match &bytes[start + 4..start + 8] {
                b"JSON" => json = json.or(Some(&bytes[start + 8..end])),
                b"BIN\0" => binary = binary.or(Some(&bytes[start + 8..end])),
                _ => {}
            }
            start = end;
        }
        Ok(Self { json: json.ok_or_else(|| Fault::invalid("it has no JSON chunk"))?, binary })
    }

    /// Refuses JSON that would take too much memory to parse.
    pub fn check_counts(&self) -> Result<()> {
        #[derive(Deserialize)]
        struct Lists {
            nodes: Vec<IgnoredAny>,
        }
        let objects = self.json.iter().filter(|byte| **byte == b'{').count() as u64;
        limits::JSON_OBJECTS.check(objects)?;
        if objects <= limits::NODES.most {
            return Ok(());
        }
        // The full parse names any fault in the JSON.
        limits::NODES.check(self.parse().map_or(0, |lists: Lists| lists.nodes.len() as u64))
    }

    /// Differs whenever the JSON does.
    pub fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.json.hash(&mut hasher);
        hasher.finish()
    }

    pub fn to_glb(&self) -> io::Result<Vec<u8>> {
        let word = |size: usize| {
            let too_large = |_| io::Error::other("a GLB holds at most 4 GiB");
            u32::try_from(size).map(u32::to_le_bytes).map_err(too_large)
        };
        let mut bytes = [*b"glTF", word(2)?, word(0)?].concat();
        for (kind, content, padding) in
            [(b"JSON", Some(self.json), b' '), (b"BIN\0", self.binary, 0)]
        {
            let Some(content) = content else { continue };
            bytes.extend([word(content.len().next_multiple_of(4))?, *kind].concat());
            bytes.extend(content);
            bytes.resize(bytes.len().next_multiple_of(4), padding);
        }
        let length = word(bytes.len())?;
        bytes[8..12].copy_from_slice(&length);
        Ok(bytes)
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let text = String::from_utf8_lossy(self.json);
        // Some exporters pad the chunk with zeros, not spaces.
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\0').trim_end();
        ensure!(text.trim_start().starts_with('{'), "it is neither a GLB nor glTF JSON in UTF-8");
        let mut json = serde_json::Deserializer::from_str(text);
        let document = serde_path_to_error::deserialize(&mut json).map_err(Fault::invalid)?;
        json.end().map_err(Fault::invalid)?;
        Ok(document)
    }
}

fn word(bytes: &[u8], start: usize) -> Result<usize> {
    let word = bytes.get(start..).and_then(<[u8]>::first_chunk);
    let word = word.ok_or_else(|| Fault::invalid("it is cut short within its header"))?;
    Ok(u32::from_le_bytes(*word) as usize)
}
