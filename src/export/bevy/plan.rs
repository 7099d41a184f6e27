//! What the shader and the Rust module must agree on, and what a Bevy material cannot do.

use super::dialect::Dialect;
use super::fields::{Field, fields};
use super::layout;
use super::presets::Presets;
use crate::base::Problem;
use crate::codegen::{HostBinding, ShaderRequirements, Wgsl, user_of};
use crate::compile::Program;
use crate::document::Blend;
use crate::export::bundle::Bundle;
use crate::scene::Geometry;
use crate::wgsl::expand;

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
    /// In a pass of its own, before Bevy's post-processing.
    Screen,
}

pub(super) struct Plan<'a> {
    pub program: &'a Program,
    /// For its parameters. Its text is not Bevy's.
    pub shader: &'a Wgsl,
    pub dialect: Dialect,
    pub requirements: ShaderRequirements,
    pub phase: Phase,
    pub mesh: Option<Geometry>,
    pub fields: Vec<Field>,
    pub presets: Presets,
    /// Bevy binds its lights, fog and depth to fragment shaders only, so a vertex shader reads copies.
    pub has_vertex_lights: bool,
    pub has_vertex_depth: bool,
}

impl<'a> Plan<'a> {
    pub fn new(bundle: &'a Bundle, dialect: Dialect) -> Plan<'a> {
        let effect = bundle.effect();
        let program = &effect.compiled.program;
        let requirements = effect.requirements.reduced_if(program.material.is_reduced());
        let mesh = bundle.objects.first().map(|first| bundle.effect_mesh(first.index));
        let fields = fields(bundle, mesh.as_ref());
        let mesh = mesh.map(|mesh| mesh.geometry);
        let changes_shape = program.outputs.offset.is_some() || program.discards();
        let phase = match program.material.blend {
            _ if program.is_screen() => Phase::Screen,
            _ if requirements.color => Phase::Transmissive,
            Blend::Alpha | Blend::Additive | Blend::Premultiplied | Blend::Multiply => Phase::Transparent,
            Blend::Opaque if requirements.depth || !program.material.depth_test => Phase::Transmissive,
            Blend::Opaque if changes_shape || mesh.as_ref().is_some_and(Geometry::faces_camera) => {
                Phase::OpaqueWithPrepass
            }
            Blend::Opaque => Phase::Opaque,
        };
        let vertex_reads = |name: &str| user_of(program, &[&program.vertex], name).is_some();
        Plan {
            program,
            shader: &effect.compiled.shader,
            dialect,
            requirements,
            phase,
            mesh,
            presets: Presets::new(bundle, &fields),
            fields,
            has_vertex_lights: ["input_light_direction", "input_light_color", "input_ambient", "input_fog"]
                .into_iter()
                .any(vertex_reads),
            has_vertex_depth: vertex_reads(HostBinding::SceneDepth.name()),
        }
    }

    /// Whether it is a screen graph that needs a copy of the picture.
    pub fn reads_picture(&self) -> bool {
        self.phase == Phase::Screen && (self.requirements.color || self.requirements.bloom)
    }

    /// Fills in a file of `shaders/bevy`. `flags` and `values` add to those that all of them have.
    pub fn expand(&self, template: &str, flags: &[(&str, bool)], values: &[(&str, &str)]) -> String {
        let material = self.program.material;
        let is_screen = self.phase == Phase::Screen;
        let common = [
            ("wesl", self.dialect == Dialect::Wesl),
            ("screen", is_screen),
            ("surface", !is_screen),
            ("reads_depth", self.requirements.depth),
            ("reads_picture", self.reads_picture()),
            ("bloom", self.requirements.bloom),
            ("gradients", self.shader.params.has_gradients()),
            ("bounds", self.requirements.bounds),
            ("settings", self.requirements.bounds || self.requirements.light_volume),
            ("vertex_lights", self.has_vertex_lights),
            ("vertex_depth", self.has_vertex_depth),
            ("additive", material.blend == Blend::Additive),
            ("premultiplied", material.blend == Blend::Premultiplied),
            ("multiply", material.blend == Blend::Multiply),
            ("covers", matches!(material.blend, Blend::Opaque | Blend::Alpha)),
            ("fog", material.fog),
            ("reduced", material.is_reduced()),
        ];
        let images = || self.fields.iter().filter_map(Field::image);
        let volumes = images().filter(|image| image.is_volume).count();
        let numbers = layout::placeholders(self.shader.params.size, images().count() - volumes, volumes);
        let resolution = (material.resolution.0 * 65536.0).round().to_string();
        let resolution_u = format!("{resolution}u");
        let mut values = values.to_vec();
        values.extend([("resolution", resolution.as_str()), ("resolution_u", &resolution_u)]);
        values.extend(numbers.iter().map(|(name, number)| (*name, number.as_str())));
        expand(template, |flag| flags.contains(&(flag, true)) || common.contains(&(flag, true)), &values)
    }
}

/// What a Bevy material has no way to do.
pub(super) fn refusals(program: &Program) -> Vec<Problem> {
    let hidden = [(HostBinding::SceneColor, "the scene's colour"), (HostBinding::Shadow, "its shadow maps")];
    let refuse = |(binding, what): (HostBinding, &str)| {
        let node = user_of(program, &[&program.vertex], binding.name())?;
        let problem =
            Problem::error(format!("Bevy binds {what} to fragment shaders only, and this is needed per vertex"));
        Some(problem.with_help("compute this per pixel, and keep it out of the offset").at_node(node))
    };
    hidden.into_iter().filter_map(refuse).collect()
}
