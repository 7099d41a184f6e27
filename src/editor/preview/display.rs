//! Which device the renderer draws on, and how its pictures become egui's textures.

use crate::render::{CrossDeviceCopy, Gpu, Picture, Viewport};
use eframe::egui_wgpu::RenderState;
use egui::TextureId;

pub struct Devices {
    state: RenderState,
    window: Gpu,
    /// The renderer's, if it is not the window's.
    apart: Option<Gpu>,
}

impl Devices {
    /// The renderer draws on the window's device.
    pub fn shared(state: RenderState) -> Devices {
        Devices {
            window: Gpu::from_parts(&state.adapter, state.device.clone(), state.queue.clone()),
            state,
            apart: None,
        }
    }

    /// A software driver compiles and draws on its one queue, for seconds at times, and the window would wait in it.
    /// So there the renderer gets a device of its own.
    pub fn for_window(state: RenderState) -> Devices {
        let shared = Devices::shared(state);
        Devices { apart: shared.window.is_software().then(|| Gpu::new().ok()).flatten(), ..shared }
    }

    pub fn apart(state: RenderState, renderer: Gpu) -> Devices {
        Devices { apart: Some(renderer), ..Devices::shared(state) }
    }

    pub fn is_apart(&self) -> bool {
        self.apart.is_some()
    }

    /// Opens another device for the renderer. If that fails, it keeps the one it has.
    pub fn renew_renderer(&mut self) {
        self.apart = Gpu::new().ok().or(self.apart.take());
    }

    pub fn window(&self) -> &Gpu {
        &self.window
    }

    pub fn renderer(&self) -> &Gpu {
        self.apart.as_ref().unwrap_or(&self.window)
    }
}

/// One of the renderer's pictures, which egui knows by an id, and what describes it.
#[derive(Default)]
pub struct Display<T> {
    copy: CrossDeviceCopy<T>,
    shown: Option<(Picture, TextureId)>,
}

impl<T: Clone> Display<T> {
    pub fn id(&self) -> Option<TextureId> {
        self.shown.as_ref().map(|(_, id)| *id)
    }

    /// Gives up what is on its way from a device that the renderer has left. The last picture still shows.
    pub fn forget_copy(&mut self) {
        self.copy.cancel();
    }

    /// Whether a later picture is on its way from the renderer's device.
    pub fn is_behind(&self) -> bool {
        self.copy.is_behind()
    }

    /// Waits for the picture that shows, and reads it back.
    #[cfg(feature = "internals")]
    pub fn read(&self, devices: &Devices) -> Option<image::RgbaImage> {
        self.shown.as_ref().map(|(picture, _)| picture.read(&devices.window))
    }

    /// Gives what describes the picture that [`Display::id`] now shows, which may be an earlier one.
    pub fn show(&mut self, devices: &Devices, viewport: &mut Viewport, picture: Picture, about: T) -> Option<T> {
        let (picture, about) = match devices.apart {
            Some(_) => viewport.copy_to(&devices.window, &mut self.copy, &picture, about)?.clone(),
            None => (picture, about),
        };
        if !self.shown.as_ref().is_some_and(|(known, _)| known.is_same_texture(&picture)) {
            let mut egui = devices.state.renderer.write();
            let (device, filter) = (&devices.state.device, wgpu::FilterMode::Linear);
            let id = match self.id() {
                Some(id) => {
                    egui.update_egui_texture_from_wgpu_texture(device, picture.view(), filter, id);
                    id
                }
                None => egui.register_native_texture(device, picture.view(), filter),
            };
            self.shown = Some((picture, id));
        }
        Some(about)
    }
}
