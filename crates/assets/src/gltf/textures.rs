//! The images that materials use, and how they are sampled.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use manylight_core::{Filter, Image, Sampler, Texture, Wrap};

use super::{
    id::{Id, Or, Whole},
    reader::{Reader, in_parallel},
    schema::{self, Document, TextureInfo},
};
use crate::{
    Fault,
    error::{At, Result},
    images,
};

impl TextureInfo {
    /// The number of its `TEXCOORD` attribute.
    pub fn uv_set(&self, default: usize) -> usize {
        self.extensions.transform.tex_coord.or(self.tex_coord).map_or(default, |set| set.0)
    }

    fn image(&self, document: &Document) -> Result<Option<Id<schema::Image>>> {
        let texture = self.index.get(document)?;
        // A plain source beside a KTX2 one is there for readers like us, who decode to RGBA.
        Ok(texture.extensions.webp.source.or(texture.source).or(texture.extensions.basis.source))
    }
}

/// The bytes of each image that is used and could be found, known to be within the limits.
pub struct EncodedImages<'a>(Vec<(usize, Cow<'a, [u8]>)>);

impl<'a> EncodedImages<'a> {
    pub fn read(reader: &'a Reader, materials: &BTreeSet<usize>) -> Result<Self> {
        let document = reader.document;
        let mut used = BTreeSet::new();
        for index in materials {
            for (info, _) in document.materials[*index].textures() {
                let image = info.image(document).at(format_args!("materials[{index}]"))?;
                if image.is_none() {
                    reader.warn(format!("{} has no image, so a placeholder is used", info.index));
                }
                used.extend(image.map(|image| image.0));
            }
        }
        let found = in_parallel(used, |index| {
            let id = Id::<schema::Image>::new(index);
            match Self::read_one(reader, id.get(document)?).at(id) {
                Ok(bytes) => Ok(Some((index, bytes))),
                Err(fault @ (Fault::Unreadable { .. } | Fault::Unsupported { .. })) => {
                    reader.warn(format!("{fault}; a placeholder is used"));
                    Ok(None)
                }
                Err(fault) => Err(fault),
            }
        })?;
        Ok(Self(found.into_iter().flatten().collect()))
    }

    fn read_one(reader: &'a Reader, image: &schema::Image) -> Result<Cow<'a, [u8]>> {
        let bytes = match (&image.uri, image.buffer_view) {
            (_, Some(view)) => Cow::Borrowed(reader.view(view)?),
            (Some(uri), None) => Cow::Owned(reader.read_uri(uri)?),
            (None, None) => return Err(Fault::invalid("it has neither a uri nor a bufferView")),
        };
        reader.spend_bytes(bytes.len())?;
        reader.spend_pixels(in_named_file(images::pixel_count(&bytes), image)?)?;
        Ok(bytes)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn decode(self, reader: &Reader, steps: usize) -> Result<Textures> {
        let images = in_parallel(self.0, |(index, bytes)| {
            let image = in_named_file(images::decode(&bytes), &reader.document.images[index]);
            reader.advance(steps);
            Ok((index, Arc::new(image.at(Id::<schema::Image>::new(index))?)))
        })?;
        let square = |x: u32, y: u32| (x / 8 + y / 8).is_multiple_of(2);
        let checker = |x, y| if square(x, y) { [200, 200, 200, 255] } else { [200, 90, 200, 255] };
        let placeholder = Arc::new(Image::from_fn(64, 64, checker));
        Ok(Textures { images: images.into_iter().collect(), placeholder })
    }
}

fn in_named_file<T>(result: Result<T>, image: &schema::Image) -> Result<T> {
    match image.uri.as_ref().filter(|uri| !uri.starts_with("data:")) {
        Some(uri) => result.at(format_args!("{uri:?}")),
        None => result,
    }
}

/// The decoded images.
pub struct Textures {
    images: BTreeMap<usize, Arc<Image>>,
    placeholder: Arc<Image>,
}

impl Textures {
    /// A missing image leaves the texture out, unless it is `visible` as the surface's colour.
    pub fn get(
        &self,
        document: &Document,
        info: &TextureInfo,
        uv_set: u8,
        visible: bool,
    ) -> Result<Option<Texture>> {
        let image = info.image(document)?.and_then(|id| self.images.get(&id.0));
        let Some(image) = image.or(visible.then_some(&self.placeholder)) else { return Ok(None) };
        let sampler = info.index.get(document)?.sampler;
        let sampler = sampler.map(|id| id.get(document)).transpose().at(info.index)?;
        let moved = &info.extensions.transform;
        let [u, v] = moved.offset.or_else_use([0.0; 2]);
        let [width, height] = moved.scale.or_else_use([1.0; 2]);
        let (sin, cos) = moved.rotation.0.sin_cos();
        Ok(Some(Texture {
            image: image.clone(),
            sampler: sampler.map(read_sampler).unwrap_or_default(),
            uv_set,
            transform: [[cos * width, sin * height, u], [-sin * width, cos * height, v]],
        }))
    }
}

/// OpenGL's code for each way to wrap.
pub const WRAPS: [(usize, Wrap); 3] =
    [(10497, Wrap::Repeat), (33071, Wrap::Clamp), (33648, Wrap::Mirror)];

/// OpenGL's code for each pair of filters: within a mipmap level, and between levels.
pub const FILTERS: [(usize, (Filter, Option<Filter>)); 6] = [
    (9987, (Filter::Linear, Some(Filter::Linear))),
    (9728, (Filter::Nearest, None)),
    (9729, (Filter::Linear, None)),
    (9984, (Filter::Nearest, Some(Filter::Nearest))),
    (9985, (Filter::Linear, Some(Filter::Nearest))),
    (9986, (Filter::Nearest, Some(Filter::Linear))),
];

fn read_sampler(sampler: &schema::Sampler) -> Sampler {
    /// A table's first entry is the default.
    fn meaning<T: Copy>(table: &[(usize, T)], code: Whole) -> T {
        table.iter().find(|known| known.0 == code.0).unwrap_or(&table[0]).1
    }
    let [(magnify, _), (minify, mipmaps)] =
        [sampler.mag_filter, sampler.min_filter].map(|code| meaning(&FILTERS, code));
    let wrap = [sampler.wrap_s, sampler.wrap_t].map(|code| meaning(&WRAPS, code));
    Sampler { wrap, magnify, minify, mipmaps }
}
