//! Replaces the bindings of `shaders/host`, and what reads them, with Bevy's. `wgsl::expand` fills this in.

/// The camera and the frame.
struct View {
    clip_from_world: mat4x4f,
    view_from_clip: mat4x4f,
    world_from_view: mat4x4f,
    size: vec2f,
    time: f32,
    sky_depth: f32,
}

var<private> view: View;
var<private> object: Object;
var<private> bevy_instance: u32;
/// In the render target, which may be larger than the camera's viewport.
var<private> bevy_pixel: vec4f;
/// Under MSAA a surface is shaded once for each sample, since one depth for a whole pixel would fringe edges.
var<private> depth_sample: u32;

/// Fills in `view` and `object`. Bevy's depth is reversed, and 0 at the sky.
fn read_bevy(instance: u32) {
    bevy_instance = instance;
    view = View(
        bevy_view.clip_from_world,
        bevy_view.view_from_clip,
        bevy_view.world_from_view,
        bevy_view.viewport.zw,
        bevy_globals.time,
        0.0,
    );
#if reduced
#ifdef SMALL_TARGET
    view.size = bevy_target_size();
#endif // SMALL_TARGET
#endif
#if screen
    object.world_from_local = mat4x4f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0);
    object.local_from_world = object.world_from_local;
#else
    object.world_from_local = bevy_mesh::get_world_from_local(instance);
    object.local_from_world = bevy_mesh::get_local_from_world(instance);
#endif
#if bounds
    let axes = object.world_from_local;
    let half_size = 0.5 * (bevy_settings.bounds_max - bevy_settings.bounds_min);
    let centre = (axes * vec4f(bevy_settings.bounds_min + half_size, 1.0)).xyz;
    let reach = mat3x3f(abs(axes[0].xyz), abs(axes[1].xyz), abs(axes[2].xyz)) * half_size;
    object.bounds_min = centre - reach;
    object.bounds_max = centre + reach;
#endif
}

/// In pixels, whatever the size of the target.
fn picture_size() -> vec2f { return bevy_view.viewport.zw; }

/// Of the small target. The resolution is in 65536ths, so that the Rust finds the same size.
fn bevy_target_size() -> vec2f { return vec2f(max((vec2u(picture_size()) * $resolution_u + 32768u) / 65536u, vec2u(1u))); }

fn is_orthographic() -> bool {
    var found = view.view_from_clip[2].w == 0.0;
#ifdef VIEW_PROJECTION_PERSPECTIVE
    found = false;
#endif // VIEW_PROJECTION_PERSPECTIVE
    return found;
}

/// What Bevy's functions for morph targets take to find a mesh's.
fn bevy_morph_key(instance: u32) -> u32 {
#if wesl
    return bevy_meshes[instance].morph_descriptor_index;
#else
    return instance;
#endif
}

fn bevy_previous_clip_from_world() -> mat4x4f {
#if wesl
    return bevy_previous_view.unjittered_clip_from_world;
#else
    return bevy_previous_view.clip_from_world;
#endif
}

/// A white matte surface shows this share of Bevy's ambient light.
const BEVY_AMBIENT_SHARE = 0.4524;

#if vertex_lights
/// The first directional light is the main one.
fn input_light_direction(v: Varyings) -> vec3f { return bevy_lights_copy.direction; }

/// What the main light makes of a white matte surface that faces it, after exposure.
fn input_light_color(v: Varyings) -> vec3f { return bevy_lights_copy.color; }

/// What the light that comes from everywhere makes of a white matte surface, after exposure.
fn input_ambient(v: Varyings) -> vec3f { return bevy_lights_copy.ambient * BEVY_AMBIENT_SHARE; }

/// The distance fog's colour, and in `w` its extinction per world unit if it is exponential.
fn input_fog(v: Varyings) -> vec4f { return bevy_lights_copy.fog; }
#else
/// The first directional light is the main one.
fn input_light_direction(v: Varyings) -> vec3f {
#if prepass
    return vec3f(0.0, 1.0, 0.0);
#else
    let has_sun = bevy_lights.n_directional_lights > 0u;
    return select(vec3f(0.0, 1.0, 0.0), bevy_lights.directional_lights[0].direction_to_light, has_sun);
#endif
}

