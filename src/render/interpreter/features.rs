//! The parts of an interpreter shader that are not opcodes.

use super::routine::Routine;
use crate::codegen::EntryOptions;
use crate::document::Blend;
use crate::render::materials::pipelines::Purpose;

/// What an interpreter shader does around the tape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Features {
    pub entry: EntryOptions,
    /// It runs a tape for each vertex too.
    pub vertex: bool,
    /// It stores values in group 3 and draws nothing.
    pub results: bool,
    /// It reads the scene's environment.
    pub environment: bool,
}

impl Features {
    pub fn of(routine: &Routine, vertex: bool) -> Features {
        let results = routine.purpose == Purpose::Results;
        let mut entry = EntryOptions::of(&routine.program, true);
        if results {
            entry = EntryOptions { lit: false, fog: false, blend: Blend::Opaque, draw_order: !entry.screen, ..entry };
        }
        entry.reduced &= routine.purpose == Purpose::Picture;
        Features { entry, vertex, results, environment: routine.program.has_environment }
    }
}
