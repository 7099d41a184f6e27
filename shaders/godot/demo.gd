extends Node3D
## The parts of the scene that its nodes cannot say. Exported by Fogwire.

## Draws twice as wide and high, to smooth edges.
@export var supersamples := false
## For the Mobile renderer, which otherwise holds light from 0 to 2 in 10 bits.
@export var needs_hdr := false
## For the Compatibility renderer, which has no compositor to tone-map in.
@export var exposure := 1.0


func _ready() -> void:
	if supersamples:
		get_viewport().scaling_3d_scale = 2.0
	if needs_hdr and RenderingServer.get_current_rendering_method() == "mobile":
		get_viewport().use_hdr_2d = true
	if RenderingServer.get_rendering_device() == null:
		($Environment as WorldEnvironment).environment.tonemap_exposure = exposure
		if has_node("Screen"):
			($Screen as Node3D).show()


func _process(delta: float) -> void:
	for child: Node in get_children():
		if child.has_meta("spin"):
			(child as Node3D).rotate_y(deg_to_rad(child.get_meta("spin")) * delta)
