//! What the colour and image pickers need of the editor. They are deep inside other widgets, so it goes through egui's
//! memory.

use super::app::Editor;
use crate::editor::commands::panel::Panel;
use crate::editor::session::files::file_type::FileType;
use crate::editor::session::state::{FileUser, Session};
use crate::editor::widgets::{ImageContext, Swatches, ToneMappedArea};

impl Editor {
    /// Call before the panels are shown.
    pub(super) fn supply_widgets(&mut self) {
        Swatches(self.preferences.swatches.clone()).store(&self.ctx);
        self.thumbnails.begin_frame(&self.ctx, self.session.files.revision());
        let viewport = &self.panels.viewport;
        let scene = self.session.scene().filter(|_| viewport.is_shown).map(|document| document.scene());
        let area = scene.map(|scene| ToneMappedArea {
            rect: viewport.picture_rect,
            tone_map: scene.tone_map,
            exposure: scene.exposure,
        });
        ToneMappedArea::store(area, &self.ctx);
    }

    /// Saves the swatches and the panels' layout as they change, so that a crash loses neither.
    pub(super) fn keep_preferences(&mut self) {
        let Swatches(swatches) = Swatches::load(&self.ctx);
        let has_new_swatches = swatches != self.preferences.swatches;
        self.preferences.swatches = swatches;
        let has_released = self.ctx.input(|input| input.pointer.any_released());
        if has_new_swatches || has_released && self.preferences.has_new_layout() {
            self.preferences.save(&self.state_folder);
        }
    }
}

/// Says which file the paths of a panel's images lead from, and which images the viewport uses.
pub fn set_image_context(ctx: &egui::Context, session: &Session, panel: Panel) {
    let (Some(active), Some(root)) = (session.tabs.active(), session.tabs.root()) else { return };
    let file = if panel == Panel::Scene { &root.scene().file } else { &active.file };
    let used = session.files.files_of(&FileUser::Preview(root.id)).iter();
    let images = used.filter(|file| file.path().is_some_and(|path| FileType::IMAGE.matches(path)));

    let folder = session.folder();
    ImageContext { file: file.clone(), folder, in_use: images.cloned().collect() }.store(ctx);
}
