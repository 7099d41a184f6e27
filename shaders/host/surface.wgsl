//! The entry points of a surface graph. `wgsl::expand` fills this in.
struct Vertex {
    $position_attribute,
#if normal
    $normal_attribute,
#endif
#if uv
    $uv_attribute,
#endif
#if color
    $color_attribute,
#endif
#if corner
    // An offset along the camera's right, up and backward axes. With a zero normal, the vertex faces the camera.
    $corner_attribute,
#endif
#if tangent
    $tangent_attribute,
#endif
#if uv2
    $uv2_attribute,
#endif
#if particle
    $particle_attribute,
#endif
#if draw_order
    @builtin(instance_index) draw: u32,
    @builtin(vertex_index) number: u32,
#endif
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
#if normal
    @location(1) normal: vec3f,
#endif
#if uv
    @location(2) uv: vec2f,
#endif
#if color
    @location(3) color: vec4f,
#endif
    $varying_fields
#if to_eye
    @location($eye_location) to_eye: vec3f,
#endif
#if tangent
    @location(13) tangent: vec4f,
#endif
#if uv2
    @location(14) uv2: vec2f,
#endif
#if particle
    @location(15) particle: vec2f,
#endif
#if draw_order
    @location(16) @interpolate(flat) order: vec2u,
#endif
}

@vertex
fn vs_main(vertex: Vertex) -> Varyings {
    var v: Varyings;
    v.position = (object.world_from_local * vec4f(vertex.position, 1.0)).xyz;
#if corner
    let axes = object.world_from_local;
    let scale = vec3f(length(axes[0].xyz), length(axes[1].xyz), length(axes[2].xyz));
    v.position += (view.world_from_view * vec4f(vertex.corner * scale, 0.0)).xyz;
#endif
#if normal
    v.normal = (vec4f(vertex.normal, 0.0) * object.local_from_world).xyz;
#if corner
    v.normal = select(v.normal, view.world_from_view[2].xyz, all(vertex.normal == vec3f(0.0)));
#endif
#endif
#if uv
    v.uv = vertex.uv;
#endif
#if color
    v.color = vertex.color;
#endif
#if tangent
    // A transform that mirrors the mesh turns its bitangent round.
    let side = vertex.tangent.w * sign(determinant(object.world_from_local));
    v.tangent = vec4f((object.world_from_local * vec4f(vertex.tangent.xyz, 0.0)).xyz, side);
#if corner
    let facing = vec4f((view.world_from_view * vec4f(vertex.tangent.xyz, 0.0)).xyz, 1.0);
    v.tangent = select(facing, v.tangent, all(vertex.corner == vec3f(0.0)));
#endif
#endif
#if uv2
    v.uv2 = vertex.uv2;
#endif
#if particle
    v.particle = vertex.particle;
#endif
#if draw_order
    v.order = vec2u(vertex.draw, vertex.number);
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

@fragment
#if front_face
fn fs_main(v: Varyings, @builtin(front_facing) front: bool$sample_index) -> @location(0) vec4f {
    is_front_face = front;
#else
fn fs_main(v: Varyings$sample_index) -> @location(0) vec4f {
#endif
#if sample_index
    depth_sample = index;
#endif
    $fragment_inputs
    $fragment_color
#if fragment_output
    return $fragment_output;
#else
    return color;
#endif
}
