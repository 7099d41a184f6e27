//! Opens the system's window and runs the editor in it.

use super::app::Editor;
use super::graphics::Attempt;
use super::placement::Placement;
use super::workspace::Workspace;
use super::{desktop, preferences};
use crate::base::{Location, Problem};
use crate::editor::dialogs::system_chooser::SystemDialogs;
use crate::editor::panels::start_page;
use crate::editor::session::open::Opened;
use crate::editor::session::state::Folders;
use crate::task::panic_message;
use egui::Event;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

/// Opens the editor as it was left, with this graph in front, and returns when its window has closed.
pub fn run(file: Option<Location>) -> Result<(), Problem> {
    // Importing asks where to save, which needs the window.
    let to_import = file.clone().filter(|file| file.path().is_some_and(crate::import::is_unity_file));
    let named = file.as_ref().filter(|_| to_import.is_none()).map(Opened::read).transpose()?;
    let icon = eframe::icon_data::from_png_bytes(start_page::ICON).expect("the icon is a PNG");
    let placement = Workspace::load(&preferences::state_folder()).unwrap_or_default().window;
    let viewport = egui::ViewportBuilder::default().with_title("Fogwire").with_app_id("fogwire").with_icon(icon);
    let viewport = placement.apply_to(viewport);
    let attempt = Attempt::next()?;
    let options = eframe::NativeOptions {
        viewport,
        wgpu_options: attempt.configuration(),
        event_loop_builder: Some(Box::new(configure_event_loop)),
        ..Default::default()
    };
    // Until the window has opened, a panic is how wgpu says that the adapter has failed.
    let has_opened = Cell::new(false);
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|panic| log::debug!("{panic}")));
    let create = |context: &eframe::CreationContext| {
        has_opened.set(true);
        panic::set_hook(usual_hook);
        SystemDialogs::install(context);
        let folders = Folders { state: preferences::state_folder(), start: desktop::start_folder() };
        let devices = attempt.devices(context.wgpu_render_state.clone().expect("eframe draws with wgpu"));
        let failure = devices.as_ref().err().cloned();
        let mut editor = Editor::new(&context.egui_ctx, folders, devices.ok());
        editor.launch(named);
        if let Some(file) = to_import {
            editor.session.import(&file);
        }
        if let Some(problem) = failure {
            editor.session.report("The viewport cannot draw", problem);
        }
        Ok(Box::new(Window { editor, placement, frames: 0, held_back: Vec::new() }) as Box<dyn eframe::App>)
    };
    match panic::catch_unwind(AssertUnwindSafe(|| eframe::run_native("Fogwire", options, Box::new(create)))) {
        Ok(Ok(())) => Ok(()),
        Ok(Err(eframe::Error::Wgpu(error))) => Err(attempt.fail(&error.to_string())),
        Ok(Err(error)) => Err(Problem::error(format!("cannot open the editor's window: {error}"))),
        Err(panic) if has_opened.get() => panic::resume_unwind(panic),
        Err(panic) => Err(attempt.fail(panic_message(&*panic))),
    }
}

/// macOS's default menu would take Cmd+Q and end the process with no question. Without it, the key reaches the editor.
#[cfg(target_os = "macos")]
fn configure_event_loop(builder: &mut eframe::EventLoopBuilder<eframe::UserEvent>) {
    use winit::platform::macos::EventLoopBuilderExtMacOS;
    builder.with_default_menu(false);
}

/// On Wayland winit takes no dropped files, and under GNOME it draws a bare frame. Through XWayland both are right.
#[cfg(target_os = "linux")]
fn configure_event_loop(builder: &mut eframe::EventLoopBuilder<eframe::UserEvent>) {
    use winit::platform::x11::EventLoopBuilderExtX11;
    if std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty()) {
        builder.with_x11();
    }
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn configure_event_loop(_: &mut eframe::EventLoopBuilder<eframe::UserEvent>) {}

struct Window {
    editor: Editor,
    /// Where it was asked to open.
    placement: Placement,
    frames: u64,
    /// Input that waits for the next frame.
    held_back: Vec<Event>,
}

impl eframe::App for Window {
    /// egui misses a press whose release is in the same frame, as a tap's is, so each gets a frame of its own.
    fn raw_input_hook(&mut self, ctx: &egui::Context, input: &mut egui::RawInput) {
        input.events.splice(..0, self.held_back.drain(..));
        let is_button =
            |event: &Event, down: bool| matches!(event, Event::PointerButton { pressed, .. } if *pressed == down);
        if let Some(press) = input.events.iter().position(|event| is_button(event, true))
            && let Some(later) = input.events[press..].iter().position(|event| is_button(event, false))
        {
            self.held_back = input.events.split_off(press + later);
            ctx.request_repaint();
        }
    }

    fn update(&mut self, ctx: &egui::Context, frame: &mut eframe::Frame) {
        // The window is hidden until its first frame has been drawn, and a hidden one cannot take the keyboard.
        match self.frames {
            0 => {
                self.placement.fit_monitor(ctx);
                ctx.request_repaint();
            }
            1 => drop(stand_in_for_window_manager(frame, self.placement.is_maximized)),
            _ => {}
        }
        self.frames += 1;
        self.editor.show();
    }
}

/// On a bare X server nothing maximises a window or gives it the keyboard, without which it gets no keys at all.
#[cfg(target_os = "linux")]
fn stand_in_for_window_manager(frame: &eframe::Frame, maximizes: bool) -> Result<(), Box<dyn std::error::Error>> {
    use wgpu::rwh::{HasWindowHandle, RawWindowHandle};
    use x11rb::connection::Connection;
    use x11rb::protocol::xproto::{ConfigureWindowAux, ConnectionExt, EventMask, InputFocus};

    let RawWindowHandle::Xlib(handle) = frame.window_handle()?.as_raw() else { return Ok(()) };
    let (server, screen) = x11rb::connect(None)?;
    let (screen, window) = (&server.setup().roots[screen], u32::try_from(handle.window)?);
    if server.get_window_attributes(screen.root)?.reply()?.all_event_masks.contains(EventMask::SUBSTRUCTURE_REDIRECT) {
        return Ok(());
    }
    if maximizes {
        let whole = ConfigureWindowAux::new().x(0).y(0).width(u32::from(screen.width_in_pixels));
        server.configure_window(window, &whole.height(u32::from(screen.height_in_pixels)))?;
    }
    server.map_window(window)?;
    Ok(server.set_input_focus(InputFocus::PARENT, window, x11rb::CURRENT_TIME)?.check()?)
}

#[cfg(not(target_os = "linux"))]
fn stand_in_for_window_manager(_: &eframe::Frame, _: bool) -> Result<(), Box<dyn std::error::Error>> {
    Ok(())
}
