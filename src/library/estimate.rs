//! What can be known of a node's value from what is known of its inputs.

use super::builtin::Library;
use super::signature::{Argument, Function};
use crate::wgsl::{Estimate, Evaluator, Linker, Variant};

impl Function {
    /// One output, with `T` at `width`. It is found by running the function's own WGSL.
    pub fn estimate(&self, width: u8, inputs: &[Estimate], output: usize) -> Estimate {
        let Some(evaluator) = self.evaluators[usize::from(width) - 1].get_or_init(|| self.evaluator(width)) else {
            return Estimate::ANY;
        };
        let arguments = self.arguments.iter().map(|argument| match *argument {
            Argument::Port(input) => inputs[input].clone(),
            Argument::Sampler(_) | Argument::Inputs => Estimate::ANY,
        });
        let result = evaluator.call(&arguments.collect::<Vec<_>>());
        if self.fields.is_empty() { result } else { result.part(output) }
    }

    fn evaluator(&self, width: u8) -> Option<Box<Evaluator>> {
        let library = Library::builtin();
        let mut linker = Linker::new(&library.module, self.module.as_deref());
        let name = linker.require(&self.name, Variant { width, ..Variant::PLAIN })?;
        Evaluator::new(&(linker.take_text() + &library.inputs_struct()), &name).ok().map(Box::new)
    }
}
