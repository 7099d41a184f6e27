//! What the printer takes and gives.

use super::language::Language;
use crate::base::{Name, Problem};
use crate::codegen::blame::at_user_of;
use crate::compile::Program;

#[derive(Clone, Copy)]
pub struct PrintOptions<'a> {
    pub language: Language,
    /// The functions to print, which keep their names. Anything else is printed only if they reach it.
    pub roots: &'a [&'a str],
    /// WGSL declarations of what the engine supplies. They keep their names and are not printed.
    ///
    /// ```wgsl
    /// var tint: vec4f;                        // Every function can see it.
    /// @builtin var VERTEX: vec3f;             // Only roots can; other functions get it as a parameter.
    /// @argument var depth: texture_2d<f32>;   // Roots get it as a parameter too.
    /// fn SampleSceneDepth(uv: vec2f) -> f32;
    /// struct IncidentLight { color: vec3f }
    /// ```
    pub externs: &'a str,
    /// For a `name` or `name.field` of the text, the WGSL expression over externs that takes its place.
    pub aliases: &'a [(String, String)],
    /// Functions to write into their callers. The structs that only carried values to them become plain variables.
    pub inline: &'a [&'a str],
    /// Goes before each top-level name that is not a root's.
    pub prefix: &'a str,
    /// More names that the text must not declare.
    pub reserved: &'a [&'a str],
    /// The window's Y runs upward, so `dpdy` changes its sign.
    pub y_up: bool,
    /// 2D textures have V upward, so reads are flipped. Externs that the text names itself are read as they are.
    pub flip_v: bool,
    /// The top level has no constants or variables, so the text can stand inside a struct of HLSL.
    pub only_functions: bool,
}

impl<'a> PrintOptions<'a> {
    pub fn new(language: Language, roots: &'a [&'a str]) -> PrintOptions<'a> {
        PrintOptions {
            language,
            roots,
            externs: "",
            aliases: &[],
            inline: &[],
            prefix: "",
            reserved: &[],
            y_up: false,
            flip_v: false,
            only_functions: false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Printed {
    /// Structs, constants, variables and functions, each with a blank line after it.
    pub declarations: String,
    pub roots: Vec<PrintedRoot>,
    /// The externs in use.
    pub externs: Vec<Name>,
}

#[derive(Clone, Debug)]
pub struct PrintedRoot {
    pub name: Name,
    pub parameters: Vec<Name>,
    /// The whole function.
    pub text: String,
    /// Its statements, indented once.
    pub body: String,
}

impl Printed {
    pub fn text(&self) -> String {
        let roots: Vec<&str> = self.roots.iter().map(|root| root.text.as_str()).collect();
        format!("{}{}", self.declarations, roots.join("\n"))
    }

    pub fn uses(&self, name: &str) -> bool {
        self.externs.iter().any(|used| used == name)
    }
}

/// What a language has no way to say.
#[derive(Clone, Debug)]
pub struct Unsupported {
    pub message: String,
    /// The top-level declaration that says it.
    pub declaration: Name,
}

impl Unsupported {
    pub(super) fn new(message: impl Into<String>) -> Unsupported {
        Unsupported { message: message.into(), declaration: Name::default() }
    }

    /// Keeps the innermost declaration.
    pub(super) fn within(self, name: &Name) -> Unsupported {
        if self.declaration.is_empty() { Unsupported { declaration: name.clone(), ..self } } else { self }
    }

    /// An error on the node whose code it is.
    pub fn blame(self, program: &Program) -> Problem {
        let problem = at_user_of(Problem::error(self.message.clone()), program, &self.declaration);
        if problem.node().is_some() {
            return problem;
        }
        Problem::error(format!("{}, in `{}`", self.message, self.declaration))
    }
}
