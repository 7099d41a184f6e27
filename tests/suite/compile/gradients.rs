//! Gradients and curves as code, from a buffer, and as a row of texels.

use super::{body, files};
use crate::support::{PLANE, assert_close, assert_valid_wgsl, probe_centre, program, project, stage};
use fogwire::base::{Value, ron_text};
use fogwire::codegen::{Core, GRADIENT_ROW_WIDTH, GradientParams, gradient_row, linker, wgsl};
use fogwire::compile::{Options, compile};
use fogwire::project::Project;

const STOPS: &str =
    "[(-0.5, (1, 0, 0, 1)), (0.25, (0, 2, 0, 0.5)), (0.25, (0, 0, 1, 1)), (0.5, (0, 0, 1, 1)), (1, (1, 1, 0, 0))]";
const CURVE: &str = "Curve(points: [(-0.5, 0.2), (0.3, 1), (0.6, 1), (1, -1)])";

/// Samples a value at each `t`: as a constant at `code0` and so on, and as the parameter `ramp` at `buffer0`.
fn sampling(value: &str, ts: &[f32]) -> Project {
    let port = if value.starts_with("Curve") { "curve" } else { "gradient" };
    let mut nodes = String::new();
    for (index, t) in ts.iter().enumerate() {
        for (id, input) in [("code", value), ("buffer", r#"Param("ramp")"#)] {
            nodes +=
                &format!(r#""{id}{index}": (op: "{port}_sample", inputs: {{"{port}": {input}, "t": Float({t})}}),"#);
        }
    }
    project(&format!(
        r#"(version: 1, material: (blend: Alpha), params: {{"ramp": (value: {value}), "gain": (value: Float(1))}},
        nodes: {{{nodes} "out": (op: "output", inputs: {{"color": Wire("code0"), "alpha": Wire("buffer0")}})}})"#
    ))
}

fn values() -> Vec<String> {
    let gradients =
        ["Linear", "Steps", "Oklab", "Srgb"].map(|blend| format!("Gradient(stops: {STOPS}, blend: {blend})"));
    gradients.into_iter().chain([CURVE.into()]).collect()
}

#[test]
fn code_buffer_and_row_agree() {
    let texels = [100, 600, 900, GRADIENT_ROW_WIDTH - 1];
    let ts = texels.map(|texel| -0.5 + 1.5 * texel as f32 / (GRADIENT_ROW_WIDTH - 1) as f32);
    for value in values() {
        let graph = sampling(&value, &ts);
        let row = gradient_row(&graph.graph.params["ramp"].value, [-0.5, 1.0]);
        let mut stage = stage(graph, PLANE);
        for (index, texel) in texels.into_iter().enumerate() {
            let from_buffer = probe_centre(&mut stage, &format!("buffer{index}"));
            assert_close(&probe_centre(&mut stage, &format!("code{index}")), &from_buffer, 1e-5);
            assert_close(&row[texel][..from_buffer.len()], &from_buffer, 1e-4);
        }
    }
}

#[test]
fn a_constant_gradient_is_a_mix_for_each_stop() {
    let gradient = "Gradient(stops: [(0, (0, 0, 0, 1)), (0.5, (1, 0, 0, 1)), (1, (1, 1, 1, 1))])";
    let graph = crate::support::nodes(&format!(
        r#""heat": (op: "gradient_sample", inputs: {{"gradient": {gradient}}}), "out": (op: "output", inputs: {{"color": Wire("heat")}})"#
    ));
    assert!(body(&graph)[0].contains("sample_heat("));
    let text = wgsl(&program(&graph)).text;
    assert_eq!(text.matches("mix(").count(), 2, "{text}");
    assert!(!text.contains("Gradient") && !text.contains("for ("), "{text}");
}

#[test]
fn a_target_can_define_how_parameters_are_sampled() {
    assert_valid_wgsl(values().into_iter().map(|value| {
        let program = program(&sampling(&value, &[0.5]));
        let core = Core::write_with(&program, &mut linker(&program, None), GradientParams::Lookup);
        let [lookup] = &core.gradient_lookups[..] else { panic!("{:?}", core.gradient_lookups) };
        assert_eq!((lookup.slot, lookup.range, lookup.is_curve), (0, [-0.5, 1.0], value == CURVE));
        assert!(core.params.fields.iter().map(|field| field.field.as_str()).eq(["gain"]));
        let bindings = format!(
            "@group(0) @binding(0) var {}: texture_2d<f32>;\n@group(0) @binding(1) var {}: sampler;\n",
            lookup.texture, lookup.sampler
        );
        (value, [bindings, lookup.definition(), core.structs, core.functions, core.helpers].concat())
    }));
}

#[test]
fn a_custom_node_then_gets_the_default() {
    let ramp = ron_text::inline(&Value::Gradient(Default::default()));
    let graph = format!(
        r#"(version: 1, params: {{"ramp": (value: {ramp})}}, nodes: {{
        "first": (op: "my.nodes.wgsl#first", inputs: {{"ramp": Param("ramp")}}),
        "out": (op: "output", inputs: {{"color": Wire("first")}})}})"#
    );
    let nodes = "/// The first stop.\nfn node_first(ramp: Gradient) -> Color { return ramp.stops[0].color; }";
    let (project, _folder) = files(&[("a.ron", &graph), ("my.nodes.wgsl", nodes)]);
    let program = program(&project);
    let core = Core::write_with(&program, &mut linker(&program, None), GradientParams::Lookup);
    assert_eq!(core.frozen_warnings(&program)[0].param().unwrap(), "ramp");
    assert_valid_wgsl([("frozen".into(), [core.structs, core.functions, core.helpers].concat())]);
}

/// Mesa's software driver takes twice as long to compile with each further loop whose length it cannot know.
#[test]
fn forty_gradients_and_curves_need_no_loop_of_unknown_length_and_add_up() {
    let (mut params, mut nodes) = (String::new(), r#""sum0": (op: "float"),"#.to_owned());
    for index in 1..=40 {
        let (port, value) = match index % 2 {
            0 => ("gradient", format!("Gradient(stops: [(0, (0, 0, 0, 1)), (1, ({index}, 0, 0, 1))])")),
            _ => ("curve", format!("Curve(points: [(0, 0), (1, {index})])")),
        };
        params += &format!(r#""p{index}": (value: {value}),"#);
        nodes += &format!(
            r#""g{index}": (op: "{port}_sample", inputs: {{"{port}": Param("p{index}"), "t": Float(0.5)}}),
            "sum{index}": (op: "add", inputs: {{"a": Wire("sum{}"), "b": Wire("g{index}")}}),"#,
            index - 1
        );
    }
    let graph = project(&format!(
        r#"(version: 1, params: {{{params}}}, nodes: {{{nodes} "out": (op: "output", inputs: {{"color": Wire("sum40")}})}})"#
    ));
    for live in [false, true] {
        let text = wgsl(&compile(graph.source(), &Options { live, ..Options::default() })).text;
        let loops = text
            .lines()
            .map(str::trim)
            .filter(|line| ["for ", "while ", "loop "].iter().any(|word| line.starts_with(word)));
        assert_eq!(Vec::from_iter(loops), ["for (var i = 0u; i < 4u; i++) {"; 40]);
    }
    assert_close(&probe_centre(&mut stage(graph, PLANE), "sum40")[..1], &[40.0 * 41.0 / 4.0], 1e-2);
}
