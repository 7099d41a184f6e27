//! The interpreter's loop, once for each stage. Opcodes below 10 are `Control` in `render/interpreter/step.rs`.
fn $name(in: Inputs, start: u32) {
    var next = start;
    for (var steps = 0u; steps < $most_steps; steps++) {
        // Opcode, destination and length; then the operands, which continue in the following words.
        let word = tape[next];
        let opcode = word.x & 0xffffu;
        if opcode == 0u {
            break;
        }
        let more = next + 1u;
        next += word.x >> 24u;
        let a = operand(word.y);
        let b = operand(word.z);
        let c = operand(word.w);
#if vertex
        let skips = (a.x != 0.0) == (opcode == 8u);
#else
        let skips = !any_in_quad((a.x != 0.0) != (opcode == 8u));
#endif
        var out = a;
        switch opcode {
            case 2u: { out = vec4f(a.xyz, 1.0); }
            case 3u: { out = select(c, b, a.x != 0.0); }
            // A loop's state is the iterations left and the iterations made.
            case 4u: { out = vec4f(floor(clamp(a.x, 0.0, $most_iterations)), 0.0, 0.0, 0.0); }
            case 5u: { out = vec4f(select(max(a.x - 1.0, 0.0), 0.0, b.x != 0.0), a.y + 1.0, 0.0, 0.0); }
            case 6u: { out = a.yyyy; }
            case 7u, 8u: { next = select(next, tape[more].x, skips); }
#if results
            case 9u: { store_result(tape[more].x, a, b.x != 0.0); }
#endif
            $cases
            default: {}
        }
        write_register((word.x >> 16u) & 0xffu, out);
    }
}
