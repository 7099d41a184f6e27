//! A shader as a typed syntax tree. Names are resolved to symbols, so code can move without a name changing meaning.

use super::types::{Scalar, Type};
use crate::base::Name;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Let,
    Var,
    Parameter,
    /// A parameter that the function may change.
    Pointer,
    Constant,
    Private,
    /// A variable of the engine's that every function can see.
    Uniform,
    /// A variable of the engine's that only roots can see.
    BuiltIn,
    /// A value that roots take as a parameter if they reach it.
    Argument,
    Function,
    Struct,
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: Name,
    pub kind: Kind,
    /// For a function, what it returns.
    pub ty: Type,
    /// The engine declares it, so it keeps its name and is not printed.
    pub is_extern: bool,
    pub attributes: Attributes,
}

/// Each attribute's name, and its first argument.
#[derive(Clone, Debug, Default)]
pub struct Attributes(pub Vec<(Name, Name)>);

#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    pub form: Form,
    pub args: Vec<Expression>,
    pub ty: Type,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// As it was written.
    Literal(Name),
    Symbol(Id),
    Unary(&'static str),
    Binary(&'static str),
    /// A value of its type from the arguments; zero if there are none.
    Construct,
    Bitcast,
    Builtin(Name),
    Call(Id),
    /// Of a struct, by its place there.
    Field(usize),
    Swizzle(Name),
    Index,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub action: Action,
    pub values: Vec<Expression>,
    pub blocks: Vec<Vec<Statement>>,
    pub comments: Vec<String>,
    pub follows_blank_line: bool,
}

/// What a statement does, and so what its `values` and `blocks` are.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Its first value, if it has one.
    Declare(Id),
    /// The place, and its new value. `x += y` is held as `x = x + y`.
    Assign,
    /// A call.
    Evaluate,
    /// The condition; the two sides.
    If,
    /// The condition; what comes first, what ends each iteration, and the body.
    For,
    /// The selector; a block for each list of labels, where `None` is `default`.
    Switch(Vec<Vec<Option<i64>>>),
    Block,
    Return,
    Break,
    Continue,
    Discard,
    /// Only comments.
    Nothing,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Name,
    pub ty: Type,
    pub comments: Vec<String>,
    pub attributes: Attributes,
}

/// What stands at the top level for a symbol. Only the parts that its kind has are filled.
#[derive(Clone, Debug, Default)]
pub struct Declaration {
    pub comments: Vec<String>,
    pub fields: Vec<Field>,
    pub value: Option<Expression>,
    pub parameters: Vec<Id>,
    pub body: Vec<Statement>,
}

#[derive(Default)]
pub struct Tree {
    symbols: Vec<Symbol>,
    pub declarations: FxHashMap<Id, Declaration>,
    pub roots: Vec<Id>,
}

impl Attributes {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, argument)| argument.as_str())
    }
}

impl Expression {
    pub fn new(form: Form, args: Vec<Expression>, ty: Type) -> Expression {
        Expression { form, args, ty }
    }

    pub fn literal(text: impl Into<Name>, scalar: Scalar) -> Expression {
        Expression::new(Form::Literal(text.into()), Vec::new(), Type::Number(scalar, 1))
    }

    pub fn zero(ty: Type) -> Expression {
        Expression::new(Form::Construct, Vec::new(), ty)
    }

    /// Moves it out, for building something around it.
    pub fn take(&mut self) -> Expression {
        std::mem::replace(self, Expression::zero(Type::Void))
    }

    pub fn symbol(&self) -> Option<Id> {
        if let Form::Symbol(id) = self.form { Some(id) } else { None }
    }

    /// The variable that it is, or is a part of.
    pub fn variable(&self) -> Option<Id> {
        match self.form {
            Form::Field(_) | Form::Swizzle(_) | Form::Index => self.args[0].variable(),
            _ => self.symbol(),
        }
    }

    pub fn is_builtin(&self, name: &str) -> bool {
        matches!(&self.form, Form::Builtin(own) if own == name)
    }

    pub fn any(&self, test: &mut impl FnMut(&Expression) -> bool) -> bool {
        test(self) || self.args.iter().any(|arg| arg.any(test))
    }

    /// Visits the arguments first.
    pub fn visit(&self, visitor: &mut impl FnMut(&Expression)) {
        for arg in &self.args {
            arg.visit(visitor);
        }
        visitor(self);
    }

    /// Changes the arguments first.
    pub fn change(&mut self, change: &mut impl FnMut(&mut Expression)) {
        for arg in &mut self.args {
            arg.change(change);
        }
        change(self);
    }
}

impl Statement {
    pub fn new(action: Action, values: Vec<Expression>) -> Statement {
        Statement { action, values, blocks: Vec::new(), comments: Vec::new(), follows_blank_line: false }
    }
}

/// Each statement, before those inside it.
pub fn visit_statements(block: &[Statement], visitor: &mut impl FnMut(&Statement)) {
    for statement in block {
        visitor(statement);
        for inner in &statement.blocks {
            visit_statements(inner, visitor);
        }
    }
}

