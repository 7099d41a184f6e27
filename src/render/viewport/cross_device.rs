//! Brings a picture from the renderer's device to the window's.

use super::picture::Picture;
use crate::render::device::gpu::Gpu;
use crate::render::device::readback::Readback;
use crate::render::device::submitter::Submitter;

/// Copies each new drawing of a picture, together with what describes it, and never waits.
#[derive(Default)]
pub struct CrossDeviceCopy<T> {
    /// The last drawing that was read back.
    sent: u64,
    in_flight: Option<Reading<T>>,
    arrived: Option<(Picture, T)>,
}

struct Reading<T> {
    readback: Readback,
    size: [u32; 2],
    about: T,
}

impl<T> CrossDeviceCopy<T> {
    /// Whether a later drawing than the one last given is on its way.
    pub fn is_behind(&self) -> bool {
        self.in_flight.is_some()
    }

    /// Gives nothing more until a later drawing has arrived.
    pub fn cancel(&mut self) {
        self.in_flight = None;
        self.arrived = None;
    }

    /// Gives the latest that has reached `to`.
    pub(crate) fn update(
        &mut self,
        submitter: &mut Submitter,
        picture: &Picture,
        about: T,
        to: &Gpu,
    ) -> Option<&(Picture, T)> {
        if let Some(Reading { readback, size, about }) =
            self.in_flight.take_if(|reading| reading.readback.has_arrived())
        {
            let copy = Picture::reusing(self.arrived.take().map(|(old, _)| old), to, size);
            let texture = &copy.target.texture;
            let layout = Readback::layout(texture, texture.width());
            readback.read(|rows| to.queue.write_texture(texture.as_image_copy(), rows, layout, texture.size()));
            self.arrived = Some((copy, about));
        }
        if self.in_flight.is_none() && picture.drawing > self.sent {
            let size @ [width, height] = picture.target.size();
            let (readback, commands) =
                Readback::of_texture(submitter.gpu(), &picture.target.texture, [0, 0, width, height]);
            submitter.submit(vec![commands], None, vec![readback.clone()]);
            self.sent = picture.drawing;
            self.in_flight = Some(Reading { readback, size, about });
        }
        self.arrived.as_ref()
    }
}
