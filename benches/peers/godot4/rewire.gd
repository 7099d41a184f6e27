extends SceneTree
## Times Godot 4 from giving a sphere an edited VisualShader to the changed picture, which it fills.

const Builder := preload("builder.gd")
const SIZE := Vector2i(512, 512)
const EDITS := 13
const SPLICED: Array[String] = ["abs", "fract", "sin"]


func _initialize() -> void:
	var view := SubViewport.new()
	view.size = SIZE
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(view)
	var camera := Camera3D.new()
	camera.set_orthogonal(0.5, 0.1, 10.0)
	camera.position.z = 3.0
	view.add_child(camera)
	var material := ShaderMaterial.new()
	var ball := MeshInstance3D.new()
	ball.mesh = SphereMesh.new()
	ball.material_override = material
	view.add_child(ball)

	var times: Array[float] = []
	for edit in EDITS:
		for frame in 3:
			await RenderingServer.frame_post_draw
		var before := view.get_texture().get_image().get_data()
		var shader := Builder.new(_edited(2 * edit + 1)).shader
		var start := Time.get_ticks_usec()
		material.shader = shader
		# An edit that leaves the picture as it was is not counted.
		for frame in 20:
			await RenderingServer.frame_post_draw
			if view.get_texture().get_image().get_data() != before:
				times.append((Time.get_ticks_usec() - start) / 1000.0)
				break
	Builder.report(times)
	quit()


## With three more nodes before the output, so that no two edits give the same shader.
func _edited(edit: int) -> Array:
	var nodes := Builder.read_nodes()
	for digit in 3:
		nodes.append({"op": SPLICED[edit / 3 ** digit % 3], "inputs": [nodes.size() - 1]})
	return nodes
