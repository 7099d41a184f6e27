@tool
extends RefCounted
## Draws a light's shadow map, which a shader can read at any point. Godot shows its own only to
## light(), and only at the surface. Exported by Fogwire.

const ShadowCasters := preload("shadow_casters.gd")
const SUN_SIDE := 2048
const SPOT_SIDE := 1024
## The widest angle from a spot's axis that has shadows, in degrees.
const WIDEST_SPOT := 80.0

var texture: RID
## To a sun's UV and nearness.
var map_from_world := Projection.IDENTITY
## The world size of a sun's texel; 0 for no shadows.
var texel := 0.0

var _viewport := RenderingServer.viewport_create()
var _camera := RenderingServer.camera_create()
var _is_active := false
## Held so that their world outlives the viewport.
var _casters: ShadowCasters


## How far a spot's map reaches.
static func reach_of(spot: SpotLight3D) -> float:
	return minf(spot.spot_range, 4096.0)


func _init(casters: ShadowCasters, side: int) -> void:
	_casters = casters
	RenderingServer.viewport_set_use_hdr_2d(_viewport, true)
	RenderingServer.viewport_set_size(_viewport, side, side)
	RenderingServer.viewport_set_scenario(_viewport, casters.scenario)
	RenderingServer.viewport_attach_camera(_viewport, _camera)
	RenderingServer.viewport_set_update_mode(_viewport, RenderingServer.VIEWPORT_UPDATE_ALWAYS)
	texture = RenderingServer.viewport_get_texture(_viewport)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		RenderingServer.free_rid(_viewport)
		RenderingServer.free_rid(_camera)


## Covers a square as wide as the sun's shadow distance, in front of the camera.
func follow_sun(sun: DirectionalLight3D, viewport: Viewport) -> void:
	_draw_before(viewport, sun != null)
	texel = 0.0
	if sun == null:
		return
	var width := sun.directional_shadow_max_distance
	var camera := viewport.get_camera_3d()
	var focus := Vector3.ZERO
	if camera != null:
		focus = camera.global_position - camera.global_basis.z.normalized() * width / 2.0
	texel = width / SUN_SIDE
	var axes := sun.global_basis.orthonormalized()
	# Moving by whole texels keeps the edges of shadows still.
	var center := axes * (axes.transposed() * focus).snappedf(texel)
	var world_from_sun := Transform3D(axes, center + axes.z * width * 2.0)
	RenderingServer.camera_set_orthogonal(_camera, width, 0.0, width * 4.0)
	RenderingServer.camera_set_transform(_camera, world_from_sun)
	var scale := Basis.from_scale(Vector3(1.0, -1.0, 0.25) / width)
	map_from_world = Projection(
		Transform3D(scale, Vector3(0.5, 0.5, 1.0)) * world_from_sun.inverse()
	)


## Looks along the spot with a level horizon, as the shader expects.
func follow_spot(spot: SpotLight3D, viewport: Viewport) -> void:
	_draw_before(viewport, spot != null)
	if spot == null:
		return
	var backward := spot.global_basis.z.normalized()
	var level := Vector3.UP.cross(backward)
	var right := Vector3.RIGHT if level.length_squared() < 1e-7 else level.normalized()
	var axes := Basis(right, backward.cross(right), backward)
	var angle := 2.0 * minf(spot.spot_angle, WIDEST_SPOT)
	var reach := reach_of(spot)
	RenderingServer.camera_set_perspective(_camera, angle, minf(reach * 5e-4, 0.1), reach)
	RenderingServer.camera_set_transform(_camera, Transform3D(axes, spot.global_position))


func _draw_before(viewport: Viewport, is_needed: bool) -> void:
	if is_needed != _is_active:
		_is_active = is_needed
		RenderingServer.viewport_set_active(_viewport, is_needed)
	if is_needed:
		RenderingServer.viewport_set_parent_viewport(_viewport, viewport.get_viewport_rid())
