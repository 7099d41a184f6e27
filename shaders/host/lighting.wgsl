//! The lighting of lit graphs: Lambert diffuse and GGX highlights. A white light of 1 shows a matte surface's colour.

/// What a lit graph says about a point on its surface.
struct Surface {
    color: vec3f,
    alpha: f32,
    // Of the side that is seen.
    normal: vec3f,
    metallic: f32,
    roughness: f32,
    specular: f32,
    emission: vec3f,
    occlusion: f32,
}

struct IncomingLight {
    // Toward the light.
    direction: vec3f,
    color: vec3f,
}

/// A local light falls off with the square of the distance, and eases to nothing at its range and its cone's edge.
fn light_at(light: Light, position: vec3f) -> IncomingLight {
    let offset = light.position - position;
    let squared = max(dot(offset, offset), 0.01);
    let direction = offset * inverseSqrt(squared);
    let reach = squared / (light.range * light.range);
    let window = saturate(1.0 - reach * reach);
    let cone = saturate((dot(-direction, light.direction) - light.cone.x) / (light.cone.y - light.cone.x));
    let is_local = light.local > 0.0;
    return IncomingLight(
        select(-light.direction, direction, is_local),
        light.color * select(1.0, window * window * cone * cone / squared, is_local),
    );
}

/// Where a point is in a spot's shadow map of this many texels a side: its UV, and its distance along the spot's axis.
fn seen_by_spot(light: Light, position: vec3f, normal: vec3f, texels: f32) -> vec3f {
    // The map reaches at most 80 degrees from the axis.
    let cosine = max(light.cone.x, 0.17365);
    let width = 2.0 * sqrt((1.0 - cosine) * (1.0 + cosine)) / cosine;
    let level = vec3f(-light.direction.z, 0.0, light.direction.x);
    let right = normalize(select(level, vec3f(1.0, 0.0, 0.0), dot(level, level) < 1e-7));
    // Looking from just off the surface keeps it from shadowing itself.
    let away = position - light.position;
    let lifted = away + (normal * 2.0 * length(away) - away) * (width / texels);
    let depth = max(dot(lifted, light.direction), 1e-9);
    let across = vec2f(dot(lifted, right), dot(lifted, cross(light.direction, right)));
    return vec3f(across / (width * depth) + 0.5, depth);
}

/// The light from all around that a surface sends toward the camera.
fn shade_surroundings(surface: Surface, normal: vec3f, to_camera: vec3f, albedo: vec3f) -> vec3f {
    return lights.ambient * albedo;
}

/// The light that a surface sends toward the camera.
fn shade(surface: Surface, position: vec3f) -> vec3f {
    let normal = surface.normal * inverseSqrt(max(dot(surface.normal, surface.normal), 1e-12));
    let to_camera = toward_camera(position);
    let metallic = saturate(surface.metallic);
    let diffuse = surface.color * (1.0 - metallic);
    let head_on = mix(vec3f(0.16 * surface.specular * surface.specular), surface.color, metallic);
    // A surface that reflects nothing head-on is matte at every angle.
    let grazing = saturate(dot(head_on, vec3f(16.5)));
    let roughness = clamp(surface.roughness, 0.05, 1.0);
    let width = roughness * roughness;
    let facing = max(dot(normal, to_camera), 1e-4);

    let indirect = shade_surroundings(surface, normal, to_camera, diffuse + head_on);
    var color = surface.emission + indirect * saturate(surface.occlusion);
    for (var i = 0u; i < lights.count; i++) {
        let light = light_at(lights.list[i], position);
        let slant = saturate(dot(normal, light.direction));
        let sum = light.direction + to_camera;
        let halfway = sum * inverseSqrt(max(dot(sum, sum), 1e-12));
        let aligned = saturate(dot(normal, halfway));
        let peak = width / (1.0 - aligned * aligned + aligned * aligned * width * width);
        let visibility = 0.5 / max(mix(2.0 * slant * facing, slant + facing, width), 1e-4);
        let away = 1.0 - saturate(dot(halfway, to_camera));
        let fresnel = mix(head_on, vec3f(grazing), away * away * away * away * away);
        let shadow = host_light_shadow(i, position, normal);
        color += (diffuse + peak * peak * visibility * fresnel) * light.color * slant * shadow;
    }
    return color;
}
