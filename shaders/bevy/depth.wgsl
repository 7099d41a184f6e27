// Stretches a camera's depth over the copy that the material's vertex shader reads.

import bevy_pbr::prepass::utils::prepass_depth;
import bevy_pbr::render::mesh_view_bindings::view;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = vec2f(vec2u(index % 2u, index / 2u)) * 2.0;
    return Varyings(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

@fragment
fn fragment(v: Varyings) -> @location(0) vec4f {
    return vec4f(prepass_depth(vec4f(view.viewport.xy + v.uv * view.viewport.zw, 0.0, 1.0), 0u));
}