/// What the main light makes of a white matte surface that faces it, after exposure.
fn input_light_color(v: Varyings) -> vec3f {
#if prepass
    return vec3f(0.0);
#else
    let has_sun = bevy_lights.n_directional_lights > 0u;
    return select(vec3f(0.0), bevy_lights.directional_lights[0].color.rgb * (bevy_view.exposure / 3.14159265), has_sun);
#endif
}

/// What the light that comes from everywhere makes of a white matte surface, after exposure.
fn input_ambient(v: Varyings) -> vec3f {
#if prepass
    return vec3f(0.0);
#else
    return bevy_lights.ambient_color.rgb * (bevy_view.exposure * BEVY_AMBIENT_SHARE);
#endif
}

/// The distance fog's colour, and in `w` its extinction per world unit if it is exponential.
fn input_fog(v: Varyings) -> vec4f {
    var found = vec4f(0.0);
#ifdef DISTANCE_FOG
    found = vec4f(bevy_fog.base_color.rgb, bevy_fog.be.x * f32(bevy_fog.mode == bevy_types::FOG_MODE_EXPONENTIAL));
#endif // DISTANCE_FOG
    return found;
}
#endif

/// The baked light at a world position.
fn host_baked_light(position: vec3f) -> vec3f {
    let low = bevy_settings.light_volume_min;
    let uvw = (position - low) / (bevy_settings.light_volume_max - low);
    return textureSampleLevel(bevy_light_volume, bevy_light_volume_sampler, uvw.xzy, 0.0).rgb;
}

fn host_shadow(position: vec3f, normal: vec3f) -> f32 {
#if prepass
    return 1.0;
#else
    return bevy_sun_shadow(0u, position, normal);
#endif
}

#if prepass
fn host_light_count(on_ray: vec3f) -> u32 { return 0u; }

fn host_light(index: u32) -> Light { return Light(); }

fn host_light_shadow(index: u32, position: vec3f, normal: vec3f) -> f32 { return 1.0; }
#else
fn bevy_sun_shadow(index: u32, position: vec3f, normal: vec3f) -> f32 {
    let flags = bevy_lights.directional_lights[index].flags;
    if index >= bevy_lights.n_directional_lights || (flags & bevy_types::DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) == 0u {
        return 1.0;
    }
    let point = vec4f(position, 1.0);
    return bevy_shadows::fetch_directional_shadow(index, point, normal, (bevy_view.view_from_world * point).z, bevy_pixel.xy);
}

/// The point and spot lights in the clusters along this pixel's ray, nearest first.
var<private> bevy_lamps: array<u32, 16>;
var<private> bevy_lamp_count: u32;
var<private> bevy_has_lamps: bool;

fn bevy_add_lamp(id: u32) {
    var place = 0u;
    while place < bevy_lamp_count && bevy_lamps[place] != id {
        place++;
    }
    if place == bevy_lamp_count && place < 16u {
        bevy_lamps[place] = id;
        bevy_lamp_count++;
    }
}

/// The directional lights come first.
fn host_light_count(on_ray: vec3f) -> u32 {
    if !bevy_has_lamps {
        bevy_has_lamps = true;
        let grid = bevy_lights.cluster_dimensions;
        // Clusters divide the picture, which is larger than a reduced target.
        let pixel = pixel_of(on_ray).xy / view.size * picture_size();
        let column = vec2u(max(pixel * bevy_lights.cluster_factors.xy, vec2f(0.0)));
        for (var slice = 0u; slice < grid.z; slice++) {
            let cluster = bevy_clusters::fragment_cluster_index(vec3u(min(column, grid.xy - 1u), slice), grid);
            let ranges = bevy_clusters::unpack_clusterable_object_index_ranges(cluster);
#if wesl
            let end = ranges.first_rect_light_index_offset;
#else
            let end = ranges.first_reflection_probe_index_offset;
#endif
            for (var at = ranges.first_point_light_index_offset; at < end; at++) {
                bevy_add_lamp(bevy_clusters::get_clusterable_object_id(at));
            }
        }
    }
    return bevy_lights.n_directional_lights + bevy_lamp_count;
}

