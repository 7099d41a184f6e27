//! What WGSL cannot say. `wgsl::expand` keeps the parts whose name the shader uses.
#if to_linear
// The Compatibility renderer leaves colours in sRGB.
vec4 to_linear(vec4 source_value) {
	return OUTPUT_IS_SRGB ? vec4(pow(max(source_value.rgb + 0.055, 0.0) / 1.055, vec3(2.4)), source_value.a) : source_value;
}

#endif
#if to_output
// The Compatibility renderer takes colours in sRGB.
vec3 to_output(vec3 source_value) {
	return OUTPUT_IS_SRGB ? max(1.055 * pow(max(source_value, 0.0), vec3(1.0 / 2.4)) - 0.055, 0.0) : source_value;
}

#endif
#if mirrored_uv
// A uniform has no hint for mirrored repeats.
vec2 mirrored_uv(vec2 source_value) {
	return 1.0 - abs(mod(source_value, 2.0) - 1.0);
}

#endif
#if IN_COMPOSITOR
// screen_effect.gd changes this, and gives `blurred_color` the bloom of the whole picture.
const bool IN_COMPOSITOR = false;

#endif
