//! Reads small results back some frames later, without waiting or polling.

use std::{
    collections::VecDeque,
    sync::{Arc, OnceLock},
};

/// Results that nobody takes are dropped beyond this many.
const MOST_WAITING: usize = 16;

struct Waiting<Note> {
    buffer: wgpu::Buffer,
    size: u64,
    mapped: Arc<OnceLock<bool>>,
    note: Note,
}

/// A queue of copies on their way to the CPU, each with a note of what it means.
pub struct Readback<Note> {
    device: wgpu::Device,
    waiting: VecDeque<Waiting<Note>>,
    spare: Vec<wgpu::Buffer>,
}

impl<Note> Readback<Note> {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { device: device.clone(), waiting: VecDeque::new(), spare: Vec::new() }
    }

    /// Copies the first bytes of each buffer, one after another.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        sources: &[(&wgpu::Buffer, u64)],
        note: Note,
    ) {
        if self.waiting.len() == MOST_WAITING && self.take(|_, _| ()).is_none() {
            self.waiting.pop_front();
        }
        let size: u64 = sources.iter().map(|(_, size)| size).sum();
        let buffer = self.spare.pop().filter(|spare| spare.size() >= size).unwrap_or_else(|| {
            super::buffer(
                &self.device,
                "read-back",
                size.next_power_of_two(),
                wgpu::BufferUsages::MAP_READ,
            )
        });
        let mut offset = 0;
        for (source, size) in sources {
            encoder.copy_buffer_to_buffer(source, 0, &buffer, offset, *size);
            offset += size;
        }
        let mapped = Arc::new(OnceLock::new());
        let signal = mapped.clone();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| {
            signal.get_or_init(|| result.is_ok());
        });
        self.waiting.push_back(Waiting { buffer, size, mapped, note });
    }

    /// Reads the oldest copy, if it has arrived.
    pub fn take<T>(&mut self, read: impl FnOnce(&[u8], Note) -> T) -> Option<T> {
        let waiting = self.waiting.pop_front_if(|waiting| waiting.mapped.get().is_some())?;
        let result = read(&waiting.buffer.get_mapped_range(..waiting.size).ok()?, waiting.note);
        waiting.buffer.unmap();
        self.spare.push(waiting.buffer);
        Some(result)
    }
}