/// Its colour is what it makes of a white matte surface, after exposure.
fn host_light(index: u32) -> Light {
    var light = Light();
    light.range = 1.0;
    light.cone = vec2f(-2.0, -1.0);
    if index < bevy_lights.n_directional_lights {
        light.direction = -bevy_lights.directional_lights[index].direction_to_light;
        light.color = bevy_lights.directional_lights[index].color.rgb;
    } else {
        let lamp = bevy_scene::clustered_lights.data[bevy_lamps[index - bevy_lights.n_directional_lights]];
        light.position = lamp.position_radius.xyz;
        light.local = 1.0;
        light.range = inverseSqrt(lamp.color_inverse_square_range.w);
        light.color = lamp.color_inverse_square_range.rgb;
        if (lamp.flags & bevy_types::POINT_LIGHT_FLAGS_SPOT_LIGHT_BIT) != 0u {
            // The direction's X and Z, and the scale and offset that take the cone's cosines to 0 and 1.
            let spot = lamp.light_custom_data;
            let rise = sqrt(max(1.0 - dot(spot.xy, spot.xy), 0.0));
            let points_down = (lamp.flags & bevy_types::POINT_LIGHT_FLAGS_SPOT_LIGHT_Y_NEGATIVE) != 0u;
            light.direction = vec3f(spot.x, select(rise, -rise, points_down), spot.y);
            light.cone = (vec2f(0.0, 1.0) - spot.w) / spot.z;
        }
    }
    light.color *= bevy_view.exposure / 3.14159265;
    return light;
}

fn host_light_shadow(index: u32, position: vec3f, normal: vec3f) -> f32 {
    if index < bevy_lights.n_directional_lights {
        return bevy_sun_shadow(index, position, normal);
    }
    let id = bevy_lamps[index - bevy_lights.n_directional_lights];
    let lamp = bevy_scene::clustered_lights.data[id];
    if (lamp.flags & bevy_types::POINT_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) == 0u {
        return 1.0;
    }
    if (lamp.flags & bevy_types::POINT_LIGHT_FLAGS_SPOT_LIGHT_BIT) == 0u {
        return bevy_shadows::fetch_point_shadow(id, vec4f(position, 1.0), normal, bevy_pixel.xy);
    }
    return bevy_shadows::fetch_spot_shadow(id, vec4f(position, 1.0), normal, lamp.shadow_map_near_z, bevy_pixel.xy);
}
#endif

fn target_pixel(screen_uv: vec2f) -> vec2f {
    return bevy_view.viewport.xy + clamp(screen_uv * picture_size(), vec2f(0.5), picture_size() - 0.5);
}

#if vertex_depth
/// From a copy of the depth prepass, which is as large as the largest camera's viewport.
fn raw_scene_depth(pixel: vec2i) -> f32 {
    let scale = vec2f(textureDimensions(bevy_depth_copy)) / picture_size();
    return textureLoad(bevy_depth_copy, vec2i((vec2f(pixel) + 0.5) * scale), 0).x;
}
#else
/// From the depth prepass, which the material's plugin gives every 3D camera.
fn raw_scene_depth(pixel: vec2i) -> f32 {
    var depth = 0.0;
#ifdef DEPTH_PREPASS
    depth = bevy_prepass::prepass_depth(vec4f(bevy_view.viewport.xy + vec2f(pixel), 0.0, 1.0), depth_sample);
#endif // DEPTH_PREPASS
    return depth;
}
#endif

/// Under MSAA a screen graph runs for each sample of the depth, since one depth for a whole pixel would fringe edges.
fn bevy_depth_samples() -> u32 {
    var count = 1u;
#if reads_depth
#ifdef MULTISAMPLED
#ifdef DEPTH_PREPASS
    count = textureNumSamples(bevy_scene::depth_prepass_texture);
#endif // DEPTH_PREPASS
#endif // MULTISAMPLED
#endif
    return count;
}

