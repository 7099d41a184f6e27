//! Presets in each target's files. The engines that draw them do so in their own tests, from [`Varied`].

use super::{Shipped, manifest, text_of};
use crate::support::scene;
use fogwire::base::{Location, linear_from_srgb};
use fogwire::document::Graph;
use fogwire::export::Target;
use fogwire::project::Project;
use std::path::Path;
use std::sync::Arc;
use tempfile::TempDir;

/// The second preset's name.
pub const ICE: &str = "Ice \"*/</script>\\ & ä";

/// A graph that shows a parameter of each kind in a band of its own, on four strips: one with no preset, one with each
/// of the two, and one with a value of its own over a preset.
pub struct Varied {
    pub(super) case: Shipped,
    _images: TempDir,
}

impl Varied {
    pub fn new() -> Varied {
        let folder = tempfile::tempdir().unwrap();
        image::RgbImage::from_fn(8, 8, |x, y| [30 * x as u8, 30 * y as u8, 128].into())
            .save(folder.path().join("paint.png"))
            .unwrap();
        let text = format!(
            r#"(version: 1, name: "Varied", params: {{
                "gain": (value: Float(0.2)), "tint": (value: Color(1, 0, 0, 1)), "shift": (value: Vec2(0, 0)),
                "paint": (value: Texture(path: "builtin:white")), "ease": (value: Curve(points: [(0, 0), (1, 1)])),
                "ramp": (value: Gradient(stops: [(0, (0, 0, 0, 1)), (1, (0, 1, 0, 1))])), "is_on": (value: Bool(false)),
                "style": (value: Choice("soft"), choices: ["soft", "hard", "wild"]), "count": (value: Int(1)),
            }}, presets: {{
                "Lava": {{"gain": Float(0.7), "tint": Color(0.2, 0.5, 0.1, 1), "shift": Vec2(0.3, 0.1),
                    "paint": Texture(path: "paint.png"), "ease": Curve(points: [(0.1, 0.8), (0.4, 0.1), (0.9, 1)]),
                    "ramp": Gradient(stops: [(-0.5, (1, 0, 0, 1)), (1.5, (0, 0.2, 1, 1))]),
                    "is_on": Bool(true), "style": Choice("wild"), "count": Int(3)}},
                {ICE:?}: {{"paint": Texture(path: "paint.png", srgb: false), "style": Choice("hard")}},
            }}, nodes: {{"uv": (op: "uv"),
                "wide": (op: "expression", text: "uv.x * 2.0 - 0.5", inputs: {{"uv": Wire("uv")}}),
                "a": (op: "gradient_sample", inputs: {{"gradient": Param("ramp"), "t": Wire("wide")}}),
                "b": (op: "curve_sample", inputs: {{"curve": Param("ease"), "t": Wire("uv")}}),
                "c": (op: "texture_sample", inputs: {{"texture": Param("paint")}}),
                "d": (op: "expression", text: "vec4f(is_on, style * 0.4, count * 0.2, 1.0)",
                    inputs: {{"is_on": Param("is_on"), "style": Param("style"), "count": Param("count")}}),
                "band": (op: "expression",
                    text: "select(select(select(a, vec4f(b), uv.y > 0.2), c, uv.y > 0.3), select(select(d, tint, uv.y > 0.8), vec4f(shift, gain, 1.0), uv.y > 0.9), uv.y > 0.7)",
                    inputs: {{"uv": Wire("uv"), "a": Wire("a"), "b": Wire("b"), "c": Wire("c"), "d": Wire("d"),
                        "tint": Param("tint"), "shift": Param("shift"), "gain": Param("gain")}}),
                "out": (op: "output", inputs: {{"color": Wire("band")}})}})"#
        );
        let file = Location::new(folder.path().join("varied.ron"));
        let project = Project::new(Graph::from_ron(&text, &file).unwrap(), file);
        let strips = scene(&format!(
            r#"(version: 1, camera: (eye: (0, 2, 0), target: (0, 0, 0), lens: Orthographic(2.25)), objects: [
            (mesh: Plane, at: (-1.5, 0, 0), scale: (1, 1, 2.25), material: This),
            (mesh: Plane, at: (-0.5, 0, 0), scale: (1, 1, 2.25), material: This, preset: "Lava"),
            (mesh: Plane, at: (0.5, 0, 0), scale: (1, 1, 2.25), material: This, preset: {ICE:?}),
            (mesh: Plane, at: (1.5, 0, 0), scale: (1, 1, 2.25), material: This, preset: "Lava", set: {{"gain": Float(0)}})])"#
        ));
        Varied {
            case: Shipped { name: "varied", project, scene: (strips, Location::new("scene.ron")) },
            _images: folder,
        }
    }

    /// The same under `--preset`.
    pub(super) fn under(&self, preset: &str) -> Shipped {
        let mut project = self.case.project.clone();
        Arc::make_mut(&mut project.graph).start_from(preset);
        Shipped { name: self.case.name, project, scene: self.case.scene.clone() }
    }
}

