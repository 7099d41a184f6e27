//! Save Picture, which waits until the viewport is at its best.

use super::Editor;
use super::command::Command;
use super::dock::Panel;
use super::file_chooser::{FileChooser, FileType};
use crate::base::{Location, Problem, write_atomic};

impl Editor {
    pub(super) fn ask_to_save_picture(&mut self) -> Option<()> {
        self.view.playing = false;
        self.queue.push(Command::Show(Panel::Viewport));
        let suggested = self.folder().join(format!("{}.png", self.workspace.root()?.file.stem()));
        self.open_dialog(FileChooser::save("Save the picture", FileType::PICTURE, &suggested, |editor, path| {
            editor.preview.iter_mut().for_each(|preview| preview.saving = Some(path.clone()));
        }));
        Some(())
    }

    pub(super) fn save_picture_when_ready(&mut self) -> Option<()> {
        let is_ready = self.viewport()?.is_settled() && self.stage()?.baker.progress().is_none();
        let path = self.preview.as_mut()?.saving.take_if(|_| is_ready)?;
        let picture = self.viewport()?.read_picture();
        let write = move || {
            let (file, mut png) = (Location::new(&path), std::io::Cursor::new(Vec::new()));
            let picture = picture.ok_or_else(|| Problem::error("the viewport has no picture"))?;
            picture
                .write_to(&mut png, image::ImageFormat::Png)
                .map_err(|error| Problem::error(error.to_string()).in_file(&file))?;
            write_atomic(&path, png.get_ref()).map(|()| file)
        };
        self.in_background("Saving the picture", write, |editor, file| editor.status.tell(format!("Saved {file}")));
        Some(())
    }
}
