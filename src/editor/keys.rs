//! Shortcuts: short names for the tables of commands, and how one is written.

use egui::{Context, KeyboardShortcut, Modifiers};

pub const NONE: Modifiers = Modifiers::NONE;
pub const SHIFT: Modifiers = Modifiers::SHIFT;
pub const ALT: Modifiers = Modifiers::ALT;
pub const CTRL: Modifiers = Modifiers::COMMAND;
pub const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);
pub const CTRL_ALT: Modifiers = CTRL.plus(ALT);

/// As this system writes it.
pub fn shortcut_text(ctx: &Context, shortcut: Option<KeyboardShortcut>) -> String {
    let text = shortcut.map(|shortcut| ctx.format_shortcut(&shortcut)).unwrap_or_default();
    text.replace("OpenBracket", "[").replace("CloseBracket", "]")
}
