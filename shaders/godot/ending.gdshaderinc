//! The last lines of `fragment()`, which differ between renderers. `wgsl::expand` reads `#if`, and then `%` becomes `#`.
//!
//! `PREMUL_ALPHA_FACTOR` does not compile in the Compatibility renderer.
#if alpha
%if CURRENT_RENDERER == RENDERER_MOBILE
	// It would clamp a bright colour before the blend multiplied it.
	PREMUL_ALPHA_FACTOR = ALPHA;
#if unlit_march
%elif CURRENT_RENDERER == RENDERER_COMPATIBILITY
	// It blends in sRGB and holds colours to 1, so bright, thin light is made thicker. That is exact over middle grey.
	vec3 source_value = to_linear(vec4(ALBEDO, 1.0)).rgb;
	vec3 behind = to_output(min(source_value, 0.18));
	ALBEDO = to_output(mix(min(source_value, 0.18), source_value, ALPHA)) - behind;
	source_value = ALBEDO / (1.0 - behind);
	ALPHA = clamp(max(max(source_value.r, source_value.g), source_value.b), ALPHA, 1.0);
	ALBEDO = behind + ALBEDO / max(ALPHA, 0.0001);
#endif
%endif
#endif
#if multiply
%if CURRENT_RENDERER == RENDERER_MOBILE
	// It halves what a shader gives, unless the viewport is HDR.
	PREMUL_ALPHA_FACTOR = is_hdr_viewport ? 1.0 : 2.0;
%endif
#endif
#if scaled_past_fog
%if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	FOG = vec4(0.0);
%else
	// Godot's fog would add its own colour to this light. Scaling the light up before the fog and down after it
	// leaves only the fading. The Mobile renderer holds the scaled light in half floats.
#if additive
	PREMUL_ALPHA_FACTOR = 1.0 / 1024.0;
#else
	PREMUL_ALPHA_FACTOR = max(ALPHA, 1.0 / 1024.0);
#endif
	ALBEDO = min(ALBEDO, CURRENT_RENDERER == RENDERER_MOBILE ? 63.0 : 65504.0) / PREMUL_ALPHA_FACTOR;
%endif
#endif
}
