// The scene's background, and the light around it for surfaces to take: exported by Fogwire.
shader_type sky;

uniform vec3 background : source_color;
uniform vec3 ambient : source_color;
/** The scene's panorama at several blurs, side by side. */
uniform sampler2D atlas : hint_default_black, filter_linear, repeat_disable;
/** The corner and the size of the sharp one, in UV. */
uniform vec4 sharp_tile;
/** Those of the one to show, or zero to show the background colour. */
uniform vec4 shown_tile;
uniform float scale = 1.0;
/** Its rotation about Y, from 0 to 1. */
uniform float turns;

vec3 panorama(vec4 tile, vec3 direction) {
	float around = atan(direction.z, direction.x + 1e-12) / TAU;
	vec2 place = vec2(fract(around + 0.5 + turns), acos(clamp(direction.y, -1.0, 1.0)) / PI);
	vec3 color = textureLod(atlas, tile.xy + place * tile.zw, 0.0).rgb * scale;
	return CURRENT_RENDERER == RENDERER_COMPATIBILITY ? pow(color, vec3(1.0 / 2.2)) : color;
}

void sky() {
	if (AT_CUBEMAP_PASS) {
		COLOR = ambient + panorama(sharp_tile, EYEDIR);
	} else {
		COLOR = shown_tile.z > 0.0 ? panorama(shown_tile, EYEDIR) : background;
	}
}
