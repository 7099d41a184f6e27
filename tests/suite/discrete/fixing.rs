//! A fixed toggle or choice draws the same, and what it does not choose is not in the code.

use super::{SIDE_BY_SIDE, STYLED};
use crate::compile::files;
use crate::support::{PLANE, assert_close, assert_valid_wgsl, fogwire, program, project, stage};
use fogwire::base::Value;
use fogwire::codegen::wgsl;
use fogwire::document::{Graph, Input, Node, Param};
use fogwire::library::{Body, Library, Type};
use fogwire::project::Project;
use fogwire::render::Evaluator;
use std::sync::Arc;

/// `it` chooses between a plain value and `costly`, which reads a texture and the scene's depth.
fn choosing(it: &str) -> String {
    format!(
        r#"(version: 1, params: {{"before": (value: Float(0.25)), "on": (value: Bool(true)),
            "style": (value: Choice("rich"), choices: ["rich", "plain"]), "after": (value: Vec2(0.5, 0.5))}}, nodes: {{
        "texel": (op: "texture_sample", inputs: {{"texture": Texture(path: "builtin:checker")}}), "depth": (op: "scene_depth"),
        "costly": (op: "min", inputs: {{"a": Wire("texel"), "b": Wire("depth")}}),
        {it}, "out": (op: "output", inputs: {{"color": Wire("it")}})}})"#
    )
}

fn drawn(project: Project) -> Vec<f32> {
    let mut stage = stage(project, PLANE);
    stage.values(&stage.view([8, 8], 0.0), None, Evaluator::Compiled).unwrap().into_raw()
}

#[test]
fn the_unused_side_goes_with_its_textures() {
    let by_toggle = [
        r#""it": (op: "branch", inputs: {"condition": Param("on"), "if_true": Wire("costly"), "if_false": Param("before")})"#,
        r#""it": (op: "mix", inputs: {"t": Param("on"), "b": Wire("costly"), "a": Param("before")})"#,
        r#""it": (op: "add", inputs: {"a": Wire("masked"), "b": Param("before")}),
            "masked": (op: "multiply", inputs: {"a": Wire("costly"), "b": Param("on")})"#,
        r#""it": (op: "mix", inputs: {"t": Wire("off"), "a": Wire("costly"), "b": Param("before")}),
            "off": (op: "one_minus", inputs: {"x": Param("on")})"#,
        r#""it": (op: "branch", inputs: {"condition": Wire("both"), "if_true": Wire("costly"), "if_false": Param("before")}),
            "both": (op: "and", inputs: {"a": Param("on"), "b": Param("after")})"#,
    ];
    let by_choice = [
        r#""it": (op: "switch", inputs: {"choice": Param("style"), "rich": Wire("costly"), "plain": Param("before")})"#,
        r#""it": (op: "choose", inputs: {"index": Param("style"), "a": Wire("costly"), "b": Param("before")})"#,
        r#""it": (op: "branch", inputs: {"condition": Wire("test"), "if_true": Wire("costly"), "if_false": Param("before")}),
            "test": (op: "compare", inputs: {"a": Param("style"), "test": Choice("equal")})"#,
    ];
    let toggles = by_toggle.map(|it| (it, "on", "off"));
    let mut shaders = Vec::new();
    for (it, name, plain) in toggles.into_iter().chain(by_choice.map(|it| (it, "style", "plain"))) {
        let free = project(&choosing(it));
        for value in [None, Some(plain)] {
            let mut fixed = free.clone();
            fixed.fix(name, value).unwrap();
            let shader = wgsl(&program(&fixed));
            let reads = (!shader.images.is_empty(), shader.text.contains("scene_depth"));
            assert_eq!(reads, (value.is_none(), value.is_none()), "{it}\n{}", shader.text);
            assert!(shader.params.fields.len() == 3 && shader.params.fields.iter().all(|field| field.field != name));
            shaders.push((it.to_owned(), shader.text));
            let expected = if value.is_none() { drawn(free.clone()) } else { [0.25, 0.25, 0.25, 1.0].repeat(64) };
            assert_close(&drawn(fixed), &expected, 1e-3);
        }
    }
    assert_valid_wgsl(shaders);
}

