//! Short names for the modifiers in the tables of commands.

use egui::Modifiers;

pub const NONE: Modifiers = Modifiers::NONE;
pub const SHIFT: Modifiers = Modifiers::SHIFT;
pub const ALT: Modifiers = Modifiers::ALT;
pub const CTRL: Modifiers = Modifiers::COMMAND;
pub const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);
pub const CTRL_ALT: Modifiers = CTRL.plus(ALT);
