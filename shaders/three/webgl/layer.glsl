// #if !screen
#include <logdepthbuf_pars_fragment>
// #endif
uniform sampler2D layerMap, behindMap;

void main() {
    // #if !screen
    #include <logdepthbuf_fragment>
    // #endif
    vec4 layer = texelFetch(layerMap, ivec2(gl_FragCoord.xy), 0);
    vec4 behind = sRGBTransferEOTF(texelFetch(behindMap, ivec2(gl_FragCoord.xy), 0));
    // #if multiply
    if (layer.rgb == vec3(1.0)) discard;
    gl_FragColor = vec4(behind.rgb * layer.rgb, behind.a);
    // #else
    if (layer == vec4(0.0)) discard;
    #ifdef TONE_MAPPING
    // #if alpha
    layer.rgb = toneMapping(layer.rgb / max(layer.a, 1e-4)) * layer.a;
    // #else
    layer.rgb = toneMapping(layer.rgb);
    // #endif
    #endif
    // #if additive
    gl_FragColor = layer + behind;
    // #else
    gl_FragColor = layer + behind * (1.0 - layer.a);
    // #endif
    // #endif
    #include <colorspace_fragment>
}
