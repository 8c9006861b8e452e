//! `KHR_lights_punctual`, and what our extras add to it.

use std::{
    f32::consts::{FRAC_PI_2, FRAC_PI_4},
    path::Path,
    sync::Arc,
};

use manylight_core::{ConeShape, Falloff, Image, LampProfile, Light, LightKind};

use super::{
    id::{Id, Or},
    reader::Reader,
    schema,
};
use crate::{
    Fault,
    error::{At, Result, ensure},
    extras::{FileExtras, NodeExtras, ProfileTable},
    files::Uri,
    images, limits,
};

/// The profiles and projected pictures that a file's lamps share.
pub struct Lamps {
    profiles: Vec<Arc<LampProfile>>,
    slides: Vec<Arc<Image>>,
}

impl Lamps {
    pub fn new(extras: FileExtras) -> Result<Self> {
        let profile = |ProfileTable { vertical, horizontal, candela }| {
            let profile = LampProfile::new(vertical, horizontal, candela).map(Arc::new);
            profile.ok_or_else(|| Fault::invalid("a table's angles and candela do not agree"))
        };
        let mut pixels = 0;
        let slide = |uri: &String| {
            let uri = Uri::parse(uri, Path::new(""))?;
            ensure!(matches!(uri, Uri::Data(_)), "each must be a data URI");
            let bytes = uri.read()?;
            pixels += images::pixel_count(&bytes)?;
            limits::TEXTURE_PIXELS.check(pixels)?;
            images::decode(&bytes).map(Arc::new)
        };
        Ok(Self {
            slides: extras.slides.iter().map(slide).collect::<Result<_>>().at("slides")?,
            profiles: extras
                .profiles
                .into_iter()
                .map(profile)
                .collect::<Result<_>>()
                .at("profiles")?,
        })
    }

    pub fn read(
        &self,
        reader: &Reader,
        id: Id<schema::Light>,
        extras: &NodeExtras,
    ) -> Result<Light> {
        let mut light = punctual(reader, id)?;
        if let Some(compensation) = extras.compensation {
            compensation.undo(&mut light);
        }
        light.radius = extras.radius.unwrap_or(0.0);
        light.casts_shadows = extras.casts_shadows.unwrap_or(true);
        if let Some([a0, a1, a2]) = extras.falloff {
            light.falloff = Falloff::Classic { a0, a1, a2 };
        }
        if let (LightKind::Spot(cone), Some([floor, falloff])) = (&mut light.kind, extras.cone) {
            cone.shape = ConeShape::Classic { floor, falloff };
        }
        light.profile = shared(reader, &self.profiles, extras.profile, id, "profile");
        light.projected = shared(reader, &self.slides, extras.projected, id, "projected picture");
        light.validate().map_err(Fault::invalid).at(id)?;
        Ok(light)
    }
}

/// Other tools keep a node's extras but drop the file's, so a missing entry is not a fault.
fn shared<T>(
    reader: &Reader,
    list: &[Arc<T>],
    index: Option<usize>,
    id: Id<schema::Light>,
    what: &str,
) -> Option<Arc<T>> {
    let found = list.get(index?).cloned();
    if found.is_none() {
        reader.warn(format!("{id} has lost its {what}"));
    }
    found
}

fn punctual(reader: &Reader, id: Id<schema::Light>) -> Result<Light> {
    let source = id.get(reader.document)?;
    let intensity = source.intensity.or_else_use(1.0);
    let light = match source.r#type.as_str() {
        "point" => Light::point(intensity),
        "directional" => Light::sun(intensity),
        "spot" => {
            let inner = source.spot.inner_cone_angle.or_else_use(0.0);
            let outer = source.spot.outer_cone_angle.or_else_use(FRAC_PI_4);
            if inner > outer || outer > FRAC_PI_2 + 1e-4 {
                reader.warn(format!("{id} has its cone narrowed to what glTF allows"));
            }
            let outer = outer.min(FRAC_PI_2);
            Light::spot(intensity, inner.min(outer), outer)
        }
        other => return Err(Fault::unsupported(format_args!("light type {other:?}")).at(id)),
    };
    // glTF forbids a range of zero, but its drafts used it for no limit, and exporters still do.
    let range = source.range.map(|range| range.0).filter(|range| *range != 0.0);
    Ok(Light { color: source.color.or_else_use([1.0; 3]), range, ..light })
}
