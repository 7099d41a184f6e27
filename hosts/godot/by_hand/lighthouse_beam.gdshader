// builtin:lighthouse_beam, written by hand for speed.gd to time the export against.
shader_type spatial;
render_mode unshaded, blend_add, cull_disabled, depth_draw_never;

uniform vec4 color : source_color;
uniform float brightness;
uniform sampler2D edge : source_color, filter_linear, repeat_disable;
uniform float fade_in;
uniform float flare;
uniform float mist;
uniform sampler2D length_fade_image : filter_linear_mipmap_anisotropic, repeat_disable;

const uvec3 STRIDES = uvec3(2654435761u, 2246822519u, 3266489917u);

vec4 hashed(uvec4 keys) {
	return vec4(ivec4((keys ^ (keys >> uvec4(15u))) * (keys | uvec4(1u)))) * (1.0 / 4294967296.0);
}

float noise(vec3 point) {
	vec3 cell = floor(point);
	vec3 t = point - cell;
	vec3 ease = t * t * (3.0 - 2.0 * t);
	uvec3 key = uvec3(ivec3(cell)) * STRIDES;
	uvec4 keys = uvec4(key.x + key.y + key.z + 1759714724u) + uvec4(0u, 2654435761u, 2246822519u, 606290984u);
	vec4 face = mix(hashed(keys), hashed(keys + STRIDES.z), ease.z);
	vec2 side = mix(face.xy, face.zw, ease.y);
	return mix(side.x, side.y, ease.x) + 0.5;
}

void fragment() {
	float aimed = dot(normalize(MODEL_MATRIX[1].xyz), mat3(INV_VIEW_MATRIX) * VIEW) * 0.9 + 0.1;
	aimed *= aimed;
	aimed *= aimed;
	vec3 point = ((INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz + TIME * vec3(-2.5, -0.4, 0.8)) * 0.11;
	float sum = 0.0;
	float weight = 1.0;
	for (int octave = 0; octave < 3; octave++) {
		sum += noise(point) * weight;
		point = point * 2.0 + vec3(17.31, 5.73, 11.57);
		weight *= 0.5;
	}
	float shaft = textureLod(edge, vec2(abs(dot(VIEW, normalize(NORMAL))), 0.5), 0.0).r;
	float reach = texture(length_fade_image, UV).r * smoothstep(0.0, fade_in, UV.y);
	ALBEDO = color.rgb * brightness * exp(aimed * flare);
	ALPHA = clamp(shaft * reach * mix(1.0, smoothstep(0.15, 0.7, sum / 1.75), mist), 0.0, 1.0);
}
