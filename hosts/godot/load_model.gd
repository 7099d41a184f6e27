## Reads a glTF or FBX file and draws it once. Prints the milliseconds from the start of reading.
extends SceneTree


func _initialize() -> void:
	root.add_child(DirectionalLight3D.new())
	var camera := Camera3D.new()
	camera.position = Vector3(0, 0, 4)
	root.add_child(camera)
	await RenderingServer.frame_post_draw

	var start := Time.get_ticks_msec()
	var path := OS.get_cmdline_user_args()[0]
	var is_fbx := path.get_extension().to_lower() == "fbx"
	var document: GLTFDocument = FBXDocument.new() if is_fbx else GLTFDocument.new()
	var state: GLTFState = FBXState.new() if is_fbx else GLTFState.new()
	if document.append_from_file(path, state) != OK:
		quit(1)
		return
	var model := document.generate_scene(state)
	var loaded := Time.get_ticks_msec()
	root.add_child(model)
	await RenderingServer.frame_post_draw
	root.get_texture().get_image()
	print("loaded %d drawn %d" % [loaded - start, Time.get_ticks_msec() - start])
	quit()
