//! From an edit to finished pixels: through the viewport, beside waiting for a pipeline.

use crate::graphs::{Shape, maths, project};
use crate::measure::{gpu, report, side_by_side, time, wanted};
use fogwire::base::Location;
use fogwire::compile::{Goal, Options};
use fogwire::document::{Graph, Input, Node, Wire};
use fogwire::project::Project;
use fogwire::render::{CompiledGraph, CompiledScene, SceneRenderer, View, Viewport};
use fogwire::scene::{Scene, scene_of};
use std::sync::Arc;
use std::time::Duration;

const SIZE: [u32; 2] = [512, 512];
const THUMBNAIL: [u32; 2] = [96, 54];

/// A mesh that fills the picture.
fn filled_by(mesh: &str) -> (Arc<Scene>, Location) {
    let text = format!(
        "(version: 1, camera: (eye: (0, 3, 0), target: (0, 0, 0), lens: Orthographic(1)),
        objects: [(mesh: {mesh}, scale: (2, 2, 2), material: This)])"
    );
    let file = Location::new("bench.scene.ron");
    (Arc::new(Scene::from_ron(&text, &file).expect("a valid scene")), file)
}

pub fn run() {
    // Small triangles cost a coarse picture more, since each shades whole blocks of pixels.
    for (name, count, mesh) in
        [("rewire_100", 100, "Plane"), ("rewire_sphere_100", 100, "Sphere"), ("rewire_1k", 1000, "Plane")]
    {
        if wanted(name) {
            rewire(name, &project(maths(count, 1, Shape::Deep)), ("n0", None), filled_by(mesh));
        }
    }
    if wanted("rewire_clouds") {
        let clouds = Project::load(&Location::new("builtin:cloud_bank")).expect("a shipped graph");
        let file = scene_of(&clouds.graph, &clouds.file);
        let march = clouds.graph.nodes.get_key_value("march").expect("the clouds are marched").0;
        rewire(
            "rewire_clouds",
            &clouds,
            (march, Some("density")),
            (Arc::new(Scene::load(&file).expect("a shipped scene")), file),
        );
    }
    if wanted("thumbnails_50") {
        thumbnails(filled_by("Plane"));
    }
}

/// Splices nodes into an input, another series for each `edit`, so that no two edits give the same shader.
fn edited(base: &Project, (id, port): (&str, Option<&str>), edit: usize) -> Project {
    let mut graph = Graph::clone(&base.graph);
    let port = port.map_or_else(|| graph.nodes[id].inputs[0].0.clone(), Into::into);
    let mut input = graph.nodes[id].inputs.get(&port).expect("the port is wired").clone();
    for digit in 0..3 {
        let op = ["abs", "saturate", "sin"][edit / 3usize.pow(digit) % 3];
        graph.nodes.insert(format!("spliced{digit}").into(), Node::new(op).with("x", input));
        input = Input::wire(&format!("spliced{digit}"));
    }
    graph.nodes[id].inputs.set(&port, input);
    Project { graph: Arc::new(graph), ..base.clone() }
}

/// Lets the viewport finish all its background work, as it does between a user's edits.
fn settle(viewport: &mut Viewport, view: &View, mut also: impl FnMut(&mut Viewport) -> bool) {
    loop {
        viewport.draw(view);
        viewport.finish();
        if also(viewport) && viewport.is_settled() && !viewport.is_preparing() {
            return;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn live(goal: Goal) -> Options {
    Options { goal, live: true, ..Options::default() }
}

fn compile(project: Project) -> Arc<CompiledGraph> {
    Arc::new(CompiledGraph::new(project, &live(Goal::Output)))
}

fn rewire(name: &str, base: &Project, at: (&str, Option<&str>), (scene, file): (Arc<Scene>, Location)) {
    let view = View { camera: scene.camera, size: SIZE, time: 0.0 };
    let first = CompiledScene::new(compile(base.clone()), scene.clone(), file.clone(), None);
    let mut viewport = Viewport::new(gpu(), first.clone(), Arc::new(|| {}));
    let mut renderer = SceneRenderer::new(gpu(), base.clone(), scene, file);
    let warm_up = time(|| settle(&mut viewport, &view, |_| true));
    let (mut own_edits, mut other_edits) = (0.., 13..);
    let mut coarsest = f32::MAX;
    let ours = || {
        let edit = edited(base, at, own_edits.next().unwrap_or(0));
        settle(&mut viewport, &view, |_| true);
        let took = time(|| {
            viewport.set_scene(&CompiledScene::new(
                compile(edit),
                first.scene.clone(),
                first.file.clone(),
                Some(&first),
            ));
            loop {
                match viewport.draw(&view).filter(|drawn| drawn.is_current) {
                    Some(drawn) => break coarsest = coarsest.min(drawn.scale),
                    None => std::thread::sleep(Duration::from_micros(200)),
                }
            }
            viewport.finish();
        });

        settle(&mut viewport, &view, |_| true);
        took
    };
    let baseline = || {
        let edit = edited(base, at, other_edits.next().unwrap_or(0));
        time(|| {
            renderer.set_graph(edit, &live(Goal::Output));
            renderer.frame_drawer(&view)();
        })
    };
    let times = side_by_side(7, ours, baseline);
    eprintln!(
        "{name}: all background work ended {warm_up:.0} ms after opening; the coarsest first picture was {coarsest} as wide as the viewport"
    );
    report(name, times, "generate, build the pipeline, draw", Some(gpu()));
}

fn thumbnails((scene, file): (Arc<Scene>, Location)) {
    let (base, at) = (project(maths(50, 2, Shape::Deep)), ("start", None));
    let wires: Vec<Wire> = (0..50).map(|index| Wire::parse(&format!("n{index}"))).collect();
    let view = View { camera: scene.camera, size: [64, 64], time: 0.0 };
    let first = CompiledScene::new(compile(base.clone()), scene.clone(), file.clone(), None);
    let mut viewport = Viewport::new(gpu(), first.clone(), Arc::new(|| {}));
    let mut renderer = SceneRenderer::new(gpu(), base.clone(), scene, file);
    let (mut own_edits, mut other_edits) = (0.., 13..);
    let is_current = |viewport: &mut Viewport| {
        viewport.thumbnails(&wires, THUMBNAIL).is_some_and(|thumbnails| thumbnails.is_current)
    };
    let ours = || {
        let edit = edited(&base, at, own_edits.next().unwrap_or(0));
        settle(&mut viewport, &view, is_current);
        let took = time(|| {
            viewport.set_scene(&CompiledScene::new(
                compile(edit),
                first.scene.clone(),
                first.file.clone(),
                Some(&first),
            ));
            while !is_current(&mut viewport) {
                std::thread::sleep(Duration::from_micros(200));
            }
            viewport.finish();
        });
        let size = viewport.thumbnails(&wires, THUMBNAIL).map(|thumbnails| thumbnails.size);
        assert_eq!(size, Some(THUMBNAIL), "the thumbnails must be as large as the baseline's");
        settle(&mut viewport, &view, is_current);
        took
    };
    let baseline = || {
        let edit = edited(&base, at, other_edits.next().unwrap_or(0));
        time(|| {
            for wire in &wires {
                renderer.set_graph(edit.clone(), &live(Goal::Show(wire.clone())));
                renderer.frame_drawer(&View { size: THUMBNAIL, ..view })();
            }
        })
    };
    report("thumbnails_50", side_by_side(3, ours, baseline), "a pipeline for each thumbnail", Some(gpu()));
}
