@tool
extends ShaderMaterial
## Gives a shader what Godot does not: the lights and their shadows, the ambient light, the fog,
## and the box around each mesh. Exported by Fogwire.

const LightList := preload("light_list.gd")
const ShadowCasters := preload("shadow_casters.gd")
const ShadowMap := preload("shadow_map.gd")
const MOST_SPOT_MAPS := 3
## A shader with none of these needs only its next pass kept up to date.
const SCENE_UNIFORMS: Array[String] = [
	"main_light_",
	"light_list",
	"ambient_light_color",
	"distance_fog",
	"is_hdr_viewport",
	"mesh_min"
]
## After the first search, the tree is searched a little each frame, to notice changed materials.
const NODES_PER_FRAME := 32

## Turn this off to set the parameters under Scene yourself.
@export var follows_scene := true

var _uniforms: Dictionary[StringName, bool] = {}
var _reads_scene := false
var _watched_shader: Shader
var _root_id := 0
var _to_visit: Array[int] = []
var _added: Array[int] = []
## These hold instance IDs, since a node may be freed at any time.
var _lights: Dictionary[int, bool] = {}
var _users: Dictionary[int, bool] = {}
var _light_list: LightList
var _casters: ShadowCasters
## By the name of their uniform.
var _shadow_maps: Dictionary[StringName, ShadowMap] = {}


func _init() -> void:
	RenderingServer.frame_pre_draw.connect(_update)


func _update() -> void:
	var tree := Engine.get_main_loop() as SceneTree
	if tree == null or shader == null:
		return
	if shader != _watched_shader:
		_watched_shader = shader
		if not shader.changed.is_connected(_list_uniforms):
			shader.changed.connect(_list_uniforms)
		_list_uniforms()
	if follows_scene and _reads_scene:
		_search(tree)
		_follow(_find_viewport(tree))
	if next_pass != null and _uniforms.has(&"draws_back_faces"):
		_copy_to_next_pass()


func _list_uniforms() -> void:
	_uniforms.clear()
	for uniform: Dictionary in shader.get_shader_uniform_list():
		_uniforms[StringName(uniform.name)] = true
	_reads_scene = SCENE_UNIFORMS.any(func(name: String) -> bool: return name in shader.code)


## Goes past the resource, so that the editor does not save the scene's values in it.
func _supply(uniform: StringName, value: Variant) -> void:
	if _uniforms.has(uniform):
		RenderingServer.material_set_param(get_rid(), uniform, value)


func _copy_to_next_pass() -> void:
	for uniform in _uniforms:
		if uniform != &"draws_back_faces":
			var value: Variant = RenderingServer.material_get_param(get_rid(), uniform)
			if value != RenderingServer.material_get_param(next_pass.get_rid(), uniform):
				RenderingServer.material_set_param(next_pass.get_rid(), uniform, value)


func _search(tree: SceneTree) -> void:
	var root: Node = tree.edited_scene_root if Engine.is_editor_hint() else tree.root
	if root == null:
		return
	var is_first := root.get_instance_id() != _root_id
	if is_first:
		_root_id = root.get_instance_id()
		_to_visit.clear()
		if not tree.node_added.is_connected(_on_node_added):
			tree.node_added.connect(_on_node_added)
	for id in _added:
		var node := instance_from_id(id) as Node
		if node != null and root.is_ancestor_of(node):
			_visit(node)
	_added.clear()
	if _to_visit.is_empty():
		_to_visit.append(_root_id)
	var visited := 0
	while not _to_visit.is_empty() and (is_first or visited < NODES_PER_FRAME):
		var node := instance_from_id(_to_visit.pop_back()) as Node
		visited += 1
		if node != null:
			_visit(node)
			for index in range(node.get_child_count() - 1, -1, -1):
				_to_visit.append(node.get_child(index).get_instance_id())


func _on_node_added(node: Node) -> void:
	if follows_scene and node is VisualInstance3D:
		_added.append(node.get_instance_id())


