//! RON as Fogwire's files use it: no `Some(...)`, no doubled brackets, no duplicate keys, and located errors.

use super::outline::Outline;
use super::{Kind, Location, Name, OrderedMap, Problem, closest};
use ron::extensions::Extensions;
use serde::de::{self, DeserializeOwned, MapAccess};
use serde::{Deserialize, Deserializer, Serialize};
use std::fmt;
use std::marker::PhantomData;

fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
}

/// Parses text that has no `version`, such as one value.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Problem> {
    let plain = (text.contains("Some(") || !text.is_ascii()).then(|| super::outline::plain(text));
    let text = plain.as_deref().unwrap_or(text);
    options().from_str(text).map_err(|error| {
        let problem = Problem::error(error.code.to_string());
        let problem = match &error.code {
            ron::Error::NoSuchStructField { expected, found, .. }
            | ron::Error::NoSuchEnumVariant { expected, found, .. } => {
                problem.suggest(closest(found, expected.iter().copied()))
            }
            _ if text.trim().is_empty() => Problem::error("the file is empty"),
            ron::Error::Eof => Problem::error("the file ends before its brackets close"),
            _ => problem,
        };
        let (start, end) = (offset(text, error.span.start), offset(text, error.span.end));
        // The span can start with the blank space that the parser skipped.
        let blank = text.get(start..end).map_or(0, |span| span.len() - span.trim_start().len());
        let help = mistake(&error.code, text, text[start + blank..].trim_start());
        let problem = match help {
            Some([message, help]) => {
                Problem::error(if message.is_empty() { &problem.message } else { message }).with_help(help)
            }
            None => problem,
        };
        problem.at_span(start + blank..end.max(start))
    })
}

/// A message, or none to keep `ron`'s, and help for the slips that people make. `rest` starts at the error.
fn mistake(error: &ron::Error, text: &str, rest: &str) -> Option<[&'static str; 2]> {
    use ron::Error::*;
    let wants_name = matches!(error, ExpectedIdentifier | SuggestRawIdentifier(_));
    let found = if let SuggestRawIdentifier(found) = error { found } else { rest };
    Some(match error {
        _ if text.contains("\n<<<<<<< ") => ["", "the file has an unresolved merge conflict"],
        _ if rest.starts_with(['“', '”', '\'']) => ["", "text goes in straight double quotes"],
        _ if rest.starts_with('#') => ["`#` cannot stand here", "a comment starts with `//`"],
        _ if wants_name && found.starts_with(|c: char| c.is_ascii_digit() || "-.([".contains(c)) => {
            ["a name must come first", "numbers need their kind, such as `Float(1.0)` or `Vec3(0, 1, 0)`"]
        }
        _ if wants_name && rest.starts_with('"') => [
            "a name with no quotes must come first",
            "as in `Wire(\"id\")`, `Param(\"name\")`, `Texture(path: \"a.png\")` or `blend: Alpha`",
        ],
        ExpectedStructLike | ExpectedNamedStructLike(_) => {
            ["", "brackets are needed even with nothing in them, as in `Slices()`"]
        }
        ExpectedComma if rest.starts_with('(') => ["this takes no brackets", "remove them"],
        InvalidEscape(_) => ["", "write `/` in a path, or `\\\\` for a backslash"],
        _ => return None,
    })
}

/// What a file that failed to parse was meant as, by its fields.
pub fn meant_as(text: &str) -> Option<Kind> {
    let outline = Outline::scan(text);
    let has = |field: &str| outline.descend(&[field.into()]).1;
    if has("nodes") { Some(Kind::Graph) } else { (has("objects") || has("camera")).then_some(Kind::Scene) }
}

/// Parses a file whose `version`, as `version_of` reads it, must be `supported`.
pub fn parse_file<T: DeserializeOwned>(
    text: &str,
    (file, kind): (&Location, Kind),
    supported: u32,
    version_of: impl Fn(&T) -> u32,
) -> Result<T, Problem> {
    let parsed = parse(text);
    // A newer file may not parse at all, and its version is the better explanation.
    let version = parsed.as_ref().map(version_of).ok().or_else(|| written_version(text)).unwrap_or(supported);
    if version == supported {
        let explained = |problem| match meant_as(text).filter(|meant| *meant != kind) {
            Some(meant) => Problem::error(format!("this is a {}, and a {} is needed here", meant.noun(), kind.noun())),
            None if text.contains("UnityEditor.ShaderGraph") => {
                Problem::error("this is a Unity shader graph").with_help("convert it with `fogwire import`")
            }
            None => problem,
        };
        return parsed.map_err(|problem| explained(problem).in_file(file));
    }
    let message = format!("the file has format version {version}, and this Fogwire reads version {supported}");
    let help =
        if version > supported { "it was saved by a newer Fogwire: update to open it" } else { "versions start at 1" };
    Err(Problem::error(message).with_help(help).in_file(file).at(["version"]))
}

fn written_version(text: &str) -> Option<u32> {
    let outline = Outline::scan(text);
    let (entry, true) = outline.descend(&["version".into()]) else { return None };
    text[outline.entries[entry].span.clone()].rsplit(':').next()?.trim().parse().ok()
}

fn offset(text: &str, position: ron::error::Position) -> usize {
    let line: usize = text.split_inclusive('\n').take(position.line.saturating_sub(1)).map(str::len).sum();
    text[line..].char_indices().nth(position.col.saturating_sub(1)).map_or(text.len(), |(column, _)| line + column)
}

/// Writes a value on one line, as it would stand in a file.
pub fn inline<T: Serialize + ?Sized>(value: &T) -> String {
    let config = ron::ser::PrettyConfig::new().depth_limit(0);
    options().to_string_pretty(value, config).expect("Fogwire's types are all valid RON")
}

pub fn given_twice<E: de::Error>(key: &str) -> E {
    E::custom(format!("`{key}` is given twice: rename or remove one"))
}

/// For serde's `deserialize_with`: a map that refuses a repeated key, of which serde would keep the last.
pub fn unique_keys<'de, D, V>(deserializer: D) -> Result<OrderedMap<Name, V>, D::Error>
where
    D: Deserializer<'de>,
    V: Deserialize<'de>,
{
    struct Visitor<V>(PhantomData<V>);

    impl<'de, V: Deserialize<'de>> de::Visitor<'de> for Visitor<V> {
        type Value = OrderedMap<Name, V>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a map such as {\"name\": ...}")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Self::Value, A::Error> {
            let mut map = OrderedMap::default();
            while let Some(key) = access.next_key::<Name>()? {
                if map.contains_key(&key) {
                    return Err(given_twice(&key));
                }
                map.insert(key, access.next_value()?);
            }
            Ok(map)
        }
    }

    deserializer.deserialize_map(Visitor(PhantomData))
}
