//! A finished picture, and its way to another device.

use crate::render::device::gpu::{Gpu, Readback};
use crate::render::device::submitter::Submitter;
use crate::render::device::targets::{DISPLAY, Target};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// An sRGB texture for a person to see.
#[derive(Clone)]
pub struct Picture {
    pub(crate) target: Arc<Target>,
    /// Differs for each drawing of any picture; 0 before the first.
    drawing: u64,
}

impl Picture {
    /// `old` if it has this size, or else a new one.
    pub(crate) fn reusing(old: Option<Picture>, gpu: &Gpu, size: [u32; 2]) -> Picture {
        let new = || Picture { target: Arc::new(Target::new(gpu, size, DISPLAY)), drawing: 0 };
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
        let pixels = gpu.read_texture(&self.target.texture, [0, 0, width, height]);
        image::RgbaImage::from_raw(width, height, pixels).expect("a pixel for each")
    }
}

/// Copies each new drawing of a picture to another device, together with what describes it, and never waits.
#[derive(Default)]
pub struct CrossDeviceCopy<T> {
    sent: u64,
    on_the_way: Option<(Readback, [u32; 2], T)>,
    arrived: Option<(Picture, T)>,
}

impl<T> CrossDeviceCopy<T> {
    /// Gives the latest that has reached `to`.
    pub(crate) fn carry(
        &mut self,
        submitter: &mut Submitter,
        (picture, about): (&Picture, T),
        to: &Gpu,
    ) -> Option<&(Picture, T)> {
        if let Some((readback, size, about)) = self.on_the_way.take_if(|(readback, ..)| readback.has_arrived()) {
            let copy = Picture::reusing(self.arrived.take().map(|(old, _)| old), to, size);
            let texture = &copy.target.texture;
            readback.read(|rows| {
                to.queue.write_texture(
                    texture.as_image_copy(),
                    rows,
                    Readback::layout(texture, size[0]),
                    texture.size(),
                )
            });
            self.arrived = Some((copy, about));
        }
        if self.on_the_way.is_none() && picture.drawing > self.sent {
            let size @ [width, height] = picture.target.size();
            let (readback, commands) =
                Readback::of_texture(submitter.gpu(), &picture.target.texture, [0, 0, width, height]);
            submitter.submit(vec![commands], None, vec![readback.clone()]);
            (self.sent, self.on_the_way) = (picture.drawing, Some((readback, size, about)));
        }
        self.arrived.as_ref()
    }
}
