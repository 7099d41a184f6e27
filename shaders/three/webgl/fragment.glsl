// #if !lit
#include <common>
// #if !screen
#include <logdepthbuf_pars_fragment>
#include <clipping_planes_pars_fragment>
// #endif
// #if fog
#include <fog_pars_fragment>
// #endif
// #endif
// #if projectionMatrix
uniform mat4 projectionMatrix;
// #endif
// #if isFrontFace
// three draws back faces by reversing the winding.
#ifdef FLIP_SIDED
#define isFrontFace (!gl_FrontFacing)
#else
#define isFrontFace gl_FrontFacing
#endif
// #endif
$functions

void writeColor(vec4 color) {
    gl_FragColor = color;
    #include <tonemapping_fragment>
    #include <colorspace_fragment>
    // #if fog
    // #if additive
    vec3 fogColor = vec3(0.0); // Added light fades to nothing.
    // #endif
    // #if multiply
    vec3 fogColor = vec3(1.0); // A tint fades to white.
    // #endif
    // #if premultiplied
    #ifdef USE_FOG
    vec3 fogColor = fogColor * color.a;
    #endif
    // #endif
    #include <fog_fragment>
    // #endif
    // #if alpha|additive|multiply
    gl_FragColor.rgb *= color.a;
    // #endif
}
// #if !lit

void main() {
    // #if !screen
    #include <clipping_planes_fragment>
    #include <logdepthbuf_fragment>
    // #endif
    writeColor(graphFragment());
}
// #endif
