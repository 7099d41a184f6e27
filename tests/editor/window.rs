//! The real program in a real window, on an X server of its own with no window manager, driven by xdotool.
#![cfg(target_os = "linux")]

use crate::harness::{Harness, NONE};
use crate::recovery::copies;
use crate::samples::GLOW;
use egui::{Key, Pos2, vec2};
use fogwire::base::srgb_from_linear;
use fogwire::document::{Blend, Graph, Wire};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// Long enough for a frame on a busy machine. Input that arrives sooner is queued, not lost.
const BEAT: &str = "0.25";

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[track_caller]
fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

struct Window {
    editor: Running,
    display: String,
    /// Where the server keeps its screen, as a file.
    screen: TempDir,
    _server: Running,
}

impl Window {
    /// Starts the editor in `folder`, which holds its state too, and waits until it has the keyboard.
    fn open(folder: &Path, arguments: &[&str]) -> Window {
        Window::open_on("1280x720", folder, arguments)
    }

    fn open_on(screen_size: &str, folder: &Path, arguments: &[&str]) -> Window {
        let mut server = Command::new("Xvfb");
        // It would reset whenever xdotool leaves, and refuse an editor that connects meanwhile.
        server.arg("-noreset");
        server
            .args(["-displayfd", "1", "-screen", "0", &format!("{screen_size}x24"), "-nolisten", "tcp"])
            .stdout(Stdio::piped());
        let screen = TempDir::new().unwrap();
        server.arg("-fbdir").arg(screen.path());
        let mut server = Running(server.stderr(Stdio::null()).spawn().expect("the test needs Xvfb"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        let mut editor = Command::new(env!("CARGO_BIN_EXE_fogwire"));
        editor.args(arguments).current_dir(folder).env("XDG_STATE_HOME", folder).env("WINIT_X11_SCALE_FACTOR", "1");
        // On a known desktop the file choosers would be the desktop's, and open on the real screen.
        editor.env_remove("XDG_CURRENT_DESKTOP");
        // X11 must be chosen even where there is Wayland too.
        editor.env("WAYLAND_DISPLAY", "none");
        let editor = Running(editor.env("DISPLAY", &display).spawn().unwrap());
        let window = Window { editor, display, screen, _server: server };
        wait_until("the window has the keyboard", || window.title().ends_with("Fogwire"));
        window
    }

    fn xdotool(&self, arguments: &[&str]) -> String {
        let output = Command::new("xdotool").args(arguments).env("DISPLAY", &self.display).output();
        String::from_utf8_lossy(&output.expect("the test needs xdotool").stdout).trim().to_owned()
    }

    fn title(&self) -> String {
        self.xdotool(&["getwindowfocus", "getwindowname"])
    }

    #[track_caller]
    fn wait_for_title(&self, name: &str) {
        wait_until(&format!("the title shows {name}"), || self.title() == format!("{name} - Fogwire"));
    }

    #[track_caller]
    fn wait_for_geometry(&self, corner: &str, size: &str) {
        wait_until(&format!("the window is {size} at {corner}"), || {
            let geometry = self.xdotool(&["getwindowfocus", "getwindowgeometry"]);
            geometry.contains(&format!("Position: {corner} ")) && geometry.ends_with(size)
        });
    }

    /// Whether the screen shows this linear colour at a point.
    fn shows(&self, at: Pos2, linear: [f32; 3]) -> bool {
        let dump = std::fs::read(self.screen.path().join("Xvfb_screen0")).unwrap();
        // An XWD file: a header of big-endian numbers, a colour table, and rows of blue, green, red and a spare byte.
        let [header, row, colors] = [0, 12, 19].map(|field| u32::from_be_bytes(dump.as_chunks().0[field]) as usize);
        let pixel = &dump[header + 12 * colors + at.y as usize * row + at.x as usize * 4..][..3];
        pixel
            .iter()
            .rev()
            .zip(linear)
            .all(|(&shown, light)| (f32::from(shown) - srgb_from_linear(light) * 255.0).abs() < 3.0)
    }

    /// How often the window's thread has stopped running, which it does at least once a frame.
    fn wakings(&self) -> Vec<String> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.editor.0.id())).unwrap();
        status
            .lines()
            .filter(|line| line.contains("ctxt_switches") || line.starts_with("State"))
            .map(str::to_owned)
            .collect()
    }

    /// Waits until the window's thread has slept through this many milliseconds.
    #[track_caller]
    fn rest(&self, milliseconds: u64) {
        wait_until("the editor rests", || {
            let before = self.wakings();
            std::thread::sleep(Duration::from_millis(milliseconds));
            before[0].contains("sleeping") && self.wakings() == before
        });
    }

    fn act(&self, arguments: &[&str]) {
        self.xdotool(&[arguments, &["sleep", BEAT]].concat());
        self.rest(100);
    }

    fn key(&self, key: &str) {
        self.act(&["key", key]);
    }

    fn enter(&self, text: &str) {
        self.xdotool(&["type", text]);
        self.rest(100);
        self.key("Return");
    }

    fn hover(&self, at: Pos2) {
        self.act(&["mousemove", &at.x.round().to_string(), &at.y.round().to_string()]);
    }

    fn click(&self, at: Pos2) {
        self.hover(at);
        self.act(&["click", "1"]);
    }

    fn drag(&self, from: Pos2, to: Pos2) {
        self.hover(from);
        self.act(&["mousedown", "1"]);
        self.hover(from.lerp(to, 0.5));
        self.hover(to);
        self.act(&["mouseup", "1"]);
    }
}

