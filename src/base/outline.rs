//! Finds where each field and comment of a RON text lies, which `ron` does not tell.

use super::Name;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A field, a map entry or an element. Entry 0 is the file's whole value.
pub struct Entry {
    parent: usize,
    key: Name,
    pub span: Range<usize>,
}

/// Which end of an entry a comment is beside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Start,
    End,
    /// Below everything in the file.
    Foot,
}

pub struct FoundComment {
    pub span: Range<usize>,
    pub entry: usize,
    pub edge: Edge,
    /// After code on its line, rather than on a line of its own.
    pub trailing: bool,
}

pub struct Outline {
    pub entries: Vec<Entry>,
    pub comments: Vec<FoundComment>,
    children: FxHashMap<(usize, Name), usize>,
}

/// An open bracket.
struct Level {
    owner: usize,
    current: Option<usize>,
    count: usize,
}

impl Outline {
    /// Accepts any text: where it is not RON, the outline is merely incomplete.
    pub fn scan(text: &str) -> Outline {
        let mut entries: Vec<Entry> = Vec::new();
        let mut comments: Vec<FoundComment> = Vec::new();
        let mut levels = vec![Level { owner: 0, current: None, count: 0 }];
        // Comments from `waiting` on belong to the next token.
        let mut waiting = 0;
        let mut previous: Option<(usize, Edge)> = None;
        let mut previous_token = 0..0;
        let mut at = 0;
        while at < text.len() {
            let span = at..at + token_length(&text[at..]);
            let token = &text[span.clone()];
            at = span.end;
            if token.starts_with(char::is_whitespace) {
                previous = previous.filter(|_| !token.contains('\n'));
                continue;
            }
            if token.starts_with("//") || token.starts_with("/*") {
                let (entry, edge) = previous.unwrap_or((0, Edge::Foot));
                comments.push(FoundComment { span, entry, edge, trailing: previous.is_some() });
                continue;
            }
            let closes = matches!(token, ")" | "]" | "}") && levels.len() > 1;
            if closes {
                levels.pop();
            }
            let at_top = levels.len() == 1;
            let level = levels.last_mut().expect("the top level is never closed");
            if token == "," {
                level.current = level.current.filter(|_| at_top);
                continue;
            }
            let entry = *level.current.get_or_insert_with(|| {
                let key = smol_str::format_smolstr!("{}", level.count);
                entries.push(Entry { parent: level.owner, key, span: span.clone() });
                level.count += 1;
                entries.len() - 1
            });
            entries[entry].span.end = span.end;
            for comment in comments[waiting..].iter_mut().filter(|comment| !comment.trailing) {
                (comment.entry, comment.edge) = (entry, if closes { Edge::End } else { Edge::Start });
            }
            waiting = comments.len();
            let opens = matches!(token, "(" | "[" | "{");
            previous = Some((entry, if opens || token == ":" { Edge::Start } else { Edge::End }));
            if opens {
                levels.push(Level { owner: entry, current: None, count: 0 });
            } else if token == ":" {
                let key = &text[previous_token];
                let quoted = key.ends_with(['"', '#']).then(|| ron::from_str(key).ok()).flatten();
                entries[entry].key = quoted.unwrap_or_else(|| key.into());
            }
            previous_token = span;
        }
        let children = entries.iter().enumerate().skip(1).map(|(i, entry)| ((entry.parent, entry.key.clone()), i));
        Outline { children: children.collect(), entries, comments }
    }

    /// The entry at `path`, or the nearest one above it.
    pub fn nearest(&self, path: &[Name]) -> Option<&Entry> {
        self.entries.get(self.descend(path).0)
    }

    /// The deepest entry on `path`, and whether it is the path's end.
    pub fn descend(&self, path: &[Name]) -> (usize, bool) {
        let mut entry = 0;
        for key in path {
            let child = |key: Name| self.children.get(&(entry, key));
            // Port names are saved in lower case, however they were typed.
            match child(key.clone()).or_else(|| child(key.to_lowercase().into())) {
                Some(&child) => entry = child,
                None => return (entry, false),
            }
        }
        (entry, true)
    }

    pub fn path_of(&self, mut entry: usize) -> Vec<Name> {
        let mut path = Vec::new();
        while entry != 0 {
            path.push(self.entries[entry].key.clone());
            entry = self.entries[entry].parent;
        }
        path.reverse();
        path
    }
}

/// Blanks out what `ron` would refuse although its meaning is clear, and leaves every other byte where it was:
/// each `Some(` and its `)`, and the no-break spaces of text copied from a web page.
pub fn plain(text: &str) -> String {
    let (mut plain, mut at) = (String::with_capacity(text.len()), 0);
    // For each open bracket, whether it is a `Some`'s.
    let mut brackets = Vec::new();
    while at < text.len() {
        let is_some = text[at..].starts_with("Some(");
        let token = &text[at..at + if is_some { "Some(".len() } else { token_length(&text[at..]) }];
        if is_some || token == "(" {
            brackets.push(is_some);
        }
        let is_blanked = is_some || token == ")" && brackets.pop() == Some(true);
        if is_blanked || token.starts_with(char::is_whitespace) {
            plain.extend(token.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        } else {
            plain += token;
        }
        at += token.len();
    }
    plain
}

fn token_length(rest: &str) -> usize {
    let until = |end: fn(char) -> bool| rest.find(end).unwrap_or(rest.len());
    let bytes = rest.as_bytes();
    let raw_hashes = rest.strip_prefix('r').map(|after| after.len() - after.trim_start_matches('#').len());
    if rest.starts_with("//") {
        until(|c| c == '\n')
    } else if rest.starts_with("/*") {
        block_comment_length(rest)
    } else if let Some(hashes) = raw_hashes.filter(|hashes| bytes.get(hashes + 1) == Some(&b'"')) {
        let closer = format!("\"{}", "#".repeat(hashes));
        rest[hashes + 2..].find(&closer).map_or(rest.len(), |length| hashes + 2 + length + closer.len())
    } else if bytes[0] == b'"' {
        let mut at = 1;
        while at < bytes.len() && bytes[at] != b'"' {
            at += if bytes[at] == b'\\' { 2 } else { 1 };
        }
        (at + 1).min(rest.len())
    } else if rest.starts_with(char::is_whitespace) {
        until(|c| !c.is_whitespace())
    } else {
        until(|c| c.is_whitespace() || "()[]{},:\"/".contains(c)).max(1)
    }
}

/// The length of the `/* */` comment that starts `text`. They nest, in RON as in WGSL.
pub fn block_comment_length(text: &str) -> usize {
    let (bytes, mut depth, mut at) = (text.as_bytes(), 1, 2);
    while depth > 0 && at < bytes.len() {
        match &bytes[at..] {
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    at
}
