//! The editor's view: what shows after an edit, and the previews.

use super::{from_above, surface};
use crate::support::{assert_close, gpu, scene};
use fogwire::base::Location;
use fogwire::compile::{Goal, Options};
use fogwire::document::Wire;
use fogwire::project::Project;
use fogwire::render::{CompiledGraph, CompiledScene, Gpu, View, Viewport};
use fogwire::scene::{Environment, Scene};
use std::sync::Arc;
use std::time::{Duration, Instant};

const NODES: &str = r#""uv": (op: "uv"), "p": (op: "position"), "diff": (op: "depth_diff"), "ramp": (op: "gradient"),
    "red": (op: "add", inputs: {"a": Vec3(1, 0, 0)}), "blue": (op: "max", inputs: {"a": Vec3(0, 0, 1)}),"#;

pub(super) struct Window {
    pub viewport: Viewport,
    scene: Arc<Scene>,
    pub view: View,
}

impl Window {
    /// The graph is on two planes that fill the view, 0.25 and 0.6 above a floor.
    fn open(graph: Project) -> Window {
        Window::open_on(gpu(), graph)
    }

    fn open_on(gpu: &Gpu, graph: Project) -> Window {
        let objects = "(mesh: Plane, at: (0, 0.6, 0), scale: (2, 1, 2), material: This), (mesh: Plane, at: (0, 0.25, 0), scale: (2, 1, 2), material: This),
            (mesh: Plane, scale: (9, 1, 9), material: Flat(0, 1, 0))";
        let scene = scene(&from_above("", objects));
        let mut window = Window::showing(gpu, compiled(graph, Goal::Output, &scene));
        window.settle();
        window
    }

    pub fn showing(gpu: &Gpu, compiled: CompiledScene) -> Window {
        let scene = compiled.scene.clone();
        let view = View { camera: scene.camera, size: [32, 32], time: 0.0 };
        Window { viewport: Viewport::new(gpu, compiled, Arc::new(|| {})), scene, view }
    }

    fn set_graph(&mut self, graph: Project) {
        self.viewport.set_scene(&compiled(graph, Goal::Output, &self.scene));
    }

