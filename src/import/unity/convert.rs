//! Converts one file's nodes, each after those that it reads.

use super::builder::{Builder, Outcome, Term, common_width};
use super::evaluate::Scope;
use super::file::{File, Node, Slot, lanes};
use super::properties::color;
use super::table::{Row, TABLE};
use super::{Importer, Interface};
use crate::base::{GradientBlend, Location, Problem, Value};
use crate::document::{Graph, MAX_NODES};
use crate::library::Type;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Converter<'a> {
    pub file: &'a File,
    pub location: &'a Location,
    pub importer: &'a mut Importer,
    pub builder: Builder,
    /// Its settings and parameters. The nodes are added last.
    pub graph: Graph,
    pub interface: Interface,
    /// By the id of the property, keyword or dropdown.
    pub properties: FxHashMap<&'a str, Outcome>,
    /// How this file's gradients blend, unless they are fixed or perceptual.
    pub gradient_blend: GradientBlend,
    /// The node being converted, and the width of its dynamic slots.
    pub node: &'a Node,
    pub width: u8,
    /// The built nodes to keep even though nothing reads them.
    pub roots: Vec<usize>,
    /// The GUIDs of the HLSL files whose text a placeholder already keeps.
    pub quoted: FxHashSet<String>,
    /// What is at each output, by node index and slot id.
    outputs: FxHashMap<(usize, i64), Term>,
}

pub fn convert(file: &File, location: &Location, importer: &mut Importer) -> Result<(Graph, Interface), Problem> {
    let error = |message: String| Problem::error(message).in_file(location);
    let no_node = Node::default();
    let mut converter = Converter {
        file,
        location,
        importer,
        builder: Builder::default(),
        graph: Graph::default(),
        interface: Interface::default(),
        properties: FxHashMap::default(),
        gradient_blend: GradientBlend::Linear,
        node: &no_node,
        width: 1,
        roots: Vec::new(),
        quoted: FxHashSet::default(),
        outputs: FxHashMap::default(),
    };
    converter.graph.settings.name = location.stem().into();
    converter.choose_gradient_blend();
    converter.declare_properties();
    let read: FxHashSet<(usize, i64)> =
        file.nodes.iter().flat_map(|node| &node.inputs).filter_map(|slot| slot.source).collect();
    for index in
        order(&file.nodes).map_err(|node| error(format!("the wires through `{}` form a cycle", node.title())))?
    {
        converter.convert_node(index, &read);
        if converter.builder.nodes.len() > MAX_NODES {
            return Err(error(format!("the graph would have more than the limit of {MAX_NODES} nodes")));
        }
    }
    let end = converter.convert_outputs().map_err(error)?;
    converter.place(end);
    Ok((converter.graph, converter.interface))
}

/// Node indices with sources first, or a node in a cycle.
fn order(nodes: &[Node]) -> Result<Vec<usize>, &Node> {
    let (mut order, mut started, mut finished) = (Vec::new(), vec![false; nodes.len()], vec![false; nodes.len()]);
    let mut stack: Vec<(usize, bool)> = (0..nodes.len()).rev().map(|index| (index, false)).collect();
    while let Some((index, sources_are_finished)) = stack.pop() {
        if sources_are_finished {
            finished[index] = true;
            order.push(index);
        } else if !std::mem::replace(&mut started[index], true) {
            stack.push((index, true));
            stack.extend(nodes[index].inputs.iter().filter_map(|slot| Some((slot.source?.0, false))));
        } else if !finished[index] {
            return Err(&nodes[index]);
        }
    }
    Ok(order)
}

impl<'a> Converter<'a> {
    pub fn warn(&mut self, message: String) {
        self.importer.warnings.insert(Problem::warning(message).in_file(self.location), ());
    }

    pub fn warn_of_node(&mut self, difference: &str) {
        self.warn(format!("`{}`: {difference}", self.node.title()));
    }

    pub fn enter(&mut self, index: usize) {
        self.node = &self.file.nodes[index];
        self.builder.start(index);
        let dynamic = self.node.inputs.iter().filter(|slot| slot.is_dynamic());
        self.width = common_width(dynamic.filter_map(|slot| Some(self.wired(slot)?.width())));
    }

