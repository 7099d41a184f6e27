//! The node library: every node's value, its safety, its words and its reference page.

pub mod batch;
pub mod case;
mod edges;
mod finite;
pub mod formulas;
mod marching;
mod reference;
pub mod rig;
mod scenes;
mod values;

use fogwire::library::Library;

#[test]
fn every_node_has_a_test_of_its_value() {
    let mut tested: Vec<&str> = formulas::all().iter().map(|case| case.op).collect();
    // `discrete::values` tests this one.
    tested.push("switch");
    // And `bake` this one.
    tested.push("six_way_light");
    tested.extend(edges::OPS.iter().chain(scenes::OPS).chain(&crate::render::lit_volume::OPS));
    let ops = Library::builtin().signatures().map(|signature| signature.op.as_str());
    assert_eq!(ops.filter(|op| !tested.contains(op)).collect::<Vec<_>>(), [""; 0], "add a case to `formulas`");
}

#[test]
fn every_node_has_a_tooltip_and_a_title_of_its_own() {
    let mut titles = std::collections::HashSet::new();
    for signature in Library::builtin().signatures() {
        assert!(signature.doc.ends_with('.'), "`{}` needs a sentence", signature.op);
        assert!(titles.insert(&signature.title), "two nodes are called {}", signature.title);
    }
    assert!(titles.len() >= 150);
}

#[test]
fn every_default_is_on_its_slider_or_in_its_list() {
    for signature in Library::builtin().signatures() {
        for port in &signature.inputs {
            let (low, high) = port.range.unwrap_or((f32::MIN, f32::MAX));
            assert!(
                port.default.for_shader(&port.choices).unwrap().components().iter().all(|x| (low..=high).contains(x)),
                "{}.{}",
                signature.op,
                port.name
            );
            assert!(port.unwired.iter().all(|unwired| Library::builtin().unwired_source(unwired).is_some()));
        }
    }
}
