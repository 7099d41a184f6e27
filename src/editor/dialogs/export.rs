//! The Export dialog.

use super::file_chooser::FileChooser;
use super::fixed::fixed_params;
use super::modal::{Reply, buttons_where, modal};
use super::refusals::Refusals;
use crate::base::{Location, Name, Problem};
use crate::editor::commands::queue::{Commands, Request};
use crate::editor::panels::problems;
use crate::editor::panels::text::node_title;
use crate::editor::session::graph_tab::{ExportPlan, TabId};
use crate::editor::session::state::Session;
use crate::editor::theme::{self, ThemeColors};
use crate::editor::widgets::select_all;
use crate::export::Target;
use crate::task::{Task, TaskPool};
use egui::{Align, Align2, FontId, Layout, RichText, Ui, vec2};
use egui_phosphor::regular as icon;
use std::path::PathBuf;

const TARGET_HEIGHT: f32 = 24.0;
/// Longer lists of problems scroll.
const PROBLEMS_HEIGHT: f32 = 130.0;

pub struct ExportDialog {
    pub tab: TabId,
    plan: ExportPlan,
    /// The path as it is being typed, relative to `folder`.
    typed: String,
    folder: PathBuf,
    is_new: bool,
    /// Shows instead of the dialog while it is open.
    folder_chooser: Option<FileChooser>,
    /// Started when it is first shown. The graph cannot be edited while it is open.
    refusals: Option<Task<Option<Refusals>>>,
}

impl ExportDialog {
    pub fn new(tab: TabId, plan: ExportPlan) -> ExportDialog {
        let typed = plan.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let folder = plan.path.parent().unwrap_or(&plan.path).to_owned();
        ExportDialog { tab, typed, folder, plan, is_new: true, folder_chooser: None, refusals: None }
    }

    #[cfg(feature = "internals")]
    pub fn is_working(&self) -> bool {
        self.refusals.as_ref().is_some_and(|task| task.peek().is_none())
    }

