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
	var is_float := not path.ends_with(".png")
	viewport.use_hdr_2d = is_float
	viewport.msaa_3d = Viewport.MSAA_4X if job.msaa else Viewport.MSAA_DISABLED
	if is_float:
		# Each driver filters anisotropically in its own way, which would hide faults in the values.
		viewport.anisotropic_filtering_level = Viewport.ANISOTROPY_DISABLED
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	viewport.add_child((load(job.scene) as PackedScene).instantiate())
	root.add_child(viewport)
	await _advance(job.time)

	var picture := viewport.get_texture().get_image()
	if is_float:
		picture.convert(Image.FORMAT_RGBAF)
		FileAccess.open(path, FileAccess.WRITE).store_buffer(picture.get_data())
	else:
		(_encoded(picture) if viewport.use_hdr_2d else picture).save_png(path)
	viewport.free()
	await _advance(-job.time)


## What the window shows of a linear picture.
func _encoded(linear: Image) -> Image:
	var size := linear.get_size()
	var encoded := Image.create_empty(size.x, size.y, false, Image.FORMAT_RGB8)
	var half_step := Color(1.0, 1.0, 1.0, 0.0) / 510.0
	for y: int in size.y:
		for x: int in size.x:
			encoded.set_pixel(x, y, linear.get_pixel(x, y).linear_to_srgb() + half_step)
	return encoded


## Makes the next frame last this long, and the ones after it no time at all.
func _advance(seconds: float) -> void:
	Engine.time_scale = seconds
	await process_frame
	Engine.time_scale = 0.0
	await process_frame
