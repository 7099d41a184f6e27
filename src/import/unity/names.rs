//! Names for what Unity lets share one.

use crate::base::Name;

/// The name, with a number after it if it is taken.
pub fn unique(name: &str, is_taken: impl Fn(&str) -> bool) -> Name {
    let name = if name.is_empty() { "value" } else { name };
    let mut names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name} {number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default().into()
}
