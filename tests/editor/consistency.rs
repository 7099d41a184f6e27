//! A monkey that also changes files on disk, closes, reopens, groups and discards. After each step the editor must
//! agree with the command line, and with a renderer that has seen none of it.

use crate::harness::{CTRL, CTRL_SHIFT, Harness, NONE, gpu};
use crate::monkey::Monkey;
use egui::{Key, vec2};
use fogwire::base::{Location, Problem};
use fogwire::compile::{Options, compile};
use fogwire::edit::metrics::THUMBNAIL;
use fogwire::editor::Command;
use fogwire::editor::session::graph_tab::ExportPlan;
use fogwire::project::Project;
use fogwire::render::{CompiledGraph, CompiledScene, Gpu, SceneRenderer, View, Viewport};
use fogwire::scene::{Scene, scene_of};
use image::RgbaImage;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// In `project`. Each is written anew with another number for `#`.
const FILES: [(&str, &str); 6] = [
    (
        "main.ron",
        r#"(version: 1, scene: "scene.ron", params: {"gain": (value: Float(#))}, nodes: {
            "paint": (op: "texture_sample", inputs: {"texture": Texture(path: "images/paint.png")}),
            "part": (op: "parts/tint.ron", inputs: {"base": Wire("paint"), "amount": Param("gain")}),
            "curve": (op: "my.nodes.wgsl#lift", inputs: {"x": Wire("part")}),
            "out": (op: "output", inputs: {"color": Wire("curve")}),
        }, layout: {"paint": (0, 0), "part": (220, 0), "curve": (0, 260), "out": (220, 260)})"#,
    ),
    (
        "second.ron",
        r#"(version: 1, scene: "scene.ron", nodes: {
            "paint": (op: "uv"),
            "part": (op: "parts/tint.ron", inputs: {"base": Wire("paint"), "amount": Float(#)}),
            "out": (op: "output", inputs: {"color": Wire("part")}),
        })"#,
    ),
    (
        "parts/tint.ron",
        r#"(version: 1, params: {"base": (value: Vec3(0.1, 0.2, #)), "amount": (value: Float(0.5))}, nodes: {
            "blend": (op: "mix", inputs: {"a": Param("base"), "b": Vec3(#, 0.9, 0.1), "t": Param("amount")}),
            "result": (op: "result", inputs: {"tinted": Wire("blend")}),
        })"#,
    ),
    ("my.nodes.wgsl", "/// Lifts.\nfn node_lift(x: vec3f) -> vec3f { return x * 0.5 + #; }"),
    (
        "scene.ron",
        r#"(version: 1, camera: (eye: (0, 0, 5), target: (0, 0, 0), lens: Orthographic(2)), background: (0, 0, #), objects: [
            (mesh: Sphere, material: This), (mesh: Cube, at: (1, 0, 0), scale: (0.5, 0.5, 0.5), material: Graph("prop.ron")),
        ])"#,
    ),
    (
        "prop.ron",
        r#"(version: 1, nodes: {
            "part": (op: "parts/tint.ron", inputs: {"amount": Float(#)}),
            "out": (op: "output", inputs: {"color": Wire("part")}),
        })"#,
    ),
];

struct CarelessUser {
    monkey: Monkey,
    /// For the fresh pictures.
    gpu: Gpu,
    /// How many exports, pictures and sets of thumbnails have been compared.
    compared: [usize; 3],
    /// When a file was last written behind the editor's back.
    written: Instant,
}

impl CarelessUser {
    fn write_file(&mut self, (name, text): (&str, &str)) {
        let number = format!("0.{}", self.monkey.random.u8(10..99));
        let text = text.replace("#lift", "@").replace('#', &number).replace('@', "#lift");
        self.monkey.app.write(&format!("project/{name}"), text);
        self.written = Instant::now();
    }

    fn write_image(&mut self) {
        let color = image::Rgb([(); 3].map(|()| self.monkey.random.u8(..)));
        fs::create_dir_all(self.monkey.app.path("project/images")).unwrap();
        image::RgbImage::from_pixel(2, 2, color).save(self.monkey.app.path("project/images/paint.png")).unwrap();
        self.written = Instant::now();
    }

