//! The vertex stage of a Bevy material. The material's `specialize` says which attributes the mesh has.
//! The lines from `#if prepass` to `#endif // prepass` are chosen before `wgsl::expand` fills in the rest.
//! Each `$spare_location` is the next one after the graph's own.
struct Vertex {
    @builtin(instance_index) instance: u32,
    $position_attribute,
#ifdef HAS_NORMAL
    $normal_attribute,
#endif // HAS_NORMAL
#ifdef HAS_UV
    $uv_attribute,
#endif // HAS_UV
#ifdef HAS_COLOR
    $color_attribute,
#endif // HAS_COLOR
#ifdef HAS_CORNER
    // An offset along the camera's right, up and backward axes.
    $corner_attribute,
#endif // HAS_CORNER
#if tangent
#ifdef HAS_TANGENT
    $tangent_attribute,
#endif // HAS_TANGENT
#endif
#if uv2
#ifdef HAS_UV2
    $uv2_attribute,
#endif // HAS_UV2
#endif
#if particle
#ifdef HAS_PARTICLE
    $particle_attribute,
#endif // HAS_PARTICLE
#endif
#ifdef SKINNED
    @location(14) joints: vec4u,
#endif // SKINNED
#ifdef SKINNED
    @location(15) weights: vec4f,
#endif // SKINNED
#ifdef MORPH_TARGETS
    @builtin(vertex_index) index: u32,
#endif // MORPH_TARGETS
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    $varying_fields
#if to_eye
    @location($eye_location) to_eye: vec3f,
#endif
#if prepass
#ifdef MOTION_VECTOR_PREPASS
    @location($spare_location) bevy_motion: vec3f,
#endif // MOTION_VECTOR_PREPASS
#endif // prepass
    @location($spare_location) @interpolate(flat) instance: u32,
#if tangent
    @location($spare_location) tangent: vec4f,
#endif
#if uv2
    @location($spare_location) uv2: vec2f,
#endif
#if particle
    @location($spare_location) particle: vec2f,
#endif
}

struct BevyPosed {
    position: vec3f,
    normal: vec3f,
}

/// A vertex in world space, after its morph targets and its skin.
fn bevy_pose(mesh: Vertex) -> BevyPosed {
    var position = mesh.position;
    var normal = vec3f(0.0);
#ifdef HAS_NORMAL
    normal = mesh.normal;
#endif // HAS_NORMAL
#ifdef MORPH_TARGETS
    let key = bevy_morph_key(mesh.instance);
    let index = mesh.index - bevy_meshes[mesh.instance].first_vertex_index;
    for (var i = 0u; i < bevy_morph::layer_count(key); i++) {
        let weight = bevy_morph::weight_at(i, key);
        if weight != 0.0 {
            position += weight * bevy_morph::morph_position(index, i, key);
            normal += weight * bevy_morph::morph_normal(index, i, key);
        }
    }
#endif // MORPH_TARGETS
    var posed = BevyPosed((object.world_from_local * vec4f(position, 1.0)).xyz, (vec4f(normal, 0.0) * object.local_from_world).xyz);
#ifdef SKINNED
    let skin = bevy_skinning::skin_model(mesh.joints, mesh.weights, mesh.instance);
    posed = BevyPosed((skin * vec4f(position, 1.0)).xyz, bevy_skinning::skin_normals(skin, normal));
#endif // SKINNED
    return posed;
}
#if prepass

/// Where that vertex was a frame ago.
fn bevy_previous_position(mesh: Vertex) -> vec3f {
    var position = mesh.position;
#ifdef MORPH_TARGETS
#ifdef HAS_PREVIOUS_MORPH
    let key = bevy_morph_key(mesh.instance);
    let index = mesh.index - bevy_meshes[mesh.instance].first_vertex_index;
    for (var i = 0u; i < bevy_morph::layer_count(key); i++) {
        position += bevy_morph::prev_weight_at(i, key) * bevy_morph::morph_position(index, i, key);
    }
#endif // HAS_PREVIOUS_MORPH
#endif // MORPH_TARGETS
    var world_from_local = bevy_mesh::get_previous_world_from_local(mesh.instance);
#ifdef SKINNED
#ifdef HAS_PREVIOUS_SKIN
    world_from_local = bevy_skinning::skin_prev_model(mesh.joints, mesh.weights, mesh.instance);
#endif // HAS_PREVIOUS_SKIN
#endif // SKINNED
    return (world_from_local * vec4f(position, 1.0)).xyz;
}
#endif // prepass

@vertex
fn vertex(mesh: Vertex) -> Varyings {
    read_bevy(mesh.instance);
    var v: Varyings;
    v.instance = mesh.instance;
    let posed = bevy_pose(mesh);
    v.position = posed.position;
#if prepass
#ifdef MOTION_VECTOR_PREPASS
    v.bevy_motion = posed.position - bevy_previous_position(mesh);
#endif // MOTION_VECTOR_PREPASS
#endif // prepass
    v.normal = view.world_from_view[2].xyz;
    v.color = vec4f(1.0);
#ifdef HAS_NORMAL
    v.normal = posed.normal;
#endif // HAS_NORMAL
#ifdef HAS_UV
    v.uv = mesh.uv;
#endif // HAS_UV
#ifdef HAS_COLOR
    v.color = mesh.color;
#endif // HAS_COLOR
#ifdef HAS_CORNER
    let axes = object.world_from_local;
    let scale = vec3f(length(axes[0].xyz), length(axes[1].xyz), length(axes[2].xyz));
    v.position += (view.world_from_view * vec4f(mesh.corner * scale, 0.0)).xyz;
#endif // HAS_CORNER
#if tangent
    v.tangent = vec4f(object.world_from_local[0].xyz, 1.0);
#ifdef HAS_TANGENT
    var tangent_axes = object.world_from_local;
#ifdef SKINNED
    tangent_axes = bevy_skinning::skin_model(mesh.joints, mesh.weights, mesh.instance);
#endif // SKINNED
    // A transform that mirrors the mesh turns its bitangent round.
    v.tangent = vec4f((tangent_axes * vec4f(mesh.tangent.xyz, 0.0)).xyz, mesh.tangent.w * sign(determinant(tangent_axes)));
#ifdef HAS_CORNER
    v.tangent = vec4f((view.world_from_view * vec4f(mesh.tangent.xyz, 0.0)).xyz, 1.0);
#endif // HAS_CORNER
#endif // HAS_TANGENT
#endif
#if uv2
    v.uv2 = v.uv;
#ifdef HAS_UV2
    v.uv2 = mesh.uv2;
#endif // HAS_UV2
#endif
#if particle
#ifdef HAS_PARTICLE
    v.particle = mesh.particle;
#endif // HAS_PARTICLE
#endif
#if vertex_pixel
    v.clip = pixel_of(v.position);
#endif
#if vertex_to_eye
    v.to_eye = view.world_from_view[3].xyz - v.position;
#endif
    $vertex_stage
#if to_eye
    v.to_eye = view.world_from_view[3].xyz - v.position;
#endif
    v.clip = view.clip_from_world * vec4f(v.position, 1.0);
    return v;
}
