//! The panels that can be docked.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Panel {
    Graph,
    Viewport,
    Parameters,
    Material,
    Scene,
    Code,
    Problems,
}

impl Panel {
    pub const ALL: [Panel; 7] =
        [Self::Graph, Self::Viewport, Self::Parameters, Self::Material, Self::Scene, Self::Code, Self::Problems];

    /// The name of the command that brings the panel to the front.
    pub fn show_label(self) -> &'static str {
        match self {
            Panel::Graph => "Show Graph",
            Panel::Viewport => "Show Viewport",
            Panel::Parameters => "Show Parameters",
            Panel::Material => "Show Material",
            Panel::Scene => "Show Scene",
            Panel::Code => "Show Code",
            Panel::Problems => "Show Problems",
        }
    }

    pub fn title(self) -> &'static str {
        self.show_label().trim_start_matches("Show ")
    }
}
