//! The parts of an interpreter shader that are not opcodes.

use super::routine::Routine;
use crate::codegen::EntryOptions;
use crate::document::Blend;
use crate::render::materials::pipelines::Purpose;

/// What becomes of the values that a tape has computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Output {
    /// A colour for each fragment of a mesh.
    Forward,
    /// They clip a mesh, whose inputs go to a G-buffer.
    Prepass,
    /// A colour for each pixel of the G-buffer in group 3.
    Deferred,
    /// They are stored in group 3, and nothing is drawn.
    Results,
}

/// What an interpreter shader does around the tape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Features {
    pub entry: EntryOptions,
    /// It runs a tape for each vertex too.
    pub vertex: bool,
    pub output: Output,
    /// It reads the scene's environment.
    pub environment: bool,
}

impl Features {
    pub fn of(routine: &Routine, vertex: bool) -> Features {
        let output = match routine.purpose {
            Purpose::Prepass => Output::Prepass,
            Purpose::Deferred => Output::Deferred,
            Purpose::Results => Output::Results,
            _ => Output::Forward,
        };
        let mut entry = EntryOptions::of(&routine.program, true);
        if matches!(output, Output::Prepass | Output::Results) {
            entry = EntryOptions { lit: false, fog: false, blend: Blend::Opaque, draw_order: !entry.screen, ..entry };
        }
        entry.reduced &= routine.purpose == Purpose::Picture;
        Features { entry, vertex, output, environment: routine.program.has_environment }
    }
}
