//! Typed elements within a buffer view: interleaved, normalised, quantised or sparse.

use std::borrow::Cow;

use super::{
    id::{Id, Whole},
    reader::Reader,
    schema::{Accessor, BufferView, Sparse},
};
use crate::{
    Fault,
    error::{At, Result, ensure},
};

/// An accessor with no view is all zeros, and takes no room in the file. Past this many elements, it
/// may not have more of them than the buffers have bytes.
const FREE_ZEROS: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    pub fn new(code: Whole) -> Result<Self> {
        Ok(match code.0 {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            other => return Err(Fault::invalid(format_args!("{other} is not a componentType"))),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The value that stands for 1 when normalised.
    pub fn most(self) -> u32 {
        match self {
            Self::I8 => i8::MAX as u32,
            Self::U8 => u8::MAX.into(),
            Self::I16 => i16::MAX as u32,
            Self::U16 => u16::MAX.into(),
            Self::U32 => u32::MAX,
            Self::F32 => 1,
        }
    }

    fn bits(self, bytes: &[u8]) -> u32 {
        match self.size() {
            1 => bytes[0].into(),
            2 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            _ => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        }
    }

    fn float(self, bytes: &[u8]) -> f32 {
        let bits = self.bits(bytes);
        match self {
            Self::F32 => f32::from_bits(bits),
            Self::I8 => (bits as i8).into(),
            Self::I16 => (bits as i16).into(),
            _ => bits as f32,
        }
    }
}

/// Elements whose bytes are known to be all there.
pub struct Elements<'a> {
    pub count: usize,
    /// The components in each.
    pub width: usize,
    pub component: Component,
    /// What the components are divided by, if they are normalised.
    unit: Option<f32>,
    bytes: Cow<'a, [u8]>,
    stride: usize,
}

impl Accessor {
    pub fn width(&self) -> Result<usize> {
        Ok(match self.r#type.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            other => return Err(Fault::invalid(format_args!("type {other:?} does not fit here"))),
        })
    }

    fn unit(&self) -> Result<Option<f32>> {
        let component = Component::new(self.component_type)?;
        Ok((self.normalized && component != Component::F32).then(|| component.most() as f32))
    }
}

impl Reader<'_> {
    pub fn elements(&self, id: Id<Accessor>) -> Result<Elements<'_>> {
        self.dense_elements(id.get(self.document)?).at(id)
    }

    fn dense_elements(&self, accessor: &Accessor) -> Result<Elements<'_>> {
        let (count, width) = (accessor.count.0, accessor.width()?);
        let component = Component::new(accessor.component_type)?;
        let zeros = Cow::Borrowed([0; size_of::<[f32; 16]>()].as_slice());
        let mut elements =
            Elements { count, width, component, unit: accessor.unit()?, bytes: zeros, stride: 0 };
        if let Some(view) = accessor.buffer_view {
            elements = self.within(view, accessor.byte_offset, elements)?;
        } else {
            let fits = count <= FREE_ZEROS || count <= self.stored_bytes();
            ensure!(fits, "it has no bufferView, and the file cannot hold its count of {count}");
        }
        match &accessor.sparse {
            Some(sparse) => self.patched(elements, sparse).at("sparse"),
            None => Ok(elements),
        }
    }

    /// Elements shaped like `shape`, in a view.
    fn within(&self, id: Id<BufferView>, offset: Whole, shape: Elements) -> Result<Elements<'_>> {
        let (bytes, size) = (self.view(id)?, shape.size());
        let stride = match id.get(self.document)?.byte_stride.0 {
            0 => size,
            stride => stride,
        };
        ensure!(
            stride >= size,
            "its elements take {size} bytes, but {id} has a stride of {stride}"
        );
        let Elements { count, width, component, unit, .. } = shape;
        let span = count.checked_sub(1).map_or(0, |last| last as u64 * stride as u64 + size as u64);
        let end = span.saturating_add(offset.0 as u64);
        ensure!(
            end <= bytes.len() as u64,
            "its {count} elements end at byte {end}, but {id} has {}",
            bytes.len()
        );
        Ok(Elements { count, width, component, unit, bytes: bytes[offset.0..].into(), stride })
    }

    fn patched<'b>(&self, base: Elements<'b>, sparse: &Sparse) -> Result<Elements<'b>> {
        let Sparse { count, indices, values } = sparse;
        let shape = |width, component| Elements {
            count: count.0,
            width,
            component,
            bytes: Cow::Borrowed(&[]),
            ..base
        };
        let index_shape = shape(1, Component::new(indices.component_type)?);
        let indices = self.within(indices.buffer_view, indices.byte_offset, index_shape)?;
        let values =
            self.within(values.buffer_view, values.byte_offset, shape(base.width, base.component))?;
        let size = base.size();
        self.spend_bytes(base.count.saturating_mul(size))?;
        let mut bytes: Vec<u8> = (0..base.count).flat_map(|i| base.element(i)).copied().collect();
        for (slot, index) in indices.indices()?.into_iter().enumerate() {
            let index = index as usize;
            ensure!(index < base.count, "index {index} is past its {} elements", base.count);
            bytes[index * size..][..size].copy_from_slice(values.element(slot));
        }
        Ok(Elements { bytes: bytes.into(), stride: size, ..base })
    }
}

