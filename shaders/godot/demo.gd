extends Node3D
## The parts of the scene that its nodes cannot say. Exported by Fogwire.

## Draws twice as wide and high, to smooth edges.
@export var supersamples := false


func _ready() -> void:
	if supersamples:
		get_viewport().scaling_3d_scale = 2.0
	# The Compatibility renderer has no compositor, so there a quad draws the screen graph.
	if has_node("Screen"):
		($Screen as Node3D).visible = RenderingServer.get_rendering_device() == null


func _process(delta: float) -> void:
	for child: Node in get_children():
		if child.has_meta("spin"):
			(child as Node3D).rotate_y(deg_to_rad(child.get_meta("spin")) * delta)
