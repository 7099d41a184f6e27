//! The menu that gives an object, a slot or a screen pass its material.

use super::scene_fields::color;
use crate::base::location::BUILTIN;
use crate::base::{Kind, Location, Name, Value};
use crate::document::{Domain, Graph};
use crate::editor::session::scene_document::MaterialPlace;
use crate::editor::theme::{self, field};
use crate::scene::Material;
use egui::{Align, ComboBox, Layout, Ui};
use egui_phosphor::regular as icon;
use glam::Vec3;
use heck::ToTitleCase;
use std::sync::LazyLock;

/// What a control asks for that is not a change to the scene.
pub enum SceneRequest {
    OpenGraph(Material),
    ChooseGraph(MaterialPlace),
    /// For the object with this index.
    ChooseModel(usize),
    ChooseImage(usize, Name, Value),
    GraphFromSlot(usize, String),
}

/// What the menus of one scene have in common.
pub struct MaterialMenus {
    /// The graphs that are open, as the scene would name them.
    pub open_graphs: Vec<(String, Domain)>,
    pub request: Option<SceneRequest>,
}

static SHIPPED: LazyLock<Vec<(String, Domain)>> = LazyLock::new(|| {
    let domain = |name| {
        let path = format!("{BUILTIN}{name}");
        Some((path.clone(), Graph::load(&Location::new(path)).ok()?.settings.material.domain))
    };
    Kind::Graph.builtins("").filter_map(|(name, _)| domain(name)).collect()
});

fn name_of(material: &Material) -> String {
    match material {
        Material::This => "This graph".to_owned(),
        Material::Graph(path) if path.starts_with(BUILTIN) => Location::new(path).stem().to_title_case(),
        Material::Graph(path) => Location::new(path).stem().into_owned(),
        Material::Own => "The model's own".to_owned(),
        Material::Flat(..) => "Flat colour".to_owned(),
        Material::Matte(..) => "Lit colour".to_owned(),
    }
}

/// One row that chooses a material.
pub struct MaterialRow<'a> {
    pub label: &'a str,
    pub place: MaterialPlace,
    /// What having no material is called, if that is allowed.
    pub none: Option<&'a str>,
    pub offers_own: bool,
}

impl MaterialMenus {
    /// `buttons` adds any more at the row's end.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        row: MaterialRow,
        material: &mut Option<Material>,
        buttons: impl FnOnce(&mut Ui),
    ) {
        ui.push_id(format!("{:?}", row.place), |ui| {
            field(ui, row.label, |ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    buttons(ui);
                    if let Some(graph @ Material::Graph(_)) = material
                        && theme::icon_button(ui, icon::GRAPH, false).on_hover_text("Open this graph").clicked()
                    {
                        self.request = Some(SceneRequest::OpenGraph(graph.clone()));
                    }
                    let chosen = material.as_ref().map_or(row.none.unwrap_or_default().to_owned(), name_of);
                    let menu = ComboBox::from_id_salt("material").selected_text(chosen).height(420.0);
                    menu.width(ui.available_width()).truncate().show_ui(ui, |ui| self.choices(ui, &row, material));
                });
            });
            if let Some(Material::Flat(r, g, b) | Material::Matte(r, g, b)) = material {
                let mut rgb = Vec3::new(*r, *g, *b);
                color(ui, "Colour", &mut rgb);
                (*r, *g, *b) = rgb.into();
            }
        });
    }

    fn choices(&mut self, ui: &mut Ui, row: &MaterialRow, material: &mut Option<Material>) {
        let domain = if matches!(row.place, MaterialPlace::Screen(_)) { Domain::Screen } else { Domain::Surface };
        if let Some(none) = row.none {
            ui.selectable_value(material, None, none);
        }
        let mut offer = |ui: &mut Ui, other: Material| {
            let is_current = match (&*material, &other) {
                (Some(Material::Flat(..)), Material::Flat(..)) | (Some(Material::Matte(..)), Material::Matte(..)) => {
                    true
                }
                (current, _) => current.as_ref() == Some(&other),
            };
            if ui.selectable_label(is_current, name_of(&other)).clicked() && !is_current {
                *material = Some(other);
            }
        };
        offer(ui, Material::This);
        if row.offers_own {
            offer(ui, Material::Own);
        }
        if domain == Domain::Surface {
            offer(ui, Material::Matte(0.5, 0.5, 0.5));
            offer(ui, Material::Flat(0.5, 0.5, 0.5));
        }
        if ui.selectable_label(false, format!("{} Graph file…", icon::FOLDER_OPEN)).clicked() {
            self.request = Some(SceneRequest::ChooseGraph(row.place.clone()));
        }
        for (heading, graphs) in [("Open", &self.open_graphs), ("Built in", &*SHIPPED)] {
            for (at, (path, _)) in graphs.iter().filter(|(_, own)| *own == domain).enumerate() {
                if at == 0 {
                    ui.label(theme::weak(ui, heading).small());
                }
                offer(ui, Material::Graph(path.clone()));
            }
        }
    }
}

/// The scene's screen graphs, in the order that they run.
pub fn screen_graph_fields(ui: &mut Ui, graphs: &mut Vec<Material>, menus: &mut MaterialMenus) {
    let count = graphs.len();
    let mut rows: Vec<Option<Material>> = graphs.drain(..).map(Some).chain([None]).collect();
    let mut raised = None;
    for (index, material) in rows.iter_mut().enumerate() {
        let row = MaterialRow {
            label: if index == 0 { "Screen graphs" } else { "" },
            place: MaterialPlace::Screen(index),
            none: Some(if index == count { "Add one…" } else { "Remove" }),
            offers_own: false,
        };
        menus.show(ui, row, material, |ui| {
            if (1..count).contains(&index)
                && theme::icon_button(ui, icon::ARROW_UP, false).on_hover_text("Run it sooner").clicked()
            {
                raised = Some(index);
            }
        });
    }
    if let Some(index) = raised {
        rows.swap(index - 1, index);
    }
    graphs.extend(rows.into_iter().flatten());
}
