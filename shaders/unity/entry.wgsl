//! The bodies of the Custom Function nodes. The names in Pascal case are their slots.
struct Varyings {
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    color: vec4f,
    tangent: vec4f,
    uv2: vec2f,
    particle: vec2f,
    to_eye: vec3f,
    screen_uv: vec2f,
    front_face: f32,
    $varying_fields
}

fn UnityVertex() {
    var v: Varyings;
#if corner
    // The mesh's axes are taken as the camera's, so that it faces the camera.
    let axes = world_from_local();
    let scale = vec3f(length(axes[0].xyz), length(axes[1].xyz), length(axes[2].xyz));
    v.position = axes[3].xyz + (world_from_view() * vec4f(mirrored(PositionOS) * scale, 0.0)).xyz;
    v.normal = camera_backward();
    v.tangent = vec4f(world_from_view()[0].xyz, 1.0);
#else
    v.position = mirrored(PositionWS);
    v.normal = mirrored(NormalWS);
    v.tangent = signed_tangent(NormalWS, TangentWS, BitangentWS);
#endif
    v.uv = flipped(UV);
    v.uv2 = flipped(SecondUV);
    v.particle = age_and_random(ParticleStreams);
    v.color = VertexColor;
    v.to_eye = mirrored(_WorldSpaceCameraPos) - v.position;
    v.screen_uv = screen_uv_of(v.position);
    v.front_face = 1.0;
    $vertex_stage
    $write_interpolators
#if moves_vertices
    Position = (vec4f(mirrored(v.position), 1.0) * UNITY_MATRIX_I_M).xyz;
#endif
}

fn UnityFragment() {
    var v: Varyings;
    v.screen_uv = flipped(ScreenPosition);
#if screen
    v.position = host_scene_position(v.screen_uv);
    v.uv = v.screen_uv;
    v.uv2 = v.screen_uv;
    v.particle = vec2f(0.0);
    v.color = vec4f(1.0);
    v.front_face = 1.0;
#else
    v.position = mirrored(PositionWS);
    v.uv = flipped(UV);
    v.uv2 = flipped(SecondUV);
    v.particle = age_and_random(ParticleStreams);
    v.color = VertexColor;
    v.front_face = IsFrontFace;
#endif
#if normal_faces_camera
    v.normal = camera_backward();
    v.tangent = vec4f(world_from_view()[0].xyz, 1.0);
#else
    v.normal = mirrored(NormalWS);
    v.tangent = signed_tangent(NormalWS, TangentWS, BitangentWS);
#endif
    v.to_eye = mirrored(_WorldSpaceCameraPos) - v.position;
    $read_interpolators
    $fragment_inputs
#if lit
    let surface = $fragment_call;
#if specular_workflow
    let metallic = saturate(surface.metallic);
    BaseColor = surface.color * (1.0 - metallic);
    Specular = mix(vec3f(0.16 * surface.specular * surface.specular), surface.color, metallic);
#else
    BaseColor = surface.color;
    Metallic = saturate(surface.metallic);
#endif
    Normal = mirrored(surface.normal);
    Smoothness = 1.0 - saturate(surface.roughness);
    Emission = surface.emission;
    Occlusion = saturate(surface.occlusion);
    Alpha = surface.alpha;
#else
    let color = $fragment_call;
#if fog
    // Unity leaves fog to an unlit graph.
    let haze = FogwireFog(PositionWS);
#endif
    BaseColor = $base_color;
    Alpha = $alpha;
#endif
}
