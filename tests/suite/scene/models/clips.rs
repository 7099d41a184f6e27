//! Clips of glTF files, against the specification's formulas.

use super::{Gltf, TRIANGLE, folder_with, positions, warnings};
use crate::support::{assert_close, fogwire};
use fogwire::base::Location;
use fogwire::scene::{Ray, Scene, pick};
use glam::{Quat, Vec3};
use serde_json::json;
use std::f32::consts::FRAC_PI_2;

impl Gltf {
    /// Gives it the clip `Move`, with keys at 0 and 2 seconds.
    fn animate(&mut self, node: usize, path: &str, interpolation: &str, values: &[f32]) {
        let input = self.floats("SCALAR", &[0.0, 2.0]);
        let kind = match path {
            "rotation" => "VEC4",
            "weights" => "SCALAR",
            _ => "VEC3",
        };
        let output = self.floats(kind, values);
        self.0["animations"] = json!([{
            "name": "Move",
            "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
            "samplers": [{"input": input, "output": output, "interpolation": interpolation}],
        }]);
    }

    fn positions_at(&self, time: f32) -> Vec<f32> {
        let model = self.load().unwrap();
        positions(&model.posed(model.clip("Move").unwrap(), time))
    }
}

/// A triangle whose second corner is half on a joint that makes a quarter turn about Y, and whose third is wholly on it.
pub fn limb() -> Gltf {
    let mut file = Gltf::new(&TRIANGLE);
    file.0["nodes"] = json!([{"mesh": 0, "skin": 0}, {"children": [2]}, {}]);
    file.0["skins"] = json!([{"joints": [1, 2]}]);
    file.primitive()["attributes"]["JOINTS_0"] = file.accessor("VEC4", 5121, 3, &[0, 1, 0, 0].repeat(3)).into();
    file.attribute("WEIGHTS_0", "VEC4", &[1.0, 0.0, 0.0, 0.0, 0.5, 0.5, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    file.attribute("TEXCOORD_0", "VEC2", &[0.0, 1.0, 1.0, 1.0, 0.0, 0.0]);
    file.primitive()["targets"] = json!([{"POSITION": file.floats("VEC3", &TRIANGLE)}]);
    file.animate(
        2,
        "rotation",
        "LINEAR",
        &[Quat::IDENTITY, Quat::from_rotation_y(FRAC_PI_2)].map(<[f32; 4]>::from).concat(),
    );
    file
}

#[test]
fn keys_are_blended_as_their_sampler_says_and_the_clip_repeats() {
    let x_at = |interpolation: &str, keys: &[f32], time: f32| {
        let mut file = Gltf::new(&TRIANGLE);
        file.animate(0, "translation", interpolation, &keys.iter().flat_map(|x| [*x, 0.0, 0.0]).collect::<Vec<_>>());
        file.positions_at(time)[0]
    };
    assert_close(&[0.5, 2.5, -1.5].map(|time| x_at("LINEAR", &[1.0, 5.0], time)), &[2.0; 3], 1e-5);
    assert_eq!(x_at("STEP", &[1.0, 5.0], 1.9), 1.0);
    let t: f32 = 0.25;
    let [square, cube] = [t * t, t * t * t];
    let hermite = (2.0 * cube - 3.0 * square + 1.0) * 1.0
        + 2.0 * (cube - 2.0 * square + t) * 3.0
        + (3.0 * square - 2.0 * cube) * 5.0
        + 2.0 * (cube - square) * -7.0;
    assert_close(&[x_at("CUBICSPLINE", &[9.0, 1.0, 3.0, -7.0, 5.0, 9.0], 0.5)], &[hermite], 1e-5);
}

#[test]
fn joints_move_positions_normals_and_tangents() {
    let model = limb().load().unwrap();
    let posed = model.posed(model.clip("Move").unwrap(), 0.5);
    let turn = Quat::from_rotation_y(FRAC_PI_2 / 4.0);
    assert_close(&posed[1].position, &Vec3::X.midpoint(turn * Vec3::X).to_array(), 1e-4);
    assert_close(&posed[2].normal, &(turn * Vec3::Z).to_array(), 1e-4);
    assert_close(&posed[2].tangent, &(turn * Vec3::X).extend(1.0).to_array(), 1e-4);
    assert_eq!(positions(&model.geometry.vertices), TRIANGLE);
}

#[test]
fn morph_targets_add_by_their_weights() {
    let mut file = Gltf::new(&TRIANGLE);
    let whole = file.floats("VEC3", &[0.0, 0.0, 1.0].repeat(3));
    let sparse = json!({
        "count": 1,
        "indices": {"bufferView": file.view(&[1]), "componentType": 5121},
        "values": {"bufferView": file.view(bytemuck::cast_slice(&[4.0_f32, 0.0, 0.0]))},
    });
    let one_corner =
        file.push("accessors", json!({"componentType": 5126, "count": 3, "type": "VEC3", "sparse": sparse}));
    file.primitive()["targets"] = json!([{"POSITION": whole}, {"POSITION": one_corner}]);
    file.0["meshes"][0]["weights"] = json!([0.5, 0.25]);
    file.animate(0, "weights", "LINEAR", &[0.0, 1.0, 2.0, 0.0]);
    assert_eq!(file.load().unwrap().geometry.vertices[1].position, [2.0, 0.0, 0.5]);
    assert_close(&file.positions_at(1.0), &[0.0, 0.0, 1.0, 3.0, 0.0, 1.0, 0.0, 1.0, 1.0], 1e-5);
}

#[test]
fn a_pointer_moves_a_node_and_a_broken_clip_is_named() {
    let mut file = Gltf::new(&TRIANGLE);
    file.animate(0, "scale", "LINEAR", &[1.0, 1.0, 1.0, 3.0, 1.0, 1.0]);
    let extensions = json!({"KHR_animation_pointer": {"pointer": "/nodes/0/scale"}});
    file.0["animations"][0]["channels"][0]["target"] = json!({"path": "pointer", "extensions": extensions});
    assert_eq!(file.positions_at(1.0)[3], 2.0);
    file.animate(0, "scale", "LINEAR", &[1.0; 3]);
    assert_eq!(warnings(&file.load().unwrap()), "animation 0 is left out: a sampler has 1 values for 2 times\n");
}

#[test]
fn a_clip_is_drawn_shadowed_and_picked_at_the_time_given() {
    let mut file = Gltf::new(&[0.0, 0.0, 1.0, 1.0, 0.0, -1.0, -1.0, 0.0, -1.0]);
    file.animate(0, "translation", "LINEAR", &[-8.0, 0.0, 0.0, 8.0, 0.0, 0.0]);
    let scene = |eye: f32, animation: &str| {
        format!(
            r#"(version: 1, camera: (eye: (0, {eye}, 0.01), target: (0, -1, 0), lens: Orthographic(1)),
            lights: [Sun(direction: (0, -1, 0), color: (1, 1, 1))], shadows: true, objects: [
                (mesh: Model("a.gltf"), animation: "{animation}", material: This),
                (mesh: Plane, at: (0, -1, 0), scale: (30, 1, 30), material: Matte(0, 1, 0)),
            ])"#
        )
    };
    let graph = r#"(version: 1, nodes: {"out": (op: "output", inputs: {"color": Vec3(1, 0, 0)})})"#;
    let folder = folder_with(&[
        ("a.gltf", file.0.to_string().as_bytes()),
        ("g.ron", graph.as_bytes()),
        ("above.ron", scene(5.0, "Move").as_bytes()),
        ("between.ron", scene(-0.5, "Move").as_bytes()),
        ("wrong.ron", scene(5.0, "Walk").as_bytes()),
    ]);
    let run = |scene: &str, time: &str| {
        fogwire(folder.path(), &["probe", "g.ron", "--scene", scene, "--size", "8x8", "--at", "4,4", "--time", time])
    };
    let color = |scene, time| serde_json::from_slice::<Vec<f32>>(&run(scene, time).stdout).unwrap();
    assert_close(&color("above.ron", "0"), &[0.0, 1.0, 0.0, 1.0], 0.05);
    assert_close(&color("above.ron", "3"), &[1.0, 0.0, 0.0, 1.0], 0.01);
    assert_close(&color("between.ron", "1"), &[0.0, 0.0, 0.0, 1.0], 0.01);
    let message = String::from_utf8(run("wrong.ron", "0").stderr).unwrap();
    assert!(message.contains("no animation `Walk`") && message.contains("it has `Move`"), "{message}");

    let file = Location::new(folder.path().join("above.ron"));
    let ray = Ray { origin: Vec3::Y, direction: Vec3::NEG_Y };
    assert_eq!([0.0, 1.0].map(|time| pick(&Scene::load(&file).unwrap(), &file, time, ray)), [Some(1), Some(0)]);
}
