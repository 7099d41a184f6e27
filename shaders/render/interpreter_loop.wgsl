//! The interpreter's loops, once for each stage.
//!
//! Direct3D's FXC refuses a derivative in a loop whose length varies from pixel to pixel. So the outer loop, which is
//! the same for every pixel, goes through the tape's stops and runs the steps that take derivatives. Inside it, each
//! pixel finds its own way to the next stop.
//!
//! A pixel that comes to a costly step waits for its neighbours to come to one. A GPU then runs those steps for many
//! pixels at once, and a software driver, which runs every case of a `switch`, does not run them at each cheap step.
//!
//! The loops compare floats. With whole numbers FXC takes more than ten times as long.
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
#if costly
            while f32(steps) < most_steps {
                if next == stop.x || (tape[next].x & 0x8000u) != 0u {
                    break;
                }
                $cheap_step
                steps++;
            }
            if next == stop.x {
                break;
            }
            $costly_step
#else
            $cheap_step
#endif
            steps++;
        }
#if derivatives
        next = stop.x;
        $stop_step
#endif
        listed++;
    }
}
