//! Reads glTF 2.0.

mod accessor;
mod animation;
mod document;
mod material;
mod meshopt;
mod nodes;
mod primitive;
mod specular;

use super::Progress;
use super::source::Source;
use crate::base::Location;
use accessor::Data;
use document::{Document, external_file, list};

pub(super) fn read(bytes: &[u8], file: &Location, progress: Progress) -> Result<Source, String> {
    let document = Document::parse(bytes)?;
    let mut source = Source { warnings: document.check_extensions()?, ..Source::default() };
    let data = Data::new(&document, file);
    source.materials = material::read_all(&data, file, &mut source.warnings);
    let weights = nodes::read(&data, &mut source, progress)?;
    for (index, animation) in list(&document.json["animations"]).iter().enumerate() {
        match animation::read(&data, animation, &weights, &mut source.warnings) {
            Ok(clip) => source.rig.clips.push(clip),
            Err(cause) => source.warnings.push(format!("animation {index} is left out: {cause}")),
        }
    }
    Ok(source)
}

pub(super) fn files(bytes: &[u8], file: &Location) -> Vec<Location> {
    let Ok(document) = Document::parse(bytes) else { return Vec::new() };
    let holders = ["buffers", "images"].into_iter().flat_map(|key| list(&document.json[key]));
    holders.filter_map(|holder| external_file(file, holder["uri"].as_str()?).ok()?).collect()
}
