//! What the material's group holds besides the graph's parameters and images. `wgsl::expand` fills this in.
#if surface
#if gradients
// Whether the material has a gradient or a curve other than the default.
#ifdef OWN_GRADIENTS
const BEVY_OWN_GRADIENTS = true;
#endif // OWN_GRADIENTS
#ifndef OWN_GRADIENTS
const BEVY_OWN_GRADIENTS = false;
#endif // OWN_GRADIENTS

#endif
#endif
#if settings
// The boxes of the mesh, in its own space, and of the baked light.
struct BevySettings {
    bounds_min: vec3f,
    bounds_max: vec3f,
    light_volume_min: vec3f,
    light_volume_max: vec3f,
}

$group @binding($settings_binding) var<uniform> bevy_settings: BevySettings;
#endif
#if vertex_lights
// A copy, since Bevy binds its own to fragment shaders only. Colours are after exposure.
struct BevyLights {
    direction: vec3f,
    color: vec3f,
    ambient: vec3f,
    fog: vec4f,
}

$group @binding($lights_binding) var<uniform> bevy_lights_copy: BevyLights;
#endif
#if vertex_depth
$group @binding($depth_binding) var bevy_depth_copy: texture_2d<f32>;
#endif
#if reads_picture
$group @binding($sampler_binding) var bevy_linear: sampler;
$group @binding($picture_binding) var bevy_picture: texture_2d<f32>;
#endif
#if bloom
$group @binding($bloom_binding) var bevy_bloom: texture_2d<f32>;
#endif
