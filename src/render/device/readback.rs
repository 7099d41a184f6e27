//! Reads buffers and textures back from the GPU.

use super::gpu::Gpu;
use std::sync::Arc;

/// A buffer to copy results into, which can be read some time after the copy is submitted.
#[derive(Clone)]
pub struct Readback {
    pub buffer: Arc<wgpu::Buffer>,
    mapped: Arc<std::sync::OnceLock<bool>>,
}

impl Readback {
    pub fn new(gpu: &Gpu, size: usize) -> Readback {
        Readback {
            buffer: Arc::new(gpu.empty_buffer(
                "readback",
                size,
                wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            )),
            mapped: Arc::default(),
        }
    }

    /// How rows of this many of a texture's pixels lie in a buffer.
    pub fn layout(texture: &wgpu::Texture, width: u32) -> wgpu::ImageDataLayout {
        let row = width * texture.format().block_copy_size(None).expect("a colour format");
        wgpu::ImageDataLayout {
            bytes_per_row: Some(row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)),
            ..Default::default()
        }
    }

    /// For a rectangle of a texture, with the commands that copy it.
    pub fn of_texture(
        gpu: &Gpu,
        texture: &wgpu::Texture,
        [x, y, width, height]: [u32; 4],
    ) -> (Readback, wgpu::CommandBuffer) {
        let layout = Readback::layout(texture, width);
        let readback = Readback::new(gpu, layout.bytes_per_row.unwrap_or_default() as usize * height as usize);
        let mut encoder = gpu.encoder("readback");
        encoder.copy_texture_to_buffer(
            wgpu::ImageCopyTexture { origin: wgpu::Origin3d { x, y, z: 0 }, ..texture.as_image_copy() },
            wgpu::ImageCopyBuffer { buffer: &readback.buffer, layout },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
        (readback, encoder.finish())
    }

    pub fn has_arrived(&self) -> bool {
        self.mapped.get().is_some()
    }

    /// Call once, after submitting the copy.
    pub fn request(&self) {
        let mapped = self.mapped.clone();
        self.buffer.slice(..).map_async(wgpu::MapMode::Read, move |result| _ = mapped.set(result.is_ok()));
    }

    /// `None` until the bytes have arrived.
    pub fn read<T>(&self, read: impl FnOnce(&[u8]) -> T) -> Option<T> {
        (self.mapped.get() == Some(&true)).then(|| read(&self.buffer.slice(..).get_mapped_range()))
    }
}

/// Waits for all submitted work, and reads a rectangle of a texture as tightly packed rows.
pub fn read_texture(gpu: &Gpu, texture: &wgpu::Texture, [x, y, width, height]: [u32; 4]) -> Vec<u8> {
    let row = (width * texture.format().block_copy_size(None).expect("a colour format")) as usize;
    let stride = Readback::layout(texture, width).bytes_per_row.unwrap_or_default() as usize;
    let mut pixels = Vec::with_capacity(row * height as usize);
    // In bands, since a large float picture exceeds what some adapters allow in one buffer.
    let band = ((64 << 20) / stride) as u32;
    for top in (0..height).step_by(band as usize) {
        let (readback, commands) = Readback::of_texture(gpu, texture, [x, y + top, width, band.min(height - top)]);
        gpu.queue.submit([commands]);
        readback.request();
        gpu.finish();
        // Another thread's poll may be the one that runs the callback.
        readback.mapped.wait();
        readback.read(|bytes| bytes.chunks(stride).for_each(|line| pixels.extend_from_slice(&line[..row])));
    }
    // After a failure, which `checked` reports.
    pixels.resize(row * height as usize, 0);
    pixels
}
