//! A volume's time and error side by side, and the choice of its steps and resolution for a budget.

use super::text::two_figures;
use crate::base::{Name, Problem};
use crate::document::{Blend, Resolution};
use crate::edit::{Quality, StepCounts};
use crate::editor::preview::budget::{self, Trial};
use crate::editor::preview::meter::{Meter, Subject};
use crate::editor::preview::renderer::PreviewRenderer;
use crate::editor::session::graph_tab::{GraphTab, TabId};
use crate::editor::session::state::Session;
use crate::editor::theme::{self, ThemeColors, field};
use crate::project::{Project, Source};
use crate::render::View;
use crate::scene::Material;
use crate::task::TaskPool;
use egui::{RichText, Ui};
use egui_phosphor::regular as icon;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long nothing must change before it is measured.
const STILL: Duration = Duration::from_millis(500);

/// What a measurement is of.
#[derive(Clone, Copy, PartialEq)]
struct State {
    tab: TabId,
    revision: u64,
    /// The viewport's, which also follows the scene and other files.
    version: u64,
    /// Its time is 0 while the clock runs.
    view: View,
}

pub struct VolumeCost {
    meter: Meter,
    /// With the tab and the structure's revision that they were found in.
    counts: Option<(TabId, u64, StepCounts)>,
    /// As of the last frame, and since when.
    state: Option<(State, Instant)>,
    /// What the meter was last started for, and with which budget.
    started: Option<(State, Option<f64>)>,
    measured: Option<(State, Result<Trial, Problem>)>,
    /// In milliseconds. It starts as the first time that is measured.
    budget: Option<f32>,
    /// The last choice, if even that is over its budget.
    too_slow: Option<Quality>,
    /// In this frame.
    is_shown: bool,
}

impl VolumeCost {
    pub fn new(tasks: &TaskPool) -> VolumeCost {
        VolumeCost {
            meter: Meter::new(tasks.wake().clone()),
            counts: None,
            state: None,
            started: None,
            measured: None,
            budget: None,
            too_slow: None,
            is_shown: false,
        }
    }

    /// What nobody sees is not measured.
    pub fn begin_frame(&mut self) {
        if !std::mem::take(&mut self.is_shown) && self.meter.is_working() {
            self.stop();
        }
    }