func _visit(node: Node) -> void:
	if node is Light3D:
		_lights[node.get_instance_id()] = true
	var instance := node as GeometryInstance3D
	if instance == null:
		return
	if _uniforms.has(&"sun_depth") and RenderingServer.get_rendering_device() != null:
		if _casters == null:
			_casters = ShadowCasters.new()
		_casters.consider(instance)
	if self not in ShadowCasters.materials_of(instance):
		_users.erase(instance.get_instance_id())
		return
	_users[instance.get_instance_id()] = true
	var mesh := ShadowCasters.mesh_of(instance)
	var box := mesh.get_aabb() if mesh != null else instance.get_aabb()
	var rid := instance.get_instance()
	RenderingServer.instance_geometry_set_shader_parameter(rid, &"mesh_min", box.position)
	RenderingServer.instance_geometry_set_shader_parameter(rid, &"mesh_max", box.end)


## The viewport of the first mesh that has this material. A screen effect has none.
func _find_viewport(tree: SceneTree) -> Viewport:
	var user := _first_of(_users, func(_node: Node3D) -> bool: return true)
	if user == null:
		user = _first_of(_lights, func(_node: Node3D) -> bool: return true)
	return user.get_viewport() if user != null else tree.root


## Also forgets the nodes before it that have left the tree.
func _first_of(ids: Dictionary[int, bool], is_wanted: Callable) -> Node3D:
	for id: int in ids.keys():
		var node := instance_from_id(id) as Node3D
		if node == null or not node.is_inside_tree():
			ids.erase(id)
		elif node.is_visible_in_tree() and is_wanted.call(node):
			return node
	return null


func _follow(viewport: Viewport) -> void:
	var world := viewport.find_world_3d()
	var camera := viewport.get_camera_3d()
	var light := _find_main_light(world)
	# With no light of its own, an edited scene keeps the graph's, as it keeps the preview sun.
	if light != null or not Engine.is_editor_hint():
		_follow_light(light)
	var shadowed: Array[Light3D] = [null]
	if _casters != null:
		_casters.update(world)
		shadowed[0] = _follow_sun_shadow(light as DirectionalLight3D, viewport)
	if _uniforms.has(&"light_list"):
		_follow_lights(light, shadowed, viewport)
	var has_own := camera != null and camera.environment != null
	var environment := camera.environment if has_own else world.environment
	_follow_environment(environment if environment != null else world.fallback_environment)
	_supply(&"is_hdr_viewport", viewport.use_hdr_2d)


func _find_main_light(world: World3D) -> Light3D:
	var is_here := func(node: Node3D) -> bool: return node.get_world_3d() == world
	var is_sun := func(node: Node3D) -> bool:
		return node is DirectionalLight3D and is_here.call(node)
	var light := _first_of(_lights, is_sun)
	if light == null and _uniforms.has(&"main_light_position"):
		light = _first_of(_lights, is_here)
	return light as Light3D


## Gives the sun if it has shadows.
func _follow_sun_shadow(sun: DirectionalLight3D, viewport: Viewport) -> Light3D:
	var is_on := sun != null and sun.shadow_enabled and sun.directional_shadow_max_distance > 0.0
	var map := _shadow_map(&"sun_depth", ShadowMap.SUN_SIDE)
	map.follow_sun(sun if is_on else null, viewport)
	_supply(&"sun_from_world", map.map_from_world)
	_supply(&"sun_texel", map.texel)
	return sun if is_on else null


func _shadow_map(uniform: StringName, side: int) -> ShadowMap:
	if not _shadow_maps.has(uniform):
		_shadow_maps[uniform] = ShadowMap.new(_casters, side)
	_supply(uniform, _shadow_maps[uniform].texture)
	return _shadow_maps[uniform]


