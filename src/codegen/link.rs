//! Linkers over the library and the users' files that a program calls.

use crate::compile::Program;
use crate::library::{Function, Library};
use crate::wgsl::{Linker, Module, Variant};
use rustc_hash::FxHashSet;

/// A linker for the program's nodes. Declarations in `host` replace the library's, such as its `host_` functions.
pub fn linker<'a>(program: &'a Program, host: Option<&'a Module>) -> Linker<'a> {
    linker_for(program.callees.iter().map(|callee| &*callee.function), host)
}

pub fn linker_for<'a>(functions: impl Iterator<Item = &'a Function>, host: Option<&'a Module>) -> Linker<'a> {
    let mut seen = FxHashSet::default();
    let own = functions.filter_map(|function| function.module.as_deref());
    let own = own.filter(|module| seen.insert(std::ptr::from_ref(*module)));
    Linker::new(&Library::builtin().module, own.chain(host))
}

/// A linker that has just these of the program's callees, to tell what they read.
pub fn link_callees(program: &Program, callees: impl IntoIterator<Item = usize>) -> Linker<'_> {
    let callees: Vec<_> = callees.into_iter().map(|callee| &program.callees[callee]).collect();
    let mut linker = linker_for(callees.iter().map(|callee| &*callee.function), None);
    for callee in callees {
        linker.require(&callee.function.name, Variant { width: callee.width, ..Variant::PLAIN });
    }
    linker
}
