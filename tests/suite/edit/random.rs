//! Seeded edits undo to the start, and damaged clipboard text does no harm.

use super::Desk;
use crate::random_graph::Generator;
use fastrand::Rng;
use fogwire::base::{Location, Value};
use fogwire::document::{Graph, Node};
use fogwire::edit::{self, Ids};
use fogwire::library::Library;
use glam::vec2;

fn random_edit(desk: &mut Desk, random: &mut Rng) -> Option<()> {
    let mut editing = desk.edit();
    let nodes: Vec<_> = editing.graph().nodes.keys().cloned().collect();
    let [id, other] = [random.choice(&nodes)?, random.choice(&nodes)?];
    let some: Ids = nodes.iter().filter(|_| random.u8(..6) == 0).cloned().collect();
    let port = random.choice(&editing.signature(id)?.inputs).map(|port| port.name.clone());
    let param = random.choice(editing.graph().params.keys()).cloned();
    let spot = vec2(random.f32(), random.f32()) * 2000.0;
    match random.u8(..23) {
        0..3 => drop(
            editing
                .add(Node::new(random.choice(Library::builtin().signatures().collect::<Vec<_>>())?.op.clone()), spot),
        ),
        3..6 => editing.connect(editing.wire_from(other, 0)?, id, &port?).ok()?,
        6 => editing.disconnect(id, &port?),
        7 => editing.set_value(id, &port?, Value::Float(random.f32())),
        8 => editing.splice(other, id, &port?).ok()?,
        9 => editing.remove(&some),
        10 => editing.dissolve(&some),
        11 => drop(edit::rename_node(editing.document, id, ["", "n", "größe", "a \"b\""][random.usize(..4)])),
        12 => drop(editing.expose(id, &port?)),
        13 => edit::remove_param(editing.document, &param?),
        14 => drop(edit::add_frame(editing.document, "Frame", &some)),
        15 => drop(editing.duplicate(&some, |_| Some(spot), spot)),
        16 => {
            let text = editing.copy(&some, |_| None);
            editing.paste(&text, spot).unwrap();
        }
        17 => drop(editing.add_port(id)),
        18 => editing.set_portal(id, &port?, random.bool()),
        19 => editing.open_portal(&editing.wire_from(id, 0)?),
        20 => editing.close_portal(&editing.wire_from(id, 0)?),
        21 => drop(editing.rename_portal(&editing.wire_from(id, 0)?, "a \"b\"")),
        _ => editing.rename_port(id, &port?, "renamed").ok()?,
    }
    Some(())
}

#[track_caller]
fn assert_whole(desk: &Desk) {
    let graph = desk.graph();
    let wired = graph.nodes.values().flat_map(|node| node.inputs.wires()).map(|(_, wire)| &wire.node);
    let mut named = wired.chain(graph.layout.keys()).chain(graph.frames.values().flat_map(|frame| &frame.nodes));
    assert_eq!(named.find(|id| !graph.nodes.contains_key(*id)), None);
    let text = graph.to_ron();
    let reopened = Graph::from_ron(&text, &desk.file).unwrap();
    assert_eq!(reopened.to_ron(), text);
    assert_eq!(reopened, *graph);
}

#[test]
fn random_edits_leave_a_whole_graph_and_undo_to_the_start() {
    for seed in 0..24 {
        let mut start = Generator::graph(seed, 20, &[]);
        // A graph that was read from a file is written in that file's order.
        if seed % 2 == 0 {
            start = Graph::from_ron(&start.to_ron(), &Location::new("graph.ron")).unwrap();
        }
        let mut random = Rng::with_seed(seed);
        let mut desk = Desk::new(start.clone(), Location::new("graph.ron"));
        for _ in 0..80 {
            random_edit(&mut desk, &mut random);
            desk.document.end_step();
            assert_whole(&desk);
        }
        let end = desk.graph().to_ron();
        assert_ne!(end, start.to_ron());
        (0..80).for_each(|_| desk.document.undo());
        assert_eq!(desk.graph().to_ron(), start.to_ron());
        (0..80).for_each(|_| desk.document.redo());
        assert_eq!(desk.graph().to_ron(), end);
    }
}

#[test]
fn fuzzed_clipboard_text_is_pasted_whole_or_not_at_all() {
    let file = Location::new("builtin:vertical_fog");
    let mut source = Desk::new(Graph::load(&file).unwrap(), file);
    let all = source.graph().nodes.keys().cloned().collect();
    let clean = source.edit().copy(&all, |id| Some(vec2(id.len() as f32, 1.0)));
    let mut pasted = 0;
    for seed in crate::fuzz::seeds(1500) {
        let (mut random, mut text) = (Rng::with_seed(seed), clean.clone());
        for _ in 0..random.usize(1..3) {
            let start = text.floor_char_boundary(random.usize(..text.len()));
            let end = text.floor_char_boundary(start + random.usize(..4));
            text.replace_range(
                start..end,
                random.choice(["", ".", "~", "\"", "3e38", "NaN", "é", "(", "#", ".ron", "\n"]).unwrap(),
            );
        }
        let mut desk = Desk::new(Graph::blank(), Location::new("graph.ron"));
        let is_pasted = desk.edit().paste(&text, vec2(5.0, 5.0)).is_ok();
        assert_eq!(desk.document.can_undo(), is_pasted, "{text}");
        assert_whole(&desk);
        pasted += usize::from(is_pasted);
    }
    assert!(pasted > 100);
}
