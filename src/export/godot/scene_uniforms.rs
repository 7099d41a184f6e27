//! The uniforms that hold the scene rather than the graph's parameters.

use crate::codegen::Language;
use crate::export::bundle::Bundle;
use crate::scene::{Light, Scene};
use glam::Vec3;

pub const LIGHT_VOLUME: &str = "light_volume";
pub const BACK_FACES: &str = "draws_back_faces";

/// Who gives a uniform its value.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Godot,
    /// `scene_inputs.gd`.
    Script,
    /// That script, for each mesh.
    Instance,
    User,
}

pub struct SceneUniform {
    pub name: &'static str,
    pub source: Source,
    wgsl_type: &'static str,
    godot_type: &'static str,
    hints: &'static str,
    doc: &'static str,
}

const fn uniform(
    source: Source,
    name: &'static str,
    (wgsl_type, godot_type): (&'static str, &'static str),
    hints: &'static str,
    doc: &'static str,
) -> SceneUniform {
    SceneUniform { name, source, wgsl_type, godot_type, hints, doc }
}

const BOOL: (&str, &str) = ("bool", "bool");
const FLOAT: (&str, &str) = ("f32", "float");
const VEC2: (&str, &str) = ("vec2f", "vec2");
const VEC3: (&str, &str) = ("vec3f", "vec3");
const VEC4: (&str, &str) = ("vec4f", "vec4");
const MAT4: (&str, &str) = ("mat4x4f", "mat4");
const TEXTURE: (&str, &str) = ("texture_2d<f32>", "sampler2D");
const VOLUME: (&str, &str) = ("texture_3d<f32>", "sampler3D");
const SCRIPT_TEXTURE: &str = "hint_default_black, filter_nearest, repeat_disable";

#[rustfmt::skip]
pub static SCENE_UNIFORMS: [SceneUniform; 25] = {
    use Source::{Godot, Instance, Script, User};
    [
        uniform(Godot, "opaque_depth", TEXTURE, "hint_depth_texture, filter_nearest, repeat_disable", ""),
        uniform(Godot, "opaque_color", TEXTURE, "hint_screen_texture, filter_linear, repeat_disable", ""),
        uniform(Godot, "blurred_color", TEXTURE, "hint_screen_texture, filter_linear_mipmap, repeat_disable", ""),
        uniform(Instance, "mesh_min", VEC3, "", "The low corner of the mesh's box, in its own space."),
        uniform(Instance, "mesh_max", VEC3, "", "Its high corner."),
        uniform(User, "bloom_threshold", FLOAT, "", "The brightness above which light blooms."),
        uniform(User, LIGHT_VOLUME, VOLUME, "filter_linear, repeat_disable", "Baked light: X across, Z down, and height through the layers."),
        uniform(User, "light_volume_min", VEC3, "", "The low corner of the baked box, in world space."),
        uniform(User, "light_volume_max", VEC3, "", "Its high corner."),
        uniform(Script, "main_light_direction", VEC3, "", "Unit vector toward the main light."),
        uniform(Script, "main_light_color", VEC3, "", "Its linear colour times its energy."),
        uniform(Script, "main_light_position", VEC4, "", "A lamp's position and range. A sun has a range of 0."),
        uniform(Script, "main_light_cone", VEC2, "", "Cosines of a spot's outer and inner angles."),
        uniform(Script, "ambient_light_color", VEC3, "", "The light that comes from everywhere, in linear RGB."),
        uniform(Script, "distance_fog", VEC4, "", "The fog's linear colour, and its density."),
        uniform(Script, "sun_depth", TEXTURE, SCRIPT_TEXTURE, "The sun's shadow map, from shadow_map.gd."),
        uniform(Script, "sun_from_world", MAT4, "", "To that map's UV and nearness."),
        uniform(Script, "sun_texel", FLOAT, "", "The world size of its texels; 0 for no shadows."),
        uniform(Script, "light_list", TEXTURE, SCRIPT_TEXTURE, "A row for each light, from light_list.gd."),
        uniform(Script, "light_count", FLOAT, "", "How many rows are in use."),
        uniform(Script, "spot_depth_1", TEXTURE, SCRIPT_TEXTURE, "The shadow map of the first spot that has one."),
        uniform(Script, "spot_depth_2", TEXTURE, SCRIPT_TEXTURE, "That of the second."),
        uniform(Script, "spot_depth_3", TEXTURE, SCRIPT_TEXTURE, "That of the third."),
        uniform(Script, "is_hdr_viewport", BOOL, "", "Whether the viewport has Use HDR 2D."),
        uniform(Script, BACK_FACES, BOOL, "", "Set on the next pass, which draws the back faces first."),
    ]
};

impl SceneUniform {
    /// As the printer takes it.
    pub fn as_extern(&self) -> String {
        let scope = if self.source == Source::Instance { "@builtin " } else { "" };
        format!("{scope}var {}: {};\n", self.name, self.wgsl_type)
    }

    /// Its default is what it is in the graph's scene, on a mesh with this box.
    pub fn declaration(&self, bundle: &Bundle, mesh_box: [Vec3; 2]) -> String {
        let doc = if self.doc.is_empty() { String::new() } else { format!("/** {} */\n", self.doc) };
        let scope = if self.source == Source::Instance { "instance " } else { "" };
        let hints = if self.hints.is_empty() { String::new() } else { format!(" : {}", self.hints) };
        let default = self.default(bundle, mesh_box).map(|value| format!(" = {}", Language::Godot.literal(&value)));
        format!("{doc}{scope}uniform {} {}{hints}{};\n", self.godot_type, self.name, default.unwrap_or_default())
    }

    fn default(&self, bundle: &Bundle, [low, high]: [Vec3; 2]) -> Option<Vec<f32>> {
        let scene = &bundle.scene;
        let panorama = bundle.environment.as_ref().map_or(Vec3::ZERO, |environment| environment.uniform.average);
        let light = scene.shader_lights()[0];
        let vector = |vector: Vec3| vector.to_array().to_vec();
        let with = |vector: Vec3, w: f32| vector.extend(w).to_array().to_vec();
        Some(match self.name {
            "mesh_min" => vector(low),
            "mesh_max" => vector(high),
            "bloom_threshold" => vec![scene.bloom_threshold],
            "light_volume_min" => vector(scene.light_box().0),
            "light_volume_max" => vector(scene.light_box().1),
            "main_light_direction" => vector(-light.direction()),
            "main_light_color" => vector(light.color()),
            "main_light_position" => with(light.position()?, light.range()),
            "main_light_cone" => light.cone().to_vec(),
            "ambient_light_color" => vector(scene.ambient + panorama),
            "distance_fog" => with(scene.fog?.color, scene.fog?.density),
            _ => return None,
        })
    }
}

/// Whether the main light is a point or a spot.
pub fn has_main_lamp(scene: &Scene) -> bool {
    !matches!(scene.shader_lights()[0], Light::Sun { .. })
}
