//! How values of one width reach ports of another.

use crate::support::{PLANE, nodes, probe_centre, program, stage};
use fogwire::library::Type;

#[test]
fn widths_follow_the_rules() {
    let cases: [(&str, &str, &[f32]); 9] = [
        ("add", r#""a": Float(1), "b": Vec3(1, 2, 3)"#, &[2.0, 3.0, 4.0]),
        ("add", r#""a": Vec4(1, 2, 3, 4), "b": Vec2(10, 20)"#, &[11.0, 22.0]),
        ("mix", r#""a": Float(0), "b": Float(8), "t": Vec2(0.25, 0.5)"#, &[2.0, 4.0]),
        ("float", r#""value": Vec3(7, 8, 9)"#, &[7.0]),
        ("vec3", r#""value": Vec2(7, 8)"#, &[7.0, 8.0, 0.0]),
        ("vec4", r#""value": Vec2(7, 8)"#, &[7.0, 8.0, 0.0, 1.0]),
        ("vec4", r#""value": Float(7)"#, &[7.0; 4]),
        ("dot", r#""a": Float(2), "b": Vec3(1, 2, 3)"#, &[12.0]),
        ("dot", r#""a": Float(2), "b": Float(3)"#, &[6.0]),
    ];
    // Once as constants, which are converted in the text, and once through nodes, which the GPU converts.
    for wired in [false, true] {
        let entries = cases.iter().enumerate().map(|(n, (op, inputs, _))| {
            let ports: Vec<_> =
                inputs.split(", \"").map(|input| input.trim_start_matches('"').split_once("\": ").unwrap()).collect();
            let sources =
                ports.iter().map(|(port, value)| format!(r#""{port}{n}": (op: "abs", inputs: {{"x": {value}}}),"#));
            let wires: String = ports.iter().map(|(port, _)| format!(r#""{port}": Wire("{port}{n}"),"#)).collect();
            format!(
                r#"{} "n{n}": (op: "{op}", inputs: {{{}}}),"#,
                sources.collect::<String>(),
                if wired { &wires } else { *inputs }
            )
        });
        let mut stage = stage(nodes(&entries.collect::<String>()), PLANE);
        for (n, (op, inputs, expected)) in cases.iter().enumerate() {
            assert_eq!(probe_centre(&mut stage, &format!("n{n}")), *expected, "{op} of {inputs}");
        }
    }
}

#[test]
fn nodes_that_feed_nothing_have_their_widths_too() {
    let project = nodes(r#""uv": (op: "uv"), "loose": (op: "add", inputs: {"a": Wire("uv"), "b": Vec3(1, 2, 3)})"#);
    let (program, loose) = (program(&project), project.graph.nodes.get_index_of("loose").unwrap());
    assert_eq!([program.input_type(loose, 1), program.output_type(loose, 0)], [Type::Vec2; 2]);
}

#[test]
fn a_muted_node_passes_its_wired_input() {
    let graph = nodes(
        r#""v": (op: "vec2", inputs: {"value": Vec2(3, 4)}), "m": (op: "multiply", muted: true, inputs: {"a": Float(9), "b": Wire("v")})"#,
    );
    assert_eq!(probe_centre(&mut stage(graph, PLANE), "m"), [3.0, 4.0]);
}
