//! The Export dialog.

use super::file_chooser::FileChooser;
use super::modal::{Reply, buttons, modal};
use crate::base::{Location, Name};
use crate::editor::panels::text::node_title;
use crate::editor::session::graph_tab::{ExportPlan, TabId};
use crate::editor::session::state::Session;
use crate::editor::theme;
use crate::editor::widgets::select_all;
use crate::export::{Options, Target};
use egui::{Align, Layout, RichText, Ui, vec2};
use std::path::PathBuf;

pub struct ExportDialog {
    pub tab: TabId,
    plan: ExportPlan,
    /// The path as it is being typed, relative to `folder`.
    typed: String,
    folder: PathBuf,
    is_new: bool,
    /// Shows instead of the dialog while it is open.
    folder_chooser: Option<FileChooser>,
}

impl ExportDialog {
    pub fn new(tab: TabId, plan: ExportPlan) -> ExportDialog {
        let typed = plan.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let folder = plan.path.parent().unwrap_or(&plan.path).to_owned();
        ExportDialog { tab, typed, folder, plan, is_new: true, folder_chooser: None }
    }

    /// The path as typed, with the target's extension unless it has one that is no target's.
    fn path(&self) -> PathBuf {
        let mut path = self.folder.join(self.typed.trim());
        if Target::ALL
            .iter()
            .filter_map(|target| target.extension())
            .any(|known| path.extension().is_some_and(|given| given == known))
        {
            path.set_extension("");
        }
        path.with_added_extension(self.plan.options.target.extension().unwrap_or_default())
    }

    fn choose_target(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.visuals_mut().widgets.inactive.weak_bg_fill = egui::Color32::TRANSPARENT;
        for target in Target::ALL {
            let button = egui::Button::new(target.label()).selected(self.plan.options.target == target);
            if ui.add(button.min_size(vec2(0.0, 26.0))).clicked() {
                self.plan.options.target = target;
                let path = self.path();
                self.typed = path.strip_prefix(&self.folder).unwrap_or(&path).to_string_lossy().into_owned();
            }
        }
    }

    /// Gives whether the user asked to browse.
    fn settings(&mut self, ui: &mut Ui) -> bool {
        let options = &mut self.plan.options;
        ui.label(options.target.summary());
        ui.add_space(6.0);
        if options.target == Target::Wgsl {
            ui.checkbox(&mut options.function, "Only the function")
                .on_hover_text("No bindings or entry points, for pasting into another shader.");
            let tip = "Leaves the scene's other objects out of the manifest.";
            ui.add_enabled(
                !options.function,
                egui::Checkbox::new(&mut options.effect_only, "Only the effect, without its scene"),
            )
            .on_hover_text(tip);
        }
        if !options.target.is_self_contained() {
            ui.checkbox(&mut options.multisampled, "My depth buffer is multisampled")
                .on_hover_text("This matters only to graphs that read the scene's depth.");
        }
        ui.checkbox(&mut self.plan.on_save, "Export again on every save");
        ui.add_space(6.0);
        let row = ui.horizontal(|ui| {
            ui.label(theme::weak(ui, if options.target.extension().is_some() { "File" } else { "Folder" }));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let browse = ui.button("Browse…").clicked();
                let field = ui.add(egui::TextEdit::singleline(&mut self.typed).desired_width(f32::INFINITY));
                if !ui.is_sizing_pass() && std::mem::take(&mut self.is_new) {
                    field.request_focus();
                    select_all(ui.ctx(), field.id, &self.typed);
                }
                browse
            })
        });
        let (path, Options { target, function, .. }) = (self.path(), &self.plan.options);
        ui.add(egui::Label::new(theme::weak(ui, path.display().to_string()).small()).truncate());
        if !target.is_self_contained() && (*target != Target::Wgsl || !function) {
            let others =
                format!("Its manifest, mesh, textures and scene go beside it, as {}.*", Location::new(path).stem());
            ui.label(theme::weak(ui, others).small());
        }
        row.inner.inner
    }

    pub fn show(&mut self, ctx: &egui::Context, session: &Session) -> Reply<ExportPlan> {
        if let Some(chooser) = &mut self.folder_chooser {
            match chooser.show(ctx) {
                Reply::Open => {}
                Reply::Chosen(folder) => {
                    let path = folder.join(self.path().file_name().unwrap_or_default());
                    *self = ExportDialog::new(self.tab, ExportPlan { path, ..self.plan.clone() });
                    ctx.request_repaint();
                }
                Reply::Cancelled => {
                    self.folder_chooser = None;
                    ctx.request_repaint();
                }
            }
            return Reply::Open;
        }
        let Some(tab) = session.tabs.get(self.tab) else { return Reply::Cancelled };
        let answer = modal(ctx, "export", 580.0, |ui| {
            ui.add(egui::Label::new(RichText::new(format!("Export {}", tab.name())).heading().strong()).truncate());
            ui.add_space(6.0);
            ui.horizontal_top(|ui| {
                ui.allocate_ui_with_layout(vec2(140.0, 0.0), Layout::top_down_justified(Align::Min), |ui| {
                    self.choose_target(ui)
                });
                ui.add_space(10.0);
                if ui.vertical(|ui| self.settings(ui)).inner {
                    self.folder_chooser = Some(FileChooser::folder("Export into", self.folder.clone()));
                    ctx.request_repaint();
                }
            });
            if let Some(error) =
                tab.program.iter().flat_map(|program| &program.problems.0).find(|problem| problem.is_error())
            {
                ui.add_space(6.0);
                let title = |id: &Name| node_title(session, error.file.as_ref().unwrap_or(&tab.file), id);
                let cause =
                    error.node().map_or_else(|| error.headline(), |id| format!("{}: {}", title(id), error.message));
                ui.colored_label(ui.visuals().error_fg_color, format!("Mend this first. {cause}"));
            }
            buttons(ui, &["Export", "Cancel"])
        });
        match answer {
            Some(0) if !self.typed.trim().is_empty() => {
                Reply::Chosen(ExportPlan { path: self.path(), ..self.plan.clone() })
            }
            Some(1) => Reply::Cancelled,
            _ => Reply::Open,
        }
    }
}
