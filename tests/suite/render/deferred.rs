//! An opaque graph's interpreted picture is shaded from a G-buffer, which later edits use again.

use super::interpreter::share_differing;
use super::viewport::{Window, compiled_with};
use super::{from_above, surface};
use crate::support::{gpu, scene, stage};
use fogwire::compile::Options;
use fogwire::project::Project;
use fogwire::render::Evaluator;
use fogwire::scene::Scene;
use std::sync::Arc;

/// A ball that a cube cuts, over a floor that has another graph, and a plane that is seen from behind.
const SCENE: &str = "(version: 1, camera: (eye: (1, 2, 3), target: (0, 0, 0), lens: Perspective(35)),
    lights: [Sun(direction: (1, -2, -1), color: (1, 1, 1))], objects: [
    (mesh: Sphere, material: This), (mesh: Cube, at: (0.6, 0, 0), scale: (0.7, 0.7, 0.7), material: This),
    (mesh: Plane, at: (-0.9, 0.2, 0), rotate: (180, 0, 0), material: This),
    (mesh: Plane, at: (0, -0.3, 0), scale: (9, 1, 9), material: Matte(0.5, 0.5, 0.5))])";

#[test]
fn every_input_of_a_surface_comes_through() {
    let clipped = r#""alpha": Wire("uv"), "alpha_clip": Float(0.4),"#;
    for op in ["position", "normal", "uv", "uv2", "tangent", "vertex_color", "front_face", "view_vector", "eye_depth"] {
        for (material, clip) in [("cull: Off", ""), ("lit: true", clipped)] {
            let nodes = format!(r#""uv": (op: "uv"), "input": (op: "{op}")"#);
            let mut stage = stage(surface(material, &format!(r#"{clip} "color": Wire("input")"#), &nodes), SCENE);
            let pictures = [Evaluator::Compiled, Evaluator::Interpreted]
                .map(|evaluator| stage.linear_picture(&stage.view([47, 33], 0.0), evaluator).unwrap());
            assert_eq!(share_differing(&pictures, 4e-3), 0.0, "{op} with {material}");
        }
    }
}

fn showing(color: &str, clip: f32) -> Project {
    let nodes = r#""uv": (op: "uv"), "red": (op: "add", inputs: {"a": Vec3(1, 0, 0)}), "blue": (op: "max", inputs: {"a": Vec3(0, 0, 1)})"#;
    let inputs = format!(
        r#""color": Vec3(0, 0, 0), "specular": Float(0), "emission": Wire("{color}"), "alpha": Wire("uv"), "alpha_clip": Float({clip})"#
    );
    surface("lit: true", &inputs, nodes)
}

/// The colours at a quarter and at three quarters of the width.
fn first_picture(window: &mut Window, graph: Project, scene: &Arc<Scene>) -> [[u8; 4]; 2] {
    window.viewport.set_scene(&compiled_with(graph, Options::default(), scene));
    window.viewport.draw(&window.view);
    let picture = window.viewport.read_picture().unwrap();
    [8, 24].map(|x| picture[(x, 16)].0)
}

#[test]
fn an_edit_draws_no_mesh_again_unless_it_changes_what_is_covered() {
    const RED: [u8; 4] = [255, 0, 0, 255];
    const BLUE: [u8; 4] = [0, 0, 255, 255];
    const NOTHING: [u8; 4] = [0, 0, 0, 255];
    let settings = "background: (0, 0, 0), lights: [Sun(direction: (1, -2, 0), color: (1, 1, 1))],";
    let plane = |x: f32| {
        scene(&from_above(settings, &format!("(mesh: Plane, at: ({x}, 0, 0), scale: (2, 1, 2), material: This)")))
    };
    let scene = plane(0.0);
    let mut window = Window::showing(gpu(), compiled_with(showing("red", 0.1), Options::default(), &scene));
    window.settle();
    window.viewport.interpret_only();
    let drawn = window.viewport.reusable_passes_drawn();
    assert_eq!(first_picture(&mut window, showing("blue", 0.1), &scene), [BLUE, BLUE]);
    assert_eq!(window.viewport.reusable_passes_drawn(), drawn);

    assert_eq!(first_picture(&mut window, showing("blue", 0.5), &scene), [NOTHING, BLUE]);
    let scene = plane(-1.0);
    assert_eq!(first_picture(&mut window, showing("blue", 0.5), &scene), [BLUE, NOTHING]);
    window.view.camera.eye.x -= 1.0;
    window.view.camera.target.x -= 1.0;
    assert_eq!(first_picture(&mut window, showing("blue", 0.5), &scene), [NOTHING, BLUE]);
    assert!(window.viewport.draw(&window.view).unwrap().interpreted);
    assert_eq!(first_picture(&mut window, showing("red", 0.1), &scene), [RED, RED]);
}
