// #if screen
// Any plane around the origin covers the screen.
void main() {
    gl_Position = vec4(sign(position.xy), 0.5, 1.0);
    // #if objectMatrix
    objectMatrix = mat4(1.0);
    // #endif
    // #if objectMatrixInverse
    objectMatrixInverse = mat4(1.0);
    // #endif
}
// #else
#include <common>
#include <batching_pars_vertex>
#include <morphtarget_pars_vertex>
#include <skinning_pars_vertex>
#include <logdepthbuf_pars_vertex>
#include <clipping_planes_pars_vertex>
// #if fog
#include <fog_pars_vertex>
// #endif
// #if lit
#include <normal_pars_vertex>
#include <shadowmap_pars_vertex>
varying vec3 vViewPosition;
// #endif
// #if surfaceUv|surfaceUv2
uniform float flipsV;
// #endif
// #if surfaceUv2
attribute vec2 uv1;
uniform bool hasUv1;
// #endif
// #if surfaceTangent
attribute vec4 tangent;
uniform bool hasTangent;
// #endif
// #if surfaceParticle
attribute vec2 particle;
uniform bool hasParticle;
// #endif
// #if surfaceColor
attribute vec4 color;
uniform bool hasColor;
// #endif
// #if corner
attribute vec3 corner;
uniform bool hasCorner;
// #endif
$functions

void main() {
    #include <morphinstance_vertex>
    #include <batching_vertex>
    #include <skinbase_vertex>
    #include <begin_vertex>
    #include <morphtarget_vertex>
    #include <skinning_vertex>
    #include <project_vertex>
    // #if world
    mat4 worldFromLocal = modelMatrix;
    #ifdef USE_INSTANCING
    worldFromLocal *= instanceMatrix;
    #endif
    #ifdef USE_BATCHING
    worldFromLocal *= batchingMatrix;
    #endif
    vec4 worldPosition = worldFromLocal * vec4(transformed, 1.0);
    // #endif
    // #if corner
    // Slices, billboards and particles have an offset along the camera's axes.
    vec3 scale = vec3(length(worldFromLocal[0].xyz), length(worldFromLocal[1].xyz), length(worldFromLocal[2].xyz));
    vec3 spread = hasCorner ? corner * scale : vec3(0.0);
    mvPosition.xyz += spread;
    worldPosition.xyz += spread * mat3(viewMatrix);
    // #endif
    // #if surfaceNormal|lit
    #include <beginnormal_vertex>
    #include <morphnormal_vertex>
    #include <skinnormal_vertex>
    #include <defaultnormal_vertex>
    // A vertex without a normal faces the camera.
    if (normal == vec3(0.0)) transformedNormal = vec3(0.0, 0.0, 1.0);
    // #endif
    // #if surfaceNormal
    surfaceNormal = transformedNormal * mat3(viewMatrix);
    #ifdef FLIP_SIDED
    if (normal != vec3(0.0)) surfaceNormal = -surfaceNormal;
    #endif
    // #endif
    // #if surfacePosition
    surfacePosition = worldPosition.xyz;
    // #endif
    // #if surfaceViewPosition
    surfaceViewPosition = mvPosition.xyz;
    // #endif
    // #if surfaceUv
    surfaceUv = vec2(uv.x, mix(uv.y, 1.0 - uv.y, flipsV));
    // #endif
    // #if surfaceUv2
    surfaceUv2 = hasUv1 ? uv1 : uv;
    surfaceUv2.y = mix(surfaceUv2.y, 1.0 - surfaceUv2.y, flipsV);
    // #endif
    // #if surfaceTangent
    vec4 ownTangent = vec4(tangent.xyz, 0.0);
    #ifdef USE_SKINNING
    ownTangent = skinMatrix * ownTangent;
    #endif
    // A transform that mirrors the mesh turns its bitangent round.
    surfaceTangent = vec4((worldFromLocal * ownTangent).xyz, hasTangent ? tangent.w * sign(determinant(worldFromLocal)) : 0.0);
    // #if corner
    if (hasCorner && hasTangent) surfaceTangent = vec4(tangent.xyz * mat3(viewMatrix), 1.0);
    // #endif
    // #endif
    // #if surfaceParticle
    surfaceParticle = hasParticle ? particle : vec2(0.0);
    // #endif
    // #if surfaceColor
    surfaceColor = hasColor ? color : vec4(1.0);
    #ifdef USE_INSTANCING_COLOR
    surfaceColor.rgb *= instanceColor;
    #endif
    #ifdef USE_BATCHING_COLOR
    surfaceColor *= getBatchingColor(getIndirectIndex(gl_DrawID));
    #endif
    // #endif
    // #if objectMatrix
    objectMatrix = worldFromLocal;
    // #endif
    // #if objectMatrixInverse
    objectMatrixInverse = inverse(worldFromLocal);
    // #endif
    $vertex_results
    // #if offset
    worldPosition.xyz += offset;
    mvPosition.xyz += mat3(viewMatrix) * offset;
    // #if surfacePosition
    surfacePosition = worldPosition.xyz;
    // #endif
    // #if surfaceViewPosition
    surfaceViewPosition = mvPosition.xyz;
    // #endif
    // #endif
    // #if offset|corner
    gl_Position = projectionMatrix * mvPosition;
    // #endif
    #include <logdepthbuf_vertex>
    #include <clipping_planes_vertex>
    // #if fog
    #include <fog_vertex>
    // #endif
    // #if lit
    #include <normal_vertex>
    #include <shadowmap_vertex>
    vViewPosition = -mvPosition.xyz;
    // #endif
}
// #endif