    /// Draws frames until `look` finds something.
    pub fn until<T>(&mut self, mut look: impl FnMut(&mut Viewport) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            self.viewport.draw(&self.view);
            if let Some(found) = look(&mut self.viewport) {
                return found;
            }
            assert!(start.elapsed() < Duration::from_secs(300), "it never came: {:?}", self.viewport.problems());
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    pub fn settle(&mut self) {
        self.until(|viewport| (viewport.is_settled() && !viewport.is_preparing()).then_some(()));
        self.viewport.finish();
    }

    /// One frame, and the colour at its middle.
    fn next_frame(&mut self) -> [u8; 4] {
        self.viewport.draw(&self.view);
        self.viewport.read_picture().unwrap()[(16, 16)].0
    }
}

fn compiled(graph: Project, goal: Goal, scene: &Arc<Scene>) -> CompiledScene {
    compiled_with(graph, Options { goal, ..Options::default() }, scene)
}

pub(super) fn compiled_with(graph: Project, options: Options, scene: &Arc<Scene>) -> CompiledScene {
    let this = Arc::new(CompiledGraph::new(
        graph,
        &Options { live: true, environment: scene.environment.is_some(), ..options },
    ));
    CompiledScene::new(this, scene.clone(), Location::new("scene.ron"), None)
}

fn showing(color: &str) -> Project {
    surface("", &format!(r#""color": {color}"#), NODES)
}

#[test]
fn a_rewiring_shows_in_the_next_frame_and_undoing_it_builds_nothing() {
    let mut window = Window::open(showing(r#"Wire("red")"#));
    assert_eq!(window.next_frame(), [255, 0, 0, 255]);
    window.set_graph(showing(r#"Wire("blue")"#));
    assert_eq!(window.next_frame(), [0, 0, 255, 255]);
    window.settle();
    assert_eq!(window.next_frame(), [0, 0, 255, 255]);
    assert!(!window.viewport.draw(&window.view).unwrap().interpreted);

    let built = window.viewport.pipelines_built();
    window.set_graph(showing(r#"Wire("red")"#));
    assert_eq!((window.next_frame(), window.viewport.pipelines_built()), ([255, 0, 0, 255], built));
}

#[test]
fn anti_aliasing_comes_after_the_first_picture_of_an_edit() {
    let mut window = Window::open(showing(r#"Wire("red")"#));
    Arc::make_mut(&mut window.scene).antialias = true;
    window.set_graph(showing(r#"Wire("blue")"#));
    assert!(window.viewport.draw(&window.view).unwrap().scale <= 1.0);
    assert_eq!(window.viewport.read_picture().unwrap()[(16, 16)].0, [0, 0, 255, 255]);
    window.settle();
    assert_eq!(window.viewport.draw(&window.view).unwrap().scale, 2.0);
}

#[test]
fn a_panorama_that_is_added_comes_to_light_the_picture() {
    let lit = |color: &str| {
        surface("lit: true", &format!(r#""color": {color}, "emission": {color}, "specular": Float(0)"#), "")
    };
    let mut window = Window::open(lit("Vec3(0.5, 0, 0)"));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("white.png");
    image::RgbImage::from_pixel(2, 1, image::Rgb([255; 3])).save(&path).unwrap();
    Environment::set_image(&mut Arc::make_mut(&mut window.scene).environment, path.to_str().unwrap().into());
    window.set_graph(lit("Vec3(0, 0.5, 0)"));
    window.settle();
    assert_eq!(window.next_frame(), [0, 255, 0, 255]);
}

#[test]
fn dragging_a_value_builds_nothing() {
    let mut window = Window::open(showing("Vec3(1, 0, 0)"));
    let built = window.viewport.pipelines_built();
    window.set_graph(showing("Vec3(0, 1, 1)"));
    assert_eq!((window.next_frame(), window.viewport.pipelines_built()), ([0, 255, 255, 255], built));
}

#[test]
fn the_last_good_picture_stays_until_the_next_is_ready() {
    let mut window = Window::open(showing(r#"Wire("red")"#));
    window.set_graph(surface("", r#""color": Wire("e")"#, r#""e": (op: "expression", text: "vec3f(0.0, 0.0, 1.0)")"#));
    window.until(|viewport| {
        let shown = viewport.read_picture().unwrap()[(16, 16)].0;
        assert!([[255, 0, 0, 255], [0, 0, 255, 255]].contains(&shown), "{shown:?}");
        (shown[2] == 255).then_some(())
    });
}

#[test]
fn a_settled_viewport_asks_for_no_frames() {
    let window = Window::open(showing(r#"Wire("red")"#));
    assert_eq!((window.viewport.again_in(), window.viewport.is_animated()), (None, false));
    assert!(Window::open(surface("", r#""color": Wire("t")"#, r#""t": (op: "time")"#)).viewport.is_animated());
}

#[test]
fn any_node_can_be_shown_alone() {
    let mut window = Window::open(showing(r#"Wire("red")"#));
    window.viewport.set_scene(&compiled(showing(r#"Wire("red")"#), Goal::Show(Wire::parse("diff")), &window.scene));
    window.settle();
    // 0.6 in sRGB.
    assert_eq!(window.next_frame(), [203, 203, 203, 255]);
}

#[test]
fn thumbnails_show_each_nodes_value() {
    let mut window = Window::open(showing(r#"Wire("red")"#));
    let wires = ["uv", "diff", "blue", "ramp"].map(Wire::parse);
    let (atlas, tiles) = window.until(|viewport| {
        viewport.thumbnails(&wires, [16, 16]).map(|thumbnails| (thumbnails.atlas.clone(), thumbnails.tiles.clone()))
    });
    window.viewport.finish();
    let atlas = atlas.read(gpu());
    let at = |wire: &Wire, corner: usize| {
        let [x, y] = [tiles[wire][corner] * atlas.width() as f32, tiles[wire][corner + 1] * atlas.height() as f32];
        atlas[(x as u32, y as u32)].0
    };
    assert!(at(&wires[0], 0)[0] < 140 && at(&wires[0], 2)[1] > 220);
    assert_eq!([at(&wires[1], 0), at(&wires[2], 2)], [[203, 203, 203, 255], [0, 0, 255, 255]]);
    assert!(!tiles.contains_key(&wires[3]));
}

#[test]
fn the_inspector_reads_every_wire_at_a_pixel() {
    let mut window = Window::open(showing(r#"Wire("red")"#));
    let wires = ["uv", "p", "diff"].map(Wire::parse);
    let readings = window.until(|viewport| viewport.inspect([7, 24], &wires).cloned());
    let (u, v) = (7.5 / 32.0, 24.5 / 32.0);
    assert_close(
        &wires.map(|wire| readings.values[&wire].clone()).concat(),
        &[u, v, u * 2.0 - 1.0, 0.6, v * 2.0 - 1.0, 0.6],
        1e-4,
    );
    assert_eq!(readings.first_non_finite, None);
}

#[test]
fn the_first_node_to_overflow_is_found() {
    let nodes = r#""big": (op: "float", inputs: {"value": Float(1000)}), "blown": (op: "exp", inputs: {"x": Wire("big")}),
        "after": (op: "add", inputs: {"a": Wire("blown")})"#;
    let mut window = Window::open(surface("", r#""color": Wire("after")"#, nodes));
    window.viewport.mark_non_finite(true);
    assert_eq!(window.until(|viewport| viewport.first_non_finite().cloned()), "blown");
    assert_eq!(window.next_frame(), [255, 0, 255, 255]);
}

#[test]
fn the_graphs_gpu_time_is_measured_where_the_adapter_can() {
    let mut window = Window::open(showing(r#"Wire("red")"#));
    window.viewport.time_graph(true);
    if gpu().device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
        assert!(window.until(|viewport| viewport.gpu_time()) < Duration::from_secs(60));
    } else {
        window.settle();
        assert_eq!(window.viewport.gpu_time(), None);
    }
}

#[test]
fn a_heavy_graph_is_drawn_coarsely_while_the_camera_moves() {
    let nodes =
        r#""n": (op: "fractal_noise"), "m": (op: "raymarch", inputs: {"density": Wire("n"), "steps": Float(1000)})"#;
    let mut window = Window::open(surface("", r#""color": Wire("m.alpha")"#, nodes));
    let huge = View { size: [4000, 4000], ..window.view };
    assert!(window.viewport.draw(&huge).unwrap().scale < 1.0);
}

#[test]
fn with_a_gpus_tuning_a_common_node_that_is_new_to_the_graph_shows_in_the_next_frame() {
    let mut window = Window::open_on(&super::as_hardware(), showing(r#"Wire("red")"#));
    assert_eq!(window.viewport.problems(), []);
    let nodes = r#""white": (op: "multiply_add", inputs: {"a": Float(1), "b": Float(1)}), "both": (op: "multiply", inputs: {"a": Wire("white"), "b": Vec3(0, 0, 1)})"#;
    window.set_graph(surface("", r#""color": Wire("both")"#, nodes));
    assert_eq!(window.next_frame(), [0, 0, 255, 255]);
}

#[test]
fn a_reduced_graph_is_shown_as_it_renders_and_any_resolution_takes_one_pipeline() {
    let graph = |resolution: f32| {
        surface(
            &format!("blend: Alpha, resolution: {resolution}"),
            r#""color": Wire("uv"), "alpha": Wire("diff")"#,
            NODES,
        )
    };
    let mut window = Window::open(graph(0.5));
    let built = window.viewport.pipelines_built();
    window.set_graph(graph(0.125));
    window.settle();
    assert_eq!(window.viewport.pipelines_built(), built);
    let mut stage =
        fogwire::render::SceneRenderer::new(gpu(), graph(0.125), window.scene.clone(), Location::new("scene.ron"));
    assert!(window.viewport.read_picture().unwrap() == stage.picture(&window.view).unwrap());
}

#[test]
fn a_node_that_does_not_reach_the_output_leaves_the_picture_sharp() {
    let mut window = Window::open(showing(r#"Wire("red")"#));
    Arc::make_mut(&mut window.scene).antialias = true;
    window.set_graph(showing(r#"Wire("red")"#));
    window.settle();
    for value in ["Float(0.25)", "Float(0.75)"] {
        let nodes = format!(r#""added": (op: "sin", inputs: {{"x": {value}}}), {NODES}"#);
        window.set_graph(surface("", r#""color": Wire("red")"#, &nodes));
        let drawn = window.viewport.draw(&window.view).unwrap();
        assert_eq!((drawn.is_current, drawn.scale), (true, 2.0));
        assert!(window.viewport.is_settled());
    }
}

#[test]
fn no_frame_is_asked_for_while_the_driver_compiles() {
    let mut window = Window::open(showing(r#"Wire("red")"#));
    let _stall = window.viewport.stall();
    window.set_graph(surface("", r#""color": Wire("red")"#, &format!(r#""added": (op: "sin"), {NODES}"#)));
    window.viewport.draw(&window.view);
    assert_eq!(window.viewport.again_in(), None);
}

#[test]
fn a_march_is_interpreted_with_fewer_steps_and_other_loops_in_full() {
    // Red is the count of a loop that divides by it, and green that of a loop that does not.
    let nodes = r#""march": (op: "repeat", inputs: {"count": Param("steps"), "sum": Float(0), "n": Float(0)}),
        "stride": (op: "divide", inputs: {"a": Float(1), "b": Param("steps")}),
        "sum": (op: "add", inputs: {"a": Wire("march.sum"), "b": Wire("stride")}),
        "n": (op: "add", inputs: {"a": Wire("march.n"), "b": Float(1)}),
        "marched": (op: "repeat_end", inputs: {"zone": Wire("march.zone"), "sum": Wire("sum"), "n": Wire("n")}),
        "other": (op: "repeat", inputs: {"count": Float(80), "n": Float(0)}),
        "m": (op: "add", inputs: {"a": Wire("other.n"), "b": Float(1)}),
        "counted": (op: "repeat_end", inputs: {"zone": Wire("other.zone"), "n": Wire("m")}),
        "checks": (op: "expression", text: "vec3f(vec3<bool>(abs(sum - 1.0) < 1e-4, m == 80.0, n == 16.0))",
            inputs: {"sum": Wire("marched.sum"), "m": Wire("counted"), "n": Wire("marched.n")}),
        "out": (op: "output", inputs: {"color": Wire("checks")})"#;
    let graph = format!(r#"(version: 1, params: {{"steps": (value: Int(64))}}, nodes: {{{nodes}}})"#);
    let graph = crate::support::project(&graph);
    let mut window = Window::open(graph.clone());
    assert_eq!(window.next_frame(), [255, 255, 0, 255]);
    window.viewport.interpret_only();
    window.set_graph(graph);
    assert_eq!(window.next_frame(), [255, 255, 255, 255]);
}

#[test]
fn loops_that_are_too_long_for_a_software_drivers_interpreter_have_thumbnails() {
    let nodes = r#""rows": (op: "repeat", inputs: {"count": Float(125), "n": Float(0)}),
        "columns": (op: "repeat", inputs: {"count": Float(160), "n": Wire("rows.n")}),
        "n": (op: "add", inputs: {"a": Wire("columns.n"), "b": Float(1)}),
        "row": (op: "repeat_end", inputs: {"zone": Wire("columns.zone"), "n": Wire("n")}),
        "total": (op: "repeat_end", inputs: {"zone": Wire("rows.zone"), "n": Wire("row")})"#;
    let mut window = Window::open(surface("", "", nodes));
    let wires = [Wire::parse("total")];
    let constant = window.until(|viewport| Some(viewport.thumbnails(&wires, [8, 8])?.captions[&wires[0]].constant));
    assert_eq!(constant, Some(125.0 * 160.0));
}

#[test]
fn thumbnails_of_many_layers_start_coarser() {
    let nodes = r#""n": (op: "fractal_noise")"#;
    let [one, many] = [1, 256].map(|count| {
        let graph = surface("blend: Alpha, cull: Off", r#""alpha": Wire("n")"#, nodes);
        let slices = format!("(mesh: Slices(count: {count}, gap: 0.002), scale: (2, 2, 2), material: This)");
        let options = Options { follow_coverage: true, ..Options::default() };
        let mut window = Window::showing(gpu(), compiled_with(graph, options, &scene(&from_above("", &slices))));
        window.until(|viewport| Some(viewport.thumbnails(&[Wire::parse("n")], [160, 160])?.size[0]))
    });
    assert!(many < one, "{many} and {one}");
}
