//! The Export dialog, and exporting again.

use super::Editor;
use super::dialogs::{Dialog, buttons, modal};
use super::file_chooser::FileChooser;
use super::sheet::SheetId;
use super::stage::Stage;
use super::status::count;
use super::theme;
use super::widgets::select_all;
use crate::base::{Location, Name, Problem, Problems};
use crate::export::{self, Options, Target};
use egui::{Align, Layout, RichText, Ui, vec2};
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct ExportPlan {
    pub path: PathBuf,
    /// Whether each save of the graph repeats the export.
    pub on_save: bool,
    options: Options,
}

#[derive(Clone)]
struct ExportDialog {
    sheet: SheetId,
    plan: ExportPlan,
    /// The path as it is being typed, relative to `folder`.
    typed: String,
    folder: PathBuf,
    is_new: bool,
}

impl Editor {
    /// The graph that Export and the code panel are about: the active one, unless it is only a part of another.
    pub(super) fn exported(&self) -> Option<SheetId> {
        let trail = self.workspace.trail();
        let whole = trail
            .iter()
            .rev()
            .find(|sheet| trail.len() == 1 || sheet.graph().nodes.values().any(|node| node.op == "output"));
        whole.or(trail.last()).map(|sheet| sheet.id)
    }

    pub(super) fn ask_to_export(&mut self) -> Option<()> {
        let (sheet, folder) = (self.workspace.get(self.exported()?)?, self.folder());
        let first = || ExportPlan {
            path: folder.join(format!("{}.wgsl", sheet.file.stem())),
            on_save: false,
            options: Options::default(),
        };
        let plan = sheet.export.clone().unwrap_or_else(first);
        self.open_dialog(ExportDialog::new(sheet.id, plan));
        Some(())
    }

    pub(super) fn export_again(&mut self) -> Option<()> {
        let id = self.exported()?;
        match self.workspace.get(id)?.export.clone() {
            Some(plan) => self.export(id, plan),
            None => self.ask_to_export(),
        }
    }

    /// Repeats the exports that asked for it, of the saved graph and of those that use it.
    pub(super) fn export_after_save(&mut self, saved: SheetId) -> Option<()> {
        let file = self.workspace.get(saved)?.file.clone();
        let plans = self.workspace.sheets.iter().filter_map(|sheet| {
            let uses =
                sheet.id == saved || sheet.compiled.as_ref().is_some_and(|compiled| compiled.uses.contains(&file));
            Some((sheet.id, sheet.export.clone().filter(|plan| plan.on_save && uses)?))
        });
        plans.collect::<Vec<_>>().into_iter().try_for_each(|(id, plan)| self.export(id, plan))
    }

    fn export(&mut self, id: SheetId, plan: ExportPlan) -> Option<()> {
        let project = self.workspace.project(id)?;
        let stage = self.stages.get(&Stage::file_for(self.workspace.get(id)?)).filter(|stage| stage.problem.is_none());
        let options =
            Options { scene: stage.map(|stage| (stage.scene().clone(), stage.file.clone())), ..plan.options.clone() };
        let path = plan.path.clone();
        let write = move || {
            let files = export::files(&project, &options, &path)?;
            files.write()?;
            Ok::<_, Problems>((files.files.len(), files.warnings))
        };
        // A failure is handled here too, since it has more to do than be reported.
        self.in_background(
            "Exporting",
            move || Ok::<_, Problems>(write()),
            move |editor, written| match written {
                Ok((written, warnings)) => {
                    let file = Location::new(&plan.path);
                    editor.workspace.get_mut(id).into_iter().for_each(|sheet| sheet.export = Some(plan.clone()));
                    match warnings.0.first() {
                        Some(warning) => editor.status.warn(format!("Exported {file}, but {}", warning.headline())),
                        None => editor.status.tell(format!("Exported {file} ({})", count(written, "file"))),
                    }
                }
                Err(problems) => {
                    // Another name or target may do, unless it is the graph that needs mending.
                    if !editor.problems.iter().any(Problem::is_error) {
                        editor.open_dialog(ExportDialog::new(id, plan));
                    }
                    editor.report("Exporting failed", problems);
                }
            },
        );
        Some(())
    }

    pub(super) fn copy_code(&mut self) -> Option<()> {
        let program = self.workspace.program(self.exported()?)?;
        let write = move || program.problems.clone().into_result().map(|_| crate::codegen::wgsl(&program).text);
        self.in_background("Copying the WGSL", write, |editor, text| {
            editor.ctx.copy_text(text);
            editor.status.tell("Copied the WGSL");
        });
        Some(())
    }
}

impl ExportDialog {
    fn new(sheet: SheetId, plan: ExportPlan) -> ExportDialog {
        let typed = plan.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        ExportDialog { sheet, typed, folder: plan.path.parent().unwrap_or(&plan.path).to_owned(), plan, is_new: true }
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

    fn browse(&self, editor: &mut Editor) {
        let (sheet, mut plan, path) = (self.sheet, self.plan.clone(), self.path());
        let name = path.file_name().unwrap_or_default().to_owned();
        editor.open_dialog(FileChooser::folder("Export into", self.folder.clone(), move |editor, folder| {
            plan.path = folder.join(name);
            // This dialog is still waiting underneath, with the old folder.
            editor.dialogs.pop();
            editor.open_dialog(ExportDialog::new(sheet, plan));
        }));
    }

    fn finish(self, editor: &mut Editor, last: Option<&Path>) {
        let path = self.path();
        let export = move |editor: &mut Editor, path| _ = editor.export(self.sheet, ExportPlan { path, ..self.plan });
        if path.exists() && last != Some(&path) { editor.ask_to_replace(path, export) } else { export(editor, path) }
    }
}

impl Dialog for ExportDialog {
    fn show(mut self: Box<Self>, editor: &mut Editor) -> Option<Box<dyn Dialog>> {
        let program = editor.workspace.program(self.sheet)?;
        let sheet = editor.workspace.get(self.sheet)?;
        let (browse, answer) = modal(&editor.ctx, "export", 580.0, |ui| {
            ui.add(egui::Label::new(RichText::new(format!("Export {}", sheet.name())).heading().strong()).truncate());
            ui.add_space(6.0);
            let row = ui.horizontal_top(|ui| {
                ui.allocate_ui_with_layout(vec2(140.0, 0.0), Layout::top_down_justified(Align::Min), |ui| {
                    self.choose_target(ui)
                });
                ui.add_space(10.0);
                ui.vertical(|ui| self.settings(ui)).inner
            });
            if let Some(error) = program.problems.0.iter().find(|problem| problem.is_error()) {
                ui.add_space(6.0);
                let title = |id: &Name| editor.workspace.title_of(error.file.as_ref().unwrap_or(&sheet.file), id);
                let cause =
                    error.node().map_or_else(|| error.headline(), |id| format!("{}: {}", title(id), error.message));
                ui.colored_label(ui.visuals().error_fg_color, format!("Mend this first. {cause}"));
            }
            (row.inner, buttons(ui, &["Export", "Cancel"]))
        });
        let last = sheet.export.as_ref().map(|plan| plan.path.clone());
        match answer {
            Some(0) if !self.typed.trim().is_empty() => self.finish(editor, last.as_deref()),
            Some(1) => {}
            _ if browse => {
                self.browse(editor);
                return Some(self);
            }
            _ => return Some(self),
        }
        None
    }
}
