//! From an edit to finished pixels: through the viewport, beside waiting for a pipeline.

use crate::graphs::{Shape, maths, project};
use crate::measure::{gpu, report, side_by_side, time, wanted};
use crate::model;
use fogwire::base::Location;
use fogwire::compile::{Goal, Options};
use fogwire::document::{Graph, Input, Node, Wire};
use fogwire::project::Project;
use fogwire::render::{CompiledGraph, CompiledScene, SceneRenderer, View, Viewport};
use fogwire::scene::{Material, Mesh, Scene, scene_of};
use std::path::Path;
use std::sync::{Arc, mpsc};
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

/// The graph that a new file starts with, in its scene and on a model, with its colour multiplied by 100 nodes.
fn on_model(model: &Path) -> (Project, (Arc<Scene>, Location)) {
    let new = Project::load(&Location::new("builtin:new/surface")).expect("a shipped graph");
    let mut graph = maths(100, 1, Shape::Deep);
    graph.nodes.extend(new.graph.nodes.clone());
    graph.settings = new.graph.settings.clone();
    graph.nodes["tinted"].inputs.set("b", Input::wire("n99"));
    let file = scene_of(&new.graph, &new.file);
    let mut scene = Scene::load(&file).expect("a shipped scene");
    for object in scene.objects.iter_mut().filter(|object| object.material == Material::This) {
        object.mesh = Mesh::Model(model.to_string_lossy().into());
    }
    (project(graph), (Arc::new(scene), Location::new(model.with_extension("scene.ron"))))
}

/// Which picture of an edit is waited for.
#[derive(Clone, Copy, PartialEq)]
enum Until {
    First,
    /// Compiled, and at full resolution.
    Final,
}

pub fn run() {
    for (name, count, mesh, until) in [
        ("rewire_100", 100, "Plane", Until::First),
        ("rewire_sphere_100", 100, "Sphere", Until::First),
        ("rewire_final_100", 100, "Sphere", Until::Final),
        ("rewire_1k", 1000, "Plane", Until::First),
    ] {
        if wanted(name) {
            rewire(name, &project(maths(count, 1, Shape::Deep)), ("n0", None), filled_by(mesh), until);
        }
    }
    if wanted("rewire_model_100") {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let (graph, scene) = on_model(&model::write(folder.path()));
        rewire("rewire_model_100", &graph, ("n0", None), scene, Until::First);
    }
    if wanted("rewire_clouds") {
        let clouds = Project::load(&Location::new("builtin:cloud_bank")).expect("a shipped graph");
        let file = scene_of(&clouds.graph, &clouds.file);
        let march = clouds.graph.nodes.get_key_value("march").expect("the clouds are marched").0;
        let scene = Arc::new(Scene::load(&file).expect("a shipped scene"));
        rewire("rewire_clouds", &clouds, (march, Some("density")), (scene, file), Until::First);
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

/// `earlier` is the scene before the edit.
fn compiled(
    project: Project,
    (scene, file): &(Arc<Scene>, Location),
    earlier: Option<&CompiledScene>,
) -> CompiledScene {
    let options = Options { environment: scene.environment.is_some(), ..live(Goal::Output) };
    CompiledScene::new(Arc::new(CompiledGraph::new(project, &options)), scene.clone(), file.clone(), earlier)
}

fn rewire(name: &str, base: &Project, at: (&str, Option<&str>), place: (Arc<Scene>, Location), until: Until) {
    let view = View { camera: place.0.camera, size: SIZE, time: 0.0 };
    let first = compiled(base.clone(), &place, None);
    let (wake, woken) = mpsc::channel();
    let mut viewport = Viewport::new(gpu(), first.clone(), Arc::new(move || _ = wake.send(())));
    let mut renderer = SceneRenderer::new(gpu(), base.clone(), place.0.clone(), place.1.clone());
    renderer.finish_loading().unwrap_or_else(|problems| panic!("{problems:?}"));
    let mut draw_plainly = renderer.graph_drawer(&view);
    let warm_up = time(|| settle(&mut viewport, &view, |_| true));
    let (mut own_edits, mut other_edits) = (0.., 13..);
    let mut coarsest = f32::MAX;
    let ours = || {
        let edit = edited(base, at, own_edits.next().unwrap_or(0));
        woken.try_iter().for_each(drop);
        let took = time(|| {
            viewport.set_scene(&compiled(edit, &place, Some(&first)));
            loop {
                let scale = viewport.draw(&view).filter(|drawn| drawn.is_current).map(|drawn| drawn.scale);
                match scale.filter(|_| until == Until::First || viewport.is_settled()) {
                    Some(scale) => break coarsest = coarsest.min(scale),
                    // As the window waits.
                    None => _ = woken.recv_timeout(viewport.again_in().unwrap_or(Duration::from_secs(1))),
                }
            }
            viewport.finish();
        });
        settle(&mut viewport, &view, |_| true);
        took
    };
    let baseline = || {
        let edit = edited(base, at, other_edits.next().unwrap_or(0));
        time(|| draw_plainly(edit, &live(Goal::Output)))
    };
    let times = side_by_side(11, ours, baseline);
    eprintln!(
        "{name}: all background work ended {warm_up:.0} ms after opening; the coarsest picture timed was {coarsest} as wide as the viewport"
    );
    report(name, times, "generate, build the pipeline, draw in full", Some(gpu()));
}

fn thumbnails(place: (Arc<Scene>, Location)) {
    let (base, at) = (project(maths(50, 2, Shape::Deep)), ("start", None));
    let wires: Vec<Wire> = (0..50).map(|index| Wire::parse(&format!("n{index}"))).collect();
    let view = View { camera: place.0.camera, size: [64, 64], time: 0.0 };
    let first = compiled(base.clone(), &place, None);
    let mut viewport = Viewport::new(gpu(), first.clone(), Arc::new(|| {}));
    let mut renderer = SceneRenderer::new(gpu(), base.clone(), place.0.clone(), place.1.clone());
    let (mut own_edits, mut other_edits) = (0.., 13..);
    let is_current = |viewport: &mut Viewport| {
        viewport.thumbnails(&wires, THUMBNAIL).is_some_and(|thumbnails| thumbnails.is_current)
    };
    let ours = || {
        let edit = edited(&base, at, own_edits.next().unwrap_or(0));
        settle(&mut viewport, &view, is_current);
        let took = time(|| {
            viewport.set_scene(&compiled(edit, &place, Some(&first)));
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
