@tool
extends RefCounted
## A world of its own with a copy of each mesh that casts shadows, for shadow_map.gd to look at.
## Exported by Fogwire.

## The cheapest material that writes depth.
const PLAIN_SHADER := """
shader_type spatial;
render_mode unshaded, cull_disabled, fog_disabled;
"""
## Covers the picture with its nearness to the camera, from 0 at the far plane to 1, as two digits
## that half floats hold exactly enough.
const DEPTH_SHADER := """
shader_type spatial;
render_mode unshaded, cull_disabled, fog_disabled, depth_test_disabled, depth_draw_never;
uniform sampler2D depth : hint_depth_texture, filter_nearest;
void vertex() {
	POSITION = vec4(VERTEX.xy * 2.0, 0.5, 1.0);
}
void fragment() {
	vec4 point = INV_PROJECTION_MATRIX * vec4(0.0, 0.0, textureLod(depth, SCREEN_UV, 0.0).r, 1.0);
	vec4 far = INV_PROJECTION_MATRIX[3];
	float nearness = max(1.0 - (point.z * far.w) / (point.w * far.z), 0.0) * 1024.0;
	ALBEDO = vec3(floor(nearness) / 1024.0, fract(nearness), 0.0);
}
"""

var scenario := RenderingServer.scenario_create()

var _environment := Environment.new()
var _plain := _material_from(PLAIN_SHADER)
var _quad := QuadMesh.new()
var _cover := RenderingServer.instance_create2(_quad.get_rid(), scenario)
## For each caster's instance ID, its copy.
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


## Whether it casts another shadow than its mesh's.
static func _changes_shape(material: Material) -> bool:
	if material is BaseMaterial3D:
		return (material as BaseMaterial3D).transparency != BaseMaterial3D.TRANSPARENCY_DISABLED
	if material is ShaderMaterial and (material as ShaderMaterial).shader != null:
		var code := (material as ShaderMaterial).shader.code
		var is_late := "hint_depth_texture" in code or "hint_screen_texture" in code
		return not is_late and ("discard" in code or "ALPHA_SCISSOR" in code or "VERTEX +=" in code)
	return false


static func _material_from(code: String) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = code
	return material


func _init() -> void:
	_environment.background_mode = Environment.BG_COLOR
	RenderingServer.scenario_set_environment(scenario, _environment.get_rid())
	_quad.material = _material_from(DEPTH_SHADER)
	_quad.material.render_priority = Material.RENDER_PRIORITY_MAX
	RenderingServer.instance_set_ignore_culling(_cover, true)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for rid: RID in _copies.values() + [_cover, scenario]:
			RenderingServer.free_rid(rid)


## Adds a mesh or removes it, by whether it casts shadows.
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
		RenderingServer.instance_set_scenario(_copies[id], scenario)
	RenderingServer.instance_set_base(_copies[id], instance.get_base())
	_copy_materials(instance, _copies[id])
	if instance is MeshInstance3D:
		var skin := (instance as MeshInstance3D).get_skin_reference()
		RenderingServer.instance_attach_skeleton(
			_copies[id], skin.get_skeleton() if skin else RID()
		)


## Moves each copy to where its mesh is.
func update(world: World3D) -> void:
	for id: int in _copies.keys():
		var instance := instance_from_id(id) as GeometryInstance3D
		if instance == null or not instance.is_inside_tree() or instance.get_world_3d() != world:
			_remove(id)
		else:
			RenderingServer.instance_set_transform(_copies[id], instance.global_transform)
			RenderingServer.instance_set_visible(_copies[id], instance.is_visible_in_tree())


func _copy_materials(instance: GeometryInstance3D, copy: RID) -> void:
	var materials := materials_of(instance)
	if instance.material_overlay != null:
		materials.pop_back()
	if not materials.any(_changes_shape):
		RenderingServer.instance_geometry_set_material_override(copy, _plain.get_rid())
	elif materials.size() == 1:
		RenderingServer.instance_geometry_set_material_override(copy, materials[0].get_rid())
	else:
		RenderingServer.instance_geometry_set_material_override(copy, RID())
		for surface in materials.size():
			var own := materials[surface] if _changes_shape(materials[surface]) else _plain
			RenderingServer.instance_set_surface_override_material(copy, surface, own.get_rid())


func _remove(id: int) -> void:
	if _copies.has(id):
		RenderingServer.free_rid(_copies[id])
		_copies.erase(id)