## Lists the main light, and then the others, those that come nearest to the camera first.
func _follow_lights(main: Light3D, shadowed: Array[Light3D], viewport: Viewport) -> void:
	var lights: Array[Light3D] = []
	for id in _lights:
		var light := instance_from_id(id) as Light3D
		var is_shown := light != null and light.is_inside_tree() and light.is_visible_in_tree()
		if is_shown and light.get_world_3d() == viewport.find_world_3d():
			lights.append(light)
	var camera := viewport.get_camera_3d()
	var eye := camera.global_position if camera != null else Vector3.ZERO
	var rank := func(light: Light3D) -> float:
		if light is DirectionalLight3D:
			return -INF if light == main else -1e30
		return light.global_position.distance_to(eye) - light.get_param(Light3D.PARAM_RANGE)
	lights.sort_custom(func(a: Light3D, b: Light3D) -> bool: return rank.call(a) < rank.call(b))
	if _casters != null:
		shadowed.append_array(_follow_spot_shadows(lights, viewport))
	if _light_list == null:
		_light_list = LightList.new()
	_supply(&"light_list", _light_list.update(lights, shadowed))
	_supply(&"light_count", float(_light_list.count))


## Gives the spots that get a map.
func _follow_spot_shadows(lights: Array[Light3D], viewport: Viewport) -> Array[Light3D]:
	var spots: Array[Light3D] = []
	for light in lights:
		if light is SpotLight3D and light.shadow_enabled and spots.size() < MOST_SPOT_MAPS:
			spots.append(light)
	for index in MOST_SPOT_MAPS:
		var uniform := StringName("spot_depth_%d" % (index + 1))
		var spot := spots[index] as SpotLight3D if index < spots.size() else null
		if spot != null or _shadow_maps.has(uniform):
			_shadow_map(uniform, ShadowMap.SPOT_SIDE).follow_spot(spot, viewport)
	return spots


func _follow_light(light: Light3D) -> void:
	var direction := Vector3.UP
	var color := Vector3.ZERO
	var place := Vector4.ZERO
	var cone := Vector2(-2.0, -1.0)
	if light != null:
		var origin := light.global_position
		direction = light.global_basis.z.normalized()
		color = _linear(light.light_color, light.light_energy)
		if light is not DirectionalLight3D:
			place = Vector4(origin.x, origin.y, origin.z, light.get_param(Light3D.PARAM_RANGE))
		cone = LightList.cone_of(light)
	_supply(&"main_light_direction", direction)
	_supply(&"main_light_color", color)
	_supply(&"main_light_position", place)
	_supply(&"main_light_cone", cone)


func _follow_environment(environment: Environment) -> void:
	var fog := Vector4.ZERO
	if environment != null and environment.fog_enabled:
		var color := _linear(environment.fog_light_color, environment.fog_light_energy)
		var density := environment.fog_density
		if environment.fog_mode == Environment.FOG_MODE_DEPTH:
			# The exponential fog that is as thick halfway through.
			var middle := (environment.fog_depth_begin + environment.fog_depth_end) / 2.0
			density = -log(1.0 - minf(density, 1.0) / 2.0) / maxf(middle, 0.001)
		fog = Vector4(color.x, color.y, color.z, density)
	_supply(&"distance_fog", fog)
	# Null leaves the uniform's default, since a sky's light is known only on the GPU.
	_supply(&"ambient_light_color", _ambient_of(environment) if environment != null else null)


func _ambient_of(environment: Environment) -> Variant:
	match environment.ambient_light_source:
		Environment.AMBIENT_SOURCE_DISABLED:
			return Vector3.ZERO
		Environment.AMBIENT_SOURCE_COLOR:
			return _linear(environment.ambient_light_color, environment.ambient_light_energy)
		Environment.AMBIENT_SOURCE_BG when environment.background_mode == Environment.BG_COLOR:
			return _linear(environment.background_color, environment.background_energy_multiplier)
	return null


func _linear(color: Color, energy: float) -> Vector3:
	var linear := color.srgb_to_linear()
	return Vector3(linear.r, linear.g, linear.b) * energy
