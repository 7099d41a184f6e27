// builtin:vertical_fog, written by hand for speed.gd to time the export against.
shader_type spatial;
render_mode unshaded, depth_draw_never;

uniform sampler2D depth_texture : hint_depth_texture, filter_nearest;
uniform vec4 color : source_color = vec4(1.0, 1.0, 1.0, 0.5);
uniform float threshold : hint_range(0.0, 4.0) = 1.0;

void fragment() {
	float raw = texture(depth_texture, SCREEN_UV).r;
	vec4 point = INV_PROJECTION_MATRIX * vec4(SCREEN_UV * 2.0 - 1.0, mix(CLIP_SPACE_FAR, 1.0, raw), 1.0);
	float t = clamp((-point.z / point.w + VERTEX.z) * threshold, 0.0, 1.0);
	ALBEDO = color.rgb;
	ALPHA = color.a * t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
}