impl Elements<'_> {
    /// An accessor's elements, from a decoder that gives their components as floats.
    pub fn decoded(accessor: &Accessor, values: &[f32]) -> Result<Self> {
        let width = accessor.width()?;
        Ok(Self {
            count: values.len() / width,
            width,
            component: Component::F32,
            unit: accessor.unit()?,
            bytes: values.iter().flat_map(|value| value.to_le_bytes()).collect(),
            stride: width * size_of::<f32>(),
        })
    }

    /// The chosen elements, each less than `count`. With `N` of 4, three components get a 1 added.
    pub fn pick<const N: usize>(
        &self,
        chosen: impl ExactSizeIterator<Item = usize>,
    ) -> Result<Vec<[f32; N]>> {
        let width = self.width;
        ensure!(width == N || (width, N) == (3, 4), "it has {width} components, but needs {N}");
        let mut values = vec![[1.0; N]; chosen.len()];
        for (value, index) in values.iter_mut().zip(chosen) {
            self.read(index, &mut value[..width])?;
        }
        Ok(values)
    }

    pub fn all<const N: usize>(&self) -> Result<Vec<[f32; N]>> {
        self.pick(0..self.count)
    }

    /// Every component of every element.
    pub fn flat(&self) -> Result<Vec<f32>> {
        let mut values = vec![0.0; self.count * self.width];
        let mut elements = values.chunks_mut(self.width).enumerate();
        elements.try_for_each(|(index, value)| self.read(index, value))?;
        Ok(values)
    }

    pub fn indices(&self) -> Result<Vec<u32>> {
        let unsigned = matches!(self.component, Component::U8 | Component::U16 | Component::U32);
        ensure!(unsigned && self.width == 1, "indices must be unsigned scalars");
        Ok((0..self.count).map(|index| self.component.bits(self.element(index))).collect())
    }

    fn read(&self, index: usize, value: &mut [f32]) -> Result<()> {
        let components = self.element(index).chunks_exact(self.component.size());
        for (value, bytes) in value.iter_mut().zip(components) {
            let number = self.component.float(bytes);
            ensure!(number.is_finite(), "element {index} holds {number}");
            *value = self.unit.map_or(number, |unit| (number / unit).max(-1.0));
        }
        Ok(())
    }

    fn size(&self) -> usize {
        self.width * self.component.size()
    }

    fn element(&self, index: usize) -> &[u8] {
        &self.bytes[index * self.stride..][..self.size()]
    }
}
