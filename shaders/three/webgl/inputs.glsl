// #if surfacePosition
varying vec3 surfacePosition;
// #endif
// #if surfaceViewPosition
varying vec3 surfaceViewPosition;
// #endif
// #if surfaceNormal
// Under antialiasing a pixel's centre may lie off its triangle, where a normal would be far from any of the mesh's.
centroid varying vec3 surfaceNormal;
// #endif
// #if surfaceUv
varying vec2 surfaceUv;
// #endif
// #if surfaceUv2
varying vec2 surfaceUv2;
// #endif
// #if surfaceTangent
varying vec4 surfaceTangent;
// #endif
// #if surfaceParticle
varying vec2 surfaceParticle;
// #endif
// #if surfaceColor
varying vec4 surfaceColor;
// #endif
// #if objectMatrix
flat varying mat4 objectMatrix;
// #endif
// #if objectMatrixInverse
flat varying mat4 objectMatrixInverse;
// #endif
$declarations
// #if graphTime
uniform float graphTime;
// #endif
// #if cameraRange
uniform vec2 cameraRange;
// #endif
// #if boxCentre
uniform vec3 boxCentre, boxHalfSize;
// #endif
// #if lights
uniform vec3 mainLightDirection, mainLightColor, ambientColor;
// #endif
// #if sceneFog
uniform vec4 sceneFog;
// #endif
// #if viewport
uniform vec4 viewportRect;
// #endif
// #if screenSize
#define screenSize viewportRect.zw
// #endif
// #if screenUv
#define screenUv vec2((gl_FragCoord.x - viewportRect.x) / viewportRect.z, 1.0 - (gl_FragCoord.y - viewportRect.y) / viewportRect.w)
// #endif
// #if screenPixel
#define screenPixel gl_FragCoord.xy
// #endif
// #if cameraEye
#define cameraEye mix(vec4(cameraPosition, 1.0), vec4(viewMatrix[0].z, viewMatrix[1].z, viewMatrix[2].z, 0.0), bvec4(isOrthographic))
// #endif
// #if cameraMatrix
#define cameraMatrix transpose(mat4(mat3x4(vec4(viewMatrix[0].xyz, cameraPosition.x), vec4(viewMatrix[1].xyz, cameraPosition.y), vec4(viewMatrix[2].xyz, cameraPosition.z))))
// #endif
// #if sceneDepth|sceneColor

// From a place in the viewport, with the origin at the top left, to pixels of the render target.
vec2 pixelAt(vec2 uv) {
    return viewportRect.xy + clamp(vec2(uv.x, 1.0 - uv.y) * viewportRect.zw, vec2(0.5), viewportRect.zw - 0.5);
}
// #endif
// #if depth

uniform sampler2D depthCopy;
uniform vec4 depthTerms;

// The opaque scene's depth along the camera's axis, in world units.
float sceneDepthAtPixel(vec2 pixel) {
    float stored = texelFetch(depthCopy, ivec2(pixel), 0).x;
    #ifdef USE_REVERSED_DEPTH_BUFFER
    float nearness = stored;
    #else
    float nearness = 1.0 - stored;
    #endif
    float depth = (depthTerms.x + depthTerms.y * nearness) / (depthTerms.z + depthTerms.w * nearness);
    #ifdef USE_LOGARITHMIC_DEPTH_BUFFER
    if (!isOrthographic) depth = pow(cameraRange.y + 1.0, stored) - 1.0;
    #endif
    return nearness == 0.0 ? 1e6 : depth;
}
// #endif
// #if sceneDepth

float sceneDepth(vec2 uv) {
    return sceneDepthAtPixel(pixelAt(uv));
}
// #endif
// #if sceneColor

uniform sampler2D colorCopy;
uniform bool isEncoded;

// The linear picture so far.
vec3 sceneColor(vec2 uv) {
    vec3 stored = textureLod(colorCopy, pixelAt(uv) / vec2(textureSize(colorCopy, 0)), 0.0).rgb;
    return isEncoded ? mix(pow((stored + 0.055) / 1.055, vec3(2.4)), stored / 12.92, lessThanEqual(stored, vec3(0.04045))) : stored;
}
// #endif
// #if sceneBloom

uniform sampler2D bloomMap;

vec3 sceneBloom(vec2 uv) {
    return textureLod(bloomMap, vec2(uv.x, 1.0 - uv.y), 0.0).rgb;
}
// #endif
// #if mainLightShadow|lightShadow

// `settings` has the bias, the normal bias and the intensity.
float readShadow(sampler2DShadow map, mat4 matrix, vec3 settings, vec3 position) {
    vec4 clip = matrix * vec4(position, 1.0);
    vec3 point = clip.xyz / max(clip.w, 1e-9);
    float lit = textureLod(map, vec3(point.xy, clamp(point.z + settings.x, 0.0, 1.0)), 0.0);
    return mix(1.0, lit, point.xy == clamp(point.xy, 0.0, 1.0) ? settings.z : 0.0);
}
// #endif
// #if mainLightShadow

uniform sampler2DShadow mainShadowMap;
uniform mat4 mainShadowMatrix;
uniform vec3 mainShadow;

// How much of the main light reaches a point.
float mainLightShadow(vec3 position, vec3 normal) {
    return readShadow(mainShadowMap, mainShadowMatrix, mainShadow, position + normal * mainShadow.y);
}
// #endif
// #if lightData

uniform vec4 sceneLights[65];

vec4 lightData(float index) {
    return sceneLights[int(index)];
}
// #endif
// #if lightShadow

uniform sampler2DShadow light0ShadowMap, light1ShadowMap, light2ShadowMap, light3ShadowMap;
uniform mat4 light0ShadowMatrix, light1ShadowMatrix, light2ShadowMatrix, light3ShadowMatrix;
uniform vec3 light0Shadow, light1Shadow, light2Shadow, light3Shadow;

// How much of the light that has this shadow map reaches a point.
float lightShadow(float map, vec3 position) {
    if (map == 0.0) return readShadow(light0ShadowMap, light0ShadowMatrix, light0Shadow, position);
    if (map == 1.0) return readShadow(light1ShadowMap, light1ShadowMatrix, light1Shadow, position);
    if (map == 2.0) return readShadow(light2ShadowMap, light2ShadowMatrix, light2Shadow, position);
    if (map == 3.0) return readShadow(light3ShadowMap, light3ShadowMatrix, light3Shadow, position);
    return 1.0;
}
// #endif