#if screen
/// The linear picture at a screen position.
fn host_scene_color(screen_uv: vec2f) -> vec3f { return textureSampleLevel(bevy_picture, bevy_linear, screen_uv, 0.0).rgb; }

/// The picture's blurred bright parts at a screen position.
fn host_bloom(screen_uv: vec2f) -> vec3f { return textureSampleLevel(bevy_bloom, bevy_linear, screen_uv, 0.0).rgb; }
#else
/// From the copy of the opaque scene that Bevy makes for transmission.
fn host_scene_color(screen_uv: vec2f) -> vec3f {
    let uv = target_pixel(screen_uv) / vec2f(textureDimensions(bevy_scene::view_transmission_texture));
    return textureSampleLevel(bevy_scene::view_transmission_texture, bevy_scene::view_transmission_sampler, uv, 0.0).rgb;
}
#endif

/// Bevy's own lighting.
fn shade(surface: Surface, position: vec3f) -> vec3f {
    let unit = surface.normal * inverseSqrt(max(dot(surface.normal, surface.normal), 1e-12));
    var pbr = bevy_material::pbr_input_new();
    pbr.material.base_color = vec4f(surface.color, 1.0);
    pbr.material.emissive = vec4f(surface.emission, 0.0);
    pbr.material.metallic = saturate(surface.metallic);
    pbr.material.perceptual_roughness = surface.roughness;
    pbr.material.reflectance = vec3f(surface.specular);
    pbr.diffuse_occlusion = vec3f(saturate(surface.occlusion));
    pbr.frag_coord = bevy_pixel;
    pbr.world_position = vec4f(position, 1.0);
    pbr.world_normal = unit;
    pbr.N = pbr.world_normal;
    pbr.V = toward_camera(position);
    pbr.is_orthographic = is_orthographic();
    pbr.flags = bevy_meshes[bevy_instance].flags;
    return bevy_shading::apply_pbr_lighting(pbr).rgb;
}

/// Distance fog, tone mapping and dithering, as the camera asks for them.
fn finish(surface_color: vec4f, position: vec3f) -> vec4f {
    var color = surface_color;
#if fog
#ifdef DISTANCE_FOG
    var settings = bevy_fog;
#if additive
    // Added light fades to nothing, not to the fog's colour.
    settings.base_color = vec4f(vec3f(0.0), settings.base_color.a);
    settings.directional_light_color = vec4f(0.0);
#endif
#if multiply
    // A tint fades to white.
    settings.base_color = vec4f(vec3f(1.0), settings.base_color.a);
    settings.directional_light_color = vec4f(0.0);
#endif
#if premultiplied
    settings.base_color *= vec4f(color.aaa, 1.0);
    settings.directional_light_color *= vec4f(color.aaa, 1.0);
#endif
    color = bevy_shading::apply_fog(settings, color, position, bevy_view.world_position, bevy_pixel.xy);
#endif // DISTANCE_FOG
#endif
#if additive
    // `AlphaMode::Add` is premultiplied blending, and leaves it to the shader to premultiply and give an alpha of 0.
    color = vec4f(color.rgb * color.a, 0.0);
#endif
#if multiply
    // A tint is not light, so it is not tone-mapped.
    color = vec4f(color.rgb * color.a, color.a);
#else
#if surface
#ifdef TONEMAP_IN_SHADER
    color = bevy_tonemapping::tone_mapping(color, bevy_view.color_grading);
#if covers
#ifdef DEBAND_DITHER
    let encoded = pow(max(color.rgb, vec3f(0.0)), vec3f(1.0 / 2.2)) + bevy_tonemapping::screen_space_dither(bevy_pixel.xy);
    color = vec4f(pow(max(encoded, vec3f(0.0)), vec3f(2.2)), color.a);
#endif // DEBAND_DITHER
#endif
#endif // TONEMAP_IN_SHADER
#endif
#endif
    return color;
}
