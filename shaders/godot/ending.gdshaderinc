//! The last lines of `fragment()`, which differ between renderers. `wgsl::expand` reads `#if`, and then `%` becomes `#`.
//!
//! `PREMUL_ALPHA_FACTOR` does not compile in the Compatibility renderer.
#if alpha
%if CURRENT_RENDERER == RENDERER_MOBILE
	// It would clamp a bright colour before the blend multiplied it.
	PREMUL_ALPHA_FACTOR = ALPHA;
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
