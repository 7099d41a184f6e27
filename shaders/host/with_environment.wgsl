//! Replaces the host's functions of the same names, in a scene that has an environment. Other scenes pay nothing for it.

/// The light that comes from everywhere, with the panorama's average.
fn input_ambient(v: Varyings) -> vec3f { return lights.ambient + environment_light.average; }

/// The light from a direction, blurred by a roughness.
fn host_environment(direction: vec3f, roughness: f32, ambient: vec3f) -> vec3f {
    return lights.ambient + blurred_panorama(direction, saturate(roughness * roughness), 9u);
}

/// The light from all around that a surface sends toward the camera.
fn shade_surroundings(surface: Surface, normal: vec3f, to_camera: vec3f, albedo: vec3f) -> vec3f {
    return lights.ambient * albedo + reflected_environment(surface, normal, to_camera);
}
