//! Files other than exports that the editor writes: pictures and baked light. None replaces an input.

use super::files::file_type::FileType;
use super::sources::InputList;
use super::state::{Event, Session};
use crate::base::{Location, Problem, write_atomic};
use std::path::PathBuf;

impl Session {
    /// Asks where the viewport's picture is to go, and stops the clock so that the picture can settle.
    pub fn choose_picture_file(&mut self) {
        let folder = self.folder();
        let Some(root) = self.tabs.root_mut() else { return };
        root.clock.is_playing = false;
        let id = root.id;
        let suggested = folder.join(format!("{}.png", root.file.stem()));
        self.choose_destination("Save the picture", FileType::PICTURE, suggested, move |session, path| {
            session.unless_input(
                id,
                path.clone(),
                InputList::All,
                Box::new(move |session| session.events.push(Event::SavePicture(id, path))),
            );
        });
    }

    pub fn save_picture(&mut self, picture: Option<image::RgbaImage>, path: PathBuf) {
        let write = move || {
            let file = Location::new(&path);
            let picture = picture.ok_or_else(|| Problem::error("the viewport has no picture"))?;
            let mut png = std::io::Cursor::new(Vec::new());
            let encoded = picture.write_to(&mut png, image::ImageFormat::Png);
            encoded.map_err(|error| Problem::error(error.to_string()).in_file(&file))?;
            write_atomic(&path, png.get_ref()).map(|()| file)
        };
        self.in_background("saving the picture", "The picture was not saved", write, |session, file| {
            session.tell(format!("Saved {file}"))
        });
    }

    pub fn save_bake(&mut self) {
        let (Some(root), Some(scene)) = (self.tabs.root().map(|root| root.id), self.scene()) else { return };
        let Some(bake) = scene.baker.result.clone() else { return };
        let suggested = self.folder().join(format!("{}_light.exr", scene.name()));
        let write = move |session: &mut Session, path: PathBuf| {
            let file = Location::new(&path);
            let save = move || bake.save(&path);
            session.in_background(
                "saving the baked light",
                "The baked light was not saved",
                save,
                move |session, warning| match warning {
                    Some(warning) => session.warn(warning.to_string()),
                    None => session.tell(format!("Saved {file}")),
                },
            );
        };
        self.choose_destination("Save the baked light", FileType::STRIP, suggested, move |session, path| {
            session.unless_input(root, path.clone(), InputList::ForBake, Box::new(|session| write(session, path)));
        });
    }
}
