//! The interpreter's loops, once for each stage.
//!
//! Direct3D's FXC refuses a derivative in a loop whose length varies from pixel to pixel. So the outer loop, which is
//! the same for every pixel, goes through the tape's stops and runs the steps that take derivatives. In the inner loop,
//! each pixel finds its own way to the next stop.
//!
//! Both loops compare floats. With whole numbers FXC takes more than ten times as long.
fn $name(in: Inputs, is_wanted: bool) {
    let header = tape[$header];
    var next = header.x;
    var listed = header.y;
    while f32(listed) < f32(header.z) {
        // Its step, and the most steps before that.
        let stop = tape[listed].xy;
        let most_steps = f32(stop.y);
        var steps = 0u;
        while f32(steps) < most_steps {
            if next == stop.x || !is_wanted {
                break;
            }
            // Opcode, destination and length; then the operands, which continue in the following words.
            let word = tape[next];
            let more = next + 1u;
            let a = operand(word.y);
            let b = operand(word.z);
            let c = operand(word.w);
            var out = a;
            next += word.x >> 24u;
            switch word.x & 0xffffu {
                $cases
                default: {}
            }
            write_register((word.x >> 16u) & 0xffu, out);
            steps++;
        }
#if derivatives
        let word = tape[stop.x];
        let more = stop.x + 1u;
        let a = operand(word.y);
        let b = operand(word.z);
        let c = operand(word.w);
        var out = a;
        next = stop.x + (word.x >> 24u);
        switch word.x & 0xffffu {
            $derivative_cases
            default: {}
        }
        write_register((word.x >> 16u) & 0xffu, out);
#endif
        listed++;
    }
}
