//! Writes the top level: structs, then constants and variables, then functions, each after those that it uses.

use super::writer::Writer;
use crate::codegen::print::language::Language;
use crate::codegen::print::options::{Printed, PrintedRoot};
use crate::codegen::print::tree::{Attributes, Id, Kind};
use crate::codegen::print::types::Type;

impl Writer<'_> {
    pub fn printed(mut self) -> Printed {
        let tree = self.tree;
        for id in self.own(Kind::Struct) {
            self.struct_declaration(id);
        }
        self.values_and_helpers();
        let declarations = self.take();
        let roots = tree.roots.iter().map(|root| self.root(*root)).collect();
        let externs = tree.reached().into_iter().filter(|id| tree[*id].is_extern);
        Printed { declarations, roots, externs: externs.map(|id| tree[id].name.clone()).collect() }
    }

    /// The declarations of one kind that the text must have, roots aside.
    pub fn own(&self, kind: Kind) -> Vec<Id> {
        let tree = self.tree;
        let is_own = |id: &Id| tree[*id].kind == kind && !tree[*id].is_extern && !tree.roots.contains(id);
        tree.reached().into_iter().filter(is_own).collect()
    }

    pub fn values_and_helpers(&mut self) {
        for id in [self.own(Kind::Constant), self.own(Kind::Private)].concat() {
            self.value(id);
        }
        for id in self.own(Kind::Function) {
            self.function(id);
            self.blank_line();
        }
    }

    pub fn struct_declaration(&mut self, id: Id) {
        let tree = self.tree;
        let is_wgsl = self.language == Language::Wgsl;
        self.comments(&tree.declaration(id).comments);
        self.line(&format!("struct {} {{", tree[id].name));
        self.depth += 1;
        for field in &tree.declaration(id).fields {
            self.comments(&field.comments);
            let order = if self.has_semantics && field.ty.is_matrix() { "row_major " } else { "" };
            let (typed, semantic) = (self.typed(&field.name, &field.ty), self.semantic(&field.attributes));
            self.line(&format!("{order}{typed}{semantic}{}", if is_wgsl { "," } else { ";" }));
        }
        self.depth -= 1;
        self.line(if is_wgsl { "}" } else { "};" });
        self.blank_line();
    }

    fn value(&mut self, id: Id) {
        let (symbol, declaration) = (&self.tree[id], self.tree.declaration(id));
        let keywords = match (self.language, symbol.kind) {
            (Language::Wgsl, Kind::Private) => "var<private> ",
            (Language::Hlsl, Kind::Private) => "static ",
            (Language::Hlsl, _) => "static const ",
            (_, Kind::Private) => "",
            _ => "const ",
        };
        let value = declaration.value.as_ref().map(|value| format!(" = {}", self.first_value(value)));
        self.comments(&declaration.comments);
        self.line(&format!("{keywords}{}{};", self.typed(&symbol.name, &symbol.ty), value.unwrap_or_default()));
        self.blank_line();
    }

    fn root(&mut self, id: Id) -> PrintedRoot {
        let tree = self.tree;
        let declaration = tree.declaration(id);
        self.block(&declaration.body);
        let body = self.take();
        self.function(id);
        let parameters = declaration.parameters.iter().map(|parameter| tree[*parameter].name.clone()).collect();
        PrintedRoot { name: tree[id].name.clone(), parameters, text: self.take(), body }
    }

    pub fn function(&mut self, id: Id) {
        let (symbol, declaration) = (&self.tree[id], self.tree.declaration(id));
        let name = &symbol.name;
        let parameters: Vec<String> = declaration.parameters.iter().map(|id| self.parameter(*id)).collect();
        let parameters = parameters.join(", ");
        let mut returns = self.type_name(&symbol.ty);
        if let (Language::Hlsl, Type::Array(..)) = (self.language, &symbol.ty) {
            returns = format!("{name}_array");
            self.line(&format!("typedef {};", self.typed(&returns, &symbol.ty)));
        }
        self.comments(&declaration.comments);
        self.line(&match (self.language, &symbol.ty) {
            (Language::Wgsl, Type::Void) => format!("fn {name}({parameters}) {{"),
            (Language::Wgsl, _) => format!("fn {name}({parameters}) -> {returns} {{"),
            (_, Type::Struct(_)) => format!("{returns} {name}({parameters}) {{"),
            _ => format!("{returns} {name}({parameters}){} {{", self.semantic(&symbol.attributes)),
        });
        self.block(&declaration.body);
        self.line("}");
    }

    fn parameter(&self, id: Id) -> String {
        let symbol = &self.tree[id];
        match (symbol.kind, self.language) {
            (Kind::Pointer, Language::Wgsl) => {
                format!("{}: ptr<function, {}>", symbol.name, self.type_name(&symbol.ty))
            }
            (Kind::Pointer, _) => format!("inout {}", self.typed(&symbol.name, &symbol.ty)),
            _ => self.typed(&symbol.name, &symbol.ty) + &self.semantic(&symbol.attributes),
        }
    }

    /// For a field, a parameter, or what an entry point returns.
    fn semantic(&self, attributes: &Attributes) -> String {
        let semantic = attributes.0.iter().find_map(|(name, argument)| match (name.as_str(), argument.as_str()) {
            ("location", location) => Some(format!("LOC{location}")),
            ("builtin", "position") | ("vertex", _) => Some("SV_Position".into()),
            ("builtin", "front_facing") => Some("SV_IsFrontFace".into()),
            ("builtin", "sample_index") => Some("SV_SampleIndex".into()),
            ("builtin", "vertex_index") => Some("SV_VertexID".into()),
            ("fragment", _) => Some("SV_Target".into()),
            _ => None,
        });
        semantic.filter(|_| self.has_semantics).map(|semantic| format!(" : {semantic}")).unwrap_or_default()
    }
}
