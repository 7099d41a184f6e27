//! What is plugged into a node's ports.

use crate::base::ron_text::unique_keys;
use crate::base::{Name, Value};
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
pub struct Inputs(Vec<(Name, Input)>);

impl Inputs {
    pub fn get(&self, port: &str) -> Option<&Input> {
        self.0.iter().find(|(name, _)| name == port).map(|(_, input)| input)
    }

    pub fn set(&mut self, port: &str, input: Input) {
        match self.0.iter_mut().find(|(name, _)| name == port) {
            Some(entry) => entry.1 = input,
            None => self.0.push((port.into(), input)),
        }
    }

    pub fn remove(&mut self, port: &str) -> Option<Input> {
        let index = self.0.iter().position(|(name, _)| name == port)?;
        Some(self.0.remove(index).1)
    }

    /// Each wired port and its source.
    pub fn wires(&self) -> impl Iterator<Item = (&Name, &Wire)> {
        self.0.iter().filter_map(|(port, input)| if let Input::Wire(wire) = input { Some((port, wire)) } else { None })
    }
}

impl std::ops::Deref for Inputs {
    type Target = [(Name, Input)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl std::ops::DerefMut for Inputs {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl FromIterator<(Name, Input)> for Inputs {
    fn from_iter<I: IntoIterator<Item = (Name, Input)>>(entries: I) -> Self {
        Inputs(entries.into_iter().collect())
    }
}

impl<'de> Deserialize<'de> for Inputs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(unique_keys(deserializer)?.into_iter().collect())
    }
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
impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_enum("Input", &VARIANTS, InputVisitor)
    }
}

static VARIANTS: [&str; 2 + Value::KINDS.len()] = {
    let mut names = ["Wire"; 2 + Value::KINDS.len()];
    names[1] = "Param";
    names.split_at_mut(2).1.copy_from_slice(&Value::KINDS);
    names
};

struct InputVisitor;

impl<'de> de::Visitor<'de> for InputVisitor {
    type Value = Input;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a wire, a parameter or a value")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<Input, A::Error> {
        match access.variant_seed(VariantName)? {
            ("Wire", content) => Ok(Input::wire(&content.newtype_variant::<Name>()?)),
            ("Param", content) => content.newtype_variant().map(Input::Param),
            (name, content) => Value::deserialize(EnumAccessDeserializer::new(Named(name, content))).map(Input::Value),
        }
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