    fn select_a_node(&mut self) -> Option<egui::Pos2> {
        let app = &mut self.monkey.app;
        let mut ids: Vec<_> = app.graph().nodes.keys().cloned().collect();
        ids.sort();
        let id = self.monkey.random.choice(ids)?;
        app.editor.canvas_mut()?.reveal([id.clone()]);
        app.hover(app.canvas_rect().left_top() + vec2(4.0, 4.0));
        Some(app.canvas().node_rect(&id)?.lerp_inside(vec2(0.5, 0.05)))
    }

    /// Gives what it did, for the report of a failure.
    fn act(&mut self, step: usize) -> &'static str {
        if self.monkey.app.editor.session.tabs.active().is_none() {
            self.monkey.app.open("project/main.ron");
        }
        match self.monkey.random.u8(..16) {
            0..3 => {
                let file = self.monkey.pick(&FILES);
                self.write_file(file);
                "write a file"
            }
            3 => {
                fs::remove_dir_all(self.monkey.app.path("project/images")).unwrap();
                self.write_image();
                "replace the images' folder"
            }
            4 => {
                self.monkey.app.editor.run(Command::Close);
                self.answer();
                let file = self.monkey.pick(&FILES);
                self.write_file(file);
                self.monkey.app.open("project/main.ron");
                "close, write a file and reopen"
            }
            5 => {
                let name = self.monkey.pick(&["project/main.ron", "project/second.ron", "project/prop.ron"]);
                self.monkey.app.open(name);
                "open"
            }
            6 | 7 => {
                self.select_a_node();
                self.monkey.app.key(CTRL, Key::G);
                "group"
            }
            8 => {
                let session = &mut self.monkey.app.editor.session;
                let file = Location::new(self.monkey.app.folder.path().join("project/parts/tint.ron"));
                session.enter(session.tabs.active_id().unwrap(), &file, Default::default());
                self.monkey.app.settle();
                self.change_a_parameter(step);
                "enter and change a parameter"
            }
            9 => {
                self.change_a_parameter(step);
                "change a parameter"
            }
            10 | 11 => {
                let texts = self.monkey.app.texts().into_iter();
                let numbers: Vec<_> =
                    texts.filter(|(text, _)| text.starts_with("0.") && text.parse::<f32>().is_ok()).collect();
                if let Some((_, rect)) = self.monkey.random.choice(numbers) {
                    self.monkey.app.drag(rect.center(), rect.center() + vec2(15.0, 0.0));
                }
                "drag a value"
            }
            12 => {
                self.select_a_node();
                let (modifiers, key) = self.monkey.pick(&[(NONE, Key::M), (NONE, Key::Delete), (CTRL, Key::D)]);
                self.monkey.app.key(modifiers, key);
                "mute, delete or duplicate"
            }
            13 => {
                let exposure = 0.5 + self.monkey.random.f32();
                self.monkey.app.editor.session.scene_mut().unwrap().edit(|scene| scene.exposure = exposure).unwrap();
                "edit the scene"
            }
            _ => {
                let keys = [
                    (CTRL, Key::Z),
                    (CTRL, Key::Z),
                    (CTRL_SHIFT, Key::Z),
                    (CTRL, Key::S),
                    (CTRL, Key::W),
                    (CTRL, Key::PageUp),
                ];
                let (modifiers, key) = self.monkey.pick(&keys);
                self.monkey.app.key(modifiers, key);
                "undo, redo, save, close or change tab"
            }
        }
    }

    fn change_a_parameter(&mut self, step: usize) {
        let app = &mut self.monkey.app;
        let Some(name) = self.monkey.random.choice(app.graph().params.keys().cloned().collect::<Vec<_>>()) else {
            return;
        };
        app.double_click(app.in_panel(&name));
        if self.monkey.random.u8(..3) == 0 {
            app.click_text(egui_phosphor::regular::TRASH);
        } else {
            app.enter(&format!("name{step}"));
            app.click(
                app.find_in(app.panel_rect().with_max_x(app.panel_rect().left() + 90.0), &format!("name{step}"))
                    .center(),
            );
        }
    }

    /// Answers until nothing is asked and all is drawn. It never keeps edits over a newer file, which the command
    /// line could not be shown.
    fn answer(&mut self) {
        // The system tells of a change a moment after it, and a busy one takes long.
        std::thread::sleep(Duration::from_millis(300).saturating_sub(self.written.elapsed()));
        loop {
            self.monkey.app.settle();
            self.monkey.app.wait_until("it asks or rests", |app| app.editor.is_asking() || !app.editor.is_working());
            let discards = self.monkey.random.u8(..3) > 0;
            let app = &mut self.monkey.app;
            if !app.editor.is_asking() {
                return;
            } else if app.shows("changed on disk") {
                app.click_text("Reload");
            } else if app.shows("Don't save") && discards {
                app.click_text("Don't save");
            } else {
                app.key(NONE, Key::Enter);
            }
        }
    }

    /// The project's files, with the unsaved documents written over theirs.
    fn mirror(&self) -> TempDir {
        let app = &self.monkey.app;
        let mirror = TempDir::new().unwrap();
        let mut files = files_in(&app.path("project"));
        let name = |file: &Location| Location::new(app.path("project/_")).refer_to(file);
        for tab in app.editor.session.tabs.iter().filter(|tab| !tab.is_saved()) {
            files.insert(name(&tab.file), tab.graph().to_ron().into());
        }
        for scene in app.editor.session.scenes.values().filter(|scene| !scene.is_saved()) {
            files.insert(name(&scene.file), scene.scene().to_ron().into());
        }
        for (name, bytes) in files {
            fs::create_dir_all(mirror.path().join(&name).parent().unwrap()).unwrap();
            fs::write(mirror.path().join(name), bytes).unwrap();
        }
        mirror
    }

    fn compare(&mut self) {
        let session = &self.monkey.app.editor.session;
        let Some(root) = session.tabs.root() else { return };
        // A built-in scene's copy has no file to show the command line.
        if session.scene().is_some_and(|scene| scene.file.path().is_none() && !scene.is_saved()) {
            return;
        }
        let mirror = self.mirror();
        let graph = mirror.path().join(Location::new(self.monkey.app.path("project/_")).refer_to(&root.file));
        let project = Project::load(&Location::new(&graph)).unwrap();
        let at_nodes = |problems: &[Problem]| -> BTreeSet<_> {
            problems.iter().map(|problem| (problem.node().cloned(), problem.is_error())).collect()
        };
        let fresh_problems = compile(project.source(), &Options::default()).problems;
        assert_eq!(
            at_nodes(&root.program.as_ref().unwrap().problems.0),
            at_nodes(&fresh_problems.0),
            "the problems differ"
        );
        self.compare_pictures(project);
        self.compare_exports(&graph);
    }

    fn compare_exports(&mut self, graph: &Path) {
        let app = &mut self.monkey.app;
        let [ours, theirs] = [(); 2].map(|()| TempDir::new().unwrap());
        let plan = ExportPlan {
            path: ours.path().join("effect.wgsl"),
            options: Default::default(),
            fixed: Vec::new(),
            on_save: false,
        };
        let session = &mut app.editor.session;
        session.export(session.tabs.root().unwrap().id, plan);
        app.wait_until("the export ends", |app| app.editor.session.doing().is_none());
        while app.editor.is_asking() {
            app.key(NONE, Key::Escape);
        }
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_fogwire"));
        let output =
            command.arg("export").arg(graph).arg("-o").arg(theirs.path().join("effect.wgsl")).output().unwrap();
        let [ours, theirs] = [&ours, &theirs].map(|folder| files_in(folder.path()));
        assert_eq!(
            ours.keys().collect::<Vec<_>>(),
            theirs.keys().collect::<Vec<_>>(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        for (name, bytes) in &ours {
            assert_eq!(String::from_utf8_lossy(bytes), String::from_utf8_lossy(&theirs[name]), "{name} differs");
        }
        self.compared[0] += usize::from(output.status.success());
    }

    fn compare_pictures(&mut self, project: Project) {
        let editor = &self.monkey.app.editor;
        let shown = editor.viewport().unwrap().read_picture().unwrap();
        let scene_file = scene_of(&project.graph, &project.file);
        let scene = Arc::new(Scene::load(&scene_file).unwrap());
        let time = editor.session.tabs.root().unwrap().clock.time;
        let view = View { camera: editor.session.scene().unwrap().camera, size: shown.dimensions().into(), time };
        let fresh =
            SceneRenderer::new(&self.gpu, project.clone(), scene.clone(), scene_file.clone()).picture(&view).unwrap();
        assert!(are_alike(&shown, &fresh), "the picture is stale");
        self.compared[1] += 1;

        let wires = editor.canvas().unwrap().wanted_thumbnails();
        if editor.session.tabs.breadcrumb().len() > 1 || wires.is_empty() {
            return;
        }
        let compiled = editor.session.compiler.preview(&editor.session.tabs).unwrap().scene;
        let follow_coverage = compiled.this.program.previews.follow_coverage;
        let graph =
            Arc::new(CompiledGraph::new(project, &Options { live: true, follow_coverage, ..Options::default() }));
        let mut viewport =
            Viewport::new(&self.gpu, CompiledScene::new(graph, scene, scene_file, None), Arc::new(|| {}));
        viewport.pick_iterations(&editor.session.tabs.root().unwrap().iterations);
        let (atlas, tiles) = loop {
            viewport.draw(&view);
            let drawn =
                viewport.thumbnails(wires, [THUMBNAIL as u32; 2]).map(|drawn| (drawn.atlas.clone(), drawn.tiles.len()));
            viewport.finish();
            match drawn {
                Some(drawn) if viewport.thumbnails_are_settled() => break drawn,
                _ => std::thread::sleep(Duration::from_millis(5)),
            }
        };
        let previews = editor.node_previews();
        assert_eq!((previews.thumbnails.map_or(0, |(_, tiles)| tiles.len()), previews.are_late), (tiles, false));
        assert!(
            are_alike(&editor.preview().unwrap().read_atlas().unwrap(), &atlas.read(&self.gpu)),
            "the thumbnails are stale or blurry"
        );
        self.compared[2] += 1;
    }
}

/// A value that is read from a buffer may round otherwise than one in the code.
fn are_alike(a: &RgbaImage, b: &RgbaImage) -> bool {
    a.dimensions() == b.dimensions() && a.iter().zip(b.iter()).all(|(a, b)| a.abs_diff(*b) <= 1)
}

/// Every file in a folder and below, by its path from there.
pub fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let name = |path: &Path| path.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
    files.map(|entry| (name(entry.path()), fs::read(entry.path()).unwrap())).collect()
}

#[test]
fn after_any_step_exports_pictures_and_thumbnails_equal_fresh_ones() {
    let steps = std::env::var("MONKEY_STEPS").map_or(80, |steps| steps.parse().unwrap());
    // As in a window, so that on a software adapter the pictures cross from one device to another.
    let app = Harness::start_with(
        Arc::new(TempDir::new().unwrap()),
        Some(fogwire::editor::Devices::for_window(gpu(&wgpu::Instance::default()))),
    );
    let mut user =
        CarelessUser { monkey: Monkey::new(app), gpu: Gpu::new().unwrap(), compared: [0; 3], written: Instant::now() };
    FILES.into_iter().for_each(|file| user.write_file(file));
    user.write_image();
    for step in 0..steps {
        println!("step {step}: {}", user.act(step));
        user.answer();
        user.compare();
    }
    assert!(user.compared.iter().all(|count| *count >= steps / 4), "too few comparisons: {:?}", user.compared);
}
