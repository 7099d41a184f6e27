uniform sampler2D source;
uniform vec4 region; // The part of `source` to read, in texels.
uniform vec2 size;
uniform float threshold, spread, share;
uniform bool isEncoded;

// With no `spread`, it keeps what is above the threshold. Otherwise it is a tent filter that many texels wide.
void main() {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 corner = vec2(i % 2, i / 2);
        // Counted from the top, which matters where a side is odd.
        vec2 pixel = min(floor(vec2(gl_FragCoord.x, size.y - gl_FragCoord.y)) * 2.0 + corner, region.zw - 1.0);
        if (spread == 0.0) {
            vec4 stored = texelFetch(source, ivec2(region.xy + vec2(pixel.x, region.w - 1.0 - pixel.y)), 0);
            vec3 color = clamp((isEncoded ? sRGBTransferEOTF(stored) : stored).rgb, 0.0, 65504.0);
            float peak = max(color.r, max(color.g, color.b));
            sum += color * max(peak - threshold, 0.0) / max(peak, 1e-6);
        } else {
            sum += textureLod(source, gl_FragCoord.xy / size + (corner * 2.0 - 1.0) * spread / region.zw, 0.0).rgb;
        }
    }
    gl_FragColor = vec4(sum / 4.0, share);
}
