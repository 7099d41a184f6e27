//! The value at a node's input: a wire, a parameter, a constant or a default, fitted to the port.

use super::builder::{Args, ConstantKey};
use super::lowering::{Lowering, Site};
use crate::base::{Location, Name, Problem, Value, ron_text};
use crate::compile::checked::Feed;
use crate::compile::instruction::Id;
use crate::compile::slot::Slot;
use crate::document::display_name;
use crate::library::{Body, Library, Port, Primitive, Signature, Type, Unwired};

impl<'a> Lowering<'a> {
    pub(super) fn declare_params(&mut self) {
        for (index, param) in self.root.graph.params.values().enumerate() {
            if !param.is_fixed {
                let id = self.builder.slot(Slot { is_param: true, is_variable: true, ..self.param_slot(index) });
                self.params.push(id);
            }
        }
    }

    /// Call after every real parameter has been declared, since those come first among the slots.
    pub(super) fn declare_fixed_params(&mut self) {
        for (index, _) in self.root.graph.params.values().enumerate().filter(|(_, param)| param.is_fixed) {
            let id = self.builder.slot(Slot { is_fixed: true, ..self.param_slot(index) });
            self.params.insert(index, id);
        }
    }

    fn param_slot(&self, index: usize) -> Slot {
        let (name, param) = self.root.graph.params.get_index(index).expect("a checked index");
        let value = &self.root.params[index];
        Slot {
            name: name.clone(),
            image: value.path().map(|path| self.root.file.join(path)),
            range: param.range,
            discrete: param.value.discrete(),
            choices: param.choices.clone(),
            group: param.group.clone(),
            doc: param.doc.clone(),
            ..Slot::constant(value.clone())
        }
    }

