@tool
extends RefCounted
## Runs the fragment() of a screen graph's shader over a texture, as the GLSL that it nearly is.
## Exported by Fogwire.

const VERTEX_SOURCE := """#version 450
void main() {
	gl_Position = vec4(vec2(gl_VertexIndex % 2, gl_VertexIndex / 2) * 4.0 - 1.0, 0.0, 1.0);
}
"""
const BUILT_IN_UNIFORMS := """
uniform mat4 VIEW_MATRIX;
uniform mat4 INV_VIEW_MATRIX;
uniform mat4 PROJECTION_MATRIX;
uniform mat4 INV_PROJECTION_MATRIX;
uniform vec3 CAMERA_POSITION_WORLD;
uniform vec2 VIEWPORT_SIZE;
uniform float TIME;
uniform float OUTPUT_SCALE;
"""
const FRAGMENT_SOURCE := """#version 450
%s
const float PI = 3.14159265358979, TAU = 6.28318530717959, E = 2.71828182845905;
const float CLIP_SPACE_FAR = 0.0;
const bool OUTPUT_IS_SRGB = false;
#define FRAGCOORD gl_FragCoord
#define SCREEN_UV (gl_FragCoord.xy / VIEWPORT_SIZE)
vec4 POSITION;
vec2 UV;
vec3 ALBEDO;
float ALPHA = 1.0;
%s
layout(location = 0) out vec4 OUTPUT_COLOR;
void main() {
	fragment();
	OUTPUT_COLOR = vec4(ALBEDO * OUTPUT_SCALE, ALPHA);
}
"""
## Each uniform has room for a matrix.
const FLOATS_PER_UNIFORM := 16

## For each uniform's name, its type and hints.
var uniforms: Dictionary[String, String] = {}

var _device := RenderingServer.get_rendering_device()
var _blends: bool
var _shader: RID
var _buffer: RID
var _pipelines: Dictionary[int, RID] = {}
var _samplers: Dictionary[String, RID] = {}


func _init(code: String, blends := false) -> void:
	_blends = blends
	var uniform_line := RegEx.create_from_string(r"(?m)^uniform (\w+) (\w+)([^;=]*)[^;]*;")
	var other_line := RegEx.create_from_string(
		r"(?m)^(shader_type|render_mode|group_uniforms)\b[^;]*;"
	)
	var members := ""
	var samplers := ""
	for found in uniform_line.search_all(BUILT_IN_UNIFORMS + code):
		var declared := [found.get_string(1), found.get_string(2)]
		var hints := found.get_string(1) + found.get_string(3)
		if hints.begins_with("sampler"):
			samplers += "layout(binding = %d) uniform %s %s;\n" % ([uniforms.size() + 1] + declared)
			_samplers[found.get_string(2)] = _create_sampler(hints)
		else:
			var offset := uniforms.size() * FLOATS_PER_UNIFORM * 4
			members += "layout(offset = %d) %s %s;\n" % ([offset] + declared)
		uniforms[found.get_string(2)] = hints
	var declarations := (
		"layout(std140, binding = 0) uniform UNIFORMS {\n%s};\n%s" % [members, samplers]
	)
	var functions := other_line.sub(uniform_line.sub(code, "", true), "", true)
	functions = functions.replace("IN_COMPOSITOR = false", "IN_COMPOSITOR = true")

	var source := RDShaderSource.new()
	source.source_vertex = VERTEX_SOURCE
	source.source_fragment = FRAGMENT_SOURCE % [declarations, functions]
	_shader = _device.shader_create_from_spirv(_device.shader_compile_spirv_from_source(source))
	_buffer = _device.uniform_buffer_create((uniforms.size() + 1) * FLOATS_PER_UNIFORM * 4)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for rid: RID in _samplers.values() + [_shader, _buffer]:
			if rid.is_valid():
				_device.free_rid(rid)


