//! What a G-buffer holds of a surface. Adapters allow a pass 32 bytes for a pixel, so there are two passes.
//!
//! Positions and UVs keep every bit, since a graph may round them.

struct SurfaceTexels {
    @location(0) first: vec4u,
    @location(1) second: vec4u,
}

/// `item` is counted from 1.
fn pack_common_inputs(v: Varyings, item: u32) -> SurfaceTexels {
    let normal = vec4f(normalize(v.normal), f32(is_front_face));
    return SurfaceTexels(
        vec4u(bitcast<vec3u>(v.position), pack2x16snorm(normal.xy)),
        vec4u(bitcast<vec2u>(v.uv), pack2x16snorm(normal.zw), item),
    );
}

fn pack_other_inputs(v: Varyings) -> SurfaceTexels {
    return SurfaceTexels(
        vec4u(pack2x16float(v.color.rg), pack2x16float(v.color.ba), bitcast<vec2u>(v.particle)),
        vec4u(bitcast<vec2u>(v.uv2), pack2x16float(v.tangent.xy), pack2x16float(v.tangent.zw)),
    );
}

/// All but `clip` and `to_eye`.
fn unpack_inputs(common_inputs: SurfaceTexels, other_inputs: SurfaceTexels) -> Varyings {
    let normal = vec4f(unpack2x16snorm(common_inputs.first.w), unpack2x16snorm(common_inputs.second.z));
    is_front_face = normal.w != 0.0;
    var v: Varyings;
    v.position = bitcast<vec3f>(common_inputs.first.xyz);
    v.normal = normal.xyz;
    v.uv = bitcast<vec2f>(common_inputs.second.xy);
    v.color = vec4f(unpack2x16float(other_inputs.first.x), unpack2x16float(other_inputs.first.y));
    v.particle = bitcast<vec2f>(other_inputs.first.zw);
    v.uv2 = bitcast<vec2f>(other_inputs.second.xy);
    v.tangent = vec4f(unpack2x16float(other_inputs.second.z), unpack2x16float(other_inputs.second.w));
    return v;
}
