//! A finished picture.

use crate::render::device::gpu::Gpu;
use crate::render::device::readback::read_texture;
use crate::render::device::targets::{DISPLAY, Target};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// An sRGB texture for a person to see.
#[derive(Clone)]
pub struct Picture {
    pub(crate) target: Arc<Target>,
    /// Differs for each drawing of any picture; 0 before the first.
    pub(crate) drawing: u64,
}

impl Picture {
    /// `old` if it has this size, or else a new one.
    pub(crate) fn reusing(old: Option<Picture>, gpu: &Gpu, size: [u32; 2]) -> Picture {
        let new = || Picture { target: Arc::new(Target::new(gpu, "picture", size, DISPLAY)), drawing: 0 };
        old.filter(|old| old.target.size() == size).unwrap_or_else(new)
    }

    /// Call once all that draws it has been submitted.
    pub(crate) fn count_drawing(&mut self) {
        static DRAWINGS: AtomicU64 = AtomicU64::new(1);
        self.drawing = DRAWINGS.fetch_add(1, Ordering::Relaxed);
    }

    pub fn view(&self) -> &wgpu::TextureView {
        &self.target.view
    }

    pub fn is_same_texture(&self, other: &Picture) -> bool {
        Arc::ptr_eq(&self.target, &other.target)
    }

    /// Waits for it, and reads it back.
    pub fn read(&self, gpu: &Gpu) -> image::RgbaImage {
        let [width, height] = self.target.size();
        let pixels = read_texture(gpu, &self.target.texture, [0, 0, width, height]);
        image::RgbaImage::from_raw(width, height, pixels).expect("a pixel for each")
    }
}
