//! Making a graph from a slot's material.

use super::Desk;
use fogwire::base::Value;
use fogwire::editor::session::scene_document::Direction;
use fogwire::scene::Material;

const GRAPH: &str = r#"(version: 1, scene: "scene.ron", nodes: {"out": (op: "output")})"#;
const SCENE: &str = r#"(version: 1, camera: (eye: (0, 0, 3), target: (0, 0, 0)),
    objects: [(mesh: Plane, material: This), (mesh: Model("flag.gltf"), material: Own)])"#;
const FLAG: &str = r#"{
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}, {"attributes": {"POSITION": 0}, "material": 1}]}],
    "materials": [{"name": "Pole"}, {"name": "Cloth", "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0, 0, 1]}}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36, "uri": "flag.bin"}]
}"#;

#[test]
fn a_slots_material_becomes_a_graph_on_that_slot() {
    let mut desk = Desk::new(&[("graph.ron", GRAPH), ("scene.ron", SCENE), ("flag.gltf", FLAG)]);
    desk.write("flag.bin", bytemuck::bytes_of(&[0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]));
    desk.open("graph.ron");
    let object = desk.session.chosen_model().unwrap();
    desk.run(|session| session.make_graph_from_slot(object, None));
    desk.answer("Cloth");
    desk.choose("cloth.ron");

    let made = desk.tab(desk.active());
    assert_eq!(made.file, desk.file("cloth.ron"));
    assert_eq!(made.graph().params["color"].value, Value::Color([0.5, 0.0, 0.0, 1.0]));
    let slots = |desk: &Desk| desk.session.scene().unwrap().scene().objects[1].slots.clone();
    assert_eq!(slots(&desk)["Cloth"], Material::Graph("cloth.ron".into()));

    desk.open("graph.ron");
    desk.run(|session| session.step(Direction::Undo));
    assert!(slots(&desk).is_empty());
}
