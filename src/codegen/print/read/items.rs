//! Reads top-level declarations.

use super::reader::{Meaning, Reader, Source};
use super::typing::{as_type, concrete};
use crate::base::Name;
use crate::codegen::print::options::Unsupported;
use crate::codegen::print::tree::{Attributes, Declaration, Expression, Field, Id, Kind};
use crate::codegen::print::types::{Scalar, Type};

/// What follows `let`, `var` or `const`.
pub struct Variable {
    pub name: Name,
    pub ty: Type,
    pub value: Option<Expression>,
    /// No type is written, and the value is of whole numbers with no suffix.
    is_abstract: bool,
}

impl Reader {
    pub(super) fn declaration(&mut self) -> Result<Meaning, Unsupported> {
        let attributes = self.cursor().attributes()?;
        let keyword = self.cursor().next()?;
        let mut declaration = Declaration { comments: self.cursor().take_comments(), ..Declaration::default() };
        let is_extern = self.context.source == Source::Externs || attributes.get("binding").is_some();
        let (id, meaning) = match keyword.as_str() {
            "alias" => {
                self.cursor().next()?;
                self.cursor().expect("=")?;
                return Ok(Meaning::Type(self.type_name()?));
            }
            "struct" => {
                let id = self.struct_fields(&mut declaration)?;
                (id, Meaning::Type(Type::Struct(id)))
            }
            "fn" => {
                let id = self.function(&mut declaration)?;
                (id, Meaning::Function(id))
            }
            _ => {
                let variable = self.variable()?;
                let kind = variable_kind(&keyword, &attributes, is_extern);
                let id = self.tree.add(variable.name.clone(), kind, variable.ty.clone());
                let meaning = if kind == Kind::Constant { self.constant(id, &variable) } else { self.tree.use_of(id) };
                declaration.value = variable.value;
                (id, Meaning::Value(meaning))
            }
        };
        self.tree[id].is_extern = is_extern;
        self.tree[id].attributes = attributes;
        self.tree.declarations.insert(id, declaration);
        Ok(meaning)
    }

    pub(super) fn variable(&mut self) -> Result<Variable, Unsupported> {
        if self.cursor().skip("<") {
            while self.cursor().next()? != ">" {}
        }
        let name = self.cursor().next()?;
        let written = if self.cursor().skip(":") { Some(self.type_name()?) } else { None };
        let value = if self.cursor().skip("=") { Some(self.expression()?) } else { None };
        let is_abstract = written.is_none() && value.iter().any(|value| value.ty.scalar() == Some(Scalar::Abstract));
        let value = value.map(|value| match &written {
            Some(ty) => as_type(value, ty),
            None => concrete(value),
        });
        let ty = written.or_else(|| Some(value.as_ref()?.ty.clone())).unwrap_or(Type::Void);
        Ok(Variable { name, ty, value, is_abstract })
    }

    /// What a use of a constant is. One with no type stays abstract, and carries its value if `i32` cannot hold it.
    pub(super) fn constant(&mut self, id: Id, variable: &Variable) -> Expression {
        let mut used = self.tree.use_of(id);
        let whole = variable.value.as_ref().and_then(|value| self.whole_value(value));
        self.whole_constants.extend(whole.map(|whole| (id, whole)));
        if variable.is_abstract {
            used.ty = used.ty.with_scalar(Scalar::Abstract);
            let too_large = whole.filter(|whole| *whole > i64::from(i32::MAX));
            used.args.extend(too_large.map(|whole| Expression::literal(whole.to_string(), Scalar::Abstract)));
        }
        used
    }

    fn struct_fields(&mut self, declaration: &mut Declaration) -> Result<Id, Unsupported> {
        let name = self.cursor().next()?;
        self.cursor().expect("{")?;
        while !self.cursor().skip("}") {
            let attributes = self.cursor().attributes()?;
            let name = self.cursor().next()?;
            self.cursor().expect(":")?;
            let ty = self.type_name()?;
            self.cursor().skip(",");
            declaration.fields.push(Field { name, ty, comments: self.cursor().take_comments(), attributes });
        }
        Ok(self.tree.add(name, Kind::Struct, Type::Void))
    }

    fn function(&mut self, declaration: &mut Declaration) -> Result<Id, Unsupported> {
        let name = self.cursor().next()?;
        let mut meanings = Vec::new();
        self.cursor().expect("(")?;
        while !self.cursor().skip(")") {
            let attributes = self.cursor().attributes()?;
            let name = self.cursor().next()?;
            self.cursor().expect(":")?;
            let ty = self.type_name()?;
            self.cursor().skip(",");
            let id = match &ty {
                Type::Pointer(pointee) => self.tree.add(name.clone(), Kind::Pointer, Type::clone(pointee)),
                _ => self.tree.add(name.clone(), Kind::Parameter, ty.clone()),
            };
            self.tree[id].attributes = attributes;
            declaration.parameters.push(id);
            meanings.push((name, Meaning::Value(Expression { ty, ..self.tree.use_of(id) })));
        }
        if self.cursor().skip("->") {
            self.cursor().attributes()?;
            self.context.returns = self.type_name()?;
        }
        declaration.comments.append(&mut self.cursor().take_comments());
        // The parameters are not in scope in each other's types.
        self.context.scopes.push(meanings.into_iter().collect());
        if !self.cursor().skip(";") {
            declaration.body = self.block()?;
        }
        Ok(self.tree.add(name, Kind::Function, self.context.returns.clone()))
    }
}

fn variable_kind(keyword: &str, attributes: &Attributes, is_extern: bool) -> Kind {
    match keyword {
        _ if attributes.get("builtin").is_some() => Kind::BuiltIn,
        _ if attributes.get("argument").is_some() => Kind::Argument,
        _ if is_extern => Kind::Uniform,
        "const" => Kind::Constant,
        _ => Kind::Private,
    }
}
