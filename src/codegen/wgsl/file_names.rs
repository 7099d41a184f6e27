//! Takes the hash out of the names from users' files of nodes, wherever the file's own name keeps them apart.

use crate::base::Name;
use crate::library::without_file_hash;
use crate::wgsl::{Linker, TokenKind, Variant, is_reserved, tokens};
use rustc_hash::{FxHashMap, FxHashSet};

/// Entry points, and what an export imports from Bevy, are declared in no module that a linker has.
fn may_be_a_targets(name: &str) -> bool {
    name.ends_with("_main") || name.starts_with("bevy_")
}

/// `texts` are all that mention those names. Their lines stay as they are.
pub fn shorten_file_names(texts: [&mut String; 3], linker: &Linker) {
    let words = texts.iter().flat_map(|text| tokens(text)).filter(|token| token.kind == TokenKind::Word);
    let words: FxHashSet<&str> = words.map(|token| token.text).collect();
    let mut owners: FxHashMap<Name, Vec<Name>> = FxHashMap::default();
    for word in words.iter().filter(|word| linker.names().contains(**word)) {
        if let Some(short) = without_file_hash(word) {
            owners.entry(short).or_default().push((*word).into());
        }
    }
    let is_free = |short: &str| {
        !(words.contains(short) || is_reserved(short) || may_be_a_targets(short))
            && linker.resolve(short, Variant::PLAIN).is_none()
    };
    let unique = owners.into_iter().filter(|(short, owners)| owners.len() == 1 && is_free(short));
    let short_names: FxHashMap<Name, Name> = unique.map(|(short, mut owners)| (owners.remove(0), short)).collect();
    for text in texts {
        let shortened = tokens(text).map(|token| match short_names.get(token.text) {
            Some(short) if token.kind == TokenKind::Word => short.as_str(),
            _ => token.text,
        });
        *text = shortened.collect();
    }
}
