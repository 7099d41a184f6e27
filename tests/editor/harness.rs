//! Runs the editor without a window: input goes in as egui events, and what it paints can be searched.

use eframe::egui_wgpu::{RenderState, Renderer};
use egui::epaint::{ClippedShape, Shape};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Vec2, ViewportCommand, ViewportId, vec2};
use fogwire::base::Location;
use fogwire::document::Graph;
use fogwire::editor::canvas::Canvas;
use fogwire::editor::session::graph_tab::{Clock, GraphTab};
use fogwire::editor::session::state::Folders;
use fogwire::editor::{Devices, Editor};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tempfile::TempDir;

pub const CTRL: Modifiers = Modifiers { ctrl: true, command: true, ..Modifiers::NONE };
pub const CTRL_SHIFT: Modifiers = Modifiers { shift: true, ..CTRL };
pub const NONE: Modifiers = Modifiers::NONE;

pub struct Harness {
    pub editor: Editor,
    pub ctx: egui::Context,
    /// Holds the test's files, and the editor's state in `state`.
    pub folder: Arc<TempDir>,
    pub size: Vec2,
    /// Held down during every event, until it is changed.
    pub modifiers: Modifiers,
    pub clipboard: String,
    pub title: String,
    /// Whether the editor has told its window to close.
    pub closed: bool,
    /// Whether it has asked its window for a screenshot.
    pub wants_screenshot: bool,
    /// The pictures that it has loaded and not let go of.
    pub textures: HashMap<egui::TextureId, Arc<egui::ColorImage>>,
    /// What the last frame painted.
    pub shapes: Vec<ClippedShape>,
    /// How soon the last frame asked for another.
    pub repaint_after: Duration,
    time: f64,
}

/// A GPU as eframe would hand it to the editor.
pub fn gpu(instance: &wgpu::Instance) -> RenderState {
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).expect("the test needs an adapter");
    let request = adapter.request_device(&fogwire::render::Gpu::descriptor(&adapter), None);
    let (device, queue) = pollster::block_on(request).unwrap();
    let target_format = wgpu::TextureFormat::Rgba8Unorm;
    let renderer = Arc::new(egui::mutex::RwLock::new(Renderer::new(&device, target_format, None, 1, false)));
    let (adapter, device, queue) = (Arc::new(adapter), Arc::new(device), Arc::new(queue));
    RenderState { adapter, available_adapters: Arc::new([]), device, queue, target_format, renderer }
}

fn is_icon(c: char) -> bool {
    ('\u{e000}'..='\u{f8ff}').contains(&c)
}

impl Harness {
    /// An editor at its start page, with no GPU.
    pub fn new() -> Harness {
        Harness::start(Arc::new(TempDir::new().unwrap()), None)
    }

    pub fn start(folder: Arc<TempDir>, gpu: Option<RenderState>) -> Harness {
        Harness::start_with(folder, gpu.map(Devices::shared))
    }

    pub fn start_with(folder: Arc<TempDir>, devices: Option<Devices>) -> Harness {
        let ctx = egui::Context::default();
        let folders = Folders { state: folder.path().join("state"), start: folder.path().to_owned() };
        let editor = Editor::new(&ctx, folders, devices);
        let (modifiers, clipboard, title, closed, shapes, repaint_after, time) = Default::default();
        let (wants_screenshot, textures) = Default::default();
        let size = vec2(1280.0, 720.0);
        let mut harness = Harness {
            editor,
            ctx,
            folder,
            size,
            modifiers,
            clipboard,
            title,
            closed,
            wants_screenshot,
            textures,
            shapes,
            repaint_after,
            time,
        };
        harness.settle();
        harness
    }

