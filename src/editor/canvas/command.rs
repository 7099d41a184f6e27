//! The canvas's commands, with their labels and keys.

use crate::editor::keys::*;
use egui::{Key, KeyboardShortcut, Modifiers};

/// The menu that lists a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CanvasMenu {
    Edit,
    Node,
    Arrange,
    View,
}

/// Each line gives a command, its menu, its label, how many nodes must be selected, and its keys.
macro_rules! commands {
    ($($name:ident, $menu:ident, $label:literal, $selected:literal, [$($modifiers:ident + $key:ident),*];)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum CanvasCommand {
            $($name),*
        }

        impl CanvasCommand {
            pub const ALL: &[CanvasCommand] = &[$(Self::$name),*];

            pub fn label(self) -> &'static str {
                match self { $(Self::$name => $label),* }
            }

            pub fn menu(self) -> CanvasMenu {
                match self { $(Self::$name => CanvasMenu::$menu),* }
            }

            pub(super) fn least_selected(self) -> usize {
                match self { $(Self::$name => $selected),* }
            }

            fn shortcuts(self) -> &'static [KeyboardShortcut] {
                match self {
                    $(Self::$name => &[$(KeyboardShortcut { modifiers: $modifiers, logical_key: Key::$key }),*]),*
                }
            }
        }
    };
}

commands! {
    Cut, Edit, "Cut", 1, [CTRL + X];
    Copy, Edit, "Copy", 1, [CTRL + C];
    Paste, Edit, "Paste", 0, [CTRL + V];
    Duplicate, Edit, "Duplicate", 1, [CTRL + D, SHIFT + D];
    Delete, Edit, "Delete", 1, [NONE + Delete, NONE + Backspace, NONE + X];
    Dissolve, Edit, "Delete and Reconnect", 1, [CTRL + Delete, CTRL + Backspace];
    SelectAll, Edit, "Select All", 0, [CTRL + A];
    SelectUpstream, Edit, "Select Upstream", 1, [NONE + OpenBracket];
    SelectDownstream, Edit, "Select Downstream", 1, [NONE + CloseBracket];
    Find, Edit, "Find Node…", 0, [CTRL + F];
    AddNode, Node, "Add Node…", 0, [NONE + Space, SHIFT + A];
    Note, Node, "Add Note", 0, [NONE + N];
    Rename, Node, "Rename", 1, [NONE + F2];
    Mute, Node, "Mute", 1, [NONE + M];
    Solo, Node, "Show Alone", 0, [NONE + P];
    Portal, Node, "Make or Remove Portal", 0, [NONE + O];
    FollowPortal, Node, "Go to Portal's Other End", 1, [SHIFT + O];
    Frame, Node, "Put in a Frame", 1, [CTRL + J];
    Unframe, Node, "Take out of Its Frame", 1, [CTRL_SHIFT + J];
    MakeSubgraph, Node, "Make Subgraph", 1, [CTRL + G];
    Enter, Node, "Enter Subgraph", 1, [NONE + Enter];
    BakeTexture, Node, "Bake to Texture…", 1, [];
    BakeFlipbook, Node, "Bake Six-Way Flipbook…", 0, [];
    Grab, Arrange, "Move with the Pointer", 1, [NONE + G];
    Tidy, Arrange, "Tidy", 0, [NONE + L];
    AlignLeft, Arrange, "Align Left", 2, [SHIFT + ArrowLeft];
    AlignRight, Arrange, "Align Right", 2, [SHIFT + ArrowRight];
    AlignTop, Arrange, "Align Top", 2, [SHIFT + ArrowUp];
    AlignBottom, Arrange, "Align Bottom", 2, [SHIFT + ArrowDown];
    SpreadAcross, Arrange, "Spread Across", 3, [];
    SpreadDown, Arrange, "Spread Down", 3, [];
    FrameAll, View, "View All Nodes", 0, [NONE + Home, NONE + A];
    FrameSelection, View, "View Selection", 0, [NONE + F];
    ZoomIn, View, "Zoom In", 0, [NONE + Plus, SHIFT + Plus, NONE + Equals];
    ZoomOut, View, "Zoom Out", 0, [NONE + Minus];
    Minimap, View, "Minimap", 0, [];
    Heat, View, "Colour by Cost", 0, [NONE + H];
}

impl CanvasCommand {
    /// The key that menus show.
    pub fn shortcut(self) -> Option<KeyboardShortcut> {
        self.shortcuts().first().copied()
    }

    pub(super) fn of_key(key: Key, modifiers: Modifiers) -> Option<CanvasCommand> {
        let matches = |keys: &KeyboardShortcut| keys.logical_key == key && modifiers.matches_exact(keys.modifiers);
        Self::ALL.iter().copied().find(|command| command.shortcuts().iter().any(matches))
    }
}
