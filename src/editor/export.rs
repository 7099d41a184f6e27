//! Exporting the graph, and exporting it again.

use super::Editor;
use super::dialogs::{FileChooser, FileType};
use super::sheet::SheetId;
use crate::base::{Location, Problems, write_atomic};
use crate::export;
use std::path::PathBuf;

#[derive(Clone)]
pub struct ExportPlan {
    pub path: PathBuf,
    /// Whether each save of the graph repeats the export.
    pub on_save: bool,
}

impl Editor {
    /// The graph that Export and the code panel are about: the active one, unless it is only a part of another.
    pub(super) fn exported(&self) -> Option<SheetId> {
        let trail = self.workspace.trail();
        let whole = trail.iter().rev().find(|sheet| sheet.graph().nodes.values().any(|node| node.op == "output"));
        whole.or(trail.last()).map(|sheet| sheet.id)
    }

    pub(super) fn ask_to_export(&mut self) -> Option<()> {
        let id = self.exported()?;
        let suggested = self.folder().join(format!("{}.wgsl", self.workspace.get(id)?.file.stem()));
        self.open_dialog(FileChooser::save("Export", FileType("WGSL", &["wgsl"]), &suggested, move |editor, path| {
            editor.export(id, ExportPlan { path, on_save: false });
        }));
        Some(())
    }

    pub(super) fn export_again(&mut self) -> Option<()> {
        let id = self.exported()?;
        match self.workspace.get(id)?.export.clone() {
            Some(plan) => self.export(id, plan),
            None => self.ask_to_export(),
        }
    }

    /// Repeats the exports that asked for it, of the saved graph and of those that use it.
    pub(super) fn export_after_save(&mut self, saved: SheetId) -> Option<()> {
        let file = self.workspace.get(saved)?.file.clone();
        let plans = self.workspace.sheets.iter().filter_map(|sheet| {
            let uses =
                sheet.id == saved || sheet.compiled.as_ref().is_some_and(|compiled| compiled.uses.contains(&file));
            Some((sheet.id, sheet.export.clone().filter(|plan| plan.on_save && uses)?))
        });
        plans.collect::<Vec<_>>().into_iter().try_for_each(|(id, plan)| self.export(id, plan))
    }

    fn export(&mut self, id: SheetId, plan: ExportPlan) -> Option<()> {
        let program = self.workspace.program(id)?;
        self.workspace.get_mut(id)?.export = Some(plan.clone());
        let write = move || {
            program.problems.clone().into_result()?;
            write_atomic(&plan.path, export::wgsl(&program).text.as_bytes())?;
            Ok::<_, Problems>(Location::new(plan.path))
        };
        self.in_background("Exporting", write, |editor, file| editor.status.tell(format!("Exported {file}")));
        Some(())
    }

    pub(super) fn copy_code(&mut self) -> Option<()> {
        let program = self.workspace.program(self.exported()?)?;
        let write = move || program.problems.clone().into_result().map(|_| export::wgsl(&program).text);
        self.in_background("Copying the WGSL", write, |editor, text| {
            editor.ctx.copy_text(text);
            editor.status.tell("Copied the WGSL");
        });
        Some(())
    }
}
