extends SceneTree
## Times exported shaders against those of by_hand: godot -s speed.gd -- NAME...
##
## Each is drawn in many layers on its demo's meshes. The two shaders and a frame without them take
## turns, and the shortest frame of each counts. The time is the processor's, for a software driver
## on Linux.

const LAYERS := 12
const ROUNDS := 80
const SIZE := Vector2i(320, 180)


func _initialize() -> void:
	Engine.time_scale = 0.0
	RenderingServer.render_loop_enabled = false
	await process_frame
	for name in OS.get_cmdline_user_args():
		await _compare(name)
	quit()


func _compare(name: String) -> void:
	var exported := load("res://%s/material.tres" % name) as ShaderMaterial
	var by_hand := exported.duplicate() as ShaderMaterial
	by_hand.shader = load("res://by_hand/%s.gdshader" % name)
	var viewports: Array[SubViewport] = []
	for material: Material in [exported, by_hand, null]:
		viewports.append(_viewport(name, exported, material, LAYERS))
	await process_frame
	var shortest: Array[float] = [INF, INF, INF]
	for turn in ROUNDS * viewports.size():
		var index := turn % viewports.size()
		shortest[index] = minf(shortest[index], _milliseconds(viewports[index]))

	var single := [_viewport(name, exported, exported, 1), _viewport(name, exported, by_hand, 1)]
	await process_frame
	single.map(_milliseconds)
	var pictures := single.map(
		func(viewport: Viewport) -> Image: return viewport.get_texture().get_image()
	)
	var result := {
		"name": name,
		"ours_ms": shortest[0] - shortest[2],
		"baseline_ms": shortest[1] - shortest[2],
		"largest_difference": pictures[0].compute_image_metrics(pictures[1], false).max,
	}
	print(JSON.stringify(result))


## The demo's camera and meshes, with `material` where it has `exported` and plain shapes elsewhere.
func _viewport(name: String, exported: Material, material: Material, layers: int) -> SubViewport:
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	viewport.size = SIZE
	viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	var plain := StandardMaterial3D.new()
	plain.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	plain.albedo_color = Color.BLACK
	var demo := (load("res://%s/demo.tscn" % name) as PackedScene).instantiate()
	viewport.add_child(demo.get_node("Camera").duplicate())
	for instance: MeshInstance3D in demo.find_children("", "MeshInstance3D"):
		var is_effect := instance.material_override == exported
		if is_effect and material != null or instance.cast_shadow:
			instance.material_override = material if is_effect else plain
			for layer in layers if is_effect else 1:
				viewport.add_child(instance.duplicate())
	demo.free()
	root.add_child(viewport)
	return viewport


func _milliseconds(viewport: SubViewport) -> float:
	var start := _processor_nanoseconds()
	viewport.render_target_update_mode = SubViewport.UPDATE_ONCE
	RenderingServer.force_draw(false)
	# Reading the picture waits for the GPU.
	viewport.get_texture().get_image()
	return (_processor_nanoseconds() - start) / 1e6


func _processor_nanoseconds() -> int:
	# A thread's time is brought up to date when it sleeps.
	OS.delay_msec(2)
	var total := 0
	for thread in DirAccess.get_directories_at("/proc/self/task"):
		var file := FileAccess.open("/proc/self/task/%s/schedstat" % thread, FileAccess.READ)
		total += int(file.get_line().get_slice(" ", 0))
	return total
