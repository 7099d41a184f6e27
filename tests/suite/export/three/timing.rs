//! The beam and the fog against the ports in `hosts/three/ports.js`. It measures, and fails only if a picture differs.

use super::app::{App, Setting};
use crate::support::builtin;
use serde_json::json;

const SIZE: [u32; 2] = [480, 270];

#[test]
#[ignore = "a benchmark"]
fn time_against_ports_by_hand() {
    // Each effect covers most of the picture.
    let beam = "(version: 1, camera: (eye: (0, 0, 45), target: (0, 0, 0)), objects: [
        (mesh: Cone(start: 0.7, end: 19, length: 130), at: (-80, 0, 0), rotate: (0, 0, -90), material: This)])";
    let fog = "(version: 1, camera: (eye: (0, 3, 2), target: (0, 0, 0)), objects: [(mesh: Plane, scale: (10, 1, 8), material: This),
        (mesh: Plane, at: (0, -0.7, 0), rotate: (10, 0, 0), scale: (12, 1, 9), material: Flat(0.1, 0.05, 0.02))])";
    let mut app = App::new();
    for (effect, graph, scene) in [("beam", "lighthouse_beam", beam), ("fog", "vertical_fog", fog)] {
        let setting = Setting { size: SIZE, ..Setting::new(builtin(graph), scene) };
        let script = format!(
            "const {{ timeBoth }} = await import('/host/ports.js');
            return timeBoth('{effect}', {{ renderer, scene, camera, mesh }}, {SIZE:?}, 60);"
        );
        app.expect_same(effect, &setting, json!({"script": script, "only": ["webgpu", "webgl2"]}));
        app.expect_same(effect, &setting, json!({"script": script, "only": ["webgl"], "target": {}}));
        app.expect_same(&format!("{effect}_on_canvas"), &setting, json!({"script": script, "only": ["webgl"]}));
    }
    for (name, times) in app.draw() {
        let [export, port] = [0, 1].map(|index| times[index].as_f64().unwrap());
        println!("{name}: export {export:.1} ms, port {port:.1} ms, ratio {:.2}", export / port);
    }
}
