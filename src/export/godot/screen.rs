//! What runs over the whole picture: screen graphs, their bloom, and tone mapping.

use super::code::EXTERNS;
use super::paths;
use super::resource::{Properties, ResourceFile};
use crate::codegen::{Language, PrintOptions, print};
use crate::export::bundle::Bundle;
use crate::frame::COARSEST_BLOOM_HEIGHT;
use crate::scene::Scene;
use crate::wgsl::{expand, float_literal};

const TONE_MAP: &str = "
fn fragment() {
    ALBEDO = tone_map(textureSampleLevel(picture, source_sampler, SCREEN_UV, 0.0).rgb);
}";

/// A `CompositorEffect` that runs a material.
pub fn effect(material: &str, file: &mut ResourceFile) -> Properties {
    Properties::default().with("script", file.external("Script", paths::SCREEN_EFFECT.path)).with("material", material)
}

/// The text of a script, with the renderer's own bloom passes where it has a place for them.
pub fn script_text(bundle: &Bundle, script: &paths::Script) -> String {
    if script.path != paths::SCREEN_EFFECT.path {
        return script.text.to_owned();
    }
    let externs = "var VIEWPORT_SIZE: vec2f; var source: texture_2d<f32>; var bloom_threshold: f32;";
    let aliases = [
        ("settings.size", "vec2u(VIEWPORT_SIZE)"),
        ("settings.bloom_threshold", "bloom_threshold"),
        ("source", "source"),
    ];
    let bloom = print_post(bundle, "", Language::Glsl, &["bright", "shrink", "grow"], externs, &aliases);
    let height = COARSEST_BLOOM_HEIGHT.to_string();
    let template = script.text.replace("int(\"$coarsest_height\")", &height);
    expand(&template, |_| false, &[("bloom", &bloom.replace("    ", "\t"))])
}

/// A screen shader with the scene's tone mapping, which none of Godot's is the same as.
pub fn tone_map_shader(bundle: &Bundle) -> String {
    let Scene { tone_map, exposure, .. } = bundle.scene;
    let externs = format!("{EXTERNS}\nvar picture: texture_2d<f32>; var exposure: f32; var mode: u32;");
    let aliases = [("settings.mode", "mode"), ("settings.exposure", "exposure")];
    format!(
        "// The scene's tone mapping: exported by Fogwire.\n\
        shader_type spatial;\n\
        render_mode unshaded;\n\n\
        uniform sampler2D picture : hint_screen_texture, filter_nearest;\n\
        uniform float exposure = {};\n\n\
        const uint mode = {}u;\n\n{}",
        float_literal(exposure),
        tone_map as u32,
        print_post(bundle, TONE_MAP, Language::Godot, &["fragment"], &externs, &aliases),
    )
}

fn print_post(
    bundle: &Bundle,
    more: &str,
    language: Language,
    roots: &[&str],
    externs: &str,
    aliases: &[(&str, &str)],
) -> String {
    let source = &bundle.post_shader.as_ref().expect("the bundle has the scenery").text;
    let aliases: Vec<_> = aliases.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    let options = PrintOptions { externs, aliases: &aliases, ..PrintOptions::new(language, roots) };
    print(&format!("{source}{more}"), &options).expect("the renderer's passes can be printed").text()
}
