//! A whole `.gdshader`.

use super::code::Code;
use super::ramp::Encoding;
use super::scene_uniforms::{SCENE_UNIFORMS, SceneUniform, Source, has_main_lamp};
use super::stages::{StageOptions, has_own_fog};
use super::uniforms::{Uniform, UniformKind};
use super::{paths, reads};
use crate::base::{Problem, Wrap, in_groups};
use crate::codegen::{Language, ShaderRequirements};
use crate::compile::Program;
use crate::document::{Blend, Cull};
use crate::export::bundle::{Bundle, BundledMaterial};
use crate::frame::Queue;
use crate::scene::PixelFormat;
use crate::wgsl::{code_tokens, expand, snake_case};
use glam::Vec3;
use heck::ToUpperCamelCase;

const HELPERS: &str = include_str!("../../../shaders/godot/helpers.gdshaderinc");

const ALPHA_ON_MOBILE: &str = "#if CURRENT_RENDERER == RENDERER_MOBILE\nrender_mode blend_premul_alpha;\n#endif\n";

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
        let of_presets = || material.presets.iter().map(|preset| &preset.overrides);
        let overrides = || objects().map(|object| &object.overrides).chain(of_presets());
        let own_values = |slot| overrides().filter_map(|own| material.own_value(own, slot)).collect();
        let code = Code::new(program, options, own_values)?;
        let scene_uniforms: Vec<_> = SCENE_UNIFORMS.iter().filter(|it| code.uses(it.name)).collect();

        let image = |index: usize| {
            let bound = material.images[index];
            (bundle.assets.image(bound.id).is_color, bound.sampling)
        };
        let of_graph = |is_of_mesh: bool| -> String {
            let uniforms = code.uniforms.iter().filter(|it| program.slots[it.slot].mesh_input.is_some() == is_of_mesh);
            let section = |(name, uniforms): (&str, Vec<&Uniform>)| {
                let declared: String = uniforms.iter().map(|uniform| uniform.declaration(program, image)).collect();
                // The inspector shows it as words, and no keyword starts with a capital.
                let heading = snake_case(name).to_upper_camel_case();
                if name.is_empty() {
                    declared
                } else {
                    format!("group_uniforms {heading};\n{declared}group_uniforms;\n")
                }
            };
            in_groups(uniforms, |uniform| &program.slots[uniform.slot].group).into_iter().map(section).collect()
        };
        let mut declared = of_graph(false);
        let of_scene = |sources: &[Source]| -> String {
            let uniforms = scene_uniforms.iter().filter(|uniform| sources.contains(&uniform.source));
            uniforms.map(|uniform| uniform.declaration(bundle, mesh_box)).collect()
        };
        let mut pictures = of_scene(&[Source::Godot]);
        if ShaderRequirements::of_schedules(program, [&program.vertex]).scene() {
            pictures = blank_in_compatibility(&pictures);
        }
        declared += &(pictures + &of_scene(&[Source::User, Source::Instance]));
        let from_model = group("mesh_material", "Give these the values of the model's own material.", &of_graph(true));
        let script_note = format!("The material's script, {}, sets these.", paths::SCENE_INPUTS.path);
        let from_script = group("scene", &script_note, &of_scene(&[Source::Script]));

        let mut title = Language::Godot.comment(&format!("{}: exported by Fogwire.", program.name));
        if let Some(mesh) = bundle.expected_mesh().filter(|_| index == 0) {
            title += &format!("\n{}", Language::Godot.comment(&mesh.note));
        }
        let modes = render_modes(program, code.has_vertex, material.queue == Queue::Late).join(", ");
        let mut heading = format!("{title}\nshader_type spatial;\nrender_mode {modes};\n");
        if program.material.blend == Blend::Alpha && !program.is_screen() {
            heading += ALPHA_ON_MOBILE;
        }
        let functions = functions(bundle, material, &code);
        let mut parts = vec![heading, declared, from_model, from_script, code.varyings, with_helpers(&functions)];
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

/// Uniforms under a heading in the inspector; nothing if there are none.
fn group(name: &str, note: &str, uniforms: &str) -> String {
    if uniforms.is_empty() {
        return String::new();
    }
    format!("// {note}\ngroup_uniforms {name};\n{uniforms}group_uniforms;\n")
}

/// The declarations of the scene's depth and colour, for a shader whose `vertex()` reads them.
fn blank_in_compatibility(declarations: &str) -> String {
    let hints = ["hint_depth_texture", "hint_screen_texture"];
    let blank = hints.into_iter().fold(declarations.to_owned(), |text, hint| text.replace(hint, "hint_default_black"));
    format!(
        "#if CURRENT_RENDERER == RENDERER_COMPATIBILITY\n\
        // It does not let vertex() read the scene, so the scene is empty.\n\
        {blank}#else\n{declarations}#endif\n"
    )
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
    text
}

fn render_modes(program: &Program, has_vertex: bool, is_late: bool) -> Vec<&'static str> {
    if program.is_screen() {
        return vec!["unshaded", "cull_disabled", "depth_test_disabled", "depth_draw_never", "fog_disabled"];
    }
    let material = program.material;
    let mut modes = vec![if material.lit { "diffuse_lambert" } else { "unshaded" }];
    let optional = [
        ("blend_premul_alpha", material.blend == Blend::Premultiplied),
        ("blend_add", material.blend == Blend::Additive),
        ("blend_mul", material.blend == Blend::Multiply),
        // Reading the scene makes Godot draw it with the transparent objects, which write no depth by default.
        ("depth_draw_always", material.blend == Blend::Opaque && is_late),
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
