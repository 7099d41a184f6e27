//! The text being written, and how types are spelt in it.

use super::lines::wrap;
use crate::codegen::print::language::Language;
use crate::codegen::print::tree::Tree;
use crate::codegen::print::types::Type;

pub struct Writer<'a> {
    pub tree: &'a Tree,
    pub language: Language,
    pub depth: usize,
    /// The roots are HLSL's entry points, and the structs may be in its constant buffers.
    pub has_semantics: bool,
    text: String,
}

impl<'a> Writer<'a> {
    pub fn new(tree: &'a Tree, language: Language) -> Writer<'a> {
        Writer { tree, language, depth: 0, has_semantics: false, text: String::new() }
    }

    /// What has been written since the last call.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.text)
    }

    pub fn line(&mut self, code: &str) {
        for (at, part) in wrap(code, self.depth).into_iter().enumerate() {
            self.plain_line(self.depth + usize::from(at > 0), part);
        }
    }

    pub fn blank_line(&mut self) {
        self.text.push('\n');
    }

    pub fn comments(&mut self, comments: &[String]) {
        for comment in comments {
            self.plain_line(self.depth, &self.language.comment(comment));
        }
    }

    fn plain_line(&mut self, depth: usize, text: &str) {
        self.text.extend(std::iter::repeat_n(self.language.indent(), depth));
        self.text.extend([text, "\n"]);
    }

    pub fn type_name(&self, ty: &Type) -> String {
        match ty {
            Type::Array(element, length) if self.language == Language::Wgsl => {
                format!("array<{}, {length}>", self.type_name(element))
            }
            Type::Array(..) => {
                let (element, lengths) = self.element_and_lengths(ty);
                element + &lengths
            }
            Type::Struct(id) => self.tree[*id].name.to_string(),
            _ => self.language.plain_type(ty),
        }
    }

    /// `name: f32` or `float name`.
    pub fn typed(&self, name: &str, ty: &Type) -> String {
        if self.language == Language::Wgsl {
            return format!("{name}: {}", self.type_name(ty));
        }
        let (element, lengths) = self.element_and_lengths(ty);
        format!("{element} {name}{lengths}")
    }

    fn element_and_lengths(&self, ty: &Type) -> (String, String) {
        let Type::Array(element, length) = ty else { return (self.type_name(ty), String::new()) };
        let (element, inner) = self.element_and_lengths(element);
        (element, format!("[{length}]{inner}"))
    }
}