fn load(path: PathBuf) -> Graph {
    Graph::load(&fogwire::base::Location::new(path)).unwrap()
}

#[test]
fn a_graph_is_wired_saved_exported_and_opened_again() {
    let folder = TempDir::new().unwrap();
    let mut window = Window::open(folder.path(), &[]);
    window.wait_for_title("lighthouse_beam");
    // It plays until it is paused.
    window.key("k");
    // An editor without a window does the same things, to tell where everything is on the screen.
    let mut map = Harness::new();
    map.command("New Empty Graph");
    window.key("ctrl+k");
    window.enter("New Empty Graph");
    window.wait_for_title("untitled");

    let place = map.canvas_rect().left_center() + vec2(60.0, -60.0);
    map.hover(place);
    map.key(NONE, Key::Space);
    map.enter("normal");
    window.hover(place);
    window.key("space");
    window.enter("normal");
    let normal = map.graph().nodes.keys().find(|id| id.starts_with("normal")).unwrap();
    let canvas = map.canvas();
    window.drag(canvas.output_position(&Wire::parse(normal)).unwrap(), canvas.input_position("out", "color").unwrap());
    window.wait_for_title("untitled*");

    window.key("ctrl+s");
    window.enter("wired");
    window.wait_for_title("wired.ron");
    let saved = load(folder.path().join("wired.ron"));
    let (port, wire) = saved.nodes["out"].inputs.wires().next().unwrap();
    assert_eq!((port.as_str(), saved.nodes[&wire.node].op.as_str()), ("color", "normal"));

    window.key("ctrl+e");
    window.key("Return");
    wait_until("the shader is written", || folder.path().join("wired.wgsl").exists());
    let shader = std::fs::read_to_string(folder.path().join("wired.wgsl")).unwrap();
    let module = newest_naga::front::wgsl::parse_str(&shader).unwrap();
    assert!(module.entry_points.len() == 2 && shader.contains("in.normal"), "{shader}");

    // An idle editor draws no frames.
    window.rest(2000);
    window.xdotool(&["key", "ctrl+q"]);
    wait_until("the editor ends well", || window.editor.0.try_wait().unwrap().is_some_and(|status| status.success()));
    Window::open(folder.path(), &[]).wait_for_title("wired.ron");
}

#[test]
fn the_window_comes_back_where_it_was_unless_the_screen_has_no_room() {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("graph.ron"), GLOW).unwrap();
    let window = Window::open(folder.path(), &["graph.ron"]);
    window.wait_for_geometry("0,0", "1280x720");
    window.act(&["getwindowfocus", "windowsize", "900", "500", "windowmove", "300", "100"]);
    let noted = || std::fs::read_to_string(folder.path().join("fogwire/workspace.ron")).unwrap_or_default();
    wait_until("the place is noted", || {
        ["x:900.0", "x:300.0", "active:Some"].iter().all(|part| noted().contains(part))
    });
    drop(window);
    let window = Window::open(folder.path(), &[]);
    window.wait_for_title("graph.ron");
    window.wait_for_geometry("300,100", "900x500");
    drop(window);
    Window::open_on("1024x640", folder.path(), &[]).wait_for_geometry("0,0", "1024x640");
}

#[test]
fn a_killed_editors_work_is_offered_back_while_another_editor_runs() {
    let folder = TempDir::new().unwrap();
    let mut map = Harness::with_graph(GLOW);
    map.click_text("Material");
    let state = folder.path().join("fogwire");
    let [killed, survivor] = [("killed.ron", "Additive"), ("survivor.ron", "Alpha")].map(|(name, blend)| {
        std::fs::write(folder.path().join(name), GLOW).unwrap();
        let window = Window::open(folder.path(), &[name]);
        window.click(map.find("Material").center());
        window.click(map.find(blend).center());
        window.wait_for_title(&format!("{name}*"));
        window
    });
    wait_until("both have kept their work", || copies(&state).len() == 2);
    drop(killed);

    let next = Window::open(folder.path(), &["survivor.ron"]);
    next.rest(100);
    next.key("Return");
    next.wait_for_title("killed.ron*");
    // A second question, about the work of the editor that still runs, would swallow this key.
    next.key("ctrl+s");
    next.wait_for_title("killed.ron");
    assert_eq!(load(folder.path().join("killed.ron")).settings.material.blend, Blend::Additive);
    wait_until("only the running editor's copy is left", || copies(&state).len() == 1);
    assert!(std::fs::read_to_string(&copies(&state)[0]).unwrap().contains("survivor.ron"));
    assert_eq!(survivor.title(), "survivor.ron* - Fogwire");
}

#[test]
fn the_picture_and_the_thumbnails_reach_the_screen_and_follow_an_edit() {
    let map = Harness::new().staging(GLOW);
    let window = Window::open(map.folder.path(), &["graph.ron"]);
    let node = map.canvas().node_rect("glow").unwrap();
    let places = [map.on_picture(0.0, 0.0), node.left_bottom() + vec2(48.0, -45.0)];
    wait_until("both show the colour", || places.iter().all(|&at| window.shows(at, [0.5, 0.25, 0.125])));
    window.click(egui::pos2(map.panel_rect().right() - 100.0, map.in_panel("strength").y));
    window.enter("1");
    wait_until("both show the new colour", || places.iter().all(|&at| window.shows(at, [1.0, 0.5, 0.25])));
}
