//! The nodes that are not functions. Only their ports and words are here: the compiler gives them their meaning.

/// What the graph draws. The inputs from `normal` to `occlusion` count only when the material is lit.
/// @primitive Output
/// @alias master, material output, fragment, principled bsdf, surface
/// @param color = 1  Linear and unclamped. When lit, the base colour.
/// @param alpha = 1 in 0..1  Opacity under Alpha and Premultiplied blending, strength under Additive and Multiply.
/// @param normal = @normal  World space. Unwired, it follows the offset.
/// @param metallic = 0 in 0..1  0 for paint or stone, 1 for bare metal.
/// @param roughness = 0.5 in 0..1  0 for a mirror's highlight, 1 for none.
/// @param specular = 0.5 in 0..1  How much a non-metal reflects: 0 is fully matte.
/// @param emission = 0  Light that the surface gives off.
/// @param occlusion = 1 in 0..1  How much ambient light reaches it.
/// @param alpha_clip = 0 in 0..1  Once it is set, even to 0, pixels whose alpha is below it are not drawn.
/// @param offset  Moves each vertex, in world space.
fn node_output(
    color: Rgb,
    alpha: f32,
    normal: vec3f,
    metallic: f32,
    roughness: f32,
    specular: f32,
    emission: Rgb,
    occlusion: f32,
    alpha_clip: f32,
    offset: vec3f,
) {}

/// What the graph gives when it is used as a node: each input, under any name, is one output.
/// @primitive Result
/// @alias group output, subgraph output, return
fn node_result() {}

/// The value as it would be if the Position nodes upstream gave another point.
/// @primitive At
/// @alias evaluate at, sample field, warp
/// @param value  Anything that depends on Position.
/// @param position  The point to evaluate it at.
fn node_at(value: T, position: vec3f) -> T {}

/// At, for the colour of a march: it also sets what the Stretch Extent nodes upstream give.
/// @primitive AtStretch
/// @param position  The middle of the stretch.
/// @param extent  From March Stretch.
fn node_at_stretch(value: T, position: vec3f, extent: vec2f) -> T {}

/// Evaluates its input once per vertex and blends it across the triangle: cheaper, and coarser.
/// @primitive PerVertex
/// @alias varying, custom interpolator, vertex stage
fn node_per_vertex(x: T) -> T {}

/// Looks upstream for what holds the value at 0, such as a Saturate or a Smoothstep, and leaves that out. The result is
/// above 0 where the value is, and falls with the distance from there. With no clamp to find, it is the value itself.
/// @primitive Unclamp
/// @alias signed density, empty space skipping
fn node_unclamp(x: T) -> T {}

/// Chooses between two values. Only the chosen one is computed.
/// @primitive Branch
/// @alias if, select, ternary, conditional
/// @param condition = false  Anything but 0 is true.
/// @param if_true = 1
fn node_branch(condition: f32, if_true: T, if_false: T) -> T {}

/// Has an input for each choice of the parameter on `choice`, and gives the chosen one. Only that one is computed.
/// @primitive Switch
/// @alias enum, keyword, dropdown, case, menu switch, static switch
/// @param choice  Drag a Choice parameter here, or expose this input to make one.
fn node_switch(choice: f32) -> T {}

struct RepeatStart {
    index: f32,
    zone: Zone,
}

/// Starts a loop. Each input that you add is a carried value: its output is that input in the first iteration, and
/// afterwards what the iteration before gave to Repeat End.
/// @primitive Repeat
/// @alias loop, for, while, iterate, repeat zone
/// @param count = Int(4) in 0..128  How many iterations, 1024 at most.
/// @out index  The iteration, counted from 0.
/// @out zone  Wire this to a Repeat End.
fn node_repeat(count: f32) -> RepeatStart {}

/// Ends a loop: it takes each carried value for the next iteration, and gives its value after the last one.
/// @primitive RepeatEnd
/// @alias end loop, break
/// @param zone  From the Repeat that starts the loop.
/// @param stop = false  Anything but 0 makes this iteration the last.
fn node_repeat_end(zone: Zone, stop: f32) {}

/// One WGSL expression over inputs that you name, such as `a * sin(b.x)`.
/// @primitive Expression
/// @alias custom function, code, formula, script, wgsl, hlsl
fn node_expression() -> T {}

/// A bend in a wire.
/// @primitive Pass
/// @alias redirect, elbow, knot
fn node_reroute(x: T) -> T {}

/// Words on the canvas.
/// @primitive Note
/// @alias comment, sticky note, text
fn node_note() {}

/// Stands for a node that could not be imported. It keeps that node's text and wires. An input named `gives X` is
/// passed on by an output `X`; with no such input, it gives 0.
/// @primitive Unsupported
fn node_unsupported() -> T {}
