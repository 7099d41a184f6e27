//! What can be said of Bevy exports without building Bevy. `scripts/bevy-check` draws them.

use super::{Shipped, awkward, export, run};
use crate::support::{nodes, project};
use fogwire::export::{Files, Options, Target, files};
use fogwire::project::Project;
use std::path::Path;
use std::process::Command;

fn text_of(files: &Files, name: &str) -> String {
    let (_, bytes) = files.files.iter().find(|(path, _)| path.ends_with(name)).unwrap_or_else(|| panic!("no {name}"));
    String::from_utf8(bytes.clone()).unwrap()
}

fn exported(project: &Project) -> Files {
    export(project, Target::Bevy, Path::new("out"))
}

#[test]
fn what_bevy_hides_from_a_vertex_shader_is_copied_or_refused_at_its_node() {
    let moved_by = |op: &str| {
        nodes(&format!(r#""culprit": (op: "{op}"), "out": (op: "output", inputs: {{"offset": Wire("culprit")}})"#))
    };
    for op in ["main_light_shadow", "scene_color"] {
        let options = Options { target: Target::Bevy, ..Options::default() };
        let problems = files(&moved_by(op), &options, Path::new("out")).unwrap_err();
        assert_eq!(problems.0[0].node().unwrap_or_else(|| panic!("{problems}")).to_string(), "culprit");
    }
    for op in ["main_light", "ambient_light", "fog"] {
        assert!(text_of(&exported(&moved_by(op)), "prepass.wgsl").contains("bevy_lights_copy."), "{op}");
    }
    assert!(text_of(&exported(&moved_by("scene_depth")), "shader.wgsl").contains("textureLoad(bevy_depth_copy"));
}

#[test]
fn every_shipped_graph_exports_and_the_module_is_rust_whatever_the_names() {
    let folder = tempfile::tempdir().unwrap();
    let mut rustfmt = Command::new("rustfmt");
    rustfmt.args(["--edition", "2024"]);
    for target in [Target::Bevy, Target::BevyWesl] {
        let path = |name: &str| folder.path().join(target.name()).join(name);
        let own = [("awkward", awkward()), ("empty", nodes(""))];
        let own = own.iter().map(|(name, project)| export(project, target, &path(name)));
        for files in own.chain(Shipped::all().map(|shipped| shipped.export(target, &path(shipped.name)))) {
            files.write().unwrap();
            for (path, bytes) in &files.files {
                let pairs = match path.extension().and_then(|extension| extension.to_str()) {
                    Some("wgsl") => ["\n#if", "\n#endif"],
                    Some("wesl") => ["{", "}"],
                    _ => continue,
                };
                let text = String::from_utf8_lossy(bytes);
                let code = String::from_iter(text.lines().flat_map(|line| ["\n", line.split("//").next().unwrap()]));
                let [opened, closed] = pairs.map(|mark| code.matches(mark).count());
                assert_eq!(opened, closed, "{}", path.display());
            }
            rustfmt.arg(&files.files[0].0);
        }
    }
    run(&mut rustfmt);
}

#[test]
fn a_running_program_needs_a_restart_for_a_new_blend_and_none_for_new_parameters() {
    let needs = |settings: &str, color: &str| {
        let nodes =
            format!(r#"{{"grain": (op: "noise_texture"), "out": (op: "output", inputs: {{"color": {color}}})}}"#);
        let listing = text_of(&exported(&project(&format!("(version: 1, {settings} nodes: {nodes})"))), "live.txt");
        Vec::from_iter(listing.lines().filter(|line| line.starts_with("needs ")).map(String::from))
    };
    let plain = needs("", "Float(1.0)");
    assert_eq!(needs(r#"params: {"level": (value: Float(1.0))},"#, r#"Param("level")"#), plain);
    assert_eq!(needs("", r#"Wire("grain")"#), plain);
    assert!(needs("material: (blend: Alpha),", "Float(1.0)").iter().any(|need| !plain.contains(need)));
}
