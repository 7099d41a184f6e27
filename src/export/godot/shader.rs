//! A whole `.gdshader`.

use super::code::Code;
use super::ramp::Encoding;
use super::scene_uniforms::{SCENE_UNIFORMS, SceneUniform, Source, has_main_lamp};
use super::stages::{StageOptions, has_own_fog};
use super::uniforms::{Uniform, UniformKind};
use super::{paths, reads};
use crate::base::{Problem, Value, Wrap};
use crate::codegen::Language;
use crate::compile::Program;
use crate::document::{Blend, Cull};
use crate::export::bundle::{Bundle, BundledMaterial, BundledObject};
use crate::scene::PixelFormat;
use crate::wgsl::{code_tokens, expand, snake_case};
use glam::Vec3;

const HELPERS: &str = include_str!("../../../shaders/godot/helpers.gdshaderinc");

/// `GAIN` is 1 there, so its fog would show the whole mesh.
const WITHOUT_COMPATIBILITY_FOG: &str = "\
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
\tFOG = vec4(0.0);
#endif
}
";

pub struct Shader<'a> {
    pub material: &'a BundledMaterial,
    pub path: String,
    pub text: String,
    pub uniforms: Vec<Uniform>,
    pub scene_uniforms: Vec<&'static SceneUniform>,
}

impl<'a> Shader<'a> {
    /// For one of the bundle's materials.
    pub fn new(bundle: &'a Bundle, index: usize) -> Result<Shader<'a>, Problem> {
        let material = &bundle.materials[index];
        let program = &material.compiled.program;
        let objects = || bundle.objects.iter().filter(|object| object.material == index);
        let mut meshes = objects().map(|object| bundle.assets.mesh(object.mesh));
        let mesh_box = meshes.clone().next().map_or([Vec3::splat(-0.5), Vec3::splat(0.5)], |mesh| [mesh.min, mesh.max]);
        let faces_camera = meshes.any(|mesh| mesh.faces_camera);
        let options = StageOptions { faces_camera, has_main_lamp: has_main_lamp(&bundle.scene) };
        let own_values = |slot| objects().filter_map(|object| own_value(material, object, slot)).collect();
        let code = Code::new(program, options, own_values)?;
        let scene_uniforms: Vec<_> = SCENE_UNIFORMS.iter().filter(|it| code.uses(it.name)).collect();

        let image = |index: usize| {
            let bound = material.images[index];
            (bundle.assets.image(bound.id).is_color, bound.sampling)
        };
        let mut declared: String = code.uniforms.iter().map(|uniform| uniform.declaration(program, image)).collect();
        let of_scene = |sources: &[Source]| -> String {
            let uniforms = scene_uniforms.iter().filter(|uniform| sources.contains(&uniform.source));
            uniforms.map(|uniform| uniform.declaration(&bundle.scene, mesh_box)).collect()
        };
        declared += &of_scene(&[Source::Godot, Source::User, Source::Instance]);
        let mut from_script = of_scene(&[Source::Script]);
        if !from_script.is_empty() {
            let script = paths::SCENE_INPUTS.path;
            from_script =
                format!("// The material's script, {script}, sets these.\ngroup_uniforms scene;\n{from_script}");
            from_script += "group_uniforms;\n";
        }

        let title = Language::Godot.comment(&format!("{}: exported by Fogwire.", program.name));
        let modes = render_modes(program, code.has_vertex).join(", ");
        let heading = format!("{title}\nshader_type spatial;\nrender_mode {modes};\n");
        let functions = functions(bundle, material, &code);
        let mut parts = vec![heading, declared, from_script, code.varyings, with_helpers(&functions)];
        parts.retain(|part| !part.is_empty());
        let path = match &material.shader_name {
            Some(name) => paths::of_asset(name, "gdshader"),
            None => format!("{}.gdshader", snake_case(&program.name)),
        };
        Ok(Shader { material, path, text: parts.join("\n"), uniforms: code.uniforms, scene_uniforms })
    }

    pub fn program(&self) -> &'a Program {
        &self.material.compiled.program
    }

    pub fn has(&self, scene_uniform: &str) -> bool {
        self.scene_uniforms.iter().any(|uniform| uniform.name == scene_uniform)
    }

    pub fn needs_script(&self) -> bool {
        self.scene_uniforms.iter().any(|uniform| matches!(uniform.source, Source::Script | Source::Instance))
    }
}

/// What an object has in place of a parameter's default, unless that is an image.
pub fn own_value<'a>(material: &BundledMaterial, object: &'a BundledObject, slot: usize) -> Option<&'a Value> {
    let field = material.compiled.shader.params.fields.iter().find(|field| field.slot == slot)?;
    object.overrides.params.get(&field.field)
}

/// Printed functions, after the helpers that they call.
pub fn with_helpers(functions: &str) -> String {
    let code = code_tokens(functions);
    expand(HELPERS, |name| code.iter().any(|token| token.text == name), &[]) + functions
}

fn functions(bundle: &Bundle, material: &BundledMaterial, code: &Code) -> String {
    let mut text = code.functions.clone();
    for uniform in &code.uniforms {
        let (is_srgb, wrap) = match uniform.kind {
            UniformKind::Number => continue,
            UniformKind::Ramp(ramp) => (ramp.encoding == Encoding::Srgb, Wrap::Clamp),
            UniformKind::Image(index) => {
                let bound = material.images[index];
                (bundle.assets.image(bound.id).image.format == PixelFormat::Rgba8Srgb, bound.sampling.wrap)
            }
        };
        if is_srgb {
            text = reads::decode(&text, &uniform.name);
        }
        if wrap == Wrap::Mirror {
            text = reads::mirror(&text, &uniform.name);
        }
    }
    for picture in ["opaque_color", "blurred_color"] {
        text = reads::decode(&text, picture);
    }
    if code.uses("GAIN") {
        text = text.trim_end().trim_end_matches('}').to_owned() + WITHOUT_COMPATIBILITY_FOG;
    }
    text
}

fn render_modes(program: &Program, has_vertex: bool) -> Vec<&'static str> {
    if program.is_screen() {
        return vec!["unshaded", "cull_disabled", "depth_test_disabled", "depth_draw_never", "fog_disabled"];
    }
    let material = program.material;
    let mut modes = vec![if material.lit { "diffuse_lambert" } else { "unshaded" }];
    modes.push(match material.blend {
        // Reading the scene makes Godot draw it with the transparent objects, which write no depth by default.
        Blend::Opaque => "depth_draw_always",
        Blend::Alpha | Blend::Premultiplied => "blend_premul_alpha",
        Blend::Additive => "blend_add",
        Blend::Multiply => "blend_mul",
    });
    let optional = [
        ("depth_draw_never", material.blend != Blend::Opaque),
        ("cull_front", material.cull == Cull::Front),
        ("cull_disabled", material.cull == Cull::Off),
        ("depth_test_disabled", !material.depth_test),
        ("fog_disabled", !material.fog && !has_own_fog(program)),
        ("world_vertex_coords", has_vertex),
    ];
    modes.extend(optional.into_iter().filter_map(|(mode, is_set)| is_set.then_some(mode)));
    modes
}
