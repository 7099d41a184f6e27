# Times Godot 3 from a VisualShader to its own shading language, which it has yet to translate.
extends SceneTree

const MOST_RUNS := 400
const MILLISECONDS := 4000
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
	"fract": VisualShaderNodeVectorFunc.FUNC_FRAC,
	"normalize": VisualShaderNodeVectorFunc.FUNC_NORMALIZE,
}

var _shader: VisualShader
var _last_id: int


func _init() -> void:
	var arguments := OS.get_cmdline_args()
	var file := File.new()
	file.open(arguments[-2], File.READ)
	var nodes: Array = parse_json(file.get_as_text())
	var times := []
	var text := ""
	var end := OS.get_ticks_msec() + MILLISECONDS
	while times.size() < MOST_RUNS and OS.get_ticks_msec() < end:
		_build(nodes)
		var start := OS.get_ticks_usec()
		text = _shader.get_code()
		times.append((OS.get_ticks_usec() - start) / 1000.0)
	file.open(arguments[-1], File.WRITE)
	file.store_string(text)
	file.close()
	var version := "{major}.{minor}.{patch}".format(Engine.get_version_info())
	print(to_json({"version": version, "times": times}))
	quit()


func _build(nodes: Array) -> void:
	_shader = VisualShader.new()
	# Godot keeps 0 and 1 for itself.
	_last_id = 1
	var ids := []
	for node in nodes:
		var inputs := []
		for index in node.inputs:
			inputs.append(ids[index])
		ids.append(_convert(node, inputs) if inputs else _convert_source(node))
	_shader.connect_nodes_forced(STAGE, ids[-1], 0, VisualShader.NODE_ID_OUTPUT, 0)


func _convert_source(node: Dictionary) -> int:
	match node.op:
		"position":
			return _in_world("vertex", VisualShaderNodeTransformVecMult.OP_AxB)
		"normal":
			return _in_world("normal", VisualShaderNodeTransformVecMult.OP_3x3_AxB)
		"uniform":
			return _add(VisualShaderNodeVec3Uniform.new(), {"uniform_name": "u%d" % _last_id})
	var value := Vector3(node.value[0], node.value[1], node.value[2])
	return _add(VisualShaderNodeVec3Constant.new(), {"constant": value})


func _convert(node: Dictionary, inputs: Array) -> int:
	if node.op == "dot":
		return _add(VisualShaderNodeDotProduct.new(), {}, inputs)
	if node.op == "mix":
		return _add(VisualShaderNodeVectorInterp.new(), {}, inputs)
	if node.op in OPERATORS:
		return _add(VisualShaderNodeVectorOp.new(), {"operator": OPERATORS[node.op]}, inputs)
	return _add(VisualShaderNodeVectorFunc.new(), {"function": FUNCTIONS[node.op]}, inputs)


func _in_world(input: String, operator: int) -> int:
	var camera := _add(VisualShaderNodeInput.new(), {"input_name": "camera"})
	var in_view := _add(VisualShaderNodeInput.new(), {"input_name": input})
	return _add(VisualShaderNodeTransformVecMult.new(), {"operator": operator}, [camera, in_view])


func _add(node: VisualShaderNode, properties: Dictionary, inputs: Array = []) -> int:
	_last_id += 1
	for key in properties:
		node.set(key, properties[key])
	_shader.add_node(STAGE, node, Vector2(), _last_id)
	for port in inputs.size():
		_shader.connect_nodes_forced(STAGE, inputs[port], 0, _last_id, port)
	return _last_id
