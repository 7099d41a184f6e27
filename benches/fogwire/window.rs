//! The editor in a window that has no screen.

use crate::graphs::project;
use crate::measure::time;
use eframe::egui_wgpu::{RenderState, Renderer};
use egui::{Context, Event, PointerButton, Pos2, RawInput, Rect, vec2};
use fogwire::base::Location;
use fogwire::document::Graph;
use fogwire::edit::layout;
use fogwire::editor::session::state::Folders;
use fogwire::editor::{Devices, Editor};
use fogwire::render::Gpu;
use std::sync::Arc;
use std::time::Duration;

/// A window of 1920 by 1080 with no screen.
#[derive(Default)]
pub struct Window {
    pub context: Context,
    frames: u32,
}

impl Window {
    /// From input to triangles, in milliseconds.
    pub fn frame(&mut self, events: Vec<Event>, show: impl FnMut(&Context)) -> f64 {
        self.frames += 1;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0)));
        let input = RawInput { screen_rect, events, time: Some(f64::from(self.frames) / 60.0), ..RawInput::default() };
        time(|| self.context.tessellate(self.context.run(input, show).shapes, 1.0))
    }

    pub fn press(&mut self, pos: Pos2, mut show: impl FnMut(&Context)) {
        for event in [Event::PointerMoved(pos), button(pos, true)] {
            self.frame(vec![event], &mut show);
        }
    }

    pub fn release(&mut self, pos: Pos2, show: impl FnMut(&Context)) {
        self.frame(vec![button(pos, false)], show);
    }
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Default::default() }
}

/// The editor with a renderer, at rest on a tidy graph.
pub struct OpenEditor {
    pub window: Window,
    pub editor: Editor,
    _folder: tempfile::TempDir,
}

impl OpenEditor {
    /// Lays the graph out, and shows one of its nodes.
    pub fn new(graph: &mut Graph, shown: &str) -> OpenEditor {
        graph.layout = layout::tidy(project(graph.clone()).source());
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("graph.ron");
        graph.save(&path).unwrap();
        let window = Window::default();
        let folders = Folders { state: folder.path().join("state"), start: folder.path().into() };
        let mut editor = Editor::new(&window.context, folders, Some(Devices::for_window(render_state())));
        editor.session.open(&Location::new(&path));
        let mut open = OpenEditor { window, editor, _folder: folder };
        open.settle();
        open.editor.canvas_mut().unwrap().reveal([shown.into()]);
        open.settle();
        open
    }

    pub fn settle(&mut self) {
        for frame in 0.. {
            self.window.frame(Vec::new(), |_| self.editor.show());
            if frame > 30 && !self.editor.is_working() {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// A software adapter draws on the same cores, so each frame begins once the last picture is done.
    pub fn move_pointer(&mut self, to: Pos2) -> f64 {
        let took = self.window.frame(vec![Event::PointerMoved(to)], |_| self.editor.show());
        self.editor.viewport().unwrap().finish();
        took
    }
}

/// A GPU as eframe would hand it to the editor.
fn render_state() -> RenderState {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default())).expect("an adapter");
    let (device, queue) = pollster::block_on(adapter.request_device(&Gpu::descriptor(&adapter), None)).unwrap();
    let target_format = wgpu::TextureFormat::Rgba8Unorm;
    let renderer = Arc::new(egui::mutex::RwLock::new(Renderer::new(&device, target_format, None, 1, false)));
    RenderState {
        adapter: adapter.into(),
        available_adapters: Arc::new([]),
        device: device.into(),
        queue: queue.into(),
        target_format,
        renderer,
    }
}
