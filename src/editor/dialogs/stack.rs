//! The modal dialogs that are open. Only the last one shows.

use super::bake::BakeDialog;
use super::command_palette::CommandPalette;
use super::export::ExportDialog;
use super::file_chooser::FileChooser;
use super::image_chooser::ImageChooser;
use super::modal::Reply;
use super::question;
use super::record::RecordDialog;
use crate::editor::commands::queue::Commands;
use crate::editor::session::files::file_type::FileType;
use crate::editor::session::prompt::{Access, FileRequest, Prompt, Question, ThenWithPath};
use crate::editor::session::state::Session;
use crate::task::TaskPool;

pub enum Dialog {
    Question(Question<Session>),
    File(FileChooser, ThenWithPath<Session>),
    Image(Box<ImageChooser>, ThenWithPath<Session>),
    Export(Box<ExportDialog>),
    Record(RecordDialog),
    Bake(Box<BakeDialog>),
    CommandPalette(CommandPalette),
}

impl Dialog {
    pub fn of_prompt(ctx: &egui::Context, prompt: Prompt<Session>) -> Dialog {
        match prompt {
            Prompt::Question(question) => Dialog::Question(question),
            Prompt::File(FileRequest { title, file_type, access: Access::Read { folder }, then })
                if file_type.name == FileType::IMAGE.name =>
            {
                Dialog::Image(Box::new(ImageChooser::new(title, folder)), then)
            }
            Prompt::File(FileRequest { title, file_type, access, then }) => {
                Dialog::File(FileChooser::file(ctx, title, file_type, access), then)
            }
        }
    }
}

pub struct Dialogs {
    open: Vec<Dialog>,
    tasks: TaskPool,
}

impl Dialogs {
    pub fn new(tasks: &TaskPool) -> Dialogs {
        Dialogs { open: Vec::new(), tasks: tasks.clone() }
    }

    #[cfg(feature = "internals")]
    pub fn is_working(&self) -> bool {
        matches!(self.open.last(), Some(Dialog::Export(export)) if export.is_working())
            || matches!(self.open.last(), Some(Dialog::Image(chooser, _)) if chooser.is_working())
    }

    /// Shows a dialog ahead of any that are waiting.
    pub fn open(&mut self, ctx: &egui::Context, dialog: Dialog) {
        self.open.push(dialog);
        ctx.memory_mut(|memory| {
            memory.stop_text_input();
            memory.close_popup();
        });
        ctx.request_repaint();
    }

    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    pub fn clear(&mut self) {
        self.open.clear();
    }

    pub fn show(&mut self, ctx: &egui::Context, session: &mut Session, commands: &mut Commands) {
        let Some(dialog) = self.open.pop() else { return };
        let still_open = match dialog {
            Dialog::Question(mut asked) => match question::show(ctx, &asked) {
                Some(index) => {
                    (asked.answers.swap_remove(index).then)(session);
                    None
                }
                None => Some(Dialog::Question(asked)),
            },
            Dialog::File(mut chooser, then) => match chooser.show(ctx) {
                Reply::Open => Some(Dialog::File(chooser, then)),
                Reply::Chosen(path) => {
                    then(session, path);
                    None
                }
                Reply::Cancelled => None,
            },
            Dialog::Image(mut chooser, then) => match chooser.show(ctx, &self.tasks) {
                Reply::Open => Some(Dialog::Image(chooser, then)),
                Reply::Chosen(path) => {
                    then(session, path);
                    None
                }
                Reply::Cancelled => None,
            },
            Dialog::Export(mut export) => match export.show(ctx, session, &self.tasks, commands) {
                Reply::Open => Some(Dialog::Export(export)),
                Reply::Chosen(plan) => {
                    session.export(export.tab, plan);
                    None
                }
                Reply::Cancelled => None,
            },
            Dialog::Record(mut record) => match record.show(ctx, session) {
                Reply::Open => Some(Dialog::Record(record)),
                Reply::Chosen(plan) => {
                    session.record(plan);
                    None
                }
                Reply::Cancelled => None,
            },
            Dialog::Bake(mut bake) => match bake.show(ctx) {
                Reply::Open => Some(Dialog::Bake(bake)),
                Reply::Chosen(plan) => {
                    session.bake_graph(plan);
                    None
                }
                Reply::Cancelled => None,
            },
            Dialog::CommandPalette(mut palette) => match palette.show(ctx) {
                Reply::Open => Some(Dialog::CommandPalette(palette)),
                Reply::Chosen(request) => {
                    commands.requests.push(request);
                    None
                }
                Reply::Cancelled => None,
            },
        };
        match still_open {
            Some(dialog) => self.open.push(dialog),
            None => ctx.request_repaint(),
        }
    }
}
