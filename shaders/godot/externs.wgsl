//! What Godot gives every shader, and the functions of `helpers.gdshaderinc`.
var TIME: f32;
var CLIP_SPACE_FAR: f32;

@builtin var VERTEX: vec3f;
@builtin var POSITION: vec4f;
@builtin var NORMAL: vec3f;
@builtin var TANGENT: vec3f;
@builtin var BINORMAL: vec3f;
@builtin var UV: vec2f;
@builtin var UV2: vec2f;
@builtin var COLOR: vec4f;
@builtin var CUSTOM0: vec4f;
@builtin var CUSTOM1: vec4f;
@builtin var INSTANCE_CUSTOM: vec4f;
@builtin var INSTANCE_ID: i32;
@builtin var VIEW: vec3f;
@builtin var FRONT_FACING: bool;
@builtin var SCREEN_UV: vec2f;
@builtin var VIEWPORT_SIZE: vec2f;
@builtin var CAMERA_POSITION_WORLD: vec3f;
@builtin var MODEL_MATRIX: mat4x4f;
@builtin var VIEW_MATRIX: mat4x4f;
@builtin var INV_VIEW_MATRIX: mat4x4f;
@builtin var PROJECTION_MATRIX: mat4x4f;
@builtin var INV_PROJECTION_MATRIX: mat4x4f;

@builtin var ALBEDO: vec3f;
@builtin var ALPHA: f32;
@builtin var METALLIC: f32;
@builtin var ROUGHNESS: f32;
@builtin var SPECULAR: f32;
@builtin var EMISSION: vec3f;
@builtin var AO: f32;
@builtin var FOG: vec4f;

fn inverse(matrix: mat4x4f) -> mat4x4f;

fn to_linear(source_value: vec4f) -> vec4f;
fn to_output(source_value: vec3f) -> vec3f;
fn mirrored_uv(source_value: vec2f) -> vec2f;
var IN_COMPOSITOR: bool;