    /// What a target says of the graph, once that is known.
    fn problems_of(&self, target: Target) -> Option<Vec<&Problem>> {
        let refusals = self.refusals.as_ref()?.peek()?.as_ref().ok()?.as_ref()?;
        Some(refusals.of(target, self.plan.options.function))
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
            let mut response = ui.add(button.min_size(vec2(0.0, TARGET_HEIGHT)));
            if let Some(problems) = self.problems_of(target) {
                let colors = ThemeColors::of(ui.visuals());
                let (sign, color, tip) = match problems.first() {
                    None => (icon::CHECK, colors.weak, "Takes this graph".into()),
                    Some(first) if first.is_error() => {
                        (icon::X_CIRCLE, colors.error, format!("Refuses this graph: {}", first.message))
                    }
                    Some(first) => (icon::WARNING, colors.warning, format!("Takes this graph, but {}", first.message)),
                };
                let place = response.rect.right_center() - vec2(6.0, 0.0);
                ui.painter().text(place, Align2::RIGHT_CENTER, sign, FontId::proportional(14.0), color);
                response = response.on_hover_text(tip);
            }
            if response.clicked() {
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
        if options.target.takes_function() {
            ui.checkbox(&mut options.function, "Only the function")
                .on_hover_text("No bindings or entry points, for pasting into another shader.");
        }
        let is_function = options.function && options.target.takes_function();
        let has_manifest = !options.target.is_self_contained() && !is_function;
        if options.target == Target::Wgsl {
            ui.add_enabled(
                has_manifest,
                egui::Checkbox::new(&mut options.effect_only, "Only the effect, without its scene"),
            )
            .on_hover_text("Leaves the scene's other objects out of the manifest.");
        }
        if !options.target.is_self_contained() {
            ui.add_enabled(
                has_manifest,
                egui::Checkbox::new(&mut options.multisampled, "My depth buffer is multisampled"),
            )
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
        let path = self.path();
        ui.add(egui::Label::new(theme::weak(ui, path.display().to_string()).small()).truncate());
        if !self.plan.options.target.is_self_contained() {
            let others = if has_manifest { "manifest, mesh, textures and scene" } else { "textures" };
            ui.label(
                theme::weak(ui, format!("Its {others} go beside it, as {}.*", Location::new(path).stem())).small(),
            );
        }
        row.inner.inner
    }

    /// Lists what the chosen target says of the graph. Gives the node of a problem that was clicked.
    fn show_problems(&self, ui: &mut Ui, session: &Session, own_file: &Location) -> Option<Request> {
        let target = self.plan.options.target;
        let found = self.problems_of(target).filter(|found| !found.is_empty())?;
        ui.add_space(4.0);
        ui.separator();
        let verdict = if found[0].is_error() { "cannot take this graph" } else { "takes this graph, with differences" };
        ui.horizontal_wrapped(|ui| {
            ui.label(RichText::new(format!("{} {verdict}.", target.label())).strong());
            if found.iter().any(|problem| problem.node().is_some()) {
                ui.label(theme::weak(ui, "Click a node to go to it."));
            }
        });
        let mut clicked = None;
        let area = egui::ScrollArea::vertical().id_salt(target.name()).max_height(PROBLEMS_HEIGHT);
        area.min_scrolled_height(PROBLEMS_HEIGHT).show(ui, |ui| {
            for problem in found {
                let file = problem.file.as_ref().unwrap_or(own_file);
                let title = problem.node().map(|id| node_title(session, file, id));
                if problems::row(ui, problem, title, file != own_file).clicked()
                    && let Some(node) = problem.node()
                {
                    clicked = Some(Request::Reveal { file: file.clone(), node: node.clone() });
                }
            }
        });
        clicked
    }

    pub fn show(
        &mut self,
        ctx: &egui::Context,
        session: &mut Session,
        tasks: &TaskPool,
        commands: &mut Commands,
    ) -> Reply<ExportPlan> {
        if self.refusals.is_none()
            && let Some(sources) = session.sources(self.tab)
        {
            let plan = self.plan.clone();
            self.refusals = Some(tasks.spawn("asking the targets", move || Refusals::find(&plan.project(&sources)?)));
        }
        let session = &*session;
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
        let mut reveal = None;
        let answer = modal(ctx, "export", 640.0, |ui| {
            ui.add(egui::Label::new(RichText::new(format!("Export {}", tab.name())).heading().strong()).truncate());
            ui.add_space(6.0);
            ui.horizontal_top(|ui| {
                ui.allocate_ui_with_layout(vec2(170.0, 0.0), Layout::top_down_justified(Align::Min), |ui| {
                    self.choose_target(ui)
                });
                ui.add_space(10.0);
                let browse = ui.vertical(|ui| {
                    let browse = self.settings(ui);
                    let fixed = self.plan.fixed.clone();
                    fixed_params(ui, tab.graph(), &mut self.plan.fixed);
                    // What a target refuses may be on the side that is left out.
                    if self.plan.fixed != fixed {
                        self.refusals = None;
                        ctx.request_repaint();
                    }
                    reveal = self.show_problems(ui, session, &tab.file);
                    browse
                });
                if browse.inner {
                    self.folder_chooser = Some(FileChooser::folder(ctx, "Export into", self.folder.clone()));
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
            let found = self.problems_of(self.plan.options.target).unwrap_or_default();
            buttons_where(ui, &["Export", "Cancel"], !found.into_iter().any(Problem::is_error))
        });
        if let Some(request) = reveal {
            commands.requests.push(request);
            return Reply::Cancelled;
        }
        match answer {
            Some(0) if !self.typed.trim().is_empty() => {
                Reply::Chosen(ExportPlan { path: self.path(), ..self.plan.clone() })
            }
            Some(1) => Reply::Cancelled,
            _ => Reply::Open,
        }
    }
}
