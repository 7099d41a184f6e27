//! The share of the picture's width and height at which a graph is shaded.

use serde::{Deserialize, Serialize};
use std::hash::{Hash, Hasher};

/// It may hold any number that a file does; the compiler reports one that is not [valid](Resolution::is_valid).
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Resolution(pub f32);

impl Resolution {
    pub const FULL: Resolution = Resolution(1.0);

    pub fn is_valid(self) -> bool {
        self.0 > 0.0 && self.0 <= 1.0
    }

    /// The size at which a picture of this size is shaded.
    pub fn of(self, picture: [u32; 2]) -> [u32; 2] {
        picture.map(|side| ((side as f32 * self.0).round() as u32).max(1))
    }
}

impl Default for Resolution {
    fn default() -> Self {
        Resolution::FULL
    }
}

impl PartialEq for Resolution {
    fn eq(&self, other: &Resolution) -> bool {
        self.0.to_bits() == other.0.to_bits()
    }
}

impl Eq for Resolution {}

impl Hash for Resolution {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_bits().hash(state);
    }
}
