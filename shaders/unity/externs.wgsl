// What Unity declares in every Shader Graph shader. A matrix is indexed by its rows.
var UNITY_MATRIX_M: mat4x4f;
var UNITY_MATRIX_I_M: mat4x4f;
var UNITY_MATRIX_V: mat4x4f;
var UNITY_MATRIX_I_V: mat4x4f;
var UNITY_MATRIX_P: mat4x4f;
var UNITY_MATRIX_VP: mat4x4f;
var UNITY_RAW_FAR_CLIP_VALUE: f32;
var SHADERGRAPH_RENDERER_BOUNDS_MIN: vec3f;
var SHADERGRAPH_RENDERER_BOUNDS_MAX: vec3f;
var SHADERGRAPH_AMBIENT_SKY: vec3f;
var _WorldSpaceCameraPos: vec3f;
var _ProjectionParams: vec4f;
var _ZBufferParams: vec4f;
var unity_OrthoParams: vec4f;
struct UnityTexture2D { tex: texture_2d<f32>, samplerstate: sampler }
struct UnityTexture3D { tex: texture_3d<f32>, samplerstate: sampler }

// From pipeline.hlsl.
fn FogwireScreenSize() -> vec2f;
fn FogwireRawSceneDepth(uv: vec2f) -> f32;
fn FogwireOpaqueColor(uv: vec2f) -> vec3f;
fn FogwireBlitColor(uv: vec2f) -> vec3f;
fn FogwireLightDirection() -> vec3f;
fn FogwireLightColor() -> vec3f;
fn FogwireShadow(position: vec3f) -> f32;
fn FogwireLampCount(near: vec3f, far: vec3f, uv: vec2f) -> u32;
fn FogwireLampData(index: u32, field: u32) -> vec4f;
fn FogwireLampShadow(index: u32, position: vec3f) -> f32;
fn FogwireAmbient() -> vec3f;
fn FogwireFog(position: vec3f) -> vec4f;
