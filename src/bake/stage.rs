//! Draws one wire of a graph over a rectangle, as the graph's own object would compute it.

use crate::base::{Location, Problem, Problems};
use crate::codegen::ShaderRequirements;
use crate::compile::{Goal, Options, compile};
use crate::document::{Blend, Cull, Graph, Input, Material, Node, Wire};
use crate::edit::is_sink;
use crate::library::Port;
use crate::project::Project;
use crate::render::{Evaluator, Gpu, SceneRenderer, View};
use crate::scene::{self, Camera, Lens, Light, Mesh, Object, Scene, transformed_box};
use glam::{Vec2, Vec3};
use image::Rgba32FImage;
use std::sync::Arc;

/// The widest and the highest texture or flipbook that is baked.
pub const MAX_SIDE: u32 = 4096;

/// A graph in its scene.
#[derive(Clone)]
pub struct Subject {
    pub project: Project,
    pub scene: Arc<Scene>,
    pub scene_file: Location,
}

impl Subject {
    fn objects(&self) -> impl Iterator<Item = &Object> {
        self.scene.objects.iter().filter(|object| object.materials().any(|it| *it == scene::Material::This))
    }

    /// The box in world space around the objects that use the graph. With none, it is that of a unit cube.
    pub fn bounds(&self) -> Result<[Vec3; 2], Problem> {
        let mut all: Option<[Vec3; 2]> = None;
        for object in self.objects() {
            let (low, high) = object.mesh.load(&self.scene_file)?.geometry.bounds();
            let own = transformed_box(object.world_from_local(0.0), low, high);
            all = Some(all.map_or(own, |[low, high]| [low.min(own[0]), high.max(own[1])]));
        }
        let [low, high] = all.unwrap_or([Vec3::splat(-0.5), Vec3::splat(0.5)]);
        // A plane's box has no height.
        let margin = (Vec3::splat(((high - low).max_element() * 0.01).max(1e-3)) - (high - low)).max(Vec3::ZERO) / 2.0;
        Ok([low - margin, high + margin])
    }

    /// A cube with the transform and the values of the first object that uses the graph, and if asked with its bounds.
    fn stand_in(&self, has_same_bounds: bool) -> Result<Object, Problem> {
        let cube = Object::new(Mesh::Cube, scene::Material::This);
        let Some(object) = self.objects().next() else { return Ok(cube) };
        let Object { at, rotate, scale, set, preset, .. } = object.clone();
        let mut cube = Object { at, rotate, scale, set, preset, ..cube };
        if has_same_bounds {
            let (low, high) = object.mesh.load(&self.scene_file)?.geometry.bounds();
            cube.at = object.world_from_local(0.0).transform_point3((low + high) / 2.0);
            cube.scale *= (high - low).max(Vec3::splat(1e-4));
        }
        Ok(cube)
    }
}

/// Adds a node under an id of its own, and gives a wire from its first output.
pub fn add(graph: &mut Graph, node: Node) -> Wire {
    let id = graph.fresh_id(node.id_stem());
    graph.nodes.insert(id.clone(), node);
    Wire { node: id, port: None }
}

/// Like [`add`], for an input of another node. `port` is empty for the first output.
pub fn feed(graph: &mut Graph, node: Node, port: &str) -> Input {
    Input::Wire(Wire { port: (!port.is_empty()).then(|| port.into()), ..add(graph, node) })
}

pub fn expression(text: impl Into<String>) -> Node {
    Node { text: text.into(), ..Node::new("expression") }
}

pub fn vector(value: Vec3) -> Input {
    crate::base::Value::Vec3(value.into()).into()
}

