//! The renderer, on the adapter.

mod antialiasing;
mod blending;
mod clipping;
mod deferred;
mod direct3d;
mod environment;
pub mod images;
pub mod interpreter;
mod lighting;
pub mod lit_volume;
mod path_tracer;
mod pictures;
mod previews;
pub mod reduced;
mod screen;
pub mod slots;
mod viewport;

use fogwire::project::Project;
use fogwire::render::{Evaluator, SceneRenderer};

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

/// Fails unless the compiled shader and the interpreter both give this linear RGB at the middle of the picture.
#[track_caller]
fn assert_centre(stage: &mut SceneRenderer, expected: [f32; 3], case: &str) {
    for evaluator in [Evaluator::Compiled, Evaluator::Interpreted] {
        let actual = stage.linear_picture(&stage.view([33, 33], 0.0), evaluator).unwrap()[(16, 16)].0;
        let is_close = expected.iter().zip(actual).all(|(expected, actual)| (expected - actual).abs() < 4e-3);
        assert!(is_close, "{case}, {evaluator:?}: {actual:?} is not {expected:?}");
    }
}

/// The adapter, saying that it is a GPU, so that it gets a GPU's tuning.
fn as_hardware() -> fogwire::render::Gpu {
    let gpu = crate::support::gpu();
    let info = wgpu::AdapterInfo { device_type: wgpu::DeviceType::DiscreteGpu, ..(*gpu.info).clone() };
    let mut hardware = gpu.clone();
    hardware.info = info.into();
    hardware
}
