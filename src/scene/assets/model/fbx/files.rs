//! Finds the material libraries and images of an FBX or OBJ file, whose paths are often those of another computer.

use crate::base::{EmbeddedFile, Kind, Location};
use crate::scene::assets::model::{Format, images, is_remote};
use std::collections::BTreeSet;

const MAX_LIBRARIES: usize = 256;

pub struct Surroundings<'a> {
    pub file: &'a Location,
    /// An OBJ file's, whether or not they can be read.
    pub libraries: Vec<Location>,
    /// The text of them all.
    pub library_text: Vec<u8>,
    pub warnings: Vec<String>,
}

impl<'a> Surroundings<'a> {
    pub fn of(bytes: &[u8], file: &'a Location, format: Format) -> Surroundings<'a> {
        let libraries = if format == Format::Obj { libraries(bytes, file) } else { Vec::new() };
        let mut library_text = Vec::new();
        let mut warnings = Vec::new();
        for library in &libraries {
            match library.read(Kind::Mesh) {
                Ok(text) => {
                    library_text.extend(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text).iter().chain(b"\n"))
                }
                Err(problem) => warnings.push(format!("the materials in {library} are left out: {}", problem.message)),
            }
        }
        Surroundings { file, libraries, library_text, warnings }
    }

    /// `None` if the texture names no image.
    pub fn image(&self, texture: &ufbx::Texture) -> Option<Result<Location, String>> {
        let image = if texture.content.is_empty() {
            self.image_file(texture)?
        } else {
            let name = written_paths(texture).next().map_or("image", file_name);
            Location::Embedded(EmbeddedFile::new(self.file, name.into(), texture.content.to_vec()))
        };
        Some(images::check(&image).map(|()| image))
    }

    /// The first place that has it, or else where the file says it is.
    pub fn image_file(&self, texture: &ufbx::Texture) -> Option<Location> {
        let name = file_name(written_paths(texture).next()?);
        let folders = ["".into(), "textures/".into(), "../textures/".into(), format!("{}.fbm/", self.file.stem())];
        let nearby = folders.map(|folder: String| format!("{folder}{name}"));
        let paths: Vec<&str> =
            written_paths(texture).filter(|path| !is_remote(path)).chain(nearby.iter().map(String::as_str)).collect();
        let starts = || self.libraries.iter().chain([self.file]);
        let places: Vec<Location> = paths.iter().flat_map(|path| starts().map(|start| start.join(path))).collect();
        let found = places.iter().find(|place| exists(place)).cloned();
        found.or_else(|| places.iter().find_map(in_another_case)).or_else(|| places.first().cloned())
    }
}

fn written_paths(texture: &ufbx::Texture) -> impl Iterator<Item = &str> {
    let paths: [&str; 3] = [&texture.relative_filename, &texture.absolute_filename, &texture.filename];
    paths.into_iter().map(|path| path.trim_matches('"')).filter(|path| !path.is_empty())
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn exists(file: &Location) -> bool {
    file.check(Kind::Mesh).is_ok()
}

/// Windows takes `Wood.PNG` for `wood.png`, so files made there may too.
fn in_another_case(file: &Location) -> Option<Location> {
    let name = file.path()?.file_name()?;
    let mut beside = std::fs::read_dir(file.path()?.parent()?).ok()?.flatten();
    beside.find(|entry| entry.file_name().eq_ignore_ascii_case(name)).map(|entry| Location::new(entry.path()))
}

/// A line of `mtllib` holds one name with spaces in it, or several.
fn libraries(bytes: &[u8], file: &Location) -> Vec<Location> {
    let lines = bytes.split(|byte| *byte == b'\n').filter_map(|line| line.trim_ascii().strip_prefix(b"mtllib"));
    let lines: BTreeSet<_> = lines.map(String::from_utf8_lossy).take(MAX_LIBRARIES).collect();
    let mut libraries = Vec::new();
    for line in &lines {
        let names: Vec<&str> = line.split_whitespace().collect();
        let is_list = names.iter().all(|name| name.to_lowercase().ends_with(".mtl"));
        for name in if is_list { names } else { vec![line.trim().trim_matches('"')] } {
            let written = file.join(if is_remote(name) { file_name(name) } else { name });
            let renamed = file.join(&format!("{}.mtl", file.stem()));
            let places =
                [Some(written.clone()), in_another_case(&written), Some(file.join(file_name(name))), Some(renamed)];
            let library = places.into_iter().flatten().find(exists).unwrap_or(written);
            if !libraries.contains(&library) && libraries.len() < MAX_LIBRARIES {
                libraries.push(library);
            }
        }
    }
    libraries
}
