//! Builds the nodes that Unity's turn into, and leaves out the conversions that would change nothing.

use super::term::{Outcome, Term, common_width};
use crate::base::Name;
use crate::base::value::widen;
use crate::library::{Library, Signature, Type};
use std::sync::Arc;

/// The nodes that convert to a width.
pub const CASTS: [&str; 4] = ["float", "vec2", "vec3", "vec4"];
const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];
const CHANNELS: [&str; 4] = ["r", "g", "b", "a"];

#[derive(Debug, Default)]
pub struct Built {
    pub op: Name,
    pub inputs: Vec<(Name, Term)>,
    pub text: String,
    /// The Unity node that it is part of.
    pub owner: usize,
    /// For a node that only changes width: how many of its components are those of its first input.
    kept_components: u8,
    /// For a `combine` that Unity's graph does not have: reading one component may go round it.
    is_packing: bool,
}

/// Nodes in the order built, so each comes after those that it reads. Many are never read.
#[derive(Default)]
pub struct Builder {
    pub nodes: Vec<Built>,
    owner: usize,
    /// The first node of that owner.
    first: usize,
}

impl Builder {
    pub fn start(&mut self, owner: usize) {
        self.owner = owner;
        self.first = self.nodes.len();
    }

    /// Adds a node, unless its owner already has the same one.
    pub fn push(&mut self, op: &str, inputs: Vec<(Name, Term)>, text: String) -> usize {
        let same = self.nodes[self.first..]
            .iter()
            .position(|node| node.op == op && node.inputs == inputs && node.text == text);
        if let Some(index) = same {
            return self.first + index;
        }
        self.nodes.push(Built { op: op.into(), inputs, text, owner: self.owner, ..Built::default() });
        self.nodes.len() - 1
    }

    /// The current owner's node with this op, if it has one.
    pub fn own(&self, op: &str) -> Option<usize> {
        (self.first..self.nodes.len()).rfind(|&index| self.nodes[index].op == op)
    }

    /// A library node's first output, or its value if that is plain to see.
    pub fn call(&mut self, op: &str, args: &[Term]) -> Outcome {
        match self.simplify(op, args) {
            Some(simpler) => Ok(simpler),
            None => self.node(op, args, None),
        }
    }

    /// An output of a library node, whose inputs are given in order.
    pub fn node(&mut self, op: &str, args: &[Term], output: Option<&str>) -> Outcome {
        let signature = signature(op);
        assert!(args.len() <= signature.inputs.len(), "the Unity table gives `{op}` too many inputs");
        let flexible =
            || args.iter().zip(&signature.inputs).filter(|(_, port)| port.ty == Type::Any).map(|(arg, _)| arg);
        let width = common_width(flexible().map(Term::width));
        let is_settled = flexible().any(|arg| arg.width() == width && self.before_cast(arg, 1).is_none());
        let mut inputs = Vec::new();
        for (arg, port) in args.iter().zip(&signature.inputs) {
            let keeps_width =
                |inner: &&Term| width > 1 && (inner.width() == width || inner.width() > width && is_settled);
            let arg = match port.ty {
                Type::Any => self.before_cast(arg, width).filter(keeps_width).unwrap_or(arg).clone(),
                ty => self.fitted(arg, ty)?,
            };
            if port.ty == Type::Any && arg.width() == 0 && arg != Term::Default {
                return Err(format!("`{}` is given something that is not a number", port.name));
            }
            let is_default = match (&port.unwired, &arg) {
                (_, Term::Default) => true,
                (None, Term::Value(value)) => {
                    port.is_default(value) && (value.is_scalar() || !value.components().is_empty())
                }
                (Some(unwired), Term::Output { node, port, .. }) => {
                    *node >= self.first && self.nodes[*node].op == unwired.op && *port == unwired.port
                }
                _ => false,
            };
            if !is_default {
                inputs.push((port.name.clone(), arg));
            }
        }
        let index = output.map_or(0, |name| signature.output(name).expect("the Unity table names an output"));
        let port = &signature.outputs[index];
        let ty = if port.ty == Type::Any { Type::with_width(width) } else { port.ty };
        Ok(Term::Output {
            node: self.push(op, inputs, String::new()),
            port: (index > 0).then(|| port.name.clone()),
            ty,
        })
    }

    /// The term as a port of a fixed type should be given it.
    pub fn fitted(&self, term: &Term, ty: Type) -> Outcome {
        let term = ty.width().and_then(|width| self.before_cast(term, width)).unwrap_or(term);
        match (term, term.ty()) {
            (Term::Value(value), Some(given)) if ty.accepts(given) => {
                Ok(ty.zero().replaced_by(value).map_or(Term::Default, Term::Value))
            }
            (_, Some(given)) if ty.accepts(given) => Ok(term.clone()),
            (Term::Default, _) => Ok(Term::Default),
            // A placeholder gives a number for a type that Fogwire lacks, and has had its warning.
            (Term::Output { node, .. }, _) if self.nodes[*node].op == "unsupported" => Ok(Term::Default),
            _ => Err(format!("an input that takes a {} is given something else", ty.name())),
        }
    }