    #[inline]
    pub(super) fn signature(&self, site: Site) -> &'a Signature {
        self.graph(site).signature(site.node).expect("only a usable node has its inputs read")
    }

    /// An input's value. A fixed-width port has its width; an `Any` port has whatever it was given.
    pub(super) fn input(&mut self, site: Site, index: usize) -> Option<Id> {
        Some(self.inputs(site, index..index + 1)?[0])
    }

    /// The inputs with these indices, asked for all at once.
    pub(super) fn inputs(&mut self, site: Site, indices: std::ops::Range<usize>) -> Option<Args> {
        let graph = self.graph(site);
        let (ports, feeds) = (&self.signature(site).inputs[indices.clone()], &graph.feeds(site.node)[indices.clone()]);
        let mut values = Args::new();
        for (index, (port, feed)) in indices.zip(ports.iter().zip(feeds)) {
            let given = match *feed {
                Feed::Wire { node, output }
                    if graph.signature(node).is_some_and(|source| source.outputs[output as usize].ty == Type::Zone) =>
                {
                    Some(self.refuse(
                        site,
                        index,
                        Problem::error("a `zone` output goes only to a `repeat_end`'s `zone`"),
                    ))
                }
                Feed::Wire { node, output } => self.demand(Site { node, ..site }, output),
                Feed::Param(param) => self.param(site, param as usize),
                Feed::Value(value) => Some(self.constant(site, index, ConstantKey::Port, value, graph.file)),
                Feed::Default => Some(self.default(site, index)),
            };
            let Some(mut value) = given else { continue };
            if !port.ty.accepts(self.builder.ty(value)) {
                value = self.of_other_kind(site, index, value);
            }
            if !port.choices.is_empty() {
                value = self.match_choices(site, index, value);
            }
            values.push(self.fit(site, index, value, port.ty));
        }
        (values.len() == ports.len()).then_some(values)
    }

    /// What an input takes when it is given a value that its type does not accept.
    #[cold]
    fn of_other_kind(&mut self, site: Site, index: usize, given: Id) -> Id {
        let signature = self.signature(site);
        let (wanted, ty) = (signature.inputs[index].ty, self.builder.ty(given));
        let passes_on =
            matches!(signature.primitive(), Some(Primitive::Pass | Primitive::Result | Primitive::Unsupported));
        if wanted == Type::Any && passes_on {
            return given;
        }
        let mut problem = Problem::error(format!("this input takes a {}, and is given a {}", wanted.noun(), ty.name()));
        if wanted.is_number() && matches!(ty, Type::Gradient | Type::Curve | Type::Texture | Type::Volume) {
            problem = problem.with_help(format!("read it with `{}_sample`", ty.name()));
        }
        self.refuse(site, index, problem)
    }

    /// Reports what an input is given, and gives its default in place of that.
    #[cold]
    fn refuse(&mut self, site: Site, index: usize, problem: Problem) -> Id {
        self.report(site, Some(index), problem);
        self.default(site, index)
    }

    /// Converts an input's value, and records the type that the node takes it as.
    #[inline(always)]
    pub(super) fn fit(&mut self, site: Site, index: usize, value: Id, ty: Type) -> Id {
        let value = self.builder.convert(value, ty);
        if self.origin(site).is_none() {
            self.ports.inputs.types[self.root.nodes[site.node as usize].inputs.start as usize + index] =
                self.builder.ty(value);
        }
        value
    }

    /// Gives the `Any` inputs one width, that of the narrowest vector among them, and returns it.
    pub(super) fn unify(&mut self, site: Site, values: &mut [Id]) -> u8 {
        let ports = &self.signature(site).inputs;
        let generic = ports.iter().zip(&*values).filter(|(port, _)| port.ty == Type::Any);
        // Bit N is set if one of them has N components.
        let widths = generic.fold(0u8, |widths, (_, value)| widths | 1 << self.builder.width(*value));
        let width = if widths >> 2 == 0 { 1 } else { 2 + (widths >> 2).trailing_zeros() as u8 };
        if widths == 1 << width {
            return width;
        }
        for (index, port) in ports.iter().enumerate() {
            if port.ty == Type::Any && self.builder.width(values[index]) != width {
                values[index] = self.fit(site, index, values[index], Type::with_width(width));
            }
        }
        width
    }

    fn param(&mut self, site: Site, index: usize) -> Option<Id> {
        if let Some((context, node)) = self.scopes.caller(site.context) {
            return self.input(Site { context, node }, index);
        }
        // A subgraph shown by itself should look as it does when nothing is wired to it.
        if self.root.output.is_none() {
            let (name, param) = self.root.graph.params.get_index(index).expect("a checked index");
            let port = Port::of_param(name, param);
            if let Some(value) = port.unwired.and_then(|unwired| self.read_unwired(site, &unwired)) {
                return Some(self.builder.convert(value, port.ty));
            }
        }
        Some(self.params[index])
    }

    fn default(&mut self, site: Site, index: usize) -> Id {
        let graph = self.graph(site);
        let signature = self.signature(site);
        let port = &signature.inputs[index];
        let unwired = port.unwired.as_ref().filter(|_| port.ty.is_number());
        if let Some(value) = unwired.and_then(|unwired| self.read_unwired(site, unwired)) {
            return value;
        }
        let (value, file) = match &signature.body {
            Body::Subgraph(file) => {
                (&self.graphs[graph.nodes[site.node as usize].subgraph as usize].params[index], file)
            }
            _ => (&port.default, graph.file),
        };
        let is_unset = matches!(graph.feeds(site.node)[index], Feed::Default);
        self.constant(site, index, if is_unset { ConstantKey::Port } else { ConstantKey::Replacement }, value, file)
    }

    /// The value of a library node with nothing wired to it.
    fn read_unwired(&mut self, site: Site, unwired: &Unwired) -> Option<Id> {
        if let Some(value) = self.scopes.context(site.context).value_of(&unwired.op) {
            return Some(value);
        }
        if unwired.op == "normal"
            && let Some(normal) = self.displaced_normal()
        {
            return Some(normal);
        }
        let (function, output) = Library::builtin().unwired_source(unwired)?;
        Some(self.builder.call(function, 1, output as u32, Args::new(), Name::default))
    }

    /// `port_key` makes its key if it can be dragged.
    fn constant(
        &mut self,
        site: Site,
        index: usize,
        port_key: fn(u32, u32, u32) -> ConstantKey,
        value: &Value,
        file: &Location,
    ) -> Id {
        let graph = self.graph(site);
        let signature = self.signature(site);
        let choices = &signature.inputs[index].choices;
        let number = value.as_number(choices).map(Value::Float);
        // A library node's dropdown chooses only within that node.
        let chooses = match &signature.body {
            Body::Subgraph(_) => matches!(signature.inputs[index].default, Value::Bool(_) | Value::Choice(_)),
            Body::Primitive(Primitive::Switch) => index == 0,
            _ => matches!((value, graph.feeds(site.node)[index]), (Value::Bool(_), Feed::Value(_))),
        };
        let value = number.as_ref().unwrap_or(value);
        let is_variable = self.live && (self.origin(site).is_none() || graph.file.path().is_some());
        if let (false, true, Value::Float(number)) = (is_variable, chooses, value) {
            let slot = || Slot { is_fixed: true, ..Slot::constant(value.clone()) };
            return self.builder.constant(ConstantKey::Fixed(number.to_bits()), slot);
        }
        if !is_variable && !value.components().is_empty() {
            return self.builder.number(value);
        }
        let image = value.path().map(|path| file.join(path));
        let key = match &image {
            Some(image) => {
                let mut settings = value.clone();
                if let Some(path) = settings.path_mut() {
                    path.clear();
                }
                ConstantKey::Text(ron_text::inline(&settings), Some(image.clone()))
            }
            None if !is_variable => ConstantKey::Text(ron_text::inline(value), None),
            None => port_key(self.scopes.scope(site.context).graph, site.node, index as u32),
        };
        let name = || display_name(graph.id(site.node)).into();
        self.builder.constant(key, || Slot {
            name: name(),
            is_variable,
            image,
            choices: choices.clone(),
            ..Slot::constant(value.clone())
        })
    }
}
