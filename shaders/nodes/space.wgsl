//! World and object space are right-handed with Y up. In view space the camera looks along -Z. In tangent space X
//! is right in the texture, Y is up in it, and Z is the normal.

/// Applies a transform to a point, a vector, a direction or a normal, as `kind` says.
/// @continuous
fn transformed(x: vec3f, kind: f32, matrix: mat4x4f) -> vec3f {
    let axes = mat3x3f(matrix[0].xyz, matrix[1].xyz, matrix[2].xyz);
    // These cofactors are the inverse transpose but for its scale.
    let normal_axes = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    switch i32(kind) {
        case 0: { return axes * x + matrix[3].xyz; }
        case 1: { return axes * x; }
        case 2: { return node_normalize_vec3(axes * x); }
        default: { return node_normalize_vec3(normal_axes * x) * sign(dot(axes[0], normal_axes[0])); }
    }
}

/// From the object's own space to world space.
/// @title Object to World
/// @alias transform, vector transform, model matrix, local to world
/// @param x = @local_position
/// @param kind of point|vector|direction|normal  A vector is not moved; a direction or normal is also made unit length.
fn node_object_to_world(in: Inputs, x: vec3f, kind: f32) -> vec3f { return transformed(x, kind, in.world_from_local); }

/// From world space to the object's own space.
/// @title World to Object
/// @alias transform, vector transform, world to local
/// @param x = @position
/// @param kind of point|vector|direction|normal  A vector is not moved; a direction or normal is also made unit length.
fn node_world_to_object(in: Inputs, x: vec3f, kind: f32) -> vec3f { return transformed(x, kind, in.local_from_world); }

/// From view space, where the camera looks along -Z, to world space.
/// @title View to World
/// @alias transform, vector transform, camera to world, billboard
/// @param kind of point|vector  A vector is only turned, not moved.
/// @continuous
fn node_view_to_world(in: Inputs, x: vec3f, kind: f32) -> vec3f {
    return (in.world_from_view * vec4f(x, f32(kind < 0.5))).xyz;
}

/// From world space to view space, where the camera looks along -Z.
/// @title World to View
/// @alias transform, vector transform, view matrix, view position
/// @param x = @position
/// @param kind of point|vector  A vector is only turned, not moved.
/// @continuous
fn node_world_to_view(in: Inputs, x: vec3f, kind: f32) -> vec3f {
    return (vec4f(x - in.world_from_view[3].xyz * f32(kind < 0.5), 0.0) * in.world_from_view).xyz;
}

/// Where a point is seen on the screen: 0 to 1, with the origin at the top left.
/// @title World to Screen
/// @alias transform, project, clip space
fn node_world_to_screen(in: Inputs, position: vec3f) -> vec2f {
    let clip = in.clip_from_world * vec4f(position, 1.0);
    return node_divide_vec2(clip.xy, clip.ww) * vec2f(0.5, -0.5) + 0.5;
}

/// Tangent space's axes in world space, from how position and UV change between pixels.
fn tangent_frame(position: vec3f, normal: vec3f, uv: vec2f) -> mat3x3f {
    return frame_from_gradients(mat2x3f(dpdx(position), dpdy(position)), normal, mat2x2f(dpdx(uv), dpdy(uv)));
}

/// The axes of a texture that is read at `uv` on this surface.
fn texture_frame(in: Inputs, normal: vec3f, uv: vec2f) -> mat3x3f {
    let surface_dx = -dpdx(in.to_eye);
    let surface_dy = -dpdy(in.to_eye);
    return texture_frame_grad(normal, dpdx(uv), dpdy(uv), surface_dx, surface_dy, dpdx(in.uv), dpdy(in.uv));
}

/// The axes of a texture. Where its UVs cover no area, as when they are rounded, they are those of the mesh's.
/// @continuous
fn texture_frame_grad(
    normal: vec3f,
    uv_dx: vec2f,
    uv_dy: vec2f,
    surface_dx: vec3f,
    surface_dy: vec3f,
    mesh_uv_dx: vec2f,
    mesh_uv_dy: vec2f,
) -> mat3x3f {
    let has_area = abs(uv_dx.x * uv_dy.y - uv_dx.y * uv_dy.x) > 1e-5 * length(uv_dx) * length(uv_dy);
    let uv = mat2x2f(select(mesh_uv_dx, uv_dx, has_area), select(mesh_uv_dy, uv_dy, has_area));
    return frame_from_gradients(mat2x3f(surface_dx, surface_dy), normal, uv);
}

/// Each matrix has the change for a pixel to the right, and then for one down.
/// @continuous
fn frame_from_gradients(position: mat2x3f, normal: vec3f, uv: mat2x2f) -> mat3x3f {
    let winding = sign(uv[0].x * uv[1].y - uv[0].y * uv[1].x);
    let along_u = (position[0] * uv[1].y - position[1] * uv[0].y) * winding;
    let along_v = (position[1] * uv[0].x - position[0] * uv[1].x) * winding;
    // Without derivatives or UVs, any frame will do.
    let right = select(along_u, any_tangent(normal), winding == 0.0);
    let tangent = node_normalize_vec3(right - normal * dot(normal, right));
    let up = cross(normal, tangent);
    return mat3x3f(tangent, select(up, -up, dot(up, along_v) > 0.0), normal);
}

/// A unit vector at right angles to a unit normal.
fn any_tangent(normal: vec3f) -> vec3f {
    let level = select(vec3f(normal.z, 0.0, -normal.x), vec3f(1.0, 0.0, 0.0), abs(normal.y) > 0.9999);
    return node_normalize_vec3(level - normal * dot(normal, level));
}

/// From tangent space to world space: the last step from a normal map to the output's normal.
/// @title Tangent to World
/// @alias transform, tbn, apply normal
/// @param x = (0, 0, 1)
/// @param normal = @normal  The unit normal that +Z stands for.
/// @param uv  Gives the axes. Unwired, it is the UVs of the first normal map that `x` comes from, or else the mesh's.
fn node_tangent_to_world(in: Inputs, x: vec3f, normal: vec3f, uv: vec2f) -> vec3f {
    return texture_frame(in, normal, uv) * x;
}

fn tangent_to_world_grad(
    x: vec3f,
    normal: vec3f,
    uv: vec2f,
    uv_dx: vec2f,
    uv_dy: vec2f,
    surface_dx: vec3f,
    surface_dy: vec3f,
    mesh_uv_dx: vec2f,
    mesh_uv_dy: vec2f,
) -> vec3f {
    return texture_frame_grad(normal, uv_dx, uv_dy, surface_dx, surface_dy, mesh_uv_dx, mesh_uv_dy) * x;
}

/// From world space to tangent space, where X is right in the texture, Y is up in it and Z is the normal.
/// @title World to Tangent
/// @alias transform, tangent view direction
/// @param x = @view_dir
fn node_world_to_tangent(in: Inputs, x: vec3f) -> vec3f {
    return x * tangent_frame(-in.to_eye, in.normal, in.uv);
}

/// Negates Z, which converts between this right-handed space and a left-handed one such as Unity's.
/// @title Flip Z
/// @alias handedness, mirror, flip
/// @param x = @position
fn node_flip_z(x: vec3f) -> vec3f { return x * vec3f(1.0, 1.0, -1.0); }