/// The graph as a surface with an output node, whose vertices it does not move.
/// The output's other inputs stay, since they decide which images are read as data.
pub fn as_plain_surface(project: &Project) -> Project {
    let mut project = project.clone();
    let graph = Arc::make_mut(&mut project.graph);
    let Material { blend, lit, .. } = graph.settings.material;
    graph.settings.material = Material { blend, lit, cull: Cull::Off, depth_test: false, ..Material::default() };
    graph.settings.scene = None;
    if !graph.nodes.values().any(|node| node.op == "output") {
        wire_unwired_params(graph);
        graph.nodes.retain(|_, node| !is_sink(node));
        graph.settings.material.blend = Blend::Alpha;
        add(graph, Node::new("output"));
    }
    for output in graph.nodes.values_mut().filter(|node| node.op == "output") {
        output.inputs.remove("offset");
    }
    project
}

/// A subgraph's inputs read what they would with nothing wired to them.
fn wire_unwired_params(graph: &mut Graph) {
    for (name, param) in graph.params.clone() {
        let Some(unwired) = Port::of_param(&name, &param).unwired else { continue };
        let source = feed(graph, Node::new(unwired.op), unwired.port.as_deref().unwrap_or_default());
        for (_, input) in graph.nodes.values_mut().flat_map(|node| node.inputs.iter_mut()) {
            if *input == Input::Param(name.clone()) {
                *input = source.clone();
            }
        }
    }
}

/// A rectangle that faces +Z, over which `uv` runs from corner to corner.
#[derive(Clone, Copy)]
pub struct Sheet {
    /// The camera is in front of this point.
    pub centre: Vec3,
    pub size: Vec2,
}

pub struct Stage {
    renderer: SceneRenderer,
    camera: Camera,
    wire: Wire,
}

impl Stage {
    /// `project` is from [`as_plain_surface`], and stands in for the subject's own.
    pub fn new(
        gpu: &Gpu,
        subject: &Subject,
        (mut project, wire): (Project, Wire),
        sheet: Sheet,
        lights: Vec<Light>,
    ) -> Result<Stage, Problems> {
        let program = compile(project.source(), &Options { goal: Goal::Probe(wire.clone()), ..Options::default() });
        program.problems.clone().into_result()?;
        let object = subject.stand_in(ShaderRequirements::of(&program).bounds)?;
        let eye = sheet.centre.with_z(sheet.centre.z.max(object.at.z) + sheet.size.y);
        // At the object's depth, it is within the far plane.
        cover(Arc::make_mut(&mut project.graph), Sheet { centre: sheet.centre.with_z(object.at.z), ..sheet });
        let camera =
            Camera { eye, target: eye - Vec3::Z * eye.z.abs().max(1.0), lens: Lens::Orthographic(sheet.size.y) };
        let mut scene = Scene::new(camera, vec![object]);
        scene.lights = lights;
        scene.shadows = false;
        scene.light_volume = subject.scene.light_volume;
        let mut renderer = SceneRenderer::new(gpu, project, Arc::new(scene), subject.scene_file.clone());
        renderer.finish_loading()?;
        Ok(Stage { renderer, camera, wire })
    }

    /// The sheet's whole height, as seen from `shift` to the right of its centre.
    pub fn draw(&mut self, size: [u32; 2], shift: f32, time: f32) -> Result<Rgba32FImage, Problems> {
        let [eye, target] = [self.camera.eye, self.camera.target].map(|point| point + Vec3::X * shift);
        let view = View { camera: Camera { eye, target, ..self.camera }, size, time };
        self.renderer.values(&view, Some(&self.wire), Evaluator::Compiled)
    }
}

/// Moves the cube's top face onto the sheet, and its other faces to one point.
fn cover(graph: &mut Graph, sheet: Sheet) {
    let mut offset = expression("centre + size * vec3f(uv.x - 0.5, 0.5 - uv.y, 0.0) * step(0.5, side.y) - here")
        .with("centre", vector(sheet.centre))
        .with("size", vector(sheet.size.extend(0.0)));
    for (port, op) in [("uv", "uv"), ("side", "local_normal"), ("here", "position")] {
        offset = offset.with(port, feed(graph, Node::new(op), ""));
    }
    let offset = feed(graph, offset, "");
    for output in graph.nodes.values_mut().filter(|node| node.op == "output") {
        output.inputs.set("offset", offset.clone());
    }
}
