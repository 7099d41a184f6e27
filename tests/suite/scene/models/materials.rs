//! The materials of glTF files.

use super::{Gltf, TRIANGLE, data_uri, folder_with, load, png, texels, warnings};
use crate::support::assert_close;
use fogwire::base::{Filter, Location, Wrap};
use fogwire::scene::{AlphaMode, Mesh};
use glam::{Vec2, Vec3};
use serde_json::{Value, json};
use std::sync::Arc;

const TEXEL: [u8; 4] = [10, 20, 30, 40];

fn with_material(material: Value) -> Gltf {
    let mut file = Gltf::new(&TRIANGLE);
    file.primitive()["material"] = json!(0);
    file.0["materials"] = json!([material]);
    file.0["textures"] = json!([{"source": 0}]);
    file.0["images"] = json!([{"uri": data_uri(&png(&[TEXEL]))}]);
    file
}

#[test]
fn each_material_in_use_is_one_slot_with_its_own_name() {
    let mut file = Gltf::new(&TRIANGLE);
    file.0["materials"] = json!([{"name": "Wood"}, {"name": "Unused"}, {"name": "Wood"}, {}]);
    let primitive = |material: Option<u32>| json!({"attributes": {"POSITION": 0}, "material": material});
    file.0["meshes"][0]["primitives"] = [Some(0), None, Some(2), Some(0), Some(3)].map(primitive).into_iter().collect();
    let model = file.load().unwrap();
    let slots: Vec<_> = model.slots.iter().map(|slot| (slot.name.as_str(), slot.indices.clone())).collect();
    assert_eq!(slots, [("Wood", 0..6), ("Wood 2", 6..9), ("Material", 9..12), ("Default", 12..15)]);
}

#[test]
fn factors_samplers_and_transforms_are_read() {
    let moved = json!({"offset": [0, 1], "rotation": std::f32::consts::FRAC_PI_2, "scale": [0.5, 0.25], "texCoord": 1});
    let mut file = with_material(json!({
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": moved}}},
        "emissiveFactor": [1, 0.5, 0], "alphaMode": "MASK", "doubleSided": true,
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}, "KHR_materials_unlit": {}},
    }));
    file.0["textures"][0]["sampler"] = json!(0);
    file.0["samplers"] = json!([{"magFilter": 9728, "wrapS": 33648, "wrapT": 33071}]);
    let model = file.load().unwrap();
    let material = &model.slots[0].material;
    assert_eq!((material.metallic, material.roughness, material.emission), (1.0, 1.0, Vec3::new(4.0, 2.0, 0.0)));
    assert_eq!((material.alpha_mode, material.is_double_sided, material.is_unlit), (AlphaMode::Mask(0.5), true, true));
    assert_eq!(texels(&material.color_texture), [TEXEL]);
    let texture = material.color_texture.as_ref().unwrap();
    assert_eq!((texture.uv_set, texture.wrap, texture.filter), (1, [Wrap::Mirror, Wrap::Clamp], Filter::Nearest));
    // As in the extension's own example, this shows the image's lower left.
    assert_close(&texture.transform.transform_point2(Vec2::ONE).to_array(), &[0.25, 0.5], 1e-6);
}

