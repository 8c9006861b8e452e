//! Animations.

use std::{collections::HashMap, sync::Arc};

use manylight_scene::{Interpolation, Property};

use super::{hierarchy::Hierarchy, id::Id, reader::Reader, schema};
use crate::{
    Clip, ClipChannel, Fault, Node,
    error::{At, Result, ensure},
};

pub fn read(reader: &Reader, hierarchy: &Hierarchy, nodes: &[Node]) -> Result<Vec<Clip>> {
    let mut builder =
        Builder { reader, hierarchy, nodes, times: HashMap::new(), values: HashMap::new() };
    let mut clips = Vec::new();
    for (index, animation) in reader.document.animations.iter().enumerate() {
        let id = Id::<schema::Animation>::new(index);
        let mut channels = Vec::new();
        for (index, channel) in animation.channels.iter().enumerate() {
            channels
                .extend(builder.channel(id, channel).at(format_args!("{id}.channels[{index}]"))?);
        }
        let name = animation.name.clone().filter(|name| !name.is_empty());
        clips.push(Clip { name: name.unwrap_or_else(|| index.to_string()), channels });
    }
    Ok(clips)
}

/// Decoded accessors by index, which many channels share.
type Shared = HashMap<usize, Arc<[f32]>>;

struct Builder<'a> {
    reader: &'a Reader<'a>,
    hierarchy: &'a Hierarchy,
    nodes: &'a [Node],
    times: Shared,
    values: Shared,
}

impl Builder<'_> {
    /// `None` if it moves nothing that is shown.
    fn channel(
        &mut self,
        id: Id<schema::Animation>,
        channel: &schema::Channel,
    ) -> Result<Option<ClipChannel>> {
        let (reader, document) = (self.reader, self.reader.document);
        let property = match channel.target.path.as_str() {
            "translation" => Property::Translation,
            "rotation" => Property::Rotation,
            "scale" => Property::Scale,
            "weights" => Property::MorphWeights,
            other => {
                reader.warn(format!("{id} has its {other:?} channels skipped"));
                return Ok(None);
            }
        };
        let node = channel.target.node.map(|node| self.hierarchy.position(node, document));
        let Some(node) = node.transpose()?.flatten() else { return Ok(None) };
        let width = match property {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            Property::MorphWeights => self.nodes[node].morph_weights.len(),
        };
        let sampler = id.get(document)?.samplers.get(channel.sampler.0).ok_or_else(|| {
            Fault::invalid(format_args!("sampler {} does not exist", channel.sampler.0))
        })?;
        let (interpolation, parts) = match sampler.interpolation.as_deref() {
            None | Some("LINEAR") => (Interpolation::Linear, 1),
            Some("STEP") => (Interpolation::Step, 1),
            Some("CUBICSPLINE") => (Interpolation::CubicSpline, 3),
            Some(other) => return Err(Fault::unsupported(format_args!("interpolation {other:?}"))),
        };
        let rises = |times: &[f32]| times.is_sorted();
        let times = decode(reader, &mut self.times, sampler.input, rises)?;
        let values = decode(reader, &mut self.values, sampler.output, |_| true)?;
        let (found, needed) = (values.len(), times.len() * parts * width);
        ensure!(
            width == 0 || found == needed,
            "{} has {found} numbers, not {needed}",
            sampler.output
        );
        Ok((needed > 0).then_some(ClipChannel { node, property, interpolation, times, values }))
    }
}

fn decode(
    reader: &Reader,
    shared: &mut Shared,
    id: Id<schema::Accessor>,
    in_order: impl Fn(&[f32]) -> bool,
) -> Result<Arc<[f32]>> {
    if let Some(numbers) = shared.get(&id.0) {
        return Ok(numbers.clone());
    }
    let elements = reader.elements(id)?;
    reader.spend_bytes(elements.count * elements.width * size_of::<f32>())?;
    let numbers: Arc<[f32]> = elements.flat().at(id)?.into();
    ensure!(in_order(&numbers), "the times in {id} do not rise");
    shared.insert(id.0, numbers.clone());
    Ok(numbers)
}
