extends MeshInstance3D
## A scene's Particles mesh. The same time always gives the same particles. Exported by Fogwire.

const INCREMENT := 0x2d358dccaa6c78a5
## 0x8bb84b93962eacc9, as a signed number.
const MASK := -0x7447b46c69d15337
const CORNERS: Array[Vector2] = [Vector2(0, 0), Vector2(1, 0), Vector2(0, 1), Vector2(1, 1)]

@export var count := 64
@export var random_seed := 0
@export var life := 4.0
@export var area := Vector3.ZERO
@export var velocity := Vector3.ZERO
@export var spread := Vector3.ZERO
## Width at birth and at death.
@export var size := Vector2.ONE
## Degrees a second.
@export var turn := 0.0
## Linear.
@export var color := Vector4.ONE

var _time := 0.0
var _state := 0
## For each particle, the number of its present life and that life's three random vectors.
var _lives: Dictionary[int, Array] = {}


func _ready() -> void:
	var box := mesh.get_aabb()
	mesh = ArrayMesh.new()
	(mesh as ArrayMesh).custom_aabb = box
	_process(0.0)


func _process(delta: float) -> void:
	_time += delta
	var camera := get_viewport().get_camera_3d()
	var eye := to_local(camera.global_position) if camera != null else Vector3.ZERO
	var particles := range(count).map(_particle)
	particles.sort_custom(
		func(a: Dictionary, b: Dictionary) -> bool:
			return eye.distance_squared_to(a.center) > eye.distance_squared_to(b.center)
	)
	var tool := SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	tool.set_custom_format(0, SurfaceTool.CUSTOM_RGB_FLOAT)
	tool.set_custom_format(1, SurfaceTool.CUSTOM_RGBA_FLOAT)
	for particle: Dictionary in particles:
		for corner: int in [0, 1, 2, 2, 1, 3]:
			var uv := CORNERS[corner]
			var offset: Vector2 = (
				Vector2(uv.x - 0.5, 0.5 - uv.y).rotated(particle.angle) * particle.width
			)
			tool.set_color(Color(color.x, color.y, color.z, color.w * particle.opacity))
			tool.set_uv(uv)
			tool.set_uv2(uv)
			tool.set_normal(Vector3.BACK)
			tool.set_custom(0, Color(offset.x, offset.y, 0.0))
			tool.set_custom(
				1, Color(particle.age, particle.random, cos(particle.angle), sin(particle.angle))
			)
			tool.add_vertex(particle.center)
	(mesh as ArrayMesh).clear_surfaces()
	tool.commit(mesh as ArrayMesh)


func _particle(index: int) -> Dictionary:
	var lives := _time / life + float(index) / count
	var birth := floori(lives)
	if not _lives.has(index) or _lives[index][0] != birth:
		_state = random_seed << 32 | index
		_state = _next() ^ birth
		_lives[index] = [birth, _signed_vector(), _signed_vector(), _signed_vector()]
	var random := _lives[index]
	var progress := lives - birth
	var age := progress * life
	return {
		"center": area / 2.0 * random[1] + (velocity + spread * random[2]) * age,
		"angle": random[3].x * TAU + random[3].y * deg_to_rad(turn) * age,
		"age": progress,
		"random": random[3].z / 2.0 + 0.5,
		"width": lerpf(size.x, size.y, progress),
		"opacity": smoothstep(0.0, 1.0, minf(progress / 0.2, (1.0 - progress) / 0.5)),
	}


func _signed_vector() -> Vector3:
	var vector := Vector3.ZERO
	for axis in 3:
		vector[axis] = (_next() >> 32 & 0xffffffff) / 2147483648.0 - 1.0
	return vector


## A wyrand generator: the two halves of a 128-bit product, exclusive-ored.
func _next() -> int:
	_state += INCREMENT
	var a := _state
	var b := _state ^ MASK
	var a_low := a & 0xffffffff
	var b_low := b & 0xffffffff
	var middle := _high_half(a) * b_low + _high_half(a_low * b_low)
	var other_middle := a_low * _high_half(b) + (middle & 0xffffffff)
	return (_high_half(a) * _high_half(b) + _high_half(middle) + _high_half(other_middle)) ^ a * b


func _high_half(bits: int) -> int:
	return bits >> 32 & 0xffffffff