#[test]
fn specular_and_glossiness_become_metallic_and_roughness() {
    let converted = |settings: Value| {
        let file = with_material(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": settings}}));
        file.load().unwrap().slots[0].material.clone()
    };
    for metallic in [0.0, 0.5, 1.0] {
        let color = Vec3::new(0.9, 0.6, 0.2);
        let specular = Vec3::splat(0.04).lerp(color, metallic);
        let diffuse = (color * 0.96 * (1.0 - metallic) / (1.0 - specular.max_element())).extend(1.0);
        let material =
            converted(json!({"diffuseFactor": diffuse, "specularFactor": specular, "glossinessFactor": 0.75}));
        assert_close(&material.color.truncate().to_array(), &color.to_array(), 1e-3);
        assert_close(&[material.metallic, material.roughness], &[metallic, 0.25], 1e-3);
    }
    let textured = converted(json!({"specularGlossinessTexture": {"index": 0}}));
    assert_eq!(texels(&textured.metallic_roughness_texture), [[255, 255 - TEXEL[3], 0, 255]]);
}

#[test]
fn what_cannot_be_read_is_named_and_the_rest_is_drawn() {
    let mut file = with_material(json!({
        "normalTexture": {"index": 0}, "emissiveTexture": {"index": 1},
        "extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 1}, "KHR_materials_sheen": {}},
    }));
    file.0["textures"] = json!([{"source": 0}, {"extensions": {"KHR_texture_basisu": {"source": 1}}}]);
    file.0["images"] = json!([{"uri": "gone.png"}, {"uri": data_uri(b"\xABKTX 20\xBB")}]);
    file.0["extensionsRequired"] = json!(["KHR_texture_basisu", "ACME_wobble"]);
    file.0["meshes"][0]["primitives"].as_array_mut().unwrap().push(json!({"attributes": {"POSITION": 0}, "mode": 1}));
    let model = file.load().unwrap();
    assert_eq!(model.slots[0].material.textures().count(), 0);
    let said = warnings(&model);
    assert_eq!(model.warnings.len(), 5, "{said}");
    for name in ["gone.png", "KTX2", "ACME_wobble", "KHR_materials_clearcoat", "lines of mesh 0"] {
        assert!(said.contains(name), "{said}");
    }
}

#[test]
fn a_file_on_another_computer_is_not_looked_for() {
    let mut file = with_material(json!({"emissiveTexture": {"index": 0}}));
    // On Windows this form names the local disk, so nothing is asked of a network if the test fails.
    file.0["images"] = json!([{"uri": "%5C%5C?/C:/glow.png"}]);
    assert!(warnings(&file.load().unwrap()).contains("on another computer"));
    file.0["buffers"][0]["uri"] = json!("//?/C:/a.bin");
    assert!(file.load().unwrap_err().message.contains("on another computer"));

    let folder = folder_with(&[("a.obj", b"mtllib //?/C:/b.mtl")]);
    let files = Mesh::Model("a.obj".into()).files(&Location::new(folder.path().join("scene.ron")));
    assert_eq!(files[0], Location::new(folder.path().join("b.mtl")));
}

#[test]
fn a_model_is_shared_until_a_file_that_it_names_changes() {
    let mut file = with_material(json!({"emissiveTexture": {"index": 0}}));
    file.0["images"] = json!([{"uri": "late%20glow.png"}]);
    let folder = folder_with(&[("a.gltf", file.0.to_string().as_bytes())]);
    let [model, image] = ["a.gltf", "late glow.png"].map(|name| folder.path().join(name));
    let files = Mesh::Model("a.gltf".into()).files(&Location::new(folder.path().join("scene.ron")));
    assert_eq!(files, [Location::new(&image), Location::new(&model)]);
    let first = load(&model).unwrap();
    assert!(Arc::ptr_eq(&first, &load(&model).unwrap()));
    std::fs::write(image, png(&[TEXEL])).unwrap();
    assert_eq!(texels(&load(&model).unwrap().slots[0].material.emission_texture), [TEXEL]);
}

#[test]
fn each_texel_of_an_images_next_level_is_the_nearest_byte_to_the_mean_of_four() {
    use fogwire::base::{linear_from_srgb, srgb_from_linear};
    let mut random = fastrand::Rng::with_seed(1);
    let image =
        image::RgbaImage::from_fn(128, 128, |_, y| image::Rgba([(); 4].map(|()| random.u8(..=2 * y as u8 + 1))));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("noise.png");
    image.save(&path).unwrap();
    let loaded = fogwire::scene::Image::load_texture(&Location::new(path), true).unwrap();
    for (at, byte) in (0..).zip(&loaded.mips[1]) {
        let (x, y, channel) = (at / 4 % 64, at / 256, at as usize % 4);
        let four =
            [0, 1, 2, 3].map(|corner| f32::from(image[(2 * x + corner % 2, 2 * y + corner / 2)][channel]) / 255.0);
        let mean = match channel {
            3 => four.iter().sum::<f32>() / 4.0,
            _ => srgb_from_linear(four.map(linear_from_srgb).iter().sum::<f32>() / 4.0),
        };
        assert!((f32::from(*byte) - mean * 255.0).abs() < 0.501, "{byte} for {}", mean * 255.0);
    }
}
