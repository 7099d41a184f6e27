//! What the shader and the Rust module must agree on, and what a Bevy material cannot do.

use super::dialect::Dialect;
use crate::base::Problem;
use crate::codegen::{HostBinding, ShaderRequirements, Wgsl, user_of};
use crate::compile::{Program, Schedule};
use crate::document::{Blend, Graph};
use crate::export::bundle::Bundle;
use crate::export::exporter::at_output;
use crate::scene::{Geometry, Image};

/// When Bevy draws a material.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    /// With Bevy's own shaders in the prepass and the shadow passes.
    Opaque,
    /// It moves vertices or discards pixels, so those passes need its code too.
    OpaqueWithPrepass,
    /// After the opaque objects, with a copy of their picture.
    Transmissive,
    Transparent,
}

pub(super) struct Plan<'a> {
    pub program: &'a Program,
    /// For its bindings. Its text is not Bevy's.
    pub shader: &'a Wgsl,
    pub dialect: Dialect,
    pub requirements: ShaderRequirements,
    pub phase: Phase,
    pub mesh: Option<&'a Geometry>,
    /// The binding of the mesh's box, which Bevy does not give to shaders, if the graph reads it.
    pub bounds_binding: Option<usize>,
    /// One for each of the shader's images.
    pub images: Vec<&'a Image>,
}

impl<'a> Plan<'a> {
    pub fn new(bundle: &'a Bundle, dialect: Dialect) -> Plan<'a> {
        let effect = bundle.effect();
        let program = &effect.compiled.program;
        let shader = &effect.compiled.shader;
        let requirements = effect.requirements;
        let mesh = bundle.objects.first().map(|object| &bundle.assets.mesh(object.mesh).geometry);
        let changes_shape = program.outputs.offset.is_some() || program.discards();
        let phase = match program.material.blend {
            _ if requirements.color => Phase::Transmissive,
            Blend::Alpha | Blend::Additive | Blend::Premultiplied | Blend::Multiply => Phase::Transparent,
            Blend::Opaque if requirements.depth || !program.material.depth_test => Phase::Transmissive,
            Blend::Opaque if changes_shape || mesh.is_some_and(Geometry::faces_camera) => Phase::OpaqueWithPrepass,
            Blend::Opaque => Phase::Opaque,
        };
        let bounds_binding = requirements.bounds.then_some(shader.bindings.len());
        let images = effect.images.iter().map(|bound| &bundle.assets.image(bound.id).image).collect();
        Plan { program, shader, dialect, requirements, phase, mesh, bounds_binding, images }
    }
}

/// Refuses what a Bevy material has no way to do.
pub(super) fn check(program: &Program, graph: &Graph) -> Result<(), Problem> {
    if program.is_screen() {
        let problem = Problem::error("this is a screen graph's output, and a Bevy material is for a surface")
            .with_help("export it as WGSL, and run it as a full-screen pass");
        return Err(at_output(problem, graph));
    }
    let refuse = |stages: &[&Schedule], declaration: &str, what: &str, help: &str| {
        let Some(node) = user_of(program, stages, declaration) else { return Ok(()) };
        Err(Problem::error(format!("Bevy does not let a material read {what}")).with_help(help).at_node(node))
    };
    let anywhere = &[&program.fragment, &program.vertex];
    refuse(anywhere, HostBinding::Bloom.name(), "its bloom", "remove the node, and put `Bloom` on the camera")?;
    let use_strip = "run `fogwire bake`, and read the strip with `volume_sample`";
    refuse(anywhere, HostBinding::LightVolume.name(), "a scene's bake", use_strip)?;

    let per_vertex = &[&program.vertex];
    let per_pixel = "compute this per pixel, and keep it out of the offset";
    refuse(per_vertex, HostBinding::SceneDepth.name(), "the scene's depth in a vertex shader", per_pixel)?;
    refuse(per_vertex, HostBinding::SceneColor.name(), "the scene's colour in a vertex shader", per_pixel)?;
    refuse(per_vertex, HostBinding::Lights.name(), "its lights in a vertex shader", per_pixel)?;
    refuse(per_vertex, "input_fog", "its fog in a vertex shader", per_pixel)
}
