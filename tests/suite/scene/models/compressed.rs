//! Quantised, meshopt, Draco and instanced glTF meshes.

use super::{Gltf, TRIANGLE, data_uri, positions, warnings};
use crate::support::assert_close;
use base64::Engine;
use serde_json::json;

#[test]
fn whole_numbers_are_scaled_if_they_are_normalised() {
    let mut file = Gltf::new(&TRIANGLE);
    let corners: [i16; 12] = [0, 0, -300, 0, 200, 0, -300, 0, 0, 100, -300, 0];
    file.primitive()["attributes"]["POSITION"] = file.accessor("VEC3", 5122, 3, bytemuck::cast_slice(&corners)).into();
    file.0["bufferViews"][1]["byteStride"] = json!(8);
    let uvs = file.accessor("VEC2", 5120, 3, bytemuck::cast_slice(&[-128_i8, 127, 0, 0, 127, -127]));
    file.0["accessors"][uvs]["normalized"] = json!(true);
    file.primitive()["attributes"]["TEXCOORD_1"] = uvs.into();
    file.0["nodes"][0]["scale"] = json!([0.01, 0.01, 0.01]);
    file.0["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    let model = file.load().unwrap();
    assert_close(&positions(&model.geometry.vertices), &[0.0, 0.0, -3.0, 2.0, 0.0, -3.0, 0.0, 1.0, -3.0], 1e-6);
    assert_eq!(
        model.geometry.vertices.iter().map(|vertex| vertex.uv2).collect::<Vec<_>>(),
        [[-1.0, 1.0], [0.0, 0.0], [1.0, -1.0]]
    );
    assert_eq!(warnings(&model), "");
}

#[test]
fn meshopt_views_are_decoded_without_their_stand_in() {
    let mut file = Gltf::new(&TRIANGLE);
    file.primitive()["indices"] = file.accessor("SCALAR", 5123, 3, bytemuck::cast_slice(&[0_u16, 1, 2])).into();
    let plain = file.load().unwrap();
    let vertices = meshopt::encode_vertex_buffer(TRIANGLE.as_chunks::<3>().0).unwrap();
    let indices = meshopt::encode_index_buffer(&[0, 1, 2], 3).unwrap();
    for (view, bytes, stride, mode) in [(0, vertices, 12, "ATTRIBUTES"), (1, indices, 2, "TRIANGLES")] {
        let buffer = file.push("buffers", json!({"byteLength": bytes.len(), "uri": data_uri(&bytes)}));
        file.0["buffers"][view]["uri"] = json!("absent.bin");
        let packed =
            json!({"buffer": buffer, "byteLength": bytes.len(), "byteStride": stride, "count": 3, "mode": mode});
        file.0["bufferViews"][view]["extensions"] = json!({"EXT_meshopt_compression": packed});
    }
    file.0["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
    assert_eq!(file.load().unwrap().geometry, plain.geometry);
    for (field, value, cause) in [("byteLength", 9, "damaged"), ("byteStride", 7, "stride")] {
        file.0["bufferViews"][0]["extensions"]["EXT_meshopt_compression"][field] = value.into();
        assert!(file.load().unwrap_err().message.contains(cause));
    }
}

#[test]
fn draco_is_decoded_and_its_damage_is_named() {
    // A square of side 2 that faces +Y, with UVs, as Blender compresses it.
    const SQUARE: &str = "RFJBQ08CAgEBAAAABAICAgAAAR//ARH/ARH/ARED/wAAAAAAAQAAAQAJAwAAAgEBCQMAAQMBAwkCAAICAQEBAAMDASABIAMA8IMM\
        BQAAAAAA/z8AAAAAgL8AAAAAAACAvwAAAEAOAAMBAAoDATAbARADAByC/wEA/wMAAP8BAAAKAQEBAAMDASABIAMA8IOmAAAAAAD/DwAAAAAAAAAAAAAAAIA/DAAA";
    let bytes = base64::engine::general_purpose::STANDARD.decode(SQUARE).unwrap();
    let load = |bytes: &[u8]| {
        let mut file = Gltf::new(&TRIANGLE);
        let attributes = json!({"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2});
        let packed = json!({"bufferView": file.view(bytes), "attributes": attributes});
        *file.primitive() = json!({"attributes": attributes, "extensions": {"KHR_draco_mesh_compression": packed}});
        let accessor = |kind: &str| json!({"componentType": 5126, "count": 4, "type": kind});
        file.0["accessors"] = ["VEC3", "VEC3", "VEC2"].map(accessor).into_iter().collect();
        file.load()
    };
    let model = load(&bytes).unwrap();
    assert_eq!(model.geometry.indices.len(), 6);
    for vertex in &model.geometry.vertices {
        assert_close(&vertex.position, &[vertex.uv[0] * 2.0 - 1.0, 0.0, vertex.uv[1] * 2.0 - 1.0], 1e-3);
        assert_close(&vertex.normal, &[0.0, 1.0, 0.0], 1e-2);
    }
    assert!(load(&bytes[..80]).unwrap_err().message.contains("Draco"));
    for seed in crate::fuzz::seeds(300) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut damaged = bytes.clone();
        damaged[random.usize(..bytes.len())] = random.u8(..);
        _ = load(&damaged);
    }
}

#[test]
fn instances_are_placed_inside_their_node() {
    let mut file = Gltf::new(&TRIANGLE);
    let attributes = json!({"TRANSLATION": file.floats("VEC3", &[0.0, 0.0, 1.0, 0.0, 0.0, 2.0])});
    file.0["nodes"][0] =
        json!({"mesh": 0, "scale": [1, 1, 3], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}}});
    let depths: Vec<f32> = file.load().unwrap().geometry.vertices.iter().map(|vertex| vertex.position[2]).collect();
    assert_eq!(depths, [3.0, 3.0, 3.0, 6.0, 6.0, 6.0]);
}