## `values` has a value for each uniform; for a sampler, a texture of the RenderingDevice.
func draw(target: RID, values: Dictionary) -> void:
	if not _shader.is_valid():
		return
	var format := _device.texture_get_format(target)
	var all_values := values.merged({"VIEWPORT_SIZE": Vector2(format.width, format.height)})
	var bindings: Array[RDUniform] = [
		_binding(RenderingDevice.UNIFORM_TYPE_UNIFORM_BUFFER, 0, [_buffer])
	]
	var floats := PackedFloat32Array()
	for name in uniforms:
		var index := floats.size() / FLOATS_PER_UNIFORM
		if _samplers.has(name):
			var type := RenderingDevice.UNIFORM_TYPE_SAMPLER_WITH_TEXTURE
			bindings.append(_binding(type, index + 1, [_samplers[name], all_values[name]]))
		elif uniforms[name].begins_with("int") or uniforms[name].begins_with("bool"):
			var bits := PackedInt32Array([int(all_values[name])]).to_byte_array()
			floats.append_array(bits.to_float32_array())
		else:
			floats.append_array(_floats_of(all_values.get(name)))
		floats.resize((index + 1) * FLOATS_PER_UNIFORM)
	_device.buffer_update(_buffer, 0, floats.size() * 4, floats.to_byte_array())

	var framebuffer := FramebufferCacheRD.get_cache_multipass([target], [], 1)
	var pipeline := _pipeline_for(_device.framebuffer_get_format(framebuffer))
	var uniform_set := UniformSetCacheRD.get_cache(_shader, 0, bindings)
	var list := _device.draw_list_begin(framebuffer)
	_device.draw_list_bind_render_pipeline(list, pipeline)
	_device.draw_list_bind_uniform_set(list, uniform_set, 0)
	_device.draw_list_draw(list, false, 1, 3)
	_device.draw_list_end()


func _floats_of(value: Variant) -> PackedFloat32Array:
	match typeof(value):
		TYPE_FLOAT, TYPE_INT:
			return PackedFloat32Array([value])
		TYPE_VECTOR2:
			return PackedFloat32Array([value.x, value.y])
		TYPE_VECTOR3:
			return PackedFloat32Array([value.x, value.y, value.z])
		TYPE_VECTOR4, TYPE_COLOR:
			return PackedFloat32Array([value[0], value[1], value[2], value[3]])
		TYPE_PROJECTION:
			return (
				_floats_of(value.x)
				+ _floats_of(value.y)
				+ _floats_of(value.z)
				+ _floats_of(value.w)
			)
	return PackedFloat32Array()


func _binding(type: RenderingDevice.UniformType, index: int, rids: Array[RID]) -> RDUniform:
	var binding := RDUniform.new()
	binding.uniform_type = type
	binding.binding = index
	for rid in rids:
		binding.add_id(rid)
	return binding


func _create_sampler(hints: String) -> RID:
	var state := RDSamplerState.new()
	if "filter_nearest" not in hints:
		state.mag_filter = RenderingDevice.SAMPLER_FILTER_LINEAR
		state.min_filter = RenderingDevice.SAMPLER_FILTER_LINEAR
		state.mip_filter = RenderingDevice.SAMPLER_FILTER_LINEAR
	if "repeat_enable" in hints:
		state.repeat_u = RenderingDevice.SAMPLER_REPEAT_MODE_REPEAT
		state.repeat_v = RenderingDevice.SAMPLER_REPEAT_MODE_REPEAT
	return _device.sampler_create(state)


func _pipeline_for(format: int) -> RID:
	if not _pipelines.has(format):
		var attachment := RDPipelineColorBlendStateAttachment.new()
		if _blends:
			attachment.set_as_mix()
		var blend := RDPipelineColorBlendState.new()
		blend.attachments = [attachment]
		_pipelines[format] = _device.render_pipeline_create(
			_shader,
			format,
			RenderingDevice.INVALID_FORMAT_ID,
			RenderingDevice.RENDER_PRIMITIVE_TRIANGLES,
			RDPipelineRasterizationState.new(),
			RDPipelineMultisampleState.new(),
			RDPipelineDepthStencilState.new(),
			blend
		)
	return _pipelines[format]
