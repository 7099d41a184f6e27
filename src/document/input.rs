//! What is plugged into a node's ports.

use crate::base::ron_text::unique_keys;
use crate::base::{Name, OrderedMap, Value};
use serde::de::value::{EnumAccessDeserializer, StrDeserializer};
use serde::de::{self, DeserializeSeed, EnumAccess, VariantAccess};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Wire(Wire),
    Param(Name),
    Value(Value),
}

impl Input {
    /// A wire from `id` or `id.port`.
    pub fn wire(source: &str) -> Input {
        Input::Wire(Wire::parse(source))
    }
}

impl From<Value> for Input {
    fn from(value: Value) -> Self {
        Input::Value(value)
    }
}

/// The output that an input is wired to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Wire {
    pub node: Name,
    /// `None` for the node's first output.
    pub port: Option<Name>,
}

impl Wire {
    pub fn parse(source: &str) -> Wire {
        match source.split_once('.') {
            Some((node, port)) => Wire { node: node.into(), port: Some(port.into()) },
            None => Wire { node: source.into(), port: None },
        }
    }
}

impl fmt::Display for Wire {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.node)?;
        self.port.iter().try_for_each(|port| write!(f, ".{port}"))
    }
}

/// A node's inputs by port, in the order written. A port that is left out has its default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inputs {
    entries: Vec<(Name, Input)>,
    /// The indices of the wires that are drawn as portals, in order. By index, so that they follow a renamed port.
    portals: Vec<usize>,
}

impl Inputs {
    fn index_of(&self, port: &str) -> Option<usize> {
        self.entries.iter().position(|(name, _)| name == port)
    }

    pub fn get(&self, port: &str) -> Option<&Input> {
        Some(&self.entries[self.index_of(port)?].1)
    }

    /// A wire that replaces a portal's is a portal's too.
    pub fn set(&mut self, port: &str, input: Input) {
        if !matches!(input, Input::Wire(_)) {
            self.set_portal(port, false);
        }
        match self.index_of(port) {
            Some(index) => self.entries[index].1 = input,
            None => self.entries.push((port.into(), input)),
        }
    }

    pub fn remove(&mut self, port: &str) -> Option<Input> {
        let index = self.index_of(port)?;
        self.set_portal(port, false);
        for later in self.portals.iter_mut().filter(|portal| **portal > index) {
            *later -= 1;
        }
        Some(self.entries.remove(index).1)
    }

    /// Each wired port and its source.
    pub fn wires(&self) -> impl Iterator<Item = (&Name, &Wire)> {
        self.iter().filter_map(|(port, input)| if let Input::Wire(wire) = input { Some((port, wire)) } else { None })
    }

    /// Whether the wire to this port is drawn as a portal. That changes nothing else about it.
    pub fn is_portal(&self, port: &str) -> bool {
        self.portals.iter().any(|&index| matches!(&self.entries[index], (name, Input::Wire(_)) if name == port))
    }

    /// Does nothing to a port that has no wire.
    pub fn set_portal(&mut self, port: &str, is_portal: bool) {
        let Some(index) = self.index_of(port) else { return };
        match self.portals.binary_search(&index) {
            Err(at) if is_portal && matches!(self.entries[index].1, Input::Wire(_)) => self.portals.insert(at, index),
            Ok(at) if !is_portal => _ = self.portals.remove(at),
            _ => {}
        }
    }

    pub(super) fn has_same_portals(&self, other: &Inputs) -> bool {
        self.portals == other.portals
    }
}

impl std::ops::Deref for Inputs {
    type Target = [(Name, Input)];

    fn deref(&self) -> &Self::Target {
        &self.entries
    }
}

impl std::ops::DerefMut for Inputs {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.entries
    }
}

impl FromIterator<(Name, Input)> for Inputs {
    fn from_iter<I: IntoIterator<Item = (Name, Input)>>(entries: I) -> Self {
        Inputs { entries: entries.into_iter().collect(), portals: Vec::new() }
    }
}

impl<'de> Deserialize<'de> for Inputs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written: OrderedMap<Name, WrittenInput> = unique_keys(deserializer)?;
        let portals = (0..written.len()).filter(|&index| written[index].is_portal).collect();
        Ok(Inputs { entries: written.into_iter().map(|(port, written)| (port, written.input)).collect(), portals })
    }
}

/// An input as a file has it, where `Portal("id")` is a wire too.
struct WrittenInput {
    input: Input,
    is_portal: bool,
}

impl Serialize for Input {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Input::Wire(wire) => serializer.serialize_newtype_variant("Input", 0, "Wire", &wire.to_string()),
            Input::Param(name) => serializer.serialize_newtype_variant("Input", 1, "Param", name),
            Input::Value(value) => value.serialize(serializer),
        }
    }
}

/// A file writes `Float(1)` beside `Wire("a")`, not inside a `Value(...)`, which serde's derive cannot read from RON.
impl<'de> Deserialize<'de> for WrittenInput {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_enum("Input", &VARIANTS, InputVisitor)
    }
}

static VARIANTS: [&str; 3 + Value::KINDS.len()] = {
    let mut names = ["Wire"; 3 + Value::KINDS.len()];
    names[1] = "Portal";
    names[2] = "Param";
    names.split_at_mut(3).1.copy_from_slice(&Value::KINDS);
    names
};

struct InputVisitor;

impl<'de> de::Visitor<'de> for InputVisitor {
    type Value = WrittenInput;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a wire, a parameter or a value")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<WrittenInput, A::Error> {
        let (name, content) = access.variant_seed(VariantName)?;
        let input = match name {
            "Wire" | "Portal" => Input::wire(&content.newtype_variant::<Name>()?),
            "Param" => Input::Param(content.newtype_variant()?),
            _ => Input::Value(Value::deserialize(EnumAccessDeserializer::new(Named(name, content)))?),
        };
        Ok(WrittenInput { input, is_portal: name == "Portal" })
    }
}

struct VariantName;

impl<'de> DeserializeSeed<'de> for VariantName {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl de::Visitor<'_> for VariantName {
    type Value = &'static str;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the kind of an input")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
        VARIANTS.iter().copied().find(|known| *known == name).ok_or_else(|| E::unknown_variant(name, &VARIANTS))
    }
}

/// A variant whose name has already been read.
struct Named<V>(&'static str, V);

impl<'de, V: VariantAccess<'de>> EnumAccess<'de> for Named<V> {
    type Error = V::Error;
    type Variant = V;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, V), V::Error> {
        Ok((seed.deserialize(StrDeserializer::new(self.0))?, self.1))
    }
}
