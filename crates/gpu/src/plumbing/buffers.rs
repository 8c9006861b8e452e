//! Buffers that grow, and upload only what changed.

use std::{collections::BTreeMap, ops::Range};

use bytemuck::Pod;
use range_alloc::RangeAllocator;
use wgpu::BufferUsages;

use crate::Error;

pub fn buffer(device: &wgpu::Device, label: &str, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    let usage = usage | BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage,
        mapped_at_creation: false,
    })
}

pub fn uniform_buffer<T>(device: &wgpu::Device) -> wgpu::Buffer {
    buffer(device, std::any::type_name::<T>(), size_of::<T>() as u64, BufferUsages::UNIFORM)
}

/// Describes a 2D texture of this width, height and number of layers, with one level and one sample.
pub fn texture(
    label: &str,
    [width, height, layers]: [u32; 3],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

/// The bytes that one storage binding can hold. Shaders index words with 32 bits, so 2 GiB at most.
pub fn largest_storage(device: &wgpu::Device) -> u64 {
    let limits = device.limits();
    limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(1 << 31) & !255
}

/// Copies pieces into a buffer through one staging buffer. They are in rising order of offset.
fn write_pieces(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    target: &wgpu::Buffer,
    pieces: &[(u64, &[u8])],
) {
    let size: usize = pieces.iter().map(|(_, bytes)| bytes.len()).sum();
    if size == 0 {
        return;
    }
    let usage = BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC;
    let staging = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("upload"),
        size: size as u64,
        usage,
        mapped_at_creation: true,
    });
    // This fails only if the allocation did, which the device has then reported.
    let Ok(mut mapped) = staging.get_mapped_range_mut(..) else { return };
    let mut end = 0;
    for run in pieces.chunk_by(|(offset, bytes), (next, _)| offset + bytes.len() as u64 == *next) {
        let start = end;
        for (_, bytes) in run {
            mapped.slice(end..end + bytes.len()).copy_from_slice(bytes);
            end += bytes.len();
        }
        encoder.copy_buffer_to_buffer(
            &staging,
            start as u64,
            target,
            run[0].0,
            (end - start) as u64,
        );
    }
    drop(mapped);
    staging.unmap();
}

/// A list with a copy on the GPU. Its owner keeps it within the device's limits.
pub struct GpuVec<T> {
    device: wgpu::Device,
    items: Vec<T>,
    changed: Vec<Range<usize>>,
    buffer: wgpu::Buffer,
}

impl<T: Pod> GpuVec<T> {
    /// Changes this close together go up as one copy, which costs more than the bytes between them.
    const GAP: usize = 2048 / size_of::<T>();

