//! What the HLSL, the Shader Graph and the material must agree on.

use crate::codegen::{ShaderRequirements, user_of};
use crate::compile::Program;
use crate::document::Blend;
use crate::export::bundle::Bundle;
use crate::frame::Queue;
use crate::project::Project;
use crate::scene::{Geometry, Mesh};
use crate::wgsl::snake_case;
use heck::ToUpperCamelCase;

/// The `specular` at which a non-metal reflects 4%, as in Unity's metallic workflow.
const USUAL_SPECULAR: f32 = 0.5;

/// Which of Shader Graph's kinds of material it is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shading {
    Unlit,
    Metallic,
    Specular,
    Fullscreen,
}

impl Shading {
    pub fn is_lit(self) -> bool {
        matches!(self, Shading::Metallic | Shading::Specular)
    }
}

pub(super) struct Plan<'a> {
    pub bundle: &'a Bundle,
    pub program: &'a Program,
    /// What the graph says of itself.
    pub doc: &'a str,
    /// Starts the names of the files and of the custom functions, such as `VerticalFog`.
    pub stem: String,
    pub requirements: ShaderRequirements,
    pub shading: Shading,
    /// It is drawn after the opaque objects.
    pub is_transparent: bool,
    /// The graph's mesh in its scene, unless that is a model or particles.
    pub mesh: Option<Geometry>,
}

impl<'a> Plan<'a> {
    pub fn new(bundle: &'a Bundle, project: &'a Project) -> Plan<'a> {
        let effect = bundle.effect();
        let program = &effect.compiled.program;
        let is_made = |index: &usize| !matches!(bundle.scene.objects[*index].mesh, Mesh::Particles(_) | Mesh::Model(_));
        let first = bundle.objects.first().map(|first| first.index);
        let mesh = first.filter(is_made).map(|index| bundle.effect_mesh(index).unmirrored());
        Plan {
            bundle,
            program,
            doc: &project.graph.settings.doc,
            stem: snake_case(&project.file.stem()).to_upper_camel_case(),
            requirements: effect.requirements,
            shading: shading(program),
            is_transparent: effect.queue == Queue::Late,
            mesh,
        }
    }

    pub fn file(&self, extension: &str) -> String {
        format!("{}.{extension}", self.stem)
    }

    /// Whether the shader turns the mesh to face the camera. Unity's particles come already turned.
    pub fn faces_camera(&self) -> bool {
        self.mesh.as_ref().is_some_and(Geometry::faces_camera)
    }

    /// Whether a node's code leads to this declaration of the host's.
    fn reads(&self, name: &str) -> bool {
        user_of(self.program, &[&self.program.fragment, &self.program.vertex], name).is_some()
    }

    /// The Built-In target has no opaque texture, bounds, specular workflow or main light, and its Premultiply
    /// multiplies by alpha.
    pub fn suits_built_in(&self) -> bool {
        let Plan { program, requirements, .. } = self;
        let lacks = ["input_light_direction", "input_light_color", "input_ambient", "input_fog", "host_light_shadow"];
        matches!(self.shading, Shading::Unlit | Shading::Metallic)
            && program.material.blend != Blend::Premultiplied
            && !requirements.color
            && !requirements.bounds
            && !lacks.into_iter().any(|name| self.reads(name))
            && !ShaderRequirements::of_schedules(program, [&program.vertex]).depth
    }

    /// What the user must do in Unity, in sentences.
    pub fn setup(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if self.shading == Shading::Fullscreen {
            lines.push("Give the material to a Full Screen Pass Renderer Feature, before post-processing.".into());
        }
        if self.requirements.depth {
            lines.push("Turn on Depth Texture in the URP asset, and set its renderer's mode to After Opaques.".into());
        }
        if self.requirements.color && self.shading != Shading::Fullscreen {
            lines.push("Turn on Opaque Texture in the URP asset.".into());
        }
        if self.faces_camera() {
            lines.push(format!("Use the mesh in {}: the shader turns it to face the camera.", self.file("obj")));
        } else if self.mesh.is_some() {
            lines.push(format!("It was made on the mesh in {}.", self.file("obj")));
        } else if self.bundle.objects.iter().any(|object| self.bundle.assets.mesh(object.mesh).faces_camera) {
            lines.push("Use it on a Particle System whose Render Mode is Billboard.".into());
        }
        if self.reads("input_particle") {
            lines.push("In Custom Vertex Streams, put AgePercent and StableRandom.x straight after UV.".into());
        }
        if self.reads("input_tangent") && self.mesh.is_none() && self.shading != Shading::Fullscreen {
            lines.push("The mesh needs tangents; for particles, add Tangent to Custom Vertex Streams.".into());
        }
        lines
    }
}

fn shading(program: &Program) -> Shading {
    let specular = program.outputs.surface.iter().find(|(port, _)| port == "specular");
    let slot = specular.and_then(|(_, id)| program.slot_of(*id)).map(|slot| &program.slots[slot]);
    match slot {
        _ if program.is_screen() => Shading::Fullscreen,
        _ if !program.material.lit => Shading::Unlit,
        Some(slot) if !slot.is_variable && slot.value.components() == [USUAL_SPECULAR] => Shading::Metallic,
        _ => Shading::Specular,
    }
}
