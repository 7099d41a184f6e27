//! What each target declares for toggles, whole numbers, choices and groups. The targets' own tests draw them.

use super::{export, manifest, text_of};
use crate::discrete::{DOTS, styled};
use fogwire::export::{Files, Target};
use serde_json::json;

fn exported(target: Target) -> Files {
    export(&styled(), target, "out/styled.txt".as_ref())
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part} in\n{text}");
    }
}

#[test]
fn the_buffer_holds_floats_in_the_order_listed() {
    let params = &manifest(&exported(Target::Wgsl))["effect"]["params"];
    let fields =
        |index: usize| json!(["kind", "type", "offset", "default", "group"].map(|field| &params[index][field]));
    assert_eq!(fields(0), json!(["bool", "f32", 0, 0.0, "Flat look"]));
    assert_eq!(fields(1), json!(["int", "f32", 4, 3.0, null]));
    assert_eq!(fields(2), json!(["choice", "f32", 8, 1.0, "Flat look"]));
    assert_eq!(params[2]["choices"], json!(["soft", "hard", DOTS, "self"]));
}

#[test]
fn godot_has_its_own_types_and_hints() {
    let files = exported(Target::Godot);
    let declared = "uniform int bands : hint_range(1, 8) = 3;\ngroup_uniforms FlatLook;\nuniform bool glow = false;\n\
        uniform int style : hint_enum(\"Soft\", \"Hard\", \"2 Dots P\", \"Self\") = 1;\ngroup_uniforms;\n";
    assert_has(text_of(&files, "styled.gdshader"), &[declared, "glow ? 0.8 : 0.1"]);
    assert_has(text_of(&files, "material.tres"), &["/glow = false\n", "/bands = 3\n", "/style = 1\n"]);
}

#[test]
fn bevy_has_rusts_types() {
    let files = exported(Target::Bevy);
    let parts =
        ["pub glow: bool,", "pub bands: i32,", "pub style: StyleChoice,", "style: StyleChoice::Hard,", "    Self2,\n"];
    assert_has(text_of(&files, "mod.rs"), &parts);
}

#[test]
fn three_declares_a_union() {
    let files = export(&styled(), Target::Three, "out/styled.js".as_ref());
    assert_has(text_of(&files, ".d.ts"), &["\"glow\"?: boolean;", "\"style\"?: \"soft\" | \"hard\" | \"2 \\\"dots"]);
}
