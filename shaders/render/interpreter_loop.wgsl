//! The interpreter's loops, once for each stage.
//!
//! Direct3D's FXC refuses a derivative in a loop whose length varies from pixel to pixel. So the outer loop, which is
//! the same for every pixel, goes through the tape's list of stops and runs the steps that take derivatives. In the
//! inner loop, each pixel finds its own way to the next stop.
fn $name(in: Inputs, is_wanted: bool) {
    let header = tape[$header];
    var next = header.x;
    var steps = select($most_steps, 0u, is_wanted);
    for (var listed = header.y; listed < header.z; listed++) {
        let stop = tape[listed].x;
        while next != stop && steps < $most_steps {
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
        let word = tape[stop];
        let more = stop + 1u;
        let a = operand(word.y);
        let b = operand(word.z);
        let c = operand(word.w);
        var out = a;
        next = stop + (word.x >> 24u);
        switch word.x & 0xffffu {
            $derivative_cases
            default: {}
        }
        write_register((word.x >> 16u) & 0xffu, out);
#endif
    }
}
