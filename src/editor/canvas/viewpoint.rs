//! The part of a canvas's view that comes back at the next launch.

use super::geometry::view::MOST_ZOOM;
use super::state::Canvas;
use crate::base::Name;
use egui::Pos2;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Viewpoint {
    /// The point of the graph in the middle of the canvas.
    pub center: Pos2,
    pub zoom: f32,
}

impl Canvas {
    /// `None` while the canvas frames the graph by itself, as suits a window of any size.
    pub fn viewpoint(&self) -> Option<Viewpoint> {
        (!self.view.is_untouched).then_some(Viewpoint { center: self.view.center, zoom: self.view.zoom })
    }

    /// Selects nodes, and leaves the view as it is.
    pub fn select(&mut self, nodes: impl IntoIterator<Item = Name>) {
        self.selection = nodes.into_iter().collect();
    }

    /// Does nothing if no gesture could have led there.
    pub fn set_viewpoint(&mut self, Viewpoint { center, zoom }: Viewpoint) {
        if center.to_vec2().length() < 1e9 && (1e-6..=MOST_ZOOM).contains(&zoom) {
            self.view.center = center;
            self.view.zoom = zoom;
            self.view.is_untouched = false;
        }
    }
}
