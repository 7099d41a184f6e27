@tool
extends RefCounted
## The scene's lights as a texture, with a row of four texels for each. Exported by Fogwire.

const ShadowMap := preload("shadow_map.gd")
const MOST_LIGHTS := 16

var count := 0

var _image := Image.create_empty(4, MOST_LIGHTS, false, Image.FORMAT_RGBAF)
var _texture := ImageTexture.create_from_image(_image)


## Cosines of the outer and inner angles. The graph's cone is half as bright where Godot's is.
static func cone_of(light: Light3D) -> Vector2:
	var spot := light as SpotLight3D
	if spot == null:
		return Vector2(-2.0, -1.0)
	var outer := cos(deg_to_rad(spot.spot_angle))
	var half_bright := 1.0 - (1.0 - outer) * pow(0.5, spot.spot_angle_attenuation)
	return Vector2(outer, outer + maxf((half_bright - outer) * sqrt(2.0), 1e-6))


## `shadowed` has the sun that has a shadow map, or null, and then the spots that have one.
func update(lights: Array[Light3D], shadowed: Array[Light3D]) -> RID:
	count = mini(lights.size(), MOST_LIGHTS)
	for row in count:
		var light := lights[row]
		var origin := light.global_position
		var travel := -light.global_basis.z.normalized()
		var is_lamp := light is not DirectionalLight3D
		var reach := light.get_param(Light3D.PARAM_RANGE) if is_lamp else 1.0
		var cone := cone_of(light)
		var far := ShadowMap.reach_of(light as SpotLight3D) if light is SpotLight3D else 0.0
		_image.set_pixel(0, row, Color(origin.x, origin.y, origin.z, float(is_lamp)))
		_image.set_pixel(1, row, Color(travel.x, travel.y, travel.z, reach))
		_image.set_pixel(2, row, light.light_color.srgb_to_linear() * light.light_energy)
		_image.set_pixel(3, row, Color(cone.x, cone.y, shadowed.find(light) + 1, far))
	_texture.update(_image)
	return _texture.get_rid()
