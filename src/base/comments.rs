//! Carries the comments of a RON file across loading and saving.

use super::Name;
use super::outline::{Edge, Outline};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
struct Comment {
    text: String,
    /// The entry that the comment is beside.
    path: Vec<Name>,
    edge: Edge,
    trailing: bool,
}

/// The comments of a file, each remembered by the field it stood beside.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comments(Vec<Comment>);

#[derive(Default)]
struct Line<'a> {
    above: Vec<&'a Comment>,
    after: Vec<&'a Comment>,
}

impl Comments {
    pub fn collect(text: &str) -> Comments {
        if !text.contains("//") && !text.contains("/*") {
            return Comments::default();
        }
        let outline = Outline::scan(text);
        let comments = outline.comments.iter().map(|found| Comment {
            text: text[found.span.clone()].trim_end().replace("\r\n", "\n"),
            path: outline.path_of(found.entry),
            edge: found.edge,
            trailing: found.trailing,
        });
        Comments(comments.collect())
    }

    /// Follows a renamed key, as in `rename("nodes", old, new)`.
    pub fn rename(&mut self, field: &str, old: &str, new: &str) {
        for comment in &mut self.0 {
            if let [top, key, ..] = &mut comment.path[..]
                && top == field
                && key == old
            {
                *key = new.into();
            }
        }
    }

    /// Puts the comments into freshly written `text`. One whose field is gone moves to the field that held it.
    pub fn weave(&self, text: String) -> String {
        if self.0.is_empty() {
            return text;
        }
        let outline = Outline::scan(&text);
        let mut lines: BTreeMap<usize, Line> = BTreeMap::new();
        for comment in &self.0 {
            let (entry, exact) = outline.descend(&comment.path);
            let span = &outline.entries[entry].span;
            let at = match comment.edge {
                Edge::Foot => text.len(),
                Edge::End if exact => span.end,
                _ => span.start,
            };
            let line = lines.entry(text[..at].rfind('\n').map_or(0, |end| end + 1)).or_default();
            // Anything put after a `//` comment would become part of it.
            let has_room = line.after.last().is_none_or(|last| last.text.starts_with("/*"));
            if comment.trailing && has_room { line.after.push(comment) } else { line.above.push(comment) }
        }
        let mut woven = String::new();
        let mut copied = 0;
        for (start, line) in lines {
            let code = text[start..].lines().next().unwrap_or_default();
            let closes = code.trim_start().starts_with([')', ']', '}']);
            let indent = " ".repeat(code.len() - code.trim_start().len() + if closes { 4 } else { 0 });
            woven += &text[copied..start];
            woven.extend(line.above.iter().flat_map(|comment| [&indent, &comment.text, "\n"]));
            woven += code;
            woven.extend(line.after.iter().flat_map(|comment| [" ", &comment.text]));
            copied = start + code.len();
        }
        woven + &text[copied..]
    }
}
