//! Pixels, and their smaller copies.

use std::{borrow::Cow, sync::LazyLock};

/// How an image's red, green and blue bytes encode their values. Alpha is always linear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ColorSpace {
    /// Colours.
    Srgb,
    /// Data, such as normals and roughness.
    Linear,
}

/// An 8-bit RGBA image, top row first, with straight alpha.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    pixels: Vec<[u8; 4]>,
}

impl std::fmt::Debug for Image {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Image({}x{})", self.width, self.height)
    }
}

impl Image {
    /// `None` unless there are `width * height` pixels, and at least one.
    pub fn new(width: u32, height: u32, pixels: Vec<[u8; 4]>) -> Option<Self> {
        let fits =
            !pixels.is_empty() && pixels.len() as u64 == u64::from(width) * u64::from(height);
        fits.then_some(Self { width, height, pixels })
    }

    /// An image of at least one pixel, from a function of column and row.
    pub fn from_fn(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        let (width, height) = (width.max(1), height.max(1));
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        for y in 0..height {
            pixels.extend((0..width).map(|x| pixel(x, y)));
        }
        Self { width, height, pixels }
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Every pixel, row by row.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// One pixel, or the nearest one if the place is outside.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        let row = y.min(self.height - 1) as usize * self.width as usize;
        self.pixels[row + x.min(self.width - 1) as usize]
    }

    /// This image, halved until neither side is above `largest` pixels.
    pub fn fitted(&self, largest: u32, space: ColorSpace) -> Cow<'_, Self> {
        let mut image = Cow::Borrowed(self);
        while image.width.max(image.height) > largest
            && let Some(smaller) = image.halved(space)
        {
            image = Cow::Owned(smaller);
        }
        image
    }

    /// The next mipmap level, averaged in linear light, or `None` for a single pixel.
    pub fn halved(&self, space: ColorSpace) -> Option<Self> {
        let tables = &*SRGB_TABLES;
        let average = |x: u32, y: u32| {
            let block =
                [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(i, j)| self.pixel(2 * x + i, 2 * y + j));
            std::array::from_fn(|channel| {
                let values = block.iter().map(|pixel| usize::from(pixel[channel]));
                if space == ColorSpace::Srgb && channel < 3 {
                    tables.encode[values.map(|value| tables.decode[value]).sum::<usize>() / 4]
                } else {
                    ((values.sum::<usize>() + 2) / 4) as u8
                }
            })
        };
        (self.pixels.len() > 1).then(|| Self::from_fn(self.width / 2, self.height / 2, average))
    }
}

/// Linear steps fine enough that every sRGB byte survives the round trip.
const LINEAR_STEPS: usize = 8191;

struct SrgbTables {
    decode: [usize; 256],
    encode: Vec<u8>,
}

static SRGB_TABLES: LazyLock<SrgbTables> = LazyLock::new(|| SrgbTables {
    decode: std::array::from_fn(|byte| {
        (srgb_to_linear(byte as f32 / 255.0) * LINEAR_STEPS as f32).round() as usize
    }),
    encode: (0..=LINEAR_STEPS)
        .map(|step| (linear_to_srgb(step as f32 / LINEAR_STEPS as f32) * 255.0).round() as u8)
        .collect(),
});

/// Decodes an sRGB value in 0..=1.
pub fn srgb_to_linear(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

/// Encodes a linear value in 0..=1.
pub fn linear_to_srgb(value: f32) -> f32 {
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_are_averaged_in_linear_light_and_data_is_not() {
        let stripes = Image::from_fn(2, 1, |x, _| [255 * x as u8; 4]);
        assert_eq!(stripes.halved(ColorSpace::Srgb).unwrap().pixel(0, 0), [188, 188, 188, 128]);
        assert_eq!(stripes.halved(ColorSpace::Linear).unwrap().pixel(0, 0), [128; 4]);
    }

    #[test]
    fn a_flat_colour_keeps_its_bytes() {
        for byte in 0..=255 {
            let flat = Image::from_fn(2, 2, |_, _| [byte; 4]);
            assert_eq!(flat.halved(ColorSpace::Srgb).unwrap().pixel(0, 0), [byte; 4]);
        }
    }
}
