@tool
extends RefCounted
## Draws a shadow map that a shader can read at any point. Godot shows its own only to light(), and
## only at the surface. Exported by Fogwire.

const SIDE := 2048
## Nearness to the sun, from 0 to 1, as two digits that half floats hold exactly enough.
const DEPTH_SHADER := """
shader_type spatial;
render_mode unshaded, cull_disabled, fog_disabled;
void fragment() {
	ALBEDO = vec3(floor(FRAGCOORD.z * 1024.0) / 1024.0, fract(FRAGCOORD.z * 1024.0), 0.0);
}
"""

var texture: RID
## To the map's UV and nearness.
var map_from_world := Projection.IDENTITY
## The world size of a texel; 0 for no shadows.
var texel := 0.0

var _scenario := RenderingServer.scenario_create()
var _viewport := RenderingServer.viewport_create()
var _camera := RenderingServer.camera_create()
var _environment := Environment.new()
var _material := ShaderMaterial.new()
## For each caster's instance ID, its copy in the map's own world.
var _copies: Dictionary[int, RID] = {}


static func mesh_of(instance: GeometryInstance3D) -> Mesh:
	if instance is MultiMeshInstance3D:
		var multimesh := (instance as MultiMeshInstance3D).multimesh
		return multimesh.mesh if multimesh != null else null
	return instance.get(&"draw_pass_1" if instance is GPUParticles3D else &"mesh") as Mesh


static func materials_of(instance: GeometryInstance3D) -> Array[Material]:
	var materials: Array[Material] = []
	var mesh := mesh_of(instance)
	if instance.material_override != null:
		materials.append(instance.material_override)
	elif instance is CSGShape3D or mesh == null:
		materials.append(instance.get(&"material") as Material)
	else:
		for surface in mesh.get_surface_count():
			if instance is MeshInstance3D:
				materials.append((instance as MeshInstance3D).get_active_material(surface))
			else:
				materials.append(mesh.surface_get_material(surface))
	if instance.material_overlay != null:
		materials.append(instance.material_overlay)
	return materials


static func _is_opaque(material: Material) -> bool:
	if material is BaseMaterial3D:
		var standard := material as BaseMaterial3D
		var mixes := standard.blend_mode == BaseMaterial3D.BLEND_MODE_MIX
		return mixes and standard.transparency != BaseMaterial3D.TRANSPARENCY_ALPHA
	if material is ShaderMaterial and (material as ShaderMaterial).shader != null:
		var code := (material as ShaderMaterial).shader.code
		var blends := "ALPHA =" in code and "ALPHA_SCISSOR" not in code
		return not (blends or "blend_add" in code or "blend_mul" in code or "POSITION =" in code)
	return true


func _init() -> void:
	_material.shader = Shader.new()
	_material.shader.code = DEPTH_SHADER
	_environment.background_mode = Environment.BG_COLOR
	RenderingServer.scenario_set_environment(_scenario, _environment.get_rid())
	RenderingServer.viewport_set_use_hdr_2d(_viewport, true)
	RenderingServer.viewport_set_size(_viewport, SIDE, SIDE)
	RenderingServer.viewport_set_scenario(_viewport, _scenario)
	RenderingServer.viewport_attach_camera(_viewport, _camera)
	RenderingServer.viewport_set_update_mode(_viewport, RenderingServer.VIEWPORT_UPDATE_ALWAYS)
	texture = RenderingServer.viewport_get_texture(_viewport)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for rid: RID in _copies.values() + [_viewport, _camera, _scenario]:
			RenderingServer.free_rid(rid)


## Adds a mesh to the map or removes it, by whether it casts shadows.
func consider(instance: GeometryInstance3D) -> void:
	var id := instance.get_instance_id()
	var is_solid := (
		instance is MeshInstance3D or instance is MultiMeshInstance3D or instance is CSGShape3D
	)
	var casts := instance.cast_shadow != GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	if not (is_solid and casts and materials_of(instance).any(_is_opaque)):
		_remove(id)
		return
	if not _copies.has(id):
		_copies[id] = RenderingServer.instance_create()
		RenderingServer.instance_set_scenario(_copies[id], _scenario)
	RenderingServer.instance_set_base(_copies[id], instance.get_base())
	RenderingServer.instance_geometry_set_material_override(_copies[id], _material.get_rid())
	if instance is MeshInstance3D:
		var skin := (instance as MeshInstance3D).get_skin_reference()
		RenderingServer.instance_attach_skeleton(
			_copies[id], skin.get_skeleton() if skin else RID()
		)


## Covers a square as wide as the sun's shadow distance, in front of the camera.
func update(sun: DirectionalLight3D, viewport: Viewport) -> void:
	var is_needed := (
		sun != null and sun.shadow_enabled and sun.directional_shadow_max_distance > 0.0
	)
	if is_needed != (texel > 0.0):
		RenderingServer.viewport_set_active(_viewport, is_needed)
	texel = 0.0
	if not is_needed:
		return
	RenderingServer.viewport_set_parent_viewport(_viewport, viewport.get_viewport_rid())
	var width := sun.directional_shadow_max_distance
	var camera := viewport.get_camera_3d()
	var focus := Vector3.ZERO
	if camera != null:
		focus = camera.global_position - camera.global_basis.z.normalized() * width / 2.0
	texel = width / SIDE
	var axes := sun.global_basis.orthonormalized()
	# Moving by whole texels keeps the edges of shadows still.
	var center := axes * (axes.transposed() * focus).snappedf(texel)
	var world_from_sun := Transform3D(axes, center + axes.z * width * 2.0)
	RenderingServer.camera_set_orthogonal(_camera, width, 0.0, width * 4.0)
	RenderingServer.camera_set_transform(_camera, world_from_sun)
	var scale := Basis.from_scale(Vector3(1.0, -1.0, 0.25) / width)
	map_from_world = Projection(
		Transform3D(scale, Vector3(0.5, 0.5, 1.0)) * world_from_sun.inverse()
	)
	_move_copies(sun.get_world_3d())


func _move_copies(world: World3D) -> void:
	for id: int in _copies.keys():
		var instance := instance_from_id(id) as GeometryInstance3D
		if instance == null or not instance.is_inside_tree() or instance.get_world_3d() != world:
			_remove(id)
		else:
			RenderingServer.instance_set_transform(_copies[id], instance.global_transform)
			RenderingServer.instance_set_visible(_copies[id], instance.is_visible_in_tree())


func _remove(id: int) -> void:
	if _copies.has(id):
		RenderingServer.free_rid(_copies[id])
		_copies.erase(id)