pub fn change_statements(block: &mut [Statement], change: &mut impl FnMut(&mut Statement)) {
    for statement in block {
        change(statement);
        for inner in &mut statement.blocks {
            change_statements(inner, change);
        }
    }
}

/// Each block, after those inside it.
pub fn change_blocks(block: &mut Vec<Statement>, change: &mut impl FnMut(&mut Vec<Statement>)) {
    for inner in block.iter_mut().flat_map(|statement| &mut statement.blocks) {
        change_blocks(inner, change);
    }
    change(block);
}

pub fn visit_expressions(block: &[Statement], visitor: &mut impl FnMut(&Expression)) {
    visit_statements(block, &mut |statement| {
        for value in &statement.values {
            value.visit(visitor);
        }
    });
}

pub fn change_expressions(block: &mut [Statement], change: &mut impl FnMut(&mut Expression)) {
    change_statements(block, &mut |statement| {
        for value in &mut statement.values {
            value.change(change);
        }
    });
}

/// Puts an expression in place of each use of some symbols.
pub fn substitute(block: &mut [Statement], values: &FxHashMap<Id, Expression>) {
    change_expressions(block, &mut |expression| {
        if let Some(value) = expression.symbol().and_then(|id| values.get(&id)) {
            *expression = value.clone();
        }
    });
}

impl std::ops::Index<Id> for Tree {
    type Output = Symbol;

    fn index(&self, id: Id) -> &Symbol {
        &self.symbols[id.0 as usize]
    }
}

impl std::ops::IndexMut<Id> for Tree {
    fn index_mut(&mut self, id: Id) -> &mut Symbol {
        &mut self.symbols[id.0 as usize]
    }
}

impl Tree {
    pub fn add(&mut self, name: impl Into<Name>, kind: Kind, ty: Type) -> Id {
        self.symbols.push(Symbol { name: name.into(), kind, ty, is_extern: false, attributes: Attributes::default() });
        Id(self.symbols.len() as u32 - 1)
    }

    /// A new symbol like an existing one.
    pub fn add_copy(&mut self, id: Id) -> Id {
        self.add(self[id].name.clone(), self[id].kind, self[id].ty.clone())
    }

    pub fn use_of(&self, id: Id) -> Expression {
        Expression::new(Form::Symbol(id), Vec::new(), self[id].ty.clone())
    }

    pub fn declaration(&self, id: Id) -> &Declaration {
        &self.declarations[&id]
    }

    pub fn declaration_mut(&mut self, id: Id) -> &mut Declaration {
        self.declarations.get_mut(&id).expect("it is declared at the top level")
    }

    /// The fields of a struct; none for any other type.
    pub fn fields(&self, ty: &Type) -> &[Field] {
        if let Type::Struct(id) = ty { &self.declaration(*id).fields } else { &[] }
    }

    /// Changes a function's statements, with the rest of the tree at hand.
    pub fn change_body<T>(&mut self, id: Id, change: impl FnOnce(&mut Tree, &mut Vec<Statement>) -> T) -> T {
        let mut body = std::mem::take(&mut self.declaration_mut(id).body);
        let result = change(self, &mut body);
        self.declaration_mut(id).body = body;
        result
    }

    /// The declarations that the roots lead to, each after those that it uses.
    pub fn reached(&self) -> Vec<Id> {
        let mut order = Vec::new();
        let mut seen = FxHashSet::default();
        for &root in &self.roots {
            self.reach(root, &mut seen, &mut order);
        }
        order
    }

    /// Those of [`Tree::reached`] that are functions with a body.
    pub fn reached_functions(&self) -> Vec<Id> {
        let has_body = |id: &Id| self[*id].kind == Kind::Function && !self[*id].is_extern;
        self.reached().into_iter().filter(has_body).collect()
    }

    fn reach(&self, id: Id, seen: &mut FxHashSet<Id>, order: &mut Vec<Id>) {
        let Some(declaration) = self.declarations.get(&id).filter(|_| seen.insert(id)) else { return };
        let mut used = Vec::from_iter(self[id].ty.innermost_struct());
        used.extend(declaration.fields.iter().filter_map(|field| field.ty.innermost_struct()));
        used.extend(declaration.parameters.iter().filter_map(|parameter| self[*parameter].ty.innermost_struct()));
        visit_statements(&declaration.body, &mut |statement| {
            if let Action::Declare(local) = statement.action {
                used.extend(self[local].ty.innermost_struct());
            }
        });
        let mut note = |expression: &Expression| match expression.form {
            Form::Symbol(other) | Form::Call(other) => used.push(other),
            _ => used.extend(expression.ty.innermost_struct()),
        };
        visit_expressions(&declaration.body, &mut note);
        if let Some(value) = &declaration.value {
            value.visit(&mut note);
        }
        for other in used {
            self.reach(other, seen, order);
        }
        order.push(id);
    }
}