    /// What a change of width was applied to, if at least `components` components came through it.
    fn before_cast<'a>(&'a self, term: &Term, components: u8) -> Option<&'a Term> {
        let node = Some(&self.nodes[term.node()?]).filter(|node| node.kept_components >= components)?;
        Some(&node.inputs.first()?.1)
    }

    /// Whether a node only changes a value's width or convention, and so is not worth keeping unread.
    pub fn is_conversion(&self, node: usize) -> bool {
        self.nodes[node].kept_components > 0 || self.nodes[node].op.starts_with("flip_")
    }

    /// The term at another width, by the rules of a fixed-width port.
    pub fn cast(&mut self, term: &Term, width: u8) -> Term {
        if let Some(components) = term.constant() {
            return Term::numbers(&widen(components)[..usize::from(width)]);
        }
        if term.width() == width || term.width() == 0 {
            return term.clone();
        }
        let inner = self.before_cast(term, width).unwrap_or(term).clone();
        if inner.width() == width {
            return inner;
        }
        let node = self.push(CASTS[usize::from(width) - 1], vec![("value".into(), inner)], String::new());
        self.nodes[node].kept_components = width;
        Term::Output { node, port: None, ty: Type::with_width(width) }
    }

    /// Four components of which `w` is 0, where a cast would make it 1.
    pub fn with_zero_w(&mut self, term: &Term) -> Outcome {
        let padded =
            self.node("swizzle", &[term.clone(), Term::Default, Term::Default, Term::Default, Term::float(4.0)], None)?;
        if let Some(node) = padded.node() {
            self.nodes[node].kept_components = 3;
        }
        Ok(padded)
    }

    /// One component; 0 for a component that is not there.
    pub fn component(&mut self, term: &Term, component: usize) -> Outcome {
        let inner = self.before_cast(term, component as u8 + 1).filter(|inner| component < inner.width().into());
        let term = inner.unwrap_or(term).clone();
        let packing = term.node().map(|node| &self.nodes[node]).filter(|built| built.is_packing);
        match (term.constant(), packing) {
            _ if (1..=component).contains(&term.width().into()) => Ok(Term::float(0.0)),
            _ if term.width() == 1 => Ok(term),
            (Some(components), _) => Ok(Term::float(components[component])),
            (_, Some(built)) => {
                let given =
                    built.inputs.iter().find(|(port, _)| port == COMPONENTS[component]).map(|(_, given)| given.clone());
                Ok(self.cast(&given.unwrap_or(Term::float(0.0)), 1))
            }
            _ => match self.with_channels(&term) {
                Some(node) => Ok(Term::Output { node, port: Some(CHANNELS[component].into()), ty: Type::Float }),
                None => self.node("split", &[term], Some(COMPONENTS[component])),
            },
        }
    }

    /// The node whose colour this is, if that also has a pin for each channel.
    fn with_channels(&self, term: &Term) -> Option<usize> {
        let Term::Output { node, port: None, .. } = term else { return None };
        Library::builtin().signature(&self.nodes[*node].op)?.has_channels().then_some(*node)
    }

    pub fn components(&mut self, term: &Term) -> Outcome<Vec<Term>> {
        (0..term.width().max(1).into()).map(|component| self.component(term, component)).collect()
    }

    /// A vector of two to four components.
    pub fn vector(&mut self, components: &[Term]) -> Outcome {
        match components.iter().map(|component| Some(component.constant()?[0])).collect::<Option<Vec<f32>>>() {
            Some(numbers) => Ok(Term::numbers(&numbers)),
            None => {
                let packed = self.node("combine", components, Some(CASTS[components.len() - 1]))?;
                if let Some(node) = packed.node() {
                    self.nodes[node].is_packing = true;
                }
                Ok(packed)
            }
        }
    }

    /// Cancels a conversion with its inverse, and does the arithmetic that a formula does on constants alone.
    pub fn simplify(&mut self, op: &str, args: &[Term]) -> Option<Term> {
        if let ("flip_v" | "flip_z", [arg]) = (op, args) {
            let (ty, unwired) = if op == "flip_v" { (Type::Vec2, "uv") } else { (Type::Vec3, "position") };
            let arg = self.fitted(arg, ty).ok()?;
            if let Some(flip) = arg.node().map(|node| &self.nodes[node]).filter(|node| node.op == op) {
                let inner = flip.inputs.first().map(|(_, inner)| inner.clone());
                let inner = inner.or_else(|| self.node(unwired, &[], None).ok())?;
                return Some(self.cast(&inner, ty.width()?));
            }
            let [x, y, z, _] = widen(arg.constant()?);
            return Some(if op == "flip_v" { Term::numbers(&[x, 1.0 - y]) } else { Term::numbers(&[x, y, 0.0 - z]) });
        }
        if let ("object_to_world", [arg]) = (op, args)
            && let Some(built) = arg.node().map(|node| &self.nodes[node]).filter(|built| built.op == "world_to_object")
            && let [(port, point)] = &built.inputs[..]
            && port == "x"
        {
            return Some(self.cast(&point.clone(), 3));
        }
        let operation: fn(f32, f32) -> f32 = match op {
            "add" => |a, b| a + b,
            "subtract" => |a, b| a - b,
            "multiply" => |a, b| a * b,
            "divide" => |a, b| a / b,
            "negate" => |a, _| 0.0 - a,
            "one_minus" => |a, _| 1.0 - a,
            "radians" => |a, _| a.to_radians(),
            _ => return None,
        };
        let a = widen(args.first()?.constant()?);
        let b = widen(args.last()?.constant()?);
        let components: Vec<f32> =
            (0..common_width(args.iter().map(Term::width)).into()).map(|i| operation(a[i], b[i])).collect();
        components.iter().all(|component| component.is_finite()).then(|| Term::numbers(&components))
    }
}

pub fn signature(op: &str) -> &'static Arc<Signature> {
    Library::builtin().signature(op).unwrap_or_else(|| panic!("the Unity table names `{op}`, which is not a node"))
}

pub fn component_index(name: &str) -> Option<usize> {
    COMPONENTS.iter().position(|component| *component == name)
}
