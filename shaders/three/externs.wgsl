// What the module gives a graph's shader. Under WebGPURenderer each variable is an argument, from `node/inputs.js`.
// Under WebGLRenderer it is a uniform or a varying of `webgl/inputs.glsl`.
var surfacePosition: vec3f;
var surfaceViewPosition: vec3f;
var surfaceNormal: vec3f;
var surfaceUv: vec2f;
var surfaceUv2: vec2f;
var surfaceTangent: vec4f;
var surfaceParticle: vec2f;
var surfaceColor: vec4f;
var isFrontFace: bool;
var screenUv: vec2f;
var screenPixel: vec2f;
var screenSize: vec2f;
var graphTime: f32;
var cameraMatrix: mat4x4f;
// The camera's position with a W of 1, or under an orthographic lens its backward axis with a W of 0.
var cameraEye: vec4f;
var viewMatrix: mat4x4f;
var projectionMatrix: mat4x4f;
var cameraRange: vec2f;
var objectMatrix: mat4x4f;
var objectMatrixInverse: mat4x4f;
var boxCentre: vec3f;
var boxHalfSize: vec3f;
var mainLightDirection: vec3f;
var mainLightColor: vec3f;
var ambientColor: vec3f;
var sceneFog: vec4f;
// A constant, which is false until the app sets a gradient or a curve.
var hasOwnGradients: bool;
fn sceneDepthAtPixel(pixel: vec2f) -> f32;
fn sceneDepth(uv: vec2f) -> f32;
fn sceneColor(uv: vec2f) -> vec3f;
fn sceneBloom(uv: vec2f) -> vec3f;
fn lightData(index: f32) -> vec4f;
fn lightShadow(map: f32, position: vec3f) -> f32;
fn mainLightShadow(position: vec3f, normal: vec3f) -> f32;
