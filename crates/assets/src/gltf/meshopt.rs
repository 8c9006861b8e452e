//! Buffer views compressed by `EXT_meshopt_compression`.

use meshopt::ffi;

use super::{reader::Reader, schema::Meshopt};
use crate::{
    Fault,
    error::{Result, ensure},
};

/// The vertex codec spends at least two bits on one byte of each of 256 vertices.
const BEST_RATIO: usize = 1024;

/// The crate's safe wrappers fix the stride at compile time, so this calls its C interface.
pub fn inflate(reader: &Reader, view: &Meshopt, packed: &[u8]) -> Result<Vec<u8>> {
    let (count, stride) = (view.count.0, view.byte_stride.0);
    let (decode, fits): (unsafe extern "C" fn(_, _, _, _, _) -> _, _) = match view.mode.as_str() {
        "ATTRIBUTES" => {
            (ffi::meshopt_decodeVertexBuffer, stride % 4 == 0 && (4..=256).contains(&stride))
        }
        "TRIANGLES" => (ffi::meshopt_decodeIndexBuffer, matches!(stride, 2 | 4) && count % 3 == 0),
        "INDICES" => (ffi::meshopt_decodeIndexSequence, matches!(stride, 2 | 4)),
        other => return Err(Fault::unsupported(format_args!("meshopt mode {other:?}"))),
    };
    ensure!(fits, "meshopt mode {} cannot hold {count} elements of {stride} bytes", view.mode);
    let (filter, fits): (Option<unsafe extern "C" fn(_, _, _)>, _) = match view.filter.as_deref() {
        None | Some("NONE") => (None, true),
        Some("OCTAHEDRAL") => (Some(ffi::meshopt_decodeFilterOct), matches!(stride, 4 | 8)),
        Some("QUATERNION") => (Some(ffi::meshopt_decodeFilterQuat), stride == 8),
        Some("EXPONENTIAL") => (Some(ffi::meshopt_decodeFilterExp), stride % 4 == 0),
        Some("COLOR") => (Some(ffi::meshopt_decodeFilterColor), matches!(stride, 4 | 8)),
        Some(other) => return Err(Fault::unsupported(format_args!("meshopt filter {other:?}"))),
    };
    ensure!(fits, "its meshopt filter does not work on elements of {stride} bytes");
    let size = count.saturating_mul(stride);
    ensure!(size / BEST_RATIO <= packed.len(), "{} bytes cannot hold {size}", packed.len());
    reader.spend_bytes(size)?;

    let mut words = vec![0u32; size.div_ceil(4)];
    // SAFETY: `words` holds `count * stride` aligned bytes, and the count and stride meet the
    // function's preconditions, checked above. The decoders accept untrusted input.
    let status =
        unsafe { decode(words.as_mut_ptr().cast(), count, stride, packed.as_ptr(), packed.len()) };
    ensure!(status == 0, "its meshopt data is broken");
    if let Some(filter) = filter {
        // SAFETY: as above.
        unsafe { filter(words.as_mut_ptr().cast(), count, stride) };
    }
    Ok(bytemuck::cast_slice(&words)[..size].to_vec())
}
