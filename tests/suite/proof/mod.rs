//! Graph files that prove an export in any engine, and the comparison of an engine's picture of them with Fogwire's.
//!
//! Each graph shows many values, one in each tile, in the scene of `nodes::rig`. They are squeezed into colours from 0
//! to 1, since an engine may give back only RGB, in half floats, with negatives clamped.
//!
//! A script runs the two ignored tests, with `FOGWIRE_PROOF` naming a folder, and draws the pictures between them.

mod compare;
mod sheets;

use crate::nodes::rig;
use fogwire::base::Location;
use fogwire::library::Library;
use fogwire::project::Project;
use glam::{Mat4, Quat, vec3};
use image::Rgba32FImage;
use std::path::{Path, PathBuf};

/// One graph file.
pub struct Case {
    pub name: String,
    pub file: PathBuf,
    /// What each tile shows.
    tiles: Vec<String>,
}

impl Case {
    pub fn project(&self) -> Project {
        Project::load(&Location::new(&self.file)).unwrap_or_else(|problem| panic!("{problem}"))
    }
}

/// Writes each case as `NAME.ron`, with its images, and the scene as `rig.scene.ron` and as `rig.json`.
/// The library nodes in `without` are left out, and so are the groups of them that it names, such as `mesh`.
pub fn write(folder: &Path, without: &[&str]) -> Vec<Case> {
    std::fs::create_dir_all(folder).unwrap();
    rig::write_files(folder);
    for (name, text) in sheets::FILES {
        std::fs::write(folder.join(name), text).unwrap();
    }
    let save = |sheet: sheets::Sheet| {
        let file = folder.join(format!("{}.ron", sheet.name));
        std::fs::write(&file, sheet.graph.to_ron()).unwrap();
        Case { name: sheet.name, file, tiles: sheet.tiles }
    };
    let cases: Vec<Case> = sheets::all(without).into_iter().map(save).collect();
    std::fs::write(folder.join("rig.json"), format!("{:#}\n", rig_json(&cases))).unwrap();
    cases
}

/// The scene, for a program that does not read RON. Matrices are column-major, and both objects are a `Plane`.
fn rig_json(cases: &[Case]) -> serde_json::Value {
    let floor =
        Mat4::from_scale_rotation_translation(vec3(100.0, 1.0, 100.0), Quat::IDENTITY, vec3(0.0, rig::FLOOR, 0.0));
    serde_json::json!({
        "size": rig::SIDE,
        "time": rig::TIME,
        "camera": {
            "world_from_view": rig::world_from_view(),
            "vertical_fov_degrees": 2.0 * rig::HALF_ANGLE.to_degrees(),
        },
        "plane": {"world_from_local": rig::world_from_local()},
        "floor": {"world_from_local": floor, "color": rig::FLOOR_COLOR},
        "sun": {"direction": rig::SUN, "color": rig::SUN_COLOR},
        "ambient": rig::AMBIENT,
        "fog": {"color": rig::FLOOR_COLOR, "density": rig::FOG_DENSITY},
        "cases": Vec::from_iter(cases.iter().map(|case| &case.name)),
    })
}

/// A linear picture from an `.exr`, or from an `.f32`: little-endian RGBA floats, top row first.
pub fn read_picture(path: &Path) -> Rgba32FImage {
    let fail = |error: &dyn std::fmt::Display| -> ! { panic!("{}: {error}", path.display()) };
    if path.extension().is_none_or(|ending| ending != "f32") {
        return image::open(path).unwrap_or_else(|error| fail(&error)).into_rgba32f();
    }
    let bytes = std::fs::read(path).unwrap_or_else(|error| fail(&error));
    let picture = Rgba32FImage::from_raw(rig::SIDE, rig::SIDE, bytemuck::pod_collect_to_vec(&bytes));
    picture.unwrap_or_else(|| fail(&"it has too few pixels"))
}

/// The cases in the folder `FOGWIRE_PROOF`, without the comma-separated nodes of `FOGWIRE_PROOF_WITHOUT`.
fn cases_for_script() -> Vec<Case> {
    let folder = std::env::var("FOGWIRE_PROOF").expect("FOGWIRE_PROOF names a folder");
    let without = std::env::var("FOGWIRE_PROOF_WITHOUT").unwrap_or_default();
    write(Path::new(&folder), &Vec::from_iter(without.split(',')))
}

#[test]
#[ignore = "a step of an engine's script"]
fn write_cases() {
    assert!(cases_for_script().iter().all(|case| case.file.exists()));
}

#[test]
#[ignore = "a step of an engine's script"]
fn check_pictures() {
    let mut faults = Vec::new();
    for case in cases_for_script() {
        match ["exr", "f32"].map(|ending| case.file.with_extension(ending)).iter().find(|path| path.exists()) {
            Some(path) => faults.extend(case.faults(&read_picture(path))),
            None => faults.push(format!("{}: there is no picture", case.name)),
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn the_cases_compile_and_show_the_whole_library() {
    // The first two need a scene of their own, which shipped graphs have. The others have no value.
    let mut ops = Vec::from(["baked_light", "bloom", "note", "result", "unsupported"].map(String::from));
    // Raymarch is made of these.
    ops.extend(["jitter", "resolve", "step", "stretch", "stride", "sum"].map(|part| format!("march_{part}")));
    ops.extend(["stretch_extent", "at_stretch", "unclamp"].map(String::from));
    let folder = tempfile::tempdir().unwrap();
    for case in write(folder.path(), &[]) {
        let project = case.project();
        crate::support::program(&project);
        ops.extend(project.graph.nodes.values().map(|node| node.op.to_string()));
    }
    let library = Library::builtin().signatures().map(|signature| signature.op.to_string());
    assert_eq!(Vec::from_iter(library.filter(|op| !ops.contains(op))), [""; 0]);
}