#[test]
fn the_manifest_lists_each_preset_as_an_objects_values() {
    let varied = Varied::new();
    let files = varied.case.export(Target::Wgsl, Path::new("out.wgsl"));
    let manifest = manifest(&files);
    let [lava, ice] = [0, 1].map(|index| &manifest["effect"]["presets"][index]);
    assert_eq!((&lava["name"], &ice["name"]), (&"Lava".into(), &ICE.into()));
    assert_eq!(ice["values"]["params"], serde_json::json!({"style": 1.0}));
    assert_eq!(
        (&manifest["scene"]["objects"][1]["values"], &manifest["scene"]["objects"][1]["preset"]),
        (&lava["values"], &lava["name"])
    );
    for (preset, color_space) in [(lava, "srgb"), (ice, "linear")] {
        let texture = preset["values"].as_object().unwrap().values().find(|value| value["ktx2"].is_string()).unwrap();
        assert_eq!(texture["color_space"], color_space);
        assert!(files.files.iter().any(|(path, _)| path.ends_with(texture["ktx2"].as_str().unwrap())));
    }
}

#[test]
fn a_removed_preset_takes_its_files_along() {
    let mut varied = Varied::new();
    let folder = tempfile::tempdir().unwrap();
    let targets = [
        (Target::Godot, ""),
        (Target::Unity, ""),
        (Target::Bevy, ""),
        (Target::Three, "a.js"),
        (Target::Wgsl, "a.wgsl"),
    ];
    let export = |case: &Shipped, root: &str| {
        targets.map(|(target, name)| {
            let folder = folder.path().join(root).join(target.name());
            case.export(target, &if name.is_empty() { folder.clone() } else { folder.join(name) }).write().unwrap();
            std::collections::BTreeSet::from_iter(
                std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name()),
            )
        })
    };
    let with_presets = export(&varied.case, "again");
    Arc::make_mut(&mut varied.case.project.graph).presets.clear();
    let fresh = export(&varied.case, "fresh");
    assert_eq!(export(&varied.case, "again"), fresh);
    assert!(with_presets.iter().zip(&fresh).all(|(with, without)| with.len() > without.len()));
}

#[test]
fn godot_is_warned_of_a_sampler_that_it_cannot_have() {
    let mut varied = Varied::new();
    assert!(varied.case.export(Target::Godot, Path::new("out")).warnings.0.is_empty());
    let paint = &mut Arc::make_mut(&mut varied.case.project.graph).presets["Lava"]["paint"];
    *paint = fogwire::base::ron_text::parse(r#"Texture(path: "paint.png", wrap: Clamp)"#).unwrap();
    let warnings = varied.case.export(Target::Godot, Path::new("out")).warnings;
    assert!(warnings.0[0].headline().starts_with("preset `Lava`, parameter `paint`"), "{warnings}");
}

#[test]
fn unity_has_a_material_for_each_that_shares_the_shader() {
    let mut varied = Varied::new();
    let files = varied.case.export(Target::Unity, Path::new("out"));
    let line = |file: &str, start: &str| {
        let found = text_of(&files, file).lines().find_map(|line| line.trim().strip_prefix(start));
        found.unwrap_or_else(|| panic!("{file} has no {start}")).to_owned()
    };
    assert_eq!(line("Varied_Lava.mat", "m_Shader:"), line("Varied.mat", "m_Shader:"));
    assert_eq!(line("Varied_Lava.mat", "m_Name: "), "Varied_Lava");
    assert_eq!([line("Varied_Lava.mat", "- _gain: "), line("Varied_Lava.mat", "- _style: ")], ["0.7", "2"]);
    assert_eq!(line("Varied_Lava.mat", "- _shift: "), "{r: 0.3, g: 0.1, b: 0, a: 0}");
    let red: f32 = line("Varied_Lava.mat", "- _tint: {r: ").split(',').next().unwrap().parse().unwrap();
    assert!((linear_from_srgb(red) - 0.2).abs() < 1e-5);
    for texture in ["Varied_Lava__paint.png.meta", "Varied_Lava__ramp.exr.meta"] {
        assert!(text_of(&files, "Varied_Lava.mat").contains(&line(texture, "guid: ")), "{texture}");
    }
    assert!(!text_of(&files, "Varied_IceScriptA.mat").contains("_gain"));

    // One preset's bright colour makes the property HDR, and so every material's value for it linear.
    Arc::make_mut(&mut varied.case.project.graph).presets[ICE]
        .insert("tint".into(), fogwire::base::Value::Color([4.0; 4]));
    let files = varied.case.export(Target::Unity, Path::new("out"));
    assert!(text_of(&files, "Varied_Lava.mat").contains("- _tint: {r: 0.2, g: 0.5, b: 0.1, a: 1}"));
}

#[test]
fn bevy_has_a_constructor_for_each() {
    let folder = tempfile::tempdir().unwrap();
    let files = Varied::new().case.export(Target::Bevy, folder.path());
    files.write().unwrap();
    let module = text_of(&files, "mod.rs");
    for part in ["pub fn preset_lava() -> Self", "gain: 0.7,", "(\"Lava\", Self::preset_lava),", "preset_ice_script_a"]
    {
        assert!(module.contains(part), "{part}: {module}");
    }
    super::run(std::process::Command::new("rustfmt").args(["--edition", "2024"]).arg(folder.path().join("mod.rs")));
}