#[test]
fn a_subgraphs_toggle_that_is_set_on_its_node_is_fixed_and_a_typed_number_is_not() {
    let it = r#""it": (op: "mix", inputs: {"t": Param("on"), "b": Wire("costly"), "a": Param("before")})"#;
    let part = choosing(it).replace(r#"(op: "output", inputs: {"color""#, r#"(op: "result", inputs: {"color""#);
    let images = |part: &str, on: &str| {
        let main = format!(
            r#"(version: 1, nodes: {{"part": (op: "part.ron", inputs: {{"on": {on}}}), "out": (op: "output", inputs: {{"color": Wire("part")}})}})"#
        );
        program(&files(&[("main.ron", &main), ("part.ron", part)]).0).images().len()
    };
    assert_eq!([images(&part, "Bool(false)"), images(&part, "Bool(true)")], [0, 1]);
    assert_eq!(images(&part.replace("Bool(true)", "Float(1)"), "Float(0)"), 1);
}

/// Each choice of each dropdown in the library, written on the node and then read from a parameter.
#[test]
fn a_node_with_one_mode_gives_what_it_gives_with_them_all() {
    let mut shaders = Vec::new();
    for signature in Library::builtin().signatures().filter(|signature| matches!(signature.body, Body::Function(_))) {
        let Some(port) = signature.inputs.iter().find(|port| !port.choices.is_empty()) else { continue };
        let mut graph = Graph::default();
        graph.nodes.insert("place".into(), Node::new("position"));
        graph.nodes.insert("sum".into(), Node::new("vec3"));
        let mut sum = "sum".to_owned();
        for (index, choice) in port.choices.iter().enumerate() {
            graph.params.insert(choice.clone(), Param::choice(port.choices.clone(), index));
            let mut node = Node::new(signature.op.clone());
            let varied = signature.inputs.iter().filter(|input| matches!(input.ty, Type::Any | Type::Vec3));
            if let Some(input) = varied.take(2).last() {
                node = node.with(&input.name, Input::wire("place"));
            }
            let [one, all, apart, total] = ["one", "all", "apart", "sum"].map(|stem| format!("{stem}{index}"));
            graph.nodes.insert(one.as_str().into(), node.clone().with(&port.name, Value::Choice(choice.clone())));
            graph.nodes.insert(all.as_str().into(), node.with(&port.name, Input::Param(choice.clone())));
            graph.nodes.insert(
                apart.as_str().into(),
                Node::new("distance").with("a", Input::wire(&one)).with("b", Input::wire(&all)),
            );
            graph.nodes.insert(
                total.as_str().into(),
                Node::new("add").with("a", Input::wire(&sum)).with("b", Input::wire(&apart)),
            );
            sum = total;
        }
        graph.nodes.insert("out".into(), Node::new("output").with("color", Input::wire(&sum)));
        let project = Project { graph: Arc::new(graph), ..project(STYLED) };
        shaders.push((signature.op.to_string(), wgsl(&program(&project)).text));
        assert_close(&drawn(project), &[0.0, 0.0, 0.0, 1.0].repeat(64), 1e-4);
    }
    assert!(shaders.len() >= 12);
    assert_valid_wgsl(shaders);
}

#[test]
fn a_fixed_mode_leaves_the_other_modes_out() {
    let mut project = project(
        r#"(version: 1, params: {"mode": (value: Choice("dodge"), choices: ["dodge", "burn"])}, nodes: {"uv": (op: "uv"),
        "it": (op: "blend", inputs: {"base": Wire("uv"), "mode": Param("mode")}), "out": (op: "output", inputs: {"color": Wire("it")})})"#,
    );
    assert!(wgsl(&program(&project)).text.contains("switch"));
    project.fix("mode", Some("burn")).unwrap();
    let text = wgsl(&program(&project)).text;
    assert!(
        text.contains("color_burn")
            && ["switch", "color_dodge", "hard_light", "params"].iter().all(|word| !text.contains(word)),
        "{text}"
    );
}

#[test]
fn the_command_fixes_and_says_what_it_cannot() {
    let folder = tempfile::tempdir().unwrap();
    let graph = STYLED.replace("params:", r#"scene: "s.ron", presets: {"lit": {"glow": Bool(true)}}, params:"#);
    std::fs::write(folder.path().join("g.ron"), graph).unwrap();
    std::fs::write(folder.path().join("s.ron"), SIDE_BY_SIDE).unwrap();
    let export = |arguments: &[&str]| {
        let output = fogwire(folder.path(), &[&["export", "g.ron"], arguments].concat());
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    let (status, text) =
        export(&["--fix", "glow=on", "--fix", "style=Soft", "--fix", "bands", "--function", "--target", "glsl"]);
    assert!(
        status == Some(0) && text.contains("0.2, 0.8") && !text.contains("0.9") && !text.contains("glow"),
        "{text}"
    );
    let (status, said) = export(&["--fix", "glow", "-o", "out.wgsl"]);
    assert!(
        status == Some(0) && said.contains("this value is not used") && said.contains("the preset `lit` cannot"),
        "{said}"
    );
    for (argument, expected) in [
        ("glwo", "did you mean `glow`?"),
        ("style=sotf", "did you mean `soft`?"),
        ("glow=maybe", "takes true or false"),
        ("gain=1", "only a toggle, a choice or a whole number can be fixed"),
    ] {
        let (status, said) = export(&["--fix", argument]);
        assert!(status == Some(1) && said.contains(expected), "{said}");
    }
}
