extends SceneTree
## Puts exported materials on meshes that their graphs have never seen, as a game does, and checks
## the colour in the middle against a formula. The graphs are in tests/suite/export/godot_engine.rs.

var _viewport := SubViewport.new()
var _level := Node3D.new()


func _initialize() -> void:
	var camera := Camera3D.new()
	camera.position.z = 5.0
	_viewport.size = Vector2i(33, 33)
	_viewport.own_world_3d = true
	_viewport.use_hdr_2d = true
	_viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	_viewport.add_child(camera)
	_viewport.add_child(_level)
	root.add_child(_viewport)
	var on_meshes := [_instanced, _skinned, _tangents, _particles, _bounds]
	for check: Callable in on_meshes + [_light, _shadow, _two_passes, _screen]:
		await check.call()
		for child in _level.get_children():
			child.free()
	print("Every check has run")
	quit()


func _expect(what: String, expected: Vector3) -> void:
	for frame in 3:
		await process_frame
	var color := _viewport.get_texture().get_image().get_pixel(16, 16)
	if Vector3(color.r, color.g, color.b).distance_to(expected) > 0.01:
		push_error("%s gives %s, not %s" % [what, color, expected])


func _add(mesh: Mesh, folder: String) -> MeshInstance3D:
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	if not folder.is_empty():
		instance.set_surface_override_material(0, load("res://%s/material.tres" % folder))
	_level.add_child(instance)
	return instance


func _instanced() -> void:
	var instance := MultiMeshInstance3D.new()
	instance.multimesh = MultiMesh.new()
	instance.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	instance.multimesh.mesh = BoxMesh.new()
	instance.multimesh.instance_count = 1
	var place := Transform3D(Basis.from_scale(Vector3.ONE * 2.0), Vector3(-0.2, -0.6, 0.0))
	instance.multimesh.set_instance_transform(0, place)
	instance.material_override = load("res://local/material.tres")
	_level.add_child(instance)
	await _expect("the local position on a MultiMesh", Vector3(0.1, 0.3, 0.5))


func _skinned() -> void:
	var arrays := BoxMesh.new().get_mesh_arrays()
	arrays[Mesh.ARRAY_BONES] = PackedInt32Array()
	arrays[Mesh.ARRAY_WEIGHTS] = PackedFloat32Array()
	for vertex: Vector3 in arrays[Mesh.ARRAY_VERTEX]:
		arrays[Mesh.ARRAY_BONES] += PackedInt32Array([0, 0, 0, 0])
		arrays[Mesh.ARRAY_WEIGHTS] += PackedFloat32Array([1, 0, 0, 0])
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	var skeleton := Skeleton3D.new()
	skeleton.set_bone_pose_position(skeleton.add_bone("bone"), Vector3(0.0, 0.0, 0.25))
	_level.add_child(skeleton)
	var instance := _add(mesh, "a copy/local")
	instance.skeleton = instance.get_path_to(skeleton)
	await _expect("the local position on a skinned mesh", Vector3(0.0, 0.0, 0.75))


func _tangents() -> void:
	_add(QuadMesh.new(), "along_u")
	await _expect("a quad's tangent and half its bitangent", Vector3(1.0, 0.5, 0.0))


func _particles() -> void:
	var particles := GPUParticles3D.new()
	var process := ParticleProcessMaterial.new()
	process.gravity = Vector3.ZERO
	particles.process_material = process
	particles.amount = 1
	particles.lifetime = 10.0
	particles.preprocess = 4.0
	particles.speed_scale = 0.0
	particles.draw_pass_1 = QuadMesh.new()
	particles.material_override = load("res://age/material.tres")
	_level.add_child(particles)
	await _expect("a particle's age", Vector3.ONE * 0.4)


func _bounds() -> void:
	var box := BoxMesh.new()
	box.size = Vector3(0.2, 0.4, 0.6)
	var instance := _add(box, "bounds")
	instance.rotation_degrees.y = 90.0
	await _expect("the size of the bounds", Vector3(0.6, 0.4, 0.2))
	instance.mesh = BoxMesh.new()
	await _expect("the size of a new mesh's bounds", Vector3.ONE)


func _light() -> void:
	_add(QuadMesh.new(), "a copy/sunlit")
	await _expect("a level with no sun", Vector3.ZERO)
	var sun := DirectionalLight3D.new()
	sun.light_color = Color(1.0, 0.5, 0.25).linear_to_srgb()
	sun.rotation_degrees.y = 60.0
	_level.add_child(sun)
	await _expect("a sun at 60 degrees", Vector3(0.5, 0.25, 0.125))
	sun.light_energy = 0.5
	await _expect("a dimmed sun", Vector3(0.25, 0.125, 0.0625))


func _shadow() -> void:
	_add(QuadMesh.new(), "sunlit")
	var sun := DirectionalLight3D.new()
	sun.shadow_enabled = true
	sun.rotation_degrees.y = 60.0
	_level.add_child(sun)
	await _expect("a sun that casts shadows", Vector3.ONE * 0.5)
	var blocker := _add(BoxMesh.new(), "")
	blocker.position = sun.basis.z * 3.0
	await _expect("a shadow", Vector3.ZERO)
	blocker.position.y = 3.0
	await _expect("a shadow that has moved", Vector3.ONE * 0.5)


func _two_passes() -> void:
	_add(BoxMesh.new(), "sunlit").transform = Transform3D(Basis.IDENTITY, Vector3(0.0, 0.0, -2.0))
	var material := _add(BoxMesh.new(), "bubble").get_active_material(0) as ShaderMaterial
	material.set_shader_parameter("tint", Vector3(0.8, 0.4, 0.0))
	await _expect("both sides after a change", Vector3(0.6, 0.3, 0.0))


func _screen() -> void:
	_add(BoxMesh.new(), "local")
	var quad := _add(QuadMesh.new(), "negative")
	await _expect("a screen graph on a quad", Vector3(1.0, 1.0, 0.5))
	quad.free()
	var environment := WorldEnvironment.new()
	environment.compositor = Compositor.new()
	environment.compositor.compositor_effects = [load("res://negative/effect.tres")]
	_level.add_child(environment)
	await _expect("a screen graph in a compositor", Vector3(1.0, 1.0, 0.5))
