//! A seeded monkey that clicks, drags and types all over the editor.

use crate::harness::{CTRL, CTRL_SHIFT, Harness, NONE, gpu};
use crate::samples::{DOUBLE, GLOW, USES_DOUBLE};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, vec2};
use fastrand::Rng;
use fogwire::document::Graph;
use fogwire::editor::Command;
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, Ordering};

/// Counts the bytes that the process has allocated and not freed.
struct Counting;

static LIVE_BYTES: AtomicIsize = AtomicIsize::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call is passed on unchanged to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.fetch_add(layout.size() as isize, Ordering::Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.fetch_sub(layout.size() as isize, Ordering::Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

const WORDS: [&str; 16] = [
    "mix",
    "noise",
    "time",
    "uv",
    "repeat",
    "gradient",
    "expression",
    "texture",
    "0.5",
    "-3",
    "1e39",
    "nan",
    "größe",
    "a.b",
    "\"*/\\",
    "",
];
const KEYS: [(Modifiers, Key); 20] = [
    (NONE, Key::Enter),
    (NONE, Key::Escape),
    (NONE, Key::Escape),
    (NONE, Key::Delete),
    (NONE, Key::Tab),
    (NONE, Key::ArrowDown),
    (NONE, Key::ArrowLeft),
    (NONE, Key::Home),
    (NONE, Key::M),
    (NONE, Key::P),
    (NONE, Key::F2),
    (CTRL, Key::A),
    (CTRL, Key::C),
    (CTRL, Key::X),
    (CTRL, Key::V),
    (CTRL, Key::D),
    (CTRL, Key::Z),
    (CTRL, Key::Z),
    (CTRL_SHIFT, Key::Z),
    (CTRL, Key::S),
];

pub struct Monkey {
    pub app: Harness,
    pub random: Rng,
    /// How many actions changed a graph.
    edits: usize,
}

impl Monkey {
    pub fn new(app: Harness) -> Monkey {
        let seed = std::env::var("MONKEY_SEED").map_or(7, |seed| seed.parse().unwrap());
        fastrand::seed(seed);
        Monkey { app, random: Rng::with_seed(seed), edits: 0 }
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    /// Mostly somewhere that does something: on a word, or on the canvas at one of its dots.
    fn point(&mut self) -> Pos2 {
        let (canvas, screen) = (self.app.canvas_rect(), Rect::from_min_size(Pos2::ZERO, self.app.size));
        let dots = self.app.shapes.iter().filter_map(|clipped| match &clipped.shape {
            egui::Shape::Circle(dot) if canvas.contains(dot.center) => Some(dot.center),
            _ => None,
        });
        let places: Vec<_> = match self.random.u8(..8) {
            0..3 => dots.collect(),
            3..5 => self.app.texts().iter().map(|(_, rect)| rect.center()).filter(|at| canvas.contains(*at)).collect(),
            5 => self.app.texts().iter().map(|(_, rect)| rect.center()).collect(),
            _ => Vec::new(),
        };
        self.random.choice(places).unwrap_or_else(|| screen.lerp_inside(vec2(self.random.f32(), self.random.f32())))
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.app.press(modifiers, key);
    }

    /// Never with the pointer, which could lead a file chooser out of the test's folder.
    fn answer(&mut self) {
        self.app.settle();
        if self.app.shows("File name") {
            let name = self.app.path(&format!("saved_{}", self.random.u8(..3)));
            self.app.type_text(name.to_str().unwrap());
        } else if self.app.shows("Don't save") && !self.app.shows("before closing") {
            return self.app.click_text("Don't save");
        } else if self.app.shows("before closing") || self.app.shows("Selected") {
            return self.key(NONE, Key::Escape);
        }
        let key = self.pick(&[Key::Enter, Key::Escape]);
        self.key(NONE, key);
    }

    fn act(&mut self) {
        let revision = |app: &Harness| app.editor.session.tabs.active().map(|tab| (tab.id, tab.document.revision()));
        let before = revision(&self.app);
        match self.random.u8(..20) {
            _ if self.app.editor.is_asking() => self.answer(),
            _ if self.app.editor.session.tabs.len() > 4 => self.app.editor.run(Command::Close),
            0..8 => {
                let (from, to) = (self.point(), self.point());
                let to = self.pick(&[from, to, to]);
                let button = self.pick(&[PointerButton::Secondary, PointerButton::Middle]);
                let button = if self.random.u8(..6) == 0 { button } else { PointerButton::Primary };
                self.app.frame([Event::PointerMoved(from)]);
                self.app.button(from, button, true);
                self.app.frame([Event::PointerMoved(to)]);
                self.app.button(to, button, false);
            }
            8..12 => {
                let (modifiers, key) = self.pick(&KEYS);
                self.key(modifiers, key);
            }
            12..15 => {
                if self.random.bool() {
                    self.key(NONE, Key::Space);
                    self.app.frame([]);
                }
                let word = self.pick(&WORDS);
                self.app.frame([Event::Text(word.into())]);
                self.key(NONE, Key::Enter);
            }
            15 => {
                let (at, delta) = (self.point(), vec2(0.0, self.random.f32() * 200.0 - 100.0));
                self.app.frame([
                    Event::PointerMoved(at),
                    Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, modifiers: NONE },
                ]);
            }
            16 if self.random.u8(..4) == 0 || before.is_none() => self.open_something(),
            _ => {
                let lasting = [Command::Quit, Command::Larger, Command::Smaller];
                let commands: Vec<_> = Command::all().filter(|command| !lasting.contains(command)).collect();
                let command = self.pick(&commands);
                self.app.editor.run(command);
                self.app.frame([]);
            }
        }
        self.app.finish_files();
        self.edits +=
            usize::from(before.zip(revision(&self.app)).is_some_and(|(old, new)| old.0 == new.0 && old.1 != new.1));
    }

    fn open_something(&mut self) {
        let name = self.pick(&["graph.ron", "outer.ron", "double.ron"]);
        self.app.open(name);
    }

    /// Checks that every open graph saves and loads equal, and closes it with its history.
    fn put_away(&mut self) {
        self.app.key(NONE, Key::Escape);
        while self.app.editor.is_asking() || !self.app.editor.session.tabs.is_empty() {
            for tab in self.app.editor.session.tabs.iter() {
                assert_eq!(Graph::from_ron(&tab.graph().to_ron(), &tab.file).as_ref(), Ok(tab.graph()));
            }
            if self.app.editor.is_asking() {
                self.answer();
            } else {
                self.app.editor.run(Command::NextTab);
                self.app.editor.run(Command::Close);
            }
        }
        for (name, text) in [("outer.ron", USES_DOUBLE), ("double.ron", DOUBLE), ("graph.ron", GLOW)] {
            self.app.write(name, text);
        }
        self.app.editor.run(Command::ResetLayout);
        self.app.open("graph.ron");
        self.app.editor.run(Command::ResetLayout);
        self.app.clock().is_playing = false;
        self.app.finish_work();
    }

    /// Gives what `measure` finds after each round.
    fn run<T>(app: Harness, rounds: usize, actions: usize, measure: impl Fn() -> T) -> Vec<T> {
        let mut monkey = Monkey::new(app);
        monkey.put_away();
        let round = |_| {
            (0..actions).for_each(|_| monkey.act());
            monkey.put_away();
            measure()
        };
        let measured = (0..rounds).map(round).collect();
        assert!(monkey.edits > rounds * actions / 20, "only {} actions were edits", monkey.edits);
        measured
    }
}

/// Runs the calling test again in a process of its own, where no other test allocates. Gives true in that process.
fn is_alone() -> bool {
    const ALONE: &str = "MONKEY_IS_ALONE";
    if std::env::var_os(ALONE).is_some() {
        return true;
    }
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    let output = again.args(["--exact", std::thread::current().name().unwrap()]).env(ALONE, "").output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("1 passed"), "{report}{}", String::from_utf8_lossy(&output.stderr));
    false
}

#[test]
fn ten_thousand_actions_cause_no_panic_and_no_growth_in_memory() {
    if is_alone() {
        let bytes = Monkey::run(Harness::new(), 20, 500, || LIVE_BYTES.load(Ordering::Relaxed));
        // A leak grows round after round. A cache, such as a built-in panorama, fills once, in whichever round needs it.
        let mut growths = Vec::from_iter(bytes.windows(2).map(|pair| pair[1] - pair[0]));
        growths.sort();
        growths.truncate(growths.len() - 5);
        assert!(growths.iter().sum::<isize>() < 1 << 20, "{bytes:?}");
    }
}

#[test]
fn random_actions_leave_no_gpu_objects_behind() {
    let instance = wgpu::Instance::default();
    let app = Harness::start(Arc::new(tempfile::tempdir().unwrap()), Some(gpu(&instance)));
    let objects = Monkey::run(app, 6, 150, || {
        let report = instance.generate_report().unwrap();
        let hub = report.hub_report(wgpu::Backend::Vulkan);
        [&hub.buffers, &hub.textures, &hub.texture_views, &hub.bind_groups, &hub.samplers]
            .map(|kind| kind.num_kept_from_user)
    });
    for kind in 0..5 {
        let counts: Vec<_> = objects.iter().map(|round| round[kind]).collect();
        assert!(counts[5] <= counts[..3].iter().max().unwrap() + 16, "{objects:?}");
    }
}
