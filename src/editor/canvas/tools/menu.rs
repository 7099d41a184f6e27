//! An open context menu.

use crate::base::Name;
use crate::document::Wire;
use crate::editor::canvas::geometry::parts::InputId;
use egui::Pos2;

pub enum MenuTarget {
    /// The selection.
    Nodes,
    Input(InputId),
    Output(Wire),
    /// The wire that ends at this input.
    Wire(InputId),
    Frame(Name),
}

pub struct Menu {
    /// On the screen.
    pub at: Pos2,
    pub target: MenuTarget,
    /// The press that opened it must not close it.
    pub is_new: bool,
}
