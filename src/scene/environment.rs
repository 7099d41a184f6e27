//! The panorama around a scene, as its file gives it.

use super::ranges::{Checked, finite, not_negative, one, require};
use crate::base::is_default;
use serde::{Deserialize, Serialize};

/// A panorama that lights lit materials and is reflected in them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Environment {
    /// Equirectangular, with its top row upward and its middle toward +X.
    pub image: String,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub intensity: f32,
    /// Degrees about Y, the way that objects turn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub background: Background,
}

/// Whether the panorama shows where nothing is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Background {
    #[default]
    Hidden,
    Blurred,
    Sharp,
}

fn is_one(number: &f32) -> bool {
    *number == 1.0
}

impl Environment {
    /// Changes the panorama and keeps the other fields. A scene's first one is shown as its background.
    pub fn set_image(environment: &mut Option<Environment>, image: String) {
        match environment {
            Some(environment) => environment.image = image,
            None => {
                *environment =
                    Some(Environment { image, intensity: 1.0, rotation: 0.0, background: Background::Blurred })
            }
        }
    }

    /// The most texels across that are worth keeping. A background is magnified, and a reflection seldom is.
    pub fn sharp_width(&self) -> usize {
        if self.background == Background::Sharp { 4096 } else { 1024 }
    }

    pub(super) fn check(&self) -> Checked {
        require(!self.image.is_empty(), "image", "names no file")?;
        not_negative("intensity", &[self.intensity])?;
        finite("rotation", &[self.rotation])
    }
}
