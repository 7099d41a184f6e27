//! The Godot export, as far as it can be checked without Godot. `godot_engine.rs` has it drawn.

use super::{AWKWARD_NAMES, Shipped, awkward, export, text_of};
use crate::support::{builtin, project};
use fogwire::base::Location;
use fogwire::codegen::{Language, PrintOptions, print};
use fogwire::export::{Files, Target};
use fogwire::scene::Image;
use std::collections::BTreeSet;
use std::path::Path;

fn godot(project: &fogwire::project::Project) -> Files {
    export(project, Target::Godot, Path::new("effect"))
}

/// The effect's, which is the first.
fn shader(files: &Files) -> &str {
    text_of(files, ".gdshader")
}

fn code_lines(shader: &str) -> Vec<&str> {
    let is_code = |line: &&str| !line.is_empty() && !line.starts_with("//") && !line.starts_with("/**");
    shader.lines().map(str::trim).filter(is_code).collect()
}

/// What follows each `opening`, up to a quotation mark.
fn quoted_after<'a>(text: &'a str, opening: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(opening).skip(1).map(|rest| rest.split('"').next().unwrap())
}

#[test]
fn the_fog_is_at_most_40_lines_of_code() {
    let files = godot(&builtin("vertical_fog"));
    let lines = code_lines(shader(&files));
    assert!(lines.len() <= 40, "{} lines:\n{}", lines.len(), shader(&files));
    assert!(!text_of(&files, "material.tres").contains("script"));
}

#[test]
fn every_shipped_graph_exports_a_folder_that_can_be_moved() {
    for shipped in Shipped::all() {
        let files = shipped.export(Target::Godot, Path::new(""));
        assert!(files.warnings.0.is_empty(), "{}: {}", shipped.name, files.warnings);
        let names: BTreeSet<&str> = files.files.iter().map(|(path, _)| path.to_str().unwrap()).collect();
        assert_eq!(names.len(), files.files.len(), "{}", shipped.name);
        let mut loaded = BTreeSet::from(["material.tres", "demo.tscn"]);
        loaded.extend(names.get("effect.tres"));
        loaded.extend(names.iter().filter(|name| name.ends_with(".preset.tres")));
        for text in files.files.iter().filter_map(|(_, bytes)| std::str::from_utf8(bytes).ok()) {
            assert!(!text.contains("res://") && !text.contains("uid://") && !text.contains("class_name"));
            loaded.extend(quoted_after(text, " path=\"").chain(quoted_after(text, "preload(\"")));
        }
        assert_eq!(loaded, names, "{}", shipped.name);
    }
}

#[test]
fn parameters_have_the_inspector_s_controls() {
    let files = godot(&project(
        r#"(version: 1, params: {
            "Glow color": (value: Color(4.0, 0.214041, 0.0, 0.5), doc: "See [b] */ here."),
            "light": (value: Float(0.002), range: (0.0, 0.01)),
            "ramp": (value: Gradient(stops: [(3.0, (2, 1, 1, 1)), (-1.0, (0, 0, 0, 1))], blend: Oklab)),
            "ease": (value: Curve(points: [(0, 0), (1, 2)])),
        }, nodes: {
            "eased": (op: "curve_sample", inputs: {"curve": Param("ease"), "t": Param("light")}),
            "ramped": (op: "gradient_sample", inputs: {"gradient": Param("ramp"), "t": Wire("eased")}),
            "out": (op: "output", inputs: {"color": Wire("ramped")}),
        })"#,
    ));
    let [shader, material] = [shader(&files), text_of(&files, "material.tres")];
    // In sRGB, 4 is 1.8248 and 0.214041 is 0.5.
    let color = shader.split("uniform vec4 glow_color : source_color = vec4(").nth(1).unwrap().split(')').next();
    let color: Vec<f32> = color.unwrap().split(", ").map(|number| number.parse().unwrap()).collect();
    crate::support::assert_close(&color, &[1.8248, 0.5, 0.0, 0.5], 1e-4);
    for line in ["/** \"Glow color\". See [lb]b] * / here. */", "light_value : hint_range(0.0, 0.01, 0.0001) = 0.002;"]
    {
        assert!(shader.contains(line), "{line} is not in\n{shader}");
    }
    for line in ["offsets = PackedFloat32Array(0.0, 1.0)", "interpolation_color_space = 2", "use_hdr = true"] {
        assert!(material.contains(line), "{line} is not in\n{material}");
    }
    assert!(material.contains("[Vector2(0.0, 0.0), 2.0, 2.0, 0, 0, Vector2(1.0, 2.0), 2.0, 2.0, 0, 0]"), "{material}");
}

