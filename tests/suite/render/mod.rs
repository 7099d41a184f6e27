//! The renderer, on the adapter.

mod interpreter;
mod lighting;
mod pictures;
mod viewport;

use fogwire::project::Project;
use fogwire::render::SceneRenderer;

/// A graph with this material whose output node has these inputs.
fn surface(material: &str, inputs: &str, nodes: &str) -> Project {
    crate::support::project(&format!(
        r#"(version: 1, material: ({material}), nodes: {{"out": (op: "output", inputs: {{{inputs}}}), {nodes}}})"#
    ))
}

/// Seen from 4 above the origin, 2 units across there.
fn from_above(settings: &str, objects: &str) -> String {
    format!(
        "(version: 1, camera: (eye: (0, 4, 0), target: (0, 0, 0), lens: Orthographic(2)), {settings} objects: [{objects}])"
    )
}

/// The linear RGB at the middle of the picture.
fn centre(stage: &mut SceneRenderer) -> Vec<f32> {
    stage.probe_pixel(&stage.view([33, 33], 0.0), [16, 16]).unwrap()[..3].to_vec()
}
