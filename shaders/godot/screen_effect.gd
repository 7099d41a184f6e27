@tool
extends CompositorEffect
## Runs a screen graph's material over the whole picture, transparent objects included, before
## tone mapping. Exported by Fogwire.

const ScreenPass := preload("screen_pass.gd")
const CONTEXT := &"fogwire"
const COPY := """
uniform sampler2D source : filter_nearest;
void fragment() {
	ALBEDO = texelFetch(source, ivec2(FRAGCOORD.xy), 0).rgb;
}
"""
const BLOOM := """
uniform sampler2D source : filter_linear;
uniform float bloom_threshold;
$bloom
void fragment() {
	vec4 result = %s(FRAGCOORD);
	ALBEDO = result.rgb;
	ALPHA = result.a;
}
"""
## Bloom halves the picture until it is at most this many pixels high.
const COARSEST_BLOOM_HEIGHT := int("$coarsest_height")

@export var material: ShaderMaterial

var _time := 0.0
var _frame := -1
var _code := ""
var _graph: ScreenPass
var _passes: Dictionary[String, ScreenPass] = {}


func _init() -> void:
	effect_callback_type = EFFECT_CALLBACK_TYPE_POST_TRANSPARENT


func _render_callback(_type: int, data: RenderData) -> void:
	var buffers := data.get_render_scene_buffers() as RenderSceneBuffersRD
	if buffers == null or material == null or material.shader == null:
		return
	if material.shader.code != _code:
		_code = material.shader.code
		_graph = ScreenPass.new(_code)
	if _frame != Engine.get_process_frames():
		_frame = Engine.get_process_frames()
		_time += (Engine.get_main_loop() as SceneTree).root.get_process_delta_time()
	for view in buffers.get_view_count():
		_draw_view(buffers, data.get_render_scene_data(), view)


func _draw_view(buffers: RenderSceneBuffersRD, scene: RenderSceneData, view: int) -> void:
	var target := buffers.get_color_layer(view)
	var format := RenderingServer.get_rendering_device().texture_get_format(target).format
	# The Mobile renderer stores half of each colour, to reach 2 in 10 bits.
	var scale := 0.5 if format == RenderingDevice.DATA_FORMAT_A2B10G10R10_UNORM_PACK32 else 1.0
	var picture := _texture(buffers, "picture", buffers.get_internal_size())
	_pass("copy").draw(picture, {"source": target, "OUTPUT_SCALE": 1.0 / scale})

	var camera := scene.get_cam_transform()
	var projection := scene.get_view_projection(view)
	var values := {
		"VIEW_MATRIX": Projection(camera.affine_inverse()),
		"INV_VIEW_MATRIX": Projection(camera),
		"PROJECTION_MATRIX": projection,
		"INV_PROJECTION_MATRIX": projection.inverse(),
		"CAMERA_POSITION_WORLD": camera.origin,
		"TIME": _time,
		"OUTPUT_SCALE": scale,
	}
	for name in _graph.uniforms:
		var hints := _graph.uniforms[name]
		if "hint_depth_texture" in hints:
			values[name] = buffers.get_depth_layer(view)
		elif name == "blurred_color":
			values[name] = _bloom(buffers, picture)
		elif "hint_screen_texture" in hints:
			values[name] = picture
		elif not values.has(name) and name != "VIEWPORT_SIZE":
			values[name] = _parameter(name, hints)
	_graph.draw(target, values)


func _parameter(name: String, hints: String) -> Variant:
	var value: Variant = RenderingServer.material_get_param(material.get_rid(), name)
	if hints.begins_with("sampler"):
		var texture: RID = value.get_rid() if value is Texture else value if value is RID else RID()
		if not texture.is_valid():
			texture = RenderingServer.get_white_texture()
		return RenderingServer.texture_get_rd_texture(texture, "source_color" in hints)
	if value == null:
		value = RenderingServer.shader_get_parameter_default(material.shader.get_rid(), name)
	return value.srgb_to_linear() if value is Color and "source_color" in hints else value


## Shrinks the bright parts by halves, and blends each size back over the one before.
func _bloom(buffers: RenderSceneBuffersRD, picture: RID) -> RID:
	var values := {"OUTPUT_SCALE": 1.0, "bloom_threshold": _parameter("bloom_threshold", "float")}
	var levels: Array[RID] = []
	var size := buffers.get_internal_size()
	while levels.is_empty() or size.y > COARSEST_BLOOM_HEIGHT:
		size = (size + Vector2i.ONE) / 2
		var level := _texture(buffers, "bloom_%d" % levels.size(), size)
		values["source"] = picture if levels.is_empty() else levels.back()
		_pass("bright" if levels.is_empty() else "shrink").draw(level, values)
		levels.append(level)
	for index in range(levels.size() - 1, 0, -1):
		values["source"] = levels[index]
		_pass("grow").draw(levels[index - 1], values)
	return levels[0]


func _pass(name: String) -> ScreenPass:
	if not _passes.has(name):
		_passes[name] = ScreenPass.new(
			COPY if name == "copy" else BLOOM.replace("%s", name), name == "grow"
		)
	return _passes[name]


## The viewport keeps it until its size changes.
func _texture(buffers: RenderSceneBuffersRD, name: String, size: Vector2i) -> RID:
	var format := RenderingDevice.DATA_FORMAT_R16G16B16A16_SFLOAT
	var usage := (
		RenderingDevice.TEXTURE_USAGE_SAMPLING_BIT
		| RenderingDevice.TEXTURE_USAGE_COLOR_ATTACHMENT_BIT
	)
	var samples := RenderingDevice.TEXTURE_SAMPLES_1
	return buffers.create_texture(CONTEXT, name, format, usage, samples, size, 1, 1, true, false)