    fn convert_node(&mut self, index: usize, read: &FxHashSet<(usize, i64)>) {
        self.enter(index);
        let mut wanted: Vec<&Slot> = self.node.outputs.iter().filter(|slot| read.contains(&(index, slot.id))).collect();
        let is_loose = wanted.is_empty();
        wanted.extend(self.node.outputs.first().filter(|_| is_loose));
        let mut placeholder = None;
        for slot in wanted {
            let term = match self.special(slot).unwrap_or_else(|| self.by_table(slot)) {
                Ok(term) => term,
                Err(why) => placeholder.get_or_insert_with(|| self.placeholder(&why)).clone(),
            };
            self.roots.extend(term.node().filter(|_| is_loose));
            let term = slot.width().map_or(term.clone(), |width| self.builder.cast(&term, width));
            self.outputs.insert((index, slot.id), term);
        }
    }

    fn by_table(&mut self, slot: &Slot) -> Outcome {
        let row: &Row = TABLE.rows.get(self.node.kind()).ok_or("Fogwire has no such node")?;
        let only = || row.iter().find(|(name, _)| *name == "Out").filter(|_| self.node.outputs.len() == 1);
        let output = row.iter().find(|(name, _)| slot.is_named(name)).or_else(only);
        let (_, expr) = output.ok_or_else(|| format!("Fogwire has nothing like its `{}` output", slot.name()))?;
        let scope = Scope { row: Some(row), settings: Some(&self.node.object.json), params: &[], is_result: true };
        let term = self.evaluate(expr, scope)?;
        let follows_inputs = slot.is_dynamic() && self.node.inputs.iter().any(Slot::is_dynamic);
        Ok(if follows_inputs { self.builder.cast(&term, self.width) } else { term })
    }

    /// Keeps the node's name, its code and its inputs.
    fn placeholder(&mut self, why: &str) -> Term {
        let node = self.node;
        self.warn(format!("the unsupported node `{}` became a placeholder that gives 0: {why}", node.title()));
        let mut inputs = Vec::new();
        for slot in &node.inputs {
            if let Some(term) = self.input(slot).ok().filter(|term| term.ty().is_some()) {
                inputs.push((unique(&slot.name(), |name| inputs.iter().any(|(taken, _)| taken == name)), term));
            }
        }
        let text = format!("{}: {why}\n{}", node.title(), self.custom_code());
        let node = self.builder.push("unsupported", inputs, text.trim_end().into());
        Term::Output { node, port: None, ty: Type::Float }
    }

    pub fn wired(&self, slot: &Slot) -> Option<&Term> {
        self.outputs.get(&slot.source?)
    }

    /// What an input of the current node is given, at the width that Unity takes it at.
    pub fn input(&mut self, slot: &Slot) -> Outcome {
        if let Some(term) = self.wired(slot).cloned() {
            let width = slot.width().or((slot.is_dynamic() && term.width() > 1).then_some(self.width));
            return Ok(width.map_or(term.clone(), |width| self.builder.cast(&term, width)));
        }
        let json = &slot.object.json;
        let binding = format!("unwired_{}", slot.kind().to_lowercase());
        if TABLE.definitions.contains_key(binding.as_str()) {
            return self.apply(&binding, &[], Scope { settings: Some(json), ..Scope::default() });
        }
        let value = lanes(&json["m_Value"]);
        Ok(match (slot.kind(), slot.width()) {
            ("ColorRGB", _) => Term::numbers(&color(&json["m_Value"], slot.object.setting("m_ColorMode") == 1)[..3]),
            ("ColorRGBA", _) => Term::Value(Value::Color(color(&json["m_Value"], false))),
            ("Texture2DInput" | "CubemapInput" | "Texture3DInput", _) => {
                Term::Value(self.texture(&slot.object, &format!("`{}`", self.node.title())))
            }
            ("GradientInput", _) => self.gradient(&json["m_Value"]),
            ("SamplerState", _) => Term::Default,
            ("DynamicMatrix" | "Matrix2" | "Matrix3" | "Matrix4", _) => {
                super::matrix::constant(&json["m_Value"], slot.kind())
            }
            (_, Some(width)) => Term::numbers(&value[..width.into()]),
            _ if slot.is_dynamic() => {
                let value = &value[..self.width.into()];
                Term::numbers(if value.iter().all(|lane| *lane == value[0]) { &value[..1] } else { value })
            }
            (kind, _) => return Err(format!("Fogwire has no input like a {kind}")),
        })
    }
}

/// The name, with a number after it if it is taken.
pub fn unique(name: &str, is_taken: impl Fn(&str) -> bool) -> crate::base::Name {
    let name = if name.is_empty() { "value" } else { name };
    let mut names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name} {number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default().into()
}
