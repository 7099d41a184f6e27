//! What the components of a value end up being used for.

use std::ops::BitOr;

/// A set of uses, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Uses(u8);

/// For `x`, `y`, `z` and `w`.
pub type ComponentUses = [Uses; 4];

impl Uses {
    pub const NONE: Uses = Uses(0);
    /// Light, or nothing in particular. The three after it say where that light shows.
    pub const COLOR: Uses = Uses(1);
    /// Wherever the surface is.
    pub const SHOWN_ALWAYS: Uses = Uses(1 << 1);
    /// As far as the output's alpha lets it.
    pub const SHOWN_BY_OPACITY: Uses = Uses(1 << 2);
    /// As far as the alpha that was read with it lets it.
    pub const SHOWN_BY_OWN_ALPHA: Uses = Uses(1 << 3);
    /// A direction, a length, a coordinate or a property of the surface.
    pub const DATA: Uses = Uses(1 << 4);
    /// A weight, such as an opacity. It is data, unless it is taken from a colour that is also shown.
    pub const MASK: Uses = Uses(1 << 5);
    /// Where it is 0, so is the output's alpha.
    pub const OPACITY: Uses = Uses(1 << 6);
    /// It is compared with the output's `alpha_clip`, at most scaled.
    pub const CLIPPED: Uses = Uses(1 << 7);

    pub const SHOWN: Uses = Uses(Uses::SHOWN_ALWAYS.0 | Uses::SHOWN_BY_OPACITY.0 | Uses::SHOWN_BY_OWN_ALPHA.0);

    pub fn of_all(components: &[Uses]) -> Uses {
        components.iter().copied().fold(Uses::NONE, Uses::bitor)
    }

    /// Whether it has any of these.
    pub fn has(self, other: Uses) -> bool {
        self.0 & other.0 != 0
    }

    pub fn only(self, other: Uses) -> Uses {
        Uses(self.0 & other.0)
    }

    pub fn without(self, other: Uses) -> Uses {
        Uses(self.0 & !other.0)
    }

    pub fn is_data_alone(self) -> bool {
        self.has(Uses::DATA) && !self.has(Uses::COLOR)
    }
}

impl BitOr for Uses {
    type Output = Uses;

    fn bitor(self, other: Uses) -> Uses {
        Uses(self.0 | other.0)
    }
}

/// Gives whether anything was new.
pub fn add_uses(to: &mut ComponentUses, more: ComponentUses) -> bool {
    let before = *to;
    *to = std::array::from_fn(|component| before[component] | more[component]);
    *to != before
}
