//! Reads a scene's panorama. Only the shaders of a scene that has one reach this, through `with_environment.wgsl`.

/// Where things are in `environment_atlas`, and how the scene wants its panorama.
struct EnvironmentLight {
    // The corner and the size of each tile, in UV. Tiles 0 and 1 are the panorama, large and small. 2 to 8 are it as
    // GGX reflects it, with an alpha that doubles from 1/64 to 1, and 9 as a matte surface does. 10 and 11 are
    // tables of how metals and non-metals reflect.
    tiles: array<vec4f, 12>,
    // Over all directions.
    average: vec3f,
    // Multiplies the panorama's texels.
    scale: f32,
    // Its rotation about Y, from 0 to 1.
    turns: f32,
    // The tile to show as the background.
    background_level: u32,
}

/// Where a direction of any length is in the panorama.
fn panorama_place(direction: vec3f) -> vec2f {
    // The small numbers keep `atan2` from a zero, where it may give anything.
    let around = atan2(direction.z, direction.x + 1e-12) / 6.2831853;
    let down = atan2(length(direction.xz), direction.y + 1e-12) / 3.1415927;
    return vec2f(fract(around + 0.5 + environment_light.turns), down);
}

fn environment_tile(tile: u32, place: vec2f) -> vec4f {
    let bounds = environment_light.tiles[tile];
    return textureSampleLevel(environment_atlas, scene_sampler, bounds.xy + place * bounds.zw, 0.0);
}

/// The panorama in a direction, blurred by a GGX lobe whose alpha is from 0 to 1. At 1 it is the tile `roughest`.
fn blurred_panorama(direction: vec3f, alpha: f32, roughest: u32) -> vec3f {
    let level = select(alpha * 128.0, log2(max(alpha, 1e-6)) + 8.0, alpha > 1.0 / 64.0);
    let sharper = min(u32(level), 7u);
    let rougher = select(sharper + 1u, roughest, sharper == 7u);
    let place = panorama_place(direction);
    let light = mix(environment_tile(sharper, place), environment_tile(rougher, place), level - f32(sharper));
    return light.rgb * environment_light.scale;
}

/// The share of its surroundings that a surface reflects, with the light that bounces between its facets.
fn reflected_share(head_on: vec3f, table: vec4f) -> vec3f {
    let grazing = saturate(dot(head_on, vec3f(16.5)));
    let each_bounce = saturate(mix(head_on, vec3f(grazing), 1.0 / 21.0));
    return (head_on * table.x + grazing * table.y) / (1.0 - each_bounce * (1.0 - table.x - table.y));
}

/// The panorama's light that a surface sends toward the camera, by the split-sum approximation.
fn reflected_environment(surface: Surface, normal: vec3f, to_camera: vec3f) -> vec3f {
    let metallic = saturate(surface.metallic);
    let facing = saturate(dot(normal, to_camera));
    let in_table = (vec2f(sqrt(facing), saturate(surface.roughness)) * 31.0 + 0.5) / 32.0;
    // The shares reflected in `xy`, the lobe's lean toward the normal in `z`, and the roughness of its blur in `w`.
    let table = mix(environment_tile(11u, in_table), environment_tile(10u, in_table), metallic / mix(0.1, 1.0, metallic));
    let mirrored = reflect(-to_camera, normal);
    // Blurring by what a pixel covers keeps a curved mirror from sparkling.
    let covered = max(length(dpdx(mirrored)), length(dpdy(mirrored)));
    let alpha = max(table.w * table.w, min(0.2 * covered - 0.001, 0.25));
    let reflection = blurred_panorama(mix(mirrored, normal, table.z), alpha, 8u);
    let irradiance = environment_tile(9u, panorama_place(normal)).rgb * environment_light.scale;

    // What a non-metal's surface reflects does not reach the colour under it.
    let coat = reflected_share(vec3f(0.16 * surface.specular * surface.specular), table);
    let non_metal = coat * reflection + (1.0 - coat) * surface.color * irradiance;
    let metal = reflected_share(surface.color, table) * reflection;
    // A sun can be brighter than a picture of half floats holds.
    return min(mix(non_metal, metal, metallic), vec3f(6e4));
}
