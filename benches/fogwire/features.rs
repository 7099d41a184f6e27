//! The window's thread in one frame of using parameters, presets, keys and previews, on a small graph and a large one.

use crate::graphs::{Shape, maths};
use crate::measure::{median, time, wanted};
use crate::window::OpenEditor;
use egui::{pos2, vec2};
use fogwire::base::{Name, Value};
use fogwire::document::{Blend, Cull, Graph, Input, Node, Param};
use fogwire::editor::canvas::CanvasCommand;
use fogwire::editor::{Command, Editor};

const FRAMES: usize = 21;

pub fn run() {
    if wanted("features_parameters") {
        parameters(10, 3);
        parameters(300, 100);
    }
    if wanted("features_previews") {
        [100, 10_000].into_iter().for_each(previews);
    }
}

/// The median frame and the longest, each with an action before it.
fn frames(open: &mut OpenEditor, mut action: impl FnMut(&mut Editor, usize)) -> String {
    let frame = |index: usize| {
        let editor = &mut open.editor;
        let took = time(|| action(editor, index)) + open.window.frame(Vec::new(), |_| editor.show());
        editor.viewport().unwrap().finish();
        took
    };
    summary((0..FRAMES).map(frame).collect())
}

fn summary(times: Vec<f64>) -> String {
    let longest = times.iter().copied().fold(0.0, f64::max);
    format!("{:.1} ({longest:.1})", median(times))
}

/// Numbers, colours, toggles and choices in turn. The numbers have keys, and every preset has every value.
fn with_parameters(count: usize, presets: usize) -> Graph {
    let mut graph = maths(100, 1, Shape::Wide);
    for index in 1..count {
        let mut param = match index % 4 {
            0 => Param::new(Value::Float(0.5)),
            1 => Param::new(Value::Color([0.5; 4])),
            2 => Param::new(Value::Bool(true)),
            _ => Param::choice(vec!["a".into(), "b".into()], 0),
        };
        if index % 4 == 0 {
            param.animation.keys = (0..20).map(|key| (key as f32, Value::Float(key as f32))).collect();
        }
        graph.params.insert(format!("p{index}").into(), param);
    }
    let values = graph.values_under(None);
    graph.presets.extend((0..presets).map(|index| (format!("Preset {index}").into(), values.clone())));
    graph
}

fn parameters(count: usize, presets: usize) {
    let open = &mut OpenEditor::new(&mut with_parameters(count, presets), "out");
    let id = open.editor.session.tabs.active_id().unwrap();
    let compiles = open.editor.session.compiler.compiles();
    let rest = frames(open, |_, _| {});
    let switch = frames(open, |editor, _| editor.run(Command::NextPreset));
    let keys = frames(open, |editor, frame| editor.session.seek(frame as f32 / 60.0));

    // A button that is held, here on the status bar, makes the edits one gesture.
    let held = pos2(900.0, 1070.0);
    let mut drag = |preset: Option<&str>| {
        open.editor.session.tabs.active_mut().unwrap().preset = preset.map(Name::from);
        open.window.press(held, |_| open.editor.show());
        let value = |frame: usize| Value::Vec3([frame as f32 / 100.0; 3]);
        let times = frames(open, |editor, frame| editor.session.set_shown_value(id, "tint", value(frame)));
        open.window.release(held, |_| open.editor.show());
        times
    };
    let (default, in_preset) = (drag(None), drag(Some("Preset 1")));
    assert_eq!(open.editor.session.compiler.compiles(), compiles, "a value compiled");
    println!(
        "features, {count} parameters and {presets} presets, in ms (longest frame): at rest {rest}, \
         next preset {switch}, keys {keys}, drag a default {default}, drag in a preset {in_preset}"
    );
}

/// It ends in a loop, and is blended on both sides, so that a pixel has iterations and layers.
fn with_loop(nodes: usize) -> Graph {
    let mut graph = maths(nodes, 1, Shape::Wide);
    let color = graph.nodes["out"].inputs[0].1.clone();
    let more = Node::new("add").with("a", Input::wire("start_loop.sum")).with("b", Input::wire("start_loop.index"));
    let end = Node::new("repeat_end").with("zone", Input::wire("start_loop.zone")).with("sum", Input::wire("more"));
    let start = Node::new("repeat").with("count", Value::Int(8)).with("sum", color);
    graph.nodes.extend([("start_loop", start), ("more", more), ("end_loop", end)].map(|(id, node)| (id.into(), node)));
    graph.nodes["out"] = Node::new("output").with("color", Input::wire("end_loop")).with("alpha", Value::Float(0.5));
    graph.settings.material.blend = Blend::Alpha;
    graph.settings.material.cull = Cull::Off;
    graph
}

fn previews(nodes: usize) {
    let open = &mut OpenEditor::new(&mut with_loop(nodes), "more");
    let rest = frames(open, |_, _| {});
    let costs = frames(open, |editor, _| editor.run(Command::Canvas(CanvasCommand::Heat)));
    let iteration = frames(open, |editor, frame| {
        let loops = &editor.session.compiler.preview(&editor.session.tabs).unwrap().scene.this.program.previews.loops;
        let path = loops[0].path.clone();
        editor.session.tabs.root_mut().unwrap().iterations.insert(path, frame as u32 % 8);
    });
    open.editor.run(Command::Inspect);
    let center = open.editor.viewport_panel().picture_rect.center();
    let inspect = summary((0..FRAMES).map(|frame| open.move_pointer(center + vec2(frame as f32, 0.0))).collect());
    open.settle();
    assert_eq!(open.editor.preview().unwrap().layers().list.len(), 2, "the pixel was not read");
    println!(
        "features, {nodes} nodes, in ms (longest frame): at rest {rest}, costs on and off {costs}, \
         next iteration {iteration}, inspect a pixel and its layers {inspect}"
    );
}
