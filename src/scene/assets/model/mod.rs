//! Reads glTF, FBX and OBJ files. Each reader gives a `Source`, and all that follows is shared.

mod fbx;
mod gltf;
mod images;
mod mikktspace;
mod shared;
mod source;
mod weld;

pub(in crate::scene) use shared::load;
pub use shared::loading_models;

use crate::base::{Kind, Location, Problem};
use crate::scene::model::Model;

pub const MODEL_EXTENSIONS: &[&str] = &["glb", "gltf", "fbx", "obj"];

/// Is told how much of a model has loaded, from 0 to 1.
type Progress<'a> = &'a (dyn Fn(f32) + Sync);

/// The share of the progress that reading the file stands for. Tangents are the rest.
const READING_SHARE: f32 = 0.6;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Gltf,
    Fbx,
    Obj,
}

impl Format {
    /// By the file's start, or else by its name.
    fn of(file: &Location, bytes: &[u8]) -> Format {
        let start = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
        match file.extension().as_str() {
            _ if start.starts_with(b"glTF") || start.starts_with(b"{") => Format::Gltf,
            _ if start.starts_with(b"Kaydara FBX") || start.starts_with(b"; FBX") => Format::Fbx,
            "fbx" => Format::Fbx,
            "obj" => Format::Obj,
            _ => Format::Gltf,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Format::Gltf => "glTF",
            Format::Fbx => "FBX",
            Format::Obj => "OBJ",
        }
    }
}

fn read(file: &Location, bytes: &[u8], progress: Progress) -> Result<Model, Problem> {
    let format = Format::of(file, bytes);
    let reading = |share: f32| progress(share * READING_SHARE);
    let source = match format {
        Format::Gltf => gltf::read(bytes, file, &reading),
        Format::Fbx | Format::Obj => fbx::read(bytes, file, format, &reading),
    };
    let finishing = |share: f32| progress(READING_SHARE + share * (1.0 - READING_SHARE));
    source.and_then(|source| source.into_model(file, &finishing)).map_err(|cause| {
        let problem = Problem::error(format!("cannot read the {} file: {cause}", format.name())).in_file(file);
        match MODEL_EXTENSIONS.contains(&file.extension().as_str()) {
            true => problem,
            false => problem.with_help("a model is a .glb, .gltf, .fbx or .obj file"),
        }
    })
}

/// Whether a path in a model leads to another computer's share. Looking there would make the window wait, and Windows
/// would tell that computer who the user is.
fn is_remote(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/' | b'\\', b'/' | b'\\', ..])
}

/// The other files that a model names, whether or not they are there.
fn files_named(file: &Location, bytes: &[u8]) -> Vec<Location> {
    match Format::of(file, bytes) {
        Format::Gltf => gltf::files(bytes, file),
        format => fbx::files(bytes, file, format),
    }
}

/// A model's buffers, material libraries and images, and then itself.
pub(in crate::scene) fn files(file: &Location) -> Vec<Location> {
    if let Some((_, files)) = shared::current(file) {
        return files;
    }
    let named = file.read(Kind::Mesh).map(|bytes| files_named(file, &bytes));
    named.into_iter().flatten().chain([file.clone()]).collect()
}