    /// An editor showing `graph.ron`, which holds this text.
    pub fn with_graph(ron: &str) -> Harness {
        let mut harness = Harness::new();
        harness.write("graph.ron", ron);
        harness.open("graph.ron");
        harness
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Opens a file of the test's folder, or a `builtin:`.
    pub fn open(&mut self, name: &str) {
        self.editor.session.open(&Location::new(self.path("_")).join(name));
        self.settle();
    }

    pub fn tab(&self) -> &GraphTab {
        self.editor.session.tabs.active().expect("no graph is open")
    }

    pub fn canvas(&self) -> &Canvas {
        self.editor.canvas().expect("no graph is open")
    }

    pub fn canvas_rect(&self) -> Rect {
        self.editor.canvas().map_or(Rect::NOTHING, |canvas| canvas.rect())
    }

    pub fn clock(&mut self) -> &mut Clock {
        &mut self.editor.session.tabs.root_mut().expect("no graph is open").clock
    }

    pub fn graph(&self) -> &Graph {
        self.tab().graph()
    }

    pub fn frame(&mut self, events: impl IntoIterator<Item = Event>) {
        self.frame_with(RawInput { events: events.into_iter().collect(), ..RawInput::default() });
    }

    pub fn frame_with(&mut self, input: RawInput) {
        self.time += 1.0 / 60.0;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, self.size));
        let input = RawInput { screen_rect, time: Some(self.time), modifiers: self.modifiers, ..input };
        let mut output = self.ctx.run(input, |_| self.editor.show());
        let window = output.viewport_output.remove(&ViewportId::ROOT).unwrap();
        (self.shapes, self.repaint_after) = (output.shapes, window.repaint_delay);
        if !output.platform_output.copied_text.is_empty() {
            self.clipboard = output.platform_output.copied_text;
        }
        for (id, delta) in output.textures_delta.set {
            if let egui::ImageData::Color(image) = delta.image {
                self.textures.insert(id, image);
            }
        }
        // A real window frees textures before it draws, and would crash.
        let is_freed = |clipped: &ClippedShape| match &clipped.shape {
            Shape::Rect(rect) => output.textures_delta.free.contains(&rect.fill_texture_id),
            shape => output.textures_delta.free.contains(&shape.texture_id()),
        };
        assert!(!self.shapes.iter().any(is_freed), "a texture is painted in the frame that frees it");
        self.textures.retain(|id, _| !output.textures_delta.free.contains(id));
        for command in window.commands {
            match command {
                ViewportCommand::Title(title) => self.title = title,
                ViewportCommand::Close => self.closed = true,
                ViewportCommand::Screenshot => self.wants_screenshot = true,
                ViewportCommand::RequestPaste => self.frame([Event::Paste(self.clipboard.clone())]),
                _ => {}
            }
        }
    }

    /// Runs the frames that the editor asks for, as its window would, until files are written and graphs compiled.
    pub fn settle(&mut self) {
        for _ in 0..40 {
            self.frame([]);
            self.finish_files();
            if !self.repaint_after.is_zero() {
                return;
            }
        }
    }

    /// Runs frames without letting egui's time pass, so that a test goes the same way on a slow machine.
    pub fn finish_files(&mut self) {
        let start = Instant::now();
        while self.editor.session.is_busy() {
            assert!(
                start.elapsed() < Duration::from_secs(120),
                "the editor stays busy: {:?}",
                self.editor.session.doing()
            );
            std::thread::sleep(Duration::from_micros(500));
            self.time -= 1.0 / 60.0;
            self.frame([]);
        }
    }

    /// Runs frames until something that happens on another thread has happened.
    #[track_caller]
    pub fn wait_until(&mut self, what: &str, done: impl Fn(&Harness) -> bool) {
        let start = Instant::now();
        while !done(self) {
            assert!(
                start.elapsed() < Duration::from_secs(120),
                "gave up waiting until {what}; showing {:?}",
                self.words()
            );
            std::thread::sleep(Duration::from_millis(10));
            self.frame([]);
        }
        self.settle();
    }

    pub fn finish_work(&mut self) {
        self.settle();
        self.wait_until("the editor's threads are done", |harness| !harness.editor.is_working());
    }

    /// Lets time pass, so that the next click is not part of a double click.
    pub fn pause(&mut self) {
        self.time += 1.0;
    }

    pub fn hover(&mut self, at: Pos2) {
        self.frame([Event::PointerMoved(at)]);
        // A tooltip that is being measured lies under the pointer for a frame.
        (0..3).for_each(|_| self.frame([]));
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.frame([Event::PointerButton { pos, button, pressed, modifiers: self.modifiers }]);
    }

    pub fn click_with(&mut self, at: Pos2, button: PointerButton, times: usize) {
        self.pause();
        self.hover(at);
        for _ in 0..times {
            self.button(at, button, true);
            self.button(at, button, false);
        }
        self.settle();
    }

    pub fn click(&mut self, at: Pos2) {
        self.click_with(at, PointerButton::Primary, 1);
    }

    pub fn double_click(&mut self, at: Pos2) {
        self.click_with(at, PointerButton::Primary, 2);
    }

    #[track_caller]
    pub fn click_text(&mut self, text: &str) {
        self.click(self.find(text).center());
    }

    /// Presses at `from` and moves to `to`, with the button still down.
    pub fn begin_drag(&mut self, from: Pos2, to: Pos2, button: PointerButton) {
        self.pause();
        self.hover(from);
        self.button(from, button, true);
        for step in 1..=4 {
            self.frame([Event::PointerMoved(from.lerp(to, step as f32 / 4.0))]);
        }
        self.frame([]);
    }

    pub fn drag_with(&mut self, from: Pos2, to: Pos2, button: PointerButton) {
        self.begin_drag(from, to, button);
        self.button(to, button, false);
        self.settle();
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.drag_with(from, to, PointerButton::Primary);
    }

    pub fn scroll(&mut self, at: Pos2, delta: Vec2) {
        self.hover(at);
        self.frame([Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, modifiers: self.modifiers }]);
        self.settle();
    }

    pub fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.press(modifiers, key);
        self.settle();
    }

    /// Presses and releases a key in one frame. Like eframe, it turns Ctrl with C, X and V into events of their own.
    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        let held = std::mem::replace(&mut self.modifiers, modifiers);
        let down = match key {
            Key::C if modifiers.command => Event::Copy,
            Key::X if modifiers.command => Event::Cut,
            Key::V if modifiers.command => Event::Paste(self.clipboard.clone()),
            _ => event(true),
        };
        self.frame([down, event(false)]);
        self.modifiers = held;
    }

    pub fn type_text(&mut self, text: &str) {
        self.frame([Event::Text(text.into())]);
        self.settle();
    }

    /// Types into whatever has the focus, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.type_text(text);
        self.key(NONE, Key::Enter);
    }

    /// Runs a command from the command palette.
    pub fn command(&mut self, label: &str) {
        self.key(CTRL, Key::K);
        self.enter(label);
    }

    pub fn drop_file(&mut self, path: &Path) {
        let file = egui::DroppedFile { path: Some(path.to_owned()), ..Default::default() };
        self.frame_with(RawInput { dropped_files: vec![file], ..RawInput::default() });
        self.finish_work();
    }

    /// Each text that shows, without its icons, and where. Those on top come last.
    pub fn texts(&self) -> Vec<(String, Rect)> {
        fn collect(shape: &Shape, clip: Rect, texts: &mut Vec<(String, Rect)>) {
            match shape {
                Shape::Vec(shapes) => shapes.iter().for_each(|shape| collect(shape, clip, texts)),
                Shape::Text(text) => {
                    let rect = text.visual_bounding_rect().intersect(clip);
                    let words = text.galley.text().trim_matches(|c| is_icon(c) || c == ' ');
                    let shown = if words.is_empty() { text.galley.text() } else { words };
                    texts.extend(rect.is_positive().then(|| (shown.to_owned(), rect)));
                }
                _ => {}
            }
        }
        let mut texts = Vec::new();
        self.shapes.iter().for_each(|clipped| collect(&clipped.shape, clipped.clip_rect, &mut texts));
        texts
    }

    pub fn words(&self) -> Vec<String> {
        self.texts().into_iter().map(|(text, _)| text).filter(|text| !text.starts_with(is_icon)).collect()
    }

    /// Whether any text that shows contains this.
    pub fn shows(&self, part: &str) -> bool {
        self.texts().iter().any(|(text, _)| text.contains(part))
    }

    /// Where the topmost text that is exactly this shows.
    #[track_caller]
    pub fn find(&self, text: &str) -> Rect {
        self.find_in(Rect::EVERYTHING, text)
    }

    #[track_caller]
    pub fn find_in(&self, area: Rect, text: &str) -> Rect {
        let found = self.texts().into_iter().rfind(|(shown, rect)| shown == text && area.contains(rect.center()));
        let Some((_, rect)) = found else { panic!("`{text}` is not among {:?}", self.words()) };
        rect
    }
}
