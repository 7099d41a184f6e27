extends RefCounted
## Builds a VisualShader from the nodes that graphs.py makes.

const STAGE := VisualShader.TYPE_FRAGMENT
const OPERATORS := {
	"add": VisualShaderNodeVectorOp.OP_ADD,
	"subtract": VisualShaderNodeVectorOp.OP_SUB,
	"multiply": VisualShaderNodeVectorOp.OP_MUL,
	"min": VisualShaderNodeVectorOp.OP_MIN,
	"max": VisualShaderNodeVectorOp.OP_MAX,
}
const FUNCTIONS := {
	"abs": VisualShaderNodeVectorFunc.FUNC_ABS,
	"sin": VisualShaderNodeVectorFunc.FUNC_SIN,
	"fract": VisualShaderNodeVectorFunc.FUNC_FRACT,
	"normalize": VisualShaderNodeVectorFunc.FUNC_NORMALIZE,
}

var shader := VisualShader.new()
## Godot keeps 0 and 1 for itself.
var _last_id := 1


func _init(nodes: Array) -> void:
	shader.set("flags/unshaded", true)
	var ids: Array[int] = []
	for node: Dictionary in nodes:
		ids.append(
			_convert(node, node.inputs.map(func(index: float) -> int: return ids[int(index)]))
		)
	shader.connect_nodes_forced(STAGE, ids[-1], 0, VisualShader.NODE_ID_OUTPUT, 0)


## The nodes in the file that the first argument names.
static func read_nodes() -> Array:
	return JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))


static func report(times: Array[float]) -> void:
	var version := "{major}.{minor}.{patch}".format(Engine.get_version_info())
	print(JSON.stringify({"version": version, "times": times}))


func _convert(node: Dictionary, inputs: Array) -> int:
	match node.op:
		"position":
			return _in_world("vertex", VisualShaderNodeTransformVecMult.OP_AxB)
		"normal":
			return _in_world("normal", VisualShaderNodeTransformVecMult.OP_3x3_AxB)
		"constant", "uniform":
			return _add_value(
				node.op == "uniform", Vector3(node.value[0], node.value[1], node.value[2])
			)
	var added: VisualShaderNode
	var properties := {}
	if node.op == "dot":
		added = VisualShaderNodeDotProduct.new()
	elif node.op == "mix":
		added = VisualShaderNodeMix.new()
		properties.op_type = VisualShaderNodeMix.OP_TYPE_VECTOR_3D
	elif node.op in OPERATORS:
		added = VisualShaderNodeVectorOp.new()
		properties.operator = OPERATORS[node.op]
	else:
		added = VisualShaderNodeVectorFunc.new()
		properties.function = FUNCTIONS[node.op]
	return _add(added, properties, inputs)


func _in_world(input: String, operator: int) -> int:
	var camera := _add(VisualShaderNodeInput.new(), {"input_name": "inv_view_matrix"})
	var in_view := _add(VisualShaderNodeInput.new(), {"input_name": input})
	return _add(VisualShaderNodeTransformVecMult.new(), {"operator": operator}, [camera, in_view])


func _add_value(is_uniform: bool, value: Vector3) -> int:
	if not is_uniform:
		return _add(VisualShaderNodeVec3Constant.new(), {"constant": value})
	var properties := {
		"parameter_name": "u%d" % _last_id, "default_value_enabled": true, "default_value": value
	}
	return _add(VisualShaderNodeVec3Parameter.new(), properties)


func _add(node: VisualShaderNode, properties: Dictionary, inputs: Array = []) -> int:
	_last_id += 1
	for key: String in properties:
		node.set(key, properties[key])
	shader.add_node(STAGE, node, Vector2(), _last_id)
	for port in inputs.size():
		shader.connect_nodes_forced(STAGE, inputs[port], 0, _last_id, port)
	return _last_id
