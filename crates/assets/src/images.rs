//! PNG, JPEG, WebP and KTX2 images.

use std::{
    io::{self, Cursor},
    path::Path,
};

use image::{ExtendedColorType, ImageEncoder, ImageFormat, ImageReader, codecs::png::PngEncoder};
use manylight_core::Image;

use crate::{
    Fault, LoadError,
    error::{Result, ensure},
    files, limits,
};

/// Deflate shrinks 1032 times at best, and a PNG's pixel takes one bit at least. JPEG does worse.
const MOST_PIXELS_IN_A_BYTE: u64 = 1032 * 8;

/// Reads a PNG, JPEG, WebP or KTX2 (Basis Universal) file, whatever its name ends in.
pub fn load_image(path: impl AsRef<Path>) -> Result<Image, LoadError> {
    let path = path.as_ref();
    files::read(path, limits::FILE_BYTES)
        .and_then(|bytes| decode(&bytes))
        .map_err(|fault| fault.in_file(path))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Common(ImageFormat),
    Ktx2,
}

impl Format {
    pub fn of(bytes: &[u8]) -> Result<Self> {
        match image::guess_format(bytes) {
            Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP)) => {
                Ok(Self::Common(format))
            }
            _ if bytes.starts_with(b"\xABKTX 20\xBB") => Ok(Self::Ktx2),
            _ => Err(Fault::unsupported("an image that is not PNG, JPEG, WebP or KTX2")),
        }
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Self::Common(format) => format.to_mime_type(),
            Self::Ktx2 => "image/ktx2",
        }
    }
}

/// How many pixels an image's header declares, if that is within reason.
pub(crate) fn pixel_count(bytes: &[u8]) -> Result<u64> {
    let format = Format::of(bytes)?;
    let (width, height) = match format {
        Format::Ktx2 => transcoder(bytes)?.base_dimensions(),
        Format::Common(format) => {
            reader(bytes, format).into_dimensions().map_err(Fault::invalid)?
        }
    };
    limits::TEXTURE_SIDE.check(width.max(height).into())?;
    let pixels = u64::from(width) * u64::from(height);
    let bounded = matches!(format, Format::Common(ImageFormat::Png | ImageFormat::Jpeg));
    ensure!(
        !bounded || pixels <= bytes.len() as u64 * MOST_PIXELS_IN_A_BYTE,
        "{} bytes cannot hold an image of {width}x{height}",
        bytes.len()
    );
    Ok(pixels)
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Image> {
    pixel_count(bytes)?;
    let ((width, height), rgba) = match Format::of(bytes)? {
        Format::Ktx2 => {
            let transcoder = transcoder(bytes)?;
            let rgba = transcoder
                .transcode(0, basisu::TargetFormat::Rgba32, basisu::DecodeFlags::NONE)
                .map_err(|error| Fault::invalid(format_args!("broken KTX2 image ({error:?})")))?;
            (transcoder.base_dimensions(), rgba)
        }
        Format::Common(format) => {
            let image = reader(bytes, format).decode().map_err(Fault::invalid)?.into_rgba8();
            (image.dimensions(), image.into_raw())
        }
    };
    let pixels =
        bytemuck::try_cast_vec(rgba).unwrap_or_else(|(_, rgba)| rgba.as_chunks().0.to_vec());
    Image::new(width, height, pixels).ok_or_else(|| Fault::invalid("the image has no pixels"))
}

pub(crate) fn encode_png(image: &Image) -> io::Result<Vec<u8>> {
    let (mut bytes, pixels) = (Vec::new(), image.pixels().as_flattened());
    PngEncoder::new(&mut bytes)
        .write_image(pixels, image.width(), image.height(), ExtendedColorType::Rgba8)
        .map_err(io::Error::other)?;
    Ok(bytes)
}

fn reader(bytes: &[u8], format: ImageFormat) -> ImageReader<Cursor<&[u8]>> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut allowed = image::Limits::default();
    allowed.max_alloc = Some(limits::TEXTURE_SIDE.most.pow(2) * size_of::<[u16; 4]>() as u64);
    reader.limits(allowed);
    reader
}

fn transcoder(bytes: &[u8]) -> Result<basisu::Transcoder<'_>> {
    basisu::Transcoder::new(bytes)
        .map_err(|_| Fault::invalid("the KTX2 image is broken, or is not Basis Universal"))
}
