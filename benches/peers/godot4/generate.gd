extends SceneTree
## Times Godot 4 from a VisualShader to its own shading language, which it has yet to translate.

const Builder := preload("builder.gd")
const MOST_RUNS := 40
const MILLISECONDS := 4000


func _initialize() -> void:
	var nodes := Builder.read_nodes()
	var times: Array[float] = []
	var text := ""
	var end := Time.get_ticks_msec() + MILLISECONDS
	while times.size() < MOST_RUNS and Time.get_ticks_msec() < end:
		var shader := Builder.new(nodes).shader
		var start := Time.get_ticks_usec()
		text = shader.get_code()
		times.append((Time.get_ticks_usec() - start) / 1000.0)
	FileAccess.open(OS.get_cmdline_user_args()[1], FileAccess.WRITE).store_string(text)
	Builder.report(times)
	quit()