    /// Shows nothing unless the graph is blended, and marches or is reduced.
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, preview: Option<&PreviewRenderer>) {
        let Some(viewport) = preview.and_then(PreviewRenderer::viewport) else { return };
        let Some(tab) = session.tabs.root().filter(|root| session.tabs.active_id() == Some(root.id)) else { return };
        let material = tab.graph().settings.material;
        let Some(view) = viewport.view().filter(|_| material.blend != Blend::Opaque) else { return };
        let structure = tab.document.structure_revision();
        if self.counts.as_ref().is_none_or(|(id, revision, _)| (*id, *revision) != (tab.id, structure)) {
            let source = Source { graph: tab.graph(), file: &tab.file, imports: &session.files.imports };
            self.counts = Some((tab.id, structure, StepCounts::of(source)));
        }
        let counts = self.counts.as_ref().map(|(.., counts)| counts.clone()).unwrap_or_default();
        if counts.is_empty() && !material.is_reduced() {
            return;
        }
        if let Some(name) = counts.params().find(|name| is_set_elsewhere(session, tab, name)) {
            let text = format!("Not measured, since `{name}` is set by the scene, a preset or keys.");
            field(ui, "Cost", |ui| ui.add(egui::Label::new(theme::weak(ui, text)).wrap()));
            return;
        }
        self.is_shown = true;
        let time = if tab.clock.is_playing { 0.0 } else { view.time };
        let revision = tab.document.revision();
        let state = State { tab: tab.id, revision, version: viewport.version(), view: View { time, ..view } };
        let is_ready = !session.is_outdated() && !session.is_baking() && !session.activity.is_mid_gesture;
        let is_idle = tab.clock.is_playing || viewport.is_settled();
        let still_for = self.follow(state);
        self.collect(session, &counts);

        self.show_figures(ui, state);
        let budget = self.show_budget(ui, !session.is_outdated());
        let is_due = self.started.is_none() && is_ready && is_idle;
        if budget.is_some() || is_due && still_for >= STILL {
            if let Some(subject) = subject(session, counts, view) {
                self.meter.start(subject, budget);
                self.started = Some((state, budget));
            }
        } else if is_due {
            ui.ctx().request_repaint_after(STILL - still_for);
        }
    }

    /// Abandons the measurement of anything else, and gives how long the state has been this one.
    fn follow(&mut self, state: State) -> Duration {
        if self.state.is_none_or(|(last, _)| last != state) {
            self.state = Some((state, Instant::now()));
            self.stop();
        }
        self.state.map_or(Duration::ZERO, |(_, since)| since.elapsed())
    }

    fn stop(&mut self) {
        self.meter.stop();
        self.started = None;
    }

    fn collect(&mut self, session: &mut Session, counts: &StepCounts) {
        let Some((result, (state, budget))) = self.meter.take_result().zip(self.started) else { return };
        let limit = budget.unwrap_or(f64::INFINITY);
        let trial = result.map(|trials| budget::best(limit, &trials).expect("something was tried"));
        if let Ok(trial) = &trial {
            self.budget.get_or_insert(two_figures(trial.milliseconds));
            if let Some(tab) = session.tabs.get_mut(state.tab).filter(|_| budget.is_some()) {
                tab.document.end_step();
                counts.set(&mut tab.document, trial.quality);
                tab.document.end_step();
                self.too_slow = (trial.milliseconds > limit).then_some(trial.quality);
            }
        }
        self.measured = Some((state, trial));
    }

    fn show_figures(&self, ui: &mut Ui, state: State) {
        let measured = self.measured.as_ref().filter(|(of, _)| of.tab == state.tab);
        field(ui, "Cost", |ui| {
            match measured {
                Some((of, Ok(trial))) => {
                    let color =
                        if *of == state { ui.visuals().strong_text_color() } else { ui.visuals().weak_text_color() };
                    let [width, height] = of.view.size;
                    let time = RichText::new(format!("{} ms", two_figures(trial.milliseconds))).color(color);
                    ui.label(time).on_hover_text(format!(
                        "What this graph adds to a frame on this adapter, in the viewport's view at {width} by {height}, \
                         with {}.",
                        describe(trial.quality)
                    ));
                    ui.separator();
                    let error = RichText::new(format!("{}% error", two_figures(trial.error * 100.0))).color(color);
                    ui.label(error).on_hover_text(
                        "How far the picture is from one with very many steps at full resolution: the root mean square \
                         over all pixels, in linear light, as a share of white. Under 0.3% is hard to see.",
                    );
                }
                Some((of, Err(problem))) if *of == state => {
                    ui.add(egui::Label::new(theme::weak(ui, format!("Not measured: {}", problem.message))).truncate());
                }
                _ => {}
            }
            // A spinner would keep the window drawing, on the adapter that is being timed.
            if measured.is_none_or(|(of, _)| *of != state) {
                ui.label(theme::weak(ui, format!("{} Measuring", icon::HOURGLASS)));
            }
        });
    }

    /// Gives the budget if a choice is asked for.
    fn show_budget(&mut self, ui: &mut Ui, can_choose: bool) -> Option<f64> {
        let is_choosing = self.meter.is_working() && self.started.is_some_and(|(_, budget)| budget.is_some());
        let mut budget = self.budget?;
        let is_clicked = field(ui, "Budget", |ui| {
            let speed = budget * 0.01;
            let number =
                egui::DragValue::new(&mut budget).range(0.01..=10_000.0).speed(speed).max_decimals(2).suffix(" ms");
            ui.add_enabled(!is_choosing, number).on_hover_text("The time that this graph may take.");
            let button = egui::Button::new(if is_choosing { "Stop" } else { "Fit" });
            let tip = "Tries steps and resolutions, and takes those with the least error within the budget.";
            let is_clicked = ui.add_enabled(can_choose, button).on_hover_text(tip).clicked();
            if is_choosing {
                ui.label(theme::weak(ui, format!("{} Trying steps and resolutions", icon::HOURGLASS)));
            }
            is_clicked
        });
        self.budget = Some(budget);
        let quality = self.measured.as_ref().and_then(|(_, trial)| Some(trial.as_ref().ok()?.quality));
        if self.too_slow.is_some() && self.too_slow == quality {
            let color = ThemeColors::of(ui.visuals()).warning;
            field(ui, "", |ui| ui.colored_label(color, "Nothing fits. This is the quickest."));
        }
        if is_clicked && is_choosing {
            self.stop();
        }
        (is_clicked && !is_choosing).then_some(f64::from(budget))
    }
}

/// Whether changing a parameter's default would leave some of the graph's objects as they are.
fn is_set_elsewhere(session: &Session, tab: &GraphTab, param: &Name) -> bool {
    let graph = tab.graph();
    let is_in = |preset: &Name| graph.presets.get(preset).is_some_and(|values| values.contains_key(param));
    let objects = session.scene().into_iter().flat_map(|document| &document.scene().objects);
    let mut users = objects.filter(|object| object.material == Material::This);
    graph.animated_params().any(|(name, _)| name == param)
        || tab.shown_preset().is_some_and(is_in)
        || users.any(|object| object.set.contains_key(param) || object.preset.as_ref().is_some_and(is_in))
}

fn subject(session: &Session, counts: StepCounts, view: View) -> Option<Subject> {
    let tab = session.tabs.root()?;
    let scene = session.compiler.preview(&session.tabs)?.scene.clone();
    let imports = scene.this.project.imports.clone();
    let mut graph = tab.graph().clone();
    if let Some(preset) = tab.shown_preset() {
        graph.start_from(preset);
    }
    let project = Project { graph: Arc::new(graph), file: tab.file.clone(), imports };
    Some(Subject { project, counts, scene, light_volume: session.scene()?.baker.result.clone(), view })
}

fn describe(Quality { steps, resolution: Resolution(share) }: Quality) -> String {
    let steps = steps.map(|steps| format!("{steps} steps and ")).unwrap_or_default();
    format!("{steps}a resolution of {:.0}%", share * 100.0)
}
