//! Runs a graph from a tape of instructions. `wgsl::expand` fills this in; `render/interpreter/tape.rs` writes the
//! tape, and gives the layout of its header and the bits of its steps and operands.

var<private> registers: array<vec4f, $registers>;

/// A register or a constant, with a float splatted if it should be, and 0 in the components that the reader lacks.
fn operand(code: u32) -> vec4f {
    let index = code & 0xfffffffu;
    let is_constant = (code & 0x10000000u) != 0u;
#if few_registers
    var value = bitcast<vec4f>(tape[select(0u, index, is_constant)]);
    let register_index = code & 0x1fffffffu;
    $read_register
#else
    var value: vec4f;
    if is_constant {
        value = bitcast<vec4f>(tape[index]);
    } else {
        value = registers[index];
    }
#endif
    value = select(value, value.xxxx, (code & 0x20000000u) != 0u);
    return select(vec4f(0.0), value, vec4u(0u, 1u, 2u, 3u) <= vec4u(code >> 30u));
}

fn write_register(index: u32, out: vec4f) {
#if few_registers
    $write_register
#else
    registers[index % $registers_u] = out;
#endif
}

#if kept_outputs
/// Those of the last call that gives all of its function's.
var<private> kept_outputs: array<vec4f, $kept_outputs>;

fn kept_output(index: f32) -> vec4f {
    var value = kept_outputs[0];
    $read_output
    return value;
}
#endif

#if results
// `capture.wgsl` runs the tape.
#else
fn interpret_fragment(in: Inputs, is_wanted: bool) -> $fragment_result {
    run_fragment(in, is_wanted);
    let color = operand(tape[2].x);
    let alpha = saturate(operand(tape[2].w).x);
    if operand(tape[2].y).x < operand(tape[2].z).x {
        discard;
    }
#if lit
    return Surface(
        color.rgb,
        alpha,
        operand(tape[3].x).xyz,
        operand(tape[3].y).x,
        operand(tape[3].z).x,
        operand(tape[3].w).x,
        operand(tape[4].x).xyz,
        operand(tape[4].y).x,
    );
#else
    // A probe's colour has a fourth component of its own.
    return select(vec4f(color.rgb, alpha), color, tape[0].w != 0u);
#endif
}
#endif

#if vertex
fn interpret_vertex(in: Inputs) -> VertexResult {
    run_vertex(in, true);
    return VertexResult(operand(tape[4].z).xyz, $varying_operands);
}
#endif
