//! The window's thread in one frame of dragging a node's value, with the renderer attached: 10,000 nodes beside 100.

use crate::canvas::Window;
use crate::graphs::{Shape, maths, project};
use crate::measure::{gpu, report, side_by_side, wanted};
use eframe::egui_wgpu::{RenderState, Renderer};
use egui::{Event, Pos2, vec2};
use fogwire::base::{Location, Value};
use fogwire::document::{Input, Node};
use fogwire::edit::layout;
use fogwire::editor::session::state::Folders;
use fogwire::editor::{Devices, Editor};
use fogwire::render::Gpu;
use std::sync::Arc;
use std::time::Duration;

/// Scales the colour, just before the output.
const DRAGGED: &str = "dragged";

pub fn run() {
    if wanted("drag_value_10k") {
        let (mut large, mut small) = (Drag::begin(10_000), Drag::begin(100));
        let times = side_by_side(61, || large.frame(), || small.frame());
        large.end();
        small.end();
        report("drag_value_10k", times, "the same drag among 100 nodes", Some(gpu()));
    }
}

struct Drag {
    window: Window,
    editor: Editor,
    pointer: Pos2,
    /// When the button went down.
    compiles: usize,
    version: u64,
    _folder: tempfile::TempDir,
}

impl Drag {
    fn begin(nodes: usize) -> Drag {
        let mut graph = maths(nodes, 1, Shape::Wide);
        let color = graph.nodes["out"].inputs[0].1.clone();
        graph.nodes.insert(DRAGGED.into(), Node::new("multiply").with("a", color).with("b", Value::Float(0.5)));
        graph.nodes["out"].inputs.set("color", Input::wire(DRAGGED));
        graph.layout = layout::tidy(project(graph.clone()).source());
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("graph.ron");
        graph.save(&path).unwrap();

        let window = Window::default();
        let folders = Folders { state: folder.path().join("state"), start: folder.path().into() };
        let mut editor = Editor::new(&window.context, folders, Some(Devices::for_window(render_state())));
        editor.session.open(&Location::new(&path));
        let mut drag = Drag { window, editor, pointer: Pos2::ZERO, compiles: 0, version: 0, _folder: folder };
        drag.settle();
        drag.editor.canvas_mut().unwrap().reveal([DRAGGED.into()]);
        drag.settle();
        let canvas = drag.editor.canvas().unwrap();
        let node = canvas.node_rect(DRAGGED).unwrap();
        drag.pointer = canvas.input_position(DRAGGED, "b").unwrap() + vec2(node.width() * 0.7, 0.0);
        drag.window.press(drag.pointer, |_| drag.editor.show());
        drag.compiles = drag.editor.session.compiler.compiles();
        drag.version = drag.editor.viewport().unwrap().version();
        drag
    }

    fn settle(&mut self) {
        for frame in 0.. {
            self.window.frame(Vec::new(), |_| self.editor.show());
            if frame > 30 && !self.editor.is_working() {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// A software adapter draws on the same cores, so each frame begins once the last picture is done.
    fn frame(&mut self) -> f64 {
        self.pointer.x += 1.0;
        let took = self.window.frame(vec![Event::PointerMoved(self.pointer)], |_| self.editor.show());
        self.editor.viewport().unwrap().finish();
        took
    }

    fn end(self) {
        assert!(self.editor.viewport().unwrap().version() > self.version + 40, "the value did not reach the renderer");
        assert_eq!(self.editor.session.compiler.compiles(), self.compiles, "the drag compiled");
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
