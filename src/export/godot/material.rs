//! A `ShaderMaterial`: its shader, its values and its place in the order of drawing.

use super::paths;
use super::resource::{Properties, ResourceFile, color, number};
use super::scene_uniforms::{BACK_FACES, LIGHT_VOLUME};
use super::shader::Shader;
use super::uniforms::{UniformKind, discrete_literal};
use crate::base::Value;
use crate::document::Blend;
use crate::export::bundle::{Bundle, ImageId, Overrides};
use crate::frame::Queue;

/// The `order` that Godot's priorities have room for, either side of 0.
pub const MAX_ORDER: i32 = 60;

const SHADOW_ONLY: &str = "\
// Casts the mesh's shadow, and draws nothing.
shader_type spatial;
render_mode unshaded, cull_disabled;

void vertex() {
\tVERTEX *= float(IN_SHADOW_PASS);
}
";

/// With an object's or a preset's own values, if any are given. What they refer to is added to `file`.
pub fn material(
    bundle: &Bundle,
    shader: &Shader,
    overrides: Option<&Overrides>,
    file: &mut ResourceFile,
) -> Properties {
    let shader_file = file.external("Shader", &shader.path);
    let mut values = Vec::new();
    for uniform in &shader.uniforms {
        let default = &shader.program().slots[uniform.slot].value;
        let value = overrides.and_then(|own| shader.material.own_value(own, uniform.slot)).unwrap_or(default);
        let written = match (uniform.kind, value) {
            _ if let Some(kind) = shader.program().slots[uniform.slot].discrete => discrete_literal(kind, value),
            (UniformKind::Number, Value::Color(linear)) => color(*linear),
            (UniformKind::Number, _) => number(value.components()),
            (UniformKind::Ramp(ramp), _) => ramp.texture(value, file),
            (UniformKind::Image(index), _) => {
                let own = overrides.and_then(|own| own.images.iter().find(|own| own.index == index));
                image(bundle, own.unwrap_or(&shader.material.images[index]).id, file)
            }
        };
        values.push((uniform.name.as_str(), written));
    }
    if let Some(volume) = bundle.light_volume.filter(|_| shader.has(LIGHT_VOLUME)) {
        values.push((LIGHT_VOLUME, image(bundle, volume, file)));
    }

    let pass = |priority: i32| {
        let mut properties = Properties::default().with("render_priority", priority).with("shader", &shader_file);
        for (name, value) in &values {
            properties.set(&format!("shader_parameter/{name}"), value);
        }
        properties
    };
    let priority = priority(shader);
    let mut properties = pass(priority);
    let mut next_pass = needs_shadow_pass(shader).then(|| shadow_pass(file));
    if shader.has(BACK_FACES) {
        // At the same priority, Godot would draw the two passes in either order.
        let mut back_faces = pass(priority - 1).with(&format!("shader_parameter/{BACK_FACES}"), true);
        if let Some(last) = next_pass {
            back_faces.set("next_pass", last);
        }
        next_pass = Some(file.sub_resource("ShaderMaterial", back_faces));
    }
    if let Some(next_pass) = next_pass {
        properties.set("next_pass", next_pass);
    }
    if shader.needs_script() {
        properties.set("script", file.external("Script", paths::SCENE_INPUTS.path));
    }
    properties
}

/// Godot draws an opaque graph that reads the scene or ignores depth as transparent, and so without a shadow.
/// A plain pass can cast it, if the graph keeps the mesh's shape.
fn needs_shadow_pass(shader: &Shader) -> bool {
    let program = shader.program();
    let is_late = shader.material.queue == Queue::Late || !program.material.depth_test;
    let keeps_shape = program.outputs.offset.is_none() && !program.discards();
    program.material.blend == Blend::Opaque && !program.is_screen() && is_late && keeps_shape
}

fn shadow_pass(file: &mut ResourceFile) -> String {
    let shader = file.sub_resource("Shader", Properties::default().with("code", format!("\"{SHADOW_ONLY}\"")));
    file.sub_resource("ShaderMaterial", Properties::default().with("shader", shader))
}

pub fn image(bundle: &Bundle, id: ImageId, file: &mut ResourceFile) -> String {
    let asset = bundle.assets.image(id);
    file.external(if asset.is_volume { "Texture3D" } else { "Texture2D" }, &paths::of_asset(&asset.name, "dds"))
}

fn priority(shader: &Shader) -> i32 {
    let material = shader.program().material;
    let order = material.order.clamp(-MAX_ORDER, MAX_ORDER);
    match shader.material.queue {
        // On a quad it reads the opaque scene alone, so it must not cover the transparent objects.
        Queue::Screen => i8::MIN.into(),
        Queue::Opaque if material.depth_test => order,
        // Godot draws these among the transparent objects, of which they must be the first.
        _ if material.blend == Blend::Opaque => (order - 100).clamp(-126, -MAX_ORDER - 2),
        _ => order,
    }
}
