//! Every action that has a name: the menus, the shortcuts and the command palette all read this list.

use super::panel::Panel;
use crate::editor::canvas::CanvasCommand;
use crate::editor::keys::{ALT, CTRL, CTRL_ALT, CTRL_SHIFT, NONE, SHIFT, *};
use crate::editor::session::starter::Starter;
use egui::{Key, KeyboardShortcut};

macro_rules! commands {
    ($($name:ident $label:literal $($modifiers:ident+$key:ident)*,)*) => {
        #[derive(Clone, Copy, PartialEq)]
        #[allow(clippy::enum_variant_names)]
        pub enum Command {
            $($name,)*
            /// From another graph than the one that `New` starts from.
            NewFrom(Starter),
            Show(Panel),
            Canvas(CanvasCommand),
        }

        impl Command {
            const OWN: &[Command] = &[$(Command::$name),*];

            pub fn label(self) -> &'static str {
                match self {
                    $(Command::$name => $label,)*
                    Command::NewFrom(starter) => starter.label(),
                    Command::Show(panel) => panel.show_label(),
                    Command::Canvas(command) => command.label(),
                }
            }

            /// The keys that the window handles for this command. The canvas handles its own.
            fn own_shortcuts(self) -> &'static [KeyboardShortcut] {
                match self {
                    $(Command::$name => const { &[$(KeyboardShortcut::new($modifiers, Key::$key)),*] },)*
                    Command::NewFrom(_) | Command::Show(_) | Command::Canvas(_) => &[],
                }
            }
        }
    };
}

commands! {
    New "New Surface Graph" CTRL+N CTRL+T,
    Open "Open…" CTRL+O,
    Import "Import from Unity…" CTRL+I,
    AddImage "Add Image…",
    Save "Save" CTRL+S,
    SaveAs "Save As…" CTRL_SHIFT+S,
    SaveAll "Save All" CTRL_ALT+S,
    Export "Export…" CTRL+E,
    ExportAgain "Export Again" CTRL_SHIFT+E,
    CopyCode "Copy WGSL",
    Close "Close Graph" CTRL+W,
    Quit "Quit" CTRL+Q,
    Undo "Undo" CTRL+Z,
    Redo "Redo" CTRL_SHIFT+Z CTRL+Y,
    CommandPalette "Command Palette…" CTRL+K CTRL_SHIFT+P CTRL+P NONE+F3 NONE+F1,
    StartPage "Start Page",
    NextTab "Next Graph" CTRL+PageDown,
    PreviousTab "Previous Graph" CTRL+PageUp,
    LeaveSubgraph "Leave Subgraph" ALT+ArrowUp,
    Thumbnails "Thumbnails on Nodes" NONE+T,
    Play "Play or Pause" NONE+K SHIFT+Space,
    Rewind "Rewind" NONE+J,
    NextPreset "Next Preset" NONE+Period,
    PreviousPreset "Previous Preset" NONE+Comma,
    ComparePresets "Compare Presets",
    Orthographic "Orthographic Lens" NONE+Num5,
    ResetCamera "Reset Camera" NONE+Num0,
    Bloom "Bloom",
    Inspect "Inspect Pixels" NONE+I,
    HighlightNonFinite "Highlight NaN and Infinity",
    MoveTool "Move Tool" NONE+W,
    RotateTool "Rotate Tool" NONE+E,
    ScaleTool "Scale Tool" NONE+R,
    SavePicture "Save Picture…" NONE+F12,
    Record "Record GIF or Frames…" SHIFT+F12,
    StopRecording "Stop Recording",
    OpenScene "Open Scene…",
    OpenPanorama "Open Panorama…",
    AddModel "Add Model…",
    GraphFromMaterial "Make Graph from Model's Material…",
    DuplicateInScene "Duplicate in Scene" CTRL+D SHIFT+D,
    RemoveFromScene "Remove from Scene" NONE+Delete NONE+Backspace NONE+X,
    FrameInScene "View Selection in Scene" NONE+F,
    FrameScene "View All Objects" NONE+Home NONE+A,
    SaveScene "Save Scene",
    SaveSceneAs "Save Scene As…",
    Bake "Bake Light",
    StopBaking "Stop Baking",
    SaveBake "Save Baked Light…",
    LightTheme "Light Theme",
    Larger "Larger Interface" CTRL+Plus CTRL+Equals,
    Smaller "Smaller Interface" CTRL+Minus,
    AutomaticScale "Automatic Interface Size" CTRL+Num0,
    ResetLayout "Reset Panels",
}

impl Command {
    pub fn all() -> impl Iterator<Item = Command> {
        let canvas = CanvasCommand::ALL.iter().copied().map(Command::Canvas);
        let own = Command::OWN.iter().copied().filter(|command| *command != Command::New);
        Starter::ALL.into_iter().map(Command::starting).chain(own).chain(canvas).chain(Panel::ALL.map(Command::Show))
    }

    /// The one that makes a new graph of this kind.
    pub fn starting(starter: Starter) -> Command {
        if starter == Starter::Surface { Command::New } else { Command::NewFrom(starter) }
    }

    /// The shortcut as this system writes it, or nothing.
    pub fn keys(self, ctx: &egui::Context) -> String {
        let shortcut = match self {
            Command::Canvas(command) => command.shortcut(),
            _ => self.own_shortcuts().first().copied(),
        };
        shortcut_text(ctx, shortcut)
    }

    /// The label with the shortcut, for a button that shows only an icon.
    pub fn tooltip(self, ctx: &egui::Context) -> String {
        let (label, keys) = (self.label(), self.keys(ctx));
        if keys.is_empty() { label.to_owned() } else { format!("{label}  ({keys})") }
    }

    /// Whether its keys are the canvas's too, and so are its own only while the pointer is on the scene.
    pub fn needs_pointer_on_scene(self) -> bool {
        matches!(
            self,
            Command::DuplicateInScene | Command::RemoveFromScene | Command::FrameInScene | Command::FrameScene
        )
    }

    /// Takes this frame's first shortcut out of the input. While text is being typed, the field keeps its own keys.
    pub fn take_pressed(ctx: &egui::Context, typing: bool, is_on_scene: bool) -> Option<Command> {
        let mut shortcuts: Vec<_> = Command::OWN
            .iter()
            .filter(|command| is_on_scene || !command.needs_pointer_on_scene())
            .flat_map(|&command| command.own_shortcuts().iter().map(move |shortcut| (command, shortcut)))
            .filter(|(command, shortcut)| {
                !typing || shortcut.modifiers.command && !matches!(command, Command::Undo | Command::Redo)
            })
            .collect();
        // egui ignores an extra Shift or Alt, so Ctrl+Shift+Z has to be tried before Ctrl+Z.
        shortcuts.sort_by_key(|(_, shortcut)| !(shortcut.modifiers.shift || shortcut.modifiers.alt));
        ctx.input_mut(|input| shortcuts.into_iter().find(|(_, shortcut)| input.consume_shortcut(shortcut)))
            .map(|(command, _)| command)
    }
}
