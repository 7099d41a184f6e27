//! What can be said of Bevy exports without building Bevy. `scripts/bevy-check` draws them.

use super::{awkward, export, run};
use crate::support::{builtin, nodes};
use fogwire::export::{Options, Target, files};
use fogwire::project::Project;
use std::path::Path;
use std::process::Command;

fn refused_node(project: &Project) -> String {
    let problems =
        files(project, &Options { target: Target::Bevy, ..Options::default() }, Path::new("out")).unwrap_err();
    problems.0[0].node().unwrap_or_else(|| panic!("{problems}")).to_string()
}

#[test]
fn what_a_material_cannot_do_is_refused_at_its_node() {
    let using = |op: &str, port: &str| {
        nodes(&format!(r#""culprit": (op: "{op}"), "out": (op: "output", inputs: {{"{port}": Wire("culprit")}})"#))
    };
    assert_eq!(refused_node(&using("baked_light", "color")), "culprit");
    assert_eq!(refused_node(&using("main_light", "offset")), "culprit");
    let screen = builtin("height_fog");
    assert_eq!(screen.graph.nodes[refused_node(&screen).as_str()].op, "output");
}

#[test]
fn the_module_is_rust_whatever_the_names() {
    for project in [awkward(), builtin("lighthouse_beam"), builtin("lit_particles_blend"), nodes("")] {
        let folder = tempfile::tempdir().unwrap();
        let files = export(&project, Target::Bevy, &folder.path().join("src/effect"));
        files.write().unwrap();
        run(Command::new("rustfmt").args(["--edition", "2024"]).arg(&files.files[0].0));
    }
}
