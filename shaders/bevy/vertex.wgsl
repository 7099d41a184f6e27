//! The vertex stage of a Bevy material. The material's `specialize` says which attributes the mesh has.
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
    @location(14) @interpolate(flat) instance: u32,
}

@vertex
fn vertex(mesh: Vertex) -> Varyings {
    read_bevy(mesh.instance);
    var v: Varyings;
    v.instance = mesh.instance;
    v.position = (object.world_from_local * vec4f(mesh.position, 1.0)).xyz;
    v.normal = view.world_from_view[2].xyz;
    v.color = vec4f(1.0);
#ifdef HAS_NORMAL
    v.normal = (vec4f(mesh.normal, 0.0) * object.local_from_world).xyz;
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
