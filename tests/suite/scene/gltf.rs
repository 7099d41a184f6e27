//! glTF files, whole and broken.

use base64::Engine;
use fogwire::base::{Location, Problem};
use fogwire::scene::{Geometry, Mesh};
use serde_json::{Value, json};

const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

/// One triangle, mirrored in X by its node and moved along Z by that node's parent.
fn document() -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"translation": [0, 0, 5], "children": [1]}, {"mesh": 0, "scale": [-2, 1, 1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "my%20data.bin"}],
    })
}

fn load(bytes: &[u8]) -> Result<Geometry, Problem> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my data.bin"), bytemuck::cast_slice(&TRIANGLE)).unwrap();
    std::fs::write(folder.path().join("model"), bytes).unwrap();
    Mesh::Model("model".into()).build(&Location::new(folder.path().join("scene.ron")))
}

fn changed(pointer: &str, value: Value) -> Vec<u8> {
    let mut document = document();
    *document.pointer_mut(pointer).unwrap() = value;
    document.to_string().into_bytes()
}

fn glb() -> Vec<u8> {
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let json = changed("/buffers/0", json!({"byteLength": 36})).into();
    gltf::Glb { header, json, bin: Some(bytemuck::cast_slice(&TRIANGLE).into()) }.to_vec().unwrap()
}

#[test]
fn nodes_place_a_mesh_and_a_mirror_keeps_its_front() {
    let geometry = load(document().to_string().as_bytes()).unwrap();
    let corners: Vec<_> = geometry.indices.iter().map(|&index| geometry.vertices[index as usize].position).collect();
    assert_eq!(corners, [[0.0, 1.0, 5.0], [-2.0, 0.0, 5.0], [0.0, 0.0, 5.0]]);
    assert_eq!(geometry.vertices[0].normal, [0.0, 0.0, 1.0]);

    let encoded = base64::engine::general_purpose::STANDARD.encode(bytemuck::cast_slice(&TRIANGLE));
    let embedded = changed("/buffers/0/uri", format!("data:application/octet-stream;base64,{encoded}").into());
    assert_eq!(load(&embedded).unwrap(), geometry);
    assert_eq!(load(&glb()).unwrap(), geometry);
}

#[test]
fn what_is_not_drawn_does_not_refuse_a_file() {
    let mut busy = document();
    busy["extensionsRequired"] = json!(["KHR_lights_punctual", "KHR_texture_transform", "EXT_texture_webp"]);
    busy["scenes"] = json!([{}, {"nodes": [0]}, {"name": "empty"}]);
    busy["textures"] = json!([{"extensions": {"EXT_texture_webp": {"source": 0}}}]);
    busy["materials"] = json!([{"emissiveTexture": {"index": 0}}]);
    busy["meshes"][0]["primitives"][0]["material"] = json!(0);
    busy["animations"] = json!([{"channels": [{"sampler": 0, "target": {"path": "pointer"}}], "samplers": []}]);
    assert_eq!(load(busy.to_string().as_bytes()).unwrap(), load(document().to_string().as_bytes()).unwrap());
    busy["extensionsRequired"] = json!(["KHR_texture_transform", "ACME_mesh_compression"]);
    assert!(load(busy.to_string().as_bytes()).unwrap_err().message.contains("ACME_mesh_compression"));
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let skinned = |last_joint: u8| {
        let inverses = [glam::Mat4::from_scale(glam::Vec3::splat(100.0)).to_cols_array(); 2];
        let joints = [[0, 0, 0, 0], [0, 1, 0, 0], [last_joint, 0, 0, 0]];
        let weights: [[u8; 4]; 3] = [[255, 0, 0, 0], [51, 204, 0, 0], [255, 0, 0, 0]];
        let bytes = [bytemuck::cast_slice(&inverses), joints.as_flattened(), weights.as_flattened()].concat();
        let uri =
            format!("data:application/octet-stream;base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes));
        let mut file = document();
        file["nodes"] = json!([
            {"scale": [0.01, 0.01, 0.01], "children": [1, 2]},
            {"mesh": 0, "skin": 0, "translation": [900, 0, 0]},
            {"children": [3]},
            {"translation": [0, 0, 100]},
        ]);
        file["skins"] = json!([{"joints": [2, 3], "inverseBindMatrices": 1}]);
        file["meshes"][0]["primitives"][0]["attributes"] = json!({"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3});
        file["buffers"].as_array_mut().unwrap().push(json!({"byteLength": 152, "uri": uri}));
        file["bufferViews"].as_array_mut().unwrap().push(json!({"buffer": 1, "byteLength": 152}));
        file["accessors"].as_array_mut().unwrap().extend([
            json!({"bufferView": 1, "componentType": 5126, "count": 2, "type": "MAT4"}),
            json!({"bufferView": 1, "byteOffset": 128, "componentType": 5121, "count": 3, "type": "VEC4"}),
            json!({"bufferView": 1, "byteOffset": 140, "componentType": 5121, "normalized": true, "count": 3, "type": "VEC4"}),
        ]);
        load(file.to_string().as_bytes())
    };
    let corners: Vec<f32> = skinned(1).unwrap().vertices.iter().flat_map(|vertex| vertex.position).collect();
    crate::support::assert_close(&corners, &[0.0, 0.0, 0.0, 1.0, 0.0, 0.8, 0.0, 1.0, 1.0], 1e-5);
    assert!(skinned(2).unwrap_err().message.contains("joint that is not there"));
}

#[test]
fn a_broken_file_is_explained() {
    for (pointer, value, cause) in [
        ("/buffers/0/uri", json!("gone.bin"), "gone.bin"),
        ("/accessors/0/count", json!(4), "cut short"),
        ("/accessors/0/count", json!(2), "last triangle is cut short"),
        ("/buffers/0/byteLength", json!(48), "36 of its 48 bytes"),
        ("/accessors/0/count", json!(0), "wrong type or size"),
        ("/accessors/0/count", json!(4_000_000_000_u32), "limit"),
        ("/accessors/0/type", json!("VEC2"), "wrong type or size"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(7), "not there"),
        ("/nodes/0/children", json!([0]), "own ancestor"),
        ("/nodes/0/children", json!([]), "no triangles"),
    ] {
        let problem = load(&changed(pointer, value)).unwrap_err();
        assert!(problem.message.contains(cause), "{pointer}: {}", problem.message);
    }
}

#[test]
fn a_model_that_is_cut_anywhere_is_refused() {
    for whole in [glb(), document().to_string().into_bytes()] {
        for length in 0..whole.len() {
            assert!(load(&whole[..length]).is_err(), "{length} of {} bytes", whole.len());
        }
    }
    let mut short_of_normals = document();
    let normals = json!({"bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC3"});
    short_of_normals["accessors"].as_array_mut().unwrap().push(normals);
    short_of_normals["meshes"][0]["primitives"][0]["attributes"]["NORMAL"] = json!(1);
    assert!(load(short_of_normals.to_string().as_bytes()).unwrap_err().message.contains("fewer values"));
}

#[test]
fn random_damage_gives_a_problem_or_a_sound_mesh() {
    let mut random = fastrand::Rng::with_seed(2);
    let whole = glb();
    for _ in 0..1500 {
        let mut bytes = whole.clone();
        let at = random.usize(..bytes.len());
        match random.u8(..8) {
            0 => bytes.truncate(at),
            1 => bytes[at] = 0,
            _ => bytes[at] = random.digit(10) as u8,
        }
        if let Ok(geometry) = load(&bytes) {
            assert!(geometry.indices.iter().all(|&index| (index as usize) < geometry.vertices.len()));
        }
    }
}