    /// The buffer always has room for `least` items.
    pub fn new(device: &wgpu::Device, usage: BufferUsages, least: usize) -> Self {
        let buffer =
            buffer(device, std::any::type_name::<T>(), (least * size_of::<T>()) as u64, usage);
        Self { device: device.clone(), items: Vec::new(), changed: Vec::new(), buffer }
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    /// Sets an item, adding zeroed ones before it if need be.
    pub fn set(&mut self, index: usize, item: T) {
        let first = index.min(self.items.len());
        if index >= self.items.len() {
            self.items.resize(index + 1, T::zeroed());
        }
        self.items[index] = item;
        match self.changed.last_mut() {
            Some(last) if last.end == first => last.end = index + 1,
            _ => self.changed.push(first..index + 1),
        }
        // A list that nobody uploads must not collect changes for ever.
        if self.changed.len() > self.items.len() {
            self.change_all();
        }
    }

    /// Edits the whole list.
    pub fn rewrite(&mut self, edit: impl FnOnce(&mut Vec<T>)) {
        edit(&mut self.items);
        self.change_all();
    }

    fn change_all(&mut self) {
        self.changed.clear();
        self.changed.push(0..self.items.len());
    }

    pub fn upload(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let needed = size_of_val(self.items.as_slice()) as u64;
        if needed > self.buffer.size() {
            let size = (needed * 2).min(largest_storage(&self.device)).max(needed);
            self.buffer =
                buffer(&self.device, std::any::type_name::<T>(), size, self.buffer.usage());
            self.change_all();
        }
        self.changed.sort_unstable_by_key(|range| range.start);
        self.changed.dedup_by(|next, kept| {
            let joins = next.start <= kept.end + Self::GAP;
            if joins {
                kept.end = kept.end.max(next.end);
            }
            joins
        });
        let piece = |range: Range<usize>| {
            ((range.start * size_of::<T>()) as u64, bytemuck::cast_slice(&self.items[range]))
        };
        let pieces: Vec<_> = self.changed.drain(..).map(piece).collect();
        write_pieces(&self.device, encoder, &self.buffer, &pieces);
    }
}

/// Runs of items that come and go in one buffer, with no copy kept on the CPU.
pub struct Pool<T> {
    device: wgpu::Device,
    what: &'static str,
    ranges: RangeAllocator<u32>,
    /// The most items that it has had to hold.
    end: u32,
    pending: BTreeMap<u32, Vec<T>>,
    buffer: wgpu::Buffer,
}

impl<T: Pod> Pool<T> {
    /// `what` names its bytes in the error for a pool that would pass `most_bytes`.
    pub fn new(
        device: &wgpu::Device,
        what: &'static str,
        usage: BufferUsages,
        most_bytes: u64,
    ) -> Self {
        let most_items = (most_bytes / size_of::<T>() as u64).min(i32::MAX as u64) as u32;
        let buffer = buffer(device, what, 1024, usage | BufferUsages::COPY_SRC);
        Self {
            device: device.clone(),
            what,
            ranges: RangeAllocator::new(0..most_items),
            end: 0,
            pending: BTreeMap::new(),
            buffer,
        }
    }

    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    /// Makes room for `count` items, which `write` then fills.
    pub fn allocate(&mut self, count: usize) -> Result<Range<u32>, Error> {
        if count == 0 {
            return Ok(0..0);
        }
        let range =
            u32::try_from(count).ok().and_then(|count| self.ranges.allocate_range(count).ok());
        let range = range.ok_or_else(|| Error::TooMany {
            what: self.what,
            needed: Self::bytes(self.end) + (count * size_of::<T>()) as u64,
            limit: Self::bytes(self.ranges.initial_range().end),
        })?;
        self.end = self.end.max(range.end);
        Ok(range)
    }

    pub fn write(&mut self, range: &Range<u32>, items: Vec<T>) {
        if !range.is_empty() {
            self.pending.insert(range.start, items);
        }
    }

    pub fn insert(&mut self, items: Vec<T>) -> Result<Range<u32>, Error> {
        self.allocate(items.len()).inspect(|range| self.write(range, items))
    }

    pub fn free(&mut self, range: Range<u32>) {
        if !range.is_empty() {
            self.pending.remove(&range.start);
            self.ranges.free_range(range);
        }
    }

    pub fn upload(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let (needed, held) = (Self::bytes(self.end), self.buffer.size());
        if needed > held {
            let size = needed.max(2 * held).min(Self::bytes(self.ranges.initial_range().end));
            let larger = buffer(&self.device, self.what, size, self.buffer.usage());
            encoder.copy_buffer_to_buffer(&self.buffer, 0, &larger, 0, held);
            self.buffer = larger;
        }
        let pending = std::mem::take(&mut self.pending);
        let pieces: Vec<_> = pending
            .iter()
            .map(|(start, items)| (Self::bytes(*start), bytemuck::cast_slice(items)))
            .collect();
        write_pieces(&self.device, encoder, &self.buffer, &pieces);
    }

    fn bytes(items: u32) -> u64 {
        u64::from(items) * size_of::<T>() as u64
    }
}
