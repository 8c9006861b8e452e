//! Buffers, and the views into them.

use std::{borrow::Cow, collections::BTreeSet};

use super::{
    id::{Id, Whole},
    meshopt,
    reader::{Reader, in_parallel},
    schema::{Buffer, BufferView},
};
use crate::{
    Fault,
    error::{At, Result, ensure},
};

impl<'a> Reader<'a> {
    /// Reads the buffers that views use, checks the views, and inflates the compressed ones.
    pub fn load_buffers(&mut self, binary: Option<&'a [u8]>) -> Result<()> {
        let document = self.document;
        let stored_in = |view: &BufferView| match &view.extensions.meshopt {
            Some(packed) => packed.buffer.0,
            None => view.buffer.0,
        };
        let used: BTreeSet<usize> = document.buffer_views.iter().map(stored_in).collect();
        self.buffers = in_parallel(document.buffers.iter().enumerate(), |(index, buffer)| {
            let load = || self.load_buffer(buffer, binary.filter(|_| index == 0));
            used.contains(&index).then(load).transpose().at(Id::<Buffer>::new(index))
        })?;
        self.inflated_views =
            in_parallel(document.buffer_views.iter().enumerate(), |(index, view)| {
                self.inflate(view).at(Id::<BufferView>::new(index))
            })?;
        Ok(())
    }

    pub fn view(&self, id: Id<BufferView>) -> Result<&[u8]> {
        let view = id.get(self.document)?;
        match &self.inflated_views[id.0] {
            Some(bytes) => Ok(bytes),
            None => self.slice(view.buffer, view.byte_offset, view.byte_length),
        }
    }

    /// The size of all that the buffers hold.
    pub fn stored_bytes(&self) -> usize {
        let inflated = self.inflated_views.iter().flatten().map(Vec::len);
        self.buffers.iter().flatten().map(|bytes| bytes.len()).chain(inflated).sum()
    }

    fn load_buffer(&self, buffer: &Buffer, binary: Option<&'a [u8]>) -> Result<Cow<'a, [u8]>> {
        let bytes = match (&buffer.uri, binary) {
            (Some(uri), _) => Cow::Owned(self.read_uri(uri)?),
            (None, Some(binary)) => Cow::Borrowed(binary),
            (None, None) => return Err(Fault::invalid("it has no uri and no GLB chunk")),
        };
        let (size, declared) = (bytes.len(), buffer.byte_length.0);
        ensure!(size >= declared, "it is cut short: it has {size} of its {declared} bytes");
        self.spend_bytes(size)?;
        Ok(bytes)
    }

    fn inflate(&self, view: &BufferView) -> Result<Option<Vec<u8>>> {
        let Some(packed) = &view.extensions.meshopt else {
            return self.slice(view.buffer, view.byte_offset, view.byte_length).map(|_| None);
        };
        let bytes = self.slice(packed.buffer, packed.byte_offset, packed.byte_length)?;
        meshopt::inflate(self, packed, bytes).map(Some)
    }

    fn slice(&self, id: Id<Buffer>, offset: Whole, length: Whole) -> Result<&[u8]> {
        id.get(self.document)?;
        let bytes = self.buffers[id.0].as_deref().unwrap_or_default();
        let (start, end) = (offset.0, offset.0.saturating_add(length.0));
        ensure!(end <= bytes.len(), "it ends at byte {end}, but {id} has {}", bytes.len());
        Ok(&bytes[start..end])
    }
}
