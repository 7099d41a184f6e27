extends SceneTree
## Draws scenes to files: godot --fixed-fps 1 -s draw.gd -- JOBS.json
##
## A job has `scene`, `picture`, `size`, `time` and `msaa`. A picture is a PNG from an ordinary
## viewport, or else linear RGBA as 32-bit floats.


func _initialize() -> void:
	Engine.time_scale = 0.0
	root.disable_3d = true
	var jobs: Array = JSON.parse_string(
		FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0])
	)
	await process_frame
	for job: Dictionary in jobs:
		print("Drawing ", job.scene)
		await _draw(job)
	quit()


func _draw(job: Dictionary) -> void:
	var path: String = job.picture
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	viewport.size = Vector2i(job.size[0], job.size[1])
	viewport.use_hdr_2d = not path.ends_with(".png")
	viewport.msaa_3d = Viewport.MSAA_4X if job.msaa else Viewport.MSAA_DISABLED
	if viewport.use_hdr_2d:
		# Each driver filters anisotropically in its own way, which would hide faults in the values.
		viewport.anisotropic_filtering_level = Viewport.ANISOTROPY_DISABLED
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	viewport.add_child((load(job.scene) as PackedScene).instantiate())
	root.add_child(viewport)
	await _advance(job.time)

	var picture := viewport.get_texture().get_image()
	if viewport.use_hdr_2d:
		picture.convert(Image.FORMAT_RGBAF)
		FileAccess.open(path, FileAccess.WRITE).store_buffer(picture.get_data())
	else:
		picture.save_png(path)
	viewport.free()
	await _advance(-job.time)


## Makes the next frame last this long, and the ones after it no time at all.
func _advance(seconds: float) -> void:
	Engine.time_scale = seconds
	await process_frame
	Engine.time_scale = 0.0
	await process_frame