#[test]
fn a_texture_keeps_its_texels_and_fogwire_s_mipmaps() {
    let files = godot(&builtin("lens_flare"));
    assert!(shader(&files).contains("sampler2D sprite : source_color, filter_linear_mipmap_anisotropic"));
    let (_, bytes) = files.files.iter().find(|(path, _)| path.ends_with("effect/flare.dds")).unwrap();
    let image = Image::load_texture(&Location::new("builtin:flare"), true).unwrap();
    let word = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap());
    // The height, the width, the levels, and DXGI's number for R8G8B8A8_UNORM.
    assert_eq!([12, 16, 28, 128].map(word), [image.size[1], image.size[0], image.mips.len() as u32, 28]);
    assert!(bytes[148..] == image.mips.concat());
}

#[test]
fn awkward_names_stay_text() {
    let files = godot(&awkward());
    let code = code_lines(shader(&files));
    let uniforms: BTreeSet<_> = code.iter().filter_map(|line| line.strip_prefix("uniform float ")).collect();
    assert_eq!(uniforms.len(), AWKWARD_NAMES.len());
    assert!(code.iter().all(|line| line.is_ascii() && !line.contains("script")), "{code:#?}");
    let tooltips = shader(&files).lines().filter(|line| line.starts_with("/**"));
    assert!(tooltips.into_iter().all(|line| line.find("*/") == Some(line.len() - 2)));
    assert!(text_of(&files, "material.tres").ends_with("& $data \\\"*/\"\n"));
}

#[test]
fn an_order_beyond_godot_s_priorities_warns_on_the_output() {
    let files =
        godot(&project(r#"(version: 1, material: (blend: Alpha, order: 500), nodes: {"out": (op: "output")})"#));
    assert_eq!(files.warnings.0.iter().map(|warning| warning.node().unwrap()).collect::<Vec<_>>(), ["out"]);
    assert!(text_of(&files, "material.tres").contains("render_priority = 60\n"));
}

#[test]
fn a_switch_that_godot_cannot_parse_becomes_branches() {
    let wgsl = "fn pick(n: i32) -> i32 {
        for (var i = 0; i < 4; i++) { switch n + i { case 1, 2: { if i > 0 { continue; } } default: { return i; } } }
        return 0;
    }";
    let text = print(wgsl, &PrintOptions::new(Language::Godot, &["pick"])).unwrap().text();
    let code = code_lines(&text).join(" ");
    assert!(code.contains("if (selector == 1 || selector == 2) { if (i > 0) { continues = true; break; }"), "{text}");
    assert!(code.contains("} else { return i; } } if (continues) { continue; }"), "{text}");
}

#[test]
fn only_the_columns_in_use_are_passed_on() {
    let files = godot(&builtin("lighthouse_beam"));
    let varyings: Vec<_> = shader(&files).lines().filter(|line| line.starts_with("varying")).collect();
    assert_eq!(varyings, ["varying flat vec3 object_y_axis;"]);
    assert!(shader(&files).contains("void vertex() {\n\tobject_y_axis = MODEL_MATRIX[1].xyz;\n}"));
}
