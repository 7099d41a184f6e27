//! Adds to the reads of a texture what Godot's samplers cannot do.

use crate::wgsl::{Token, closing_bracket, code_tokens};

const FILTERED_READS: [&str; 4] = ["texture", "textureLod", "textureGrad", "textureGather"];

/// Passes each read of the uniform `texture` in printed text through `to_linear`.
pub fn decode(text: &str, texture: &str) -> String {
    wrap(text, "to_linear", |code, at| {
        let is_read = FILTERED_READS[..3].contains(&code[at].text) || code[at].text == "texelFetch";
        (is_read && reads(code, at, texture)).then(|| [at, closing_bracket(code, at + 1)])
    })
}

/// Passes the coordinates of each such read through `mirrored_uv`.
pub fn mirror(text: &str, texture: &str) -> String {
    wrap(text, "mirrored_uv", |code, at| {
        if !FILTERED_READS.contains(&code[at].text) || !reads(code, at, texture) {
            return None;
        }
        let first = at + 4;
        let mut last = first;
        loop {
            if matches!(code[last].text, "(" | "[") {
                last = closing_bracket(code, last);
            }
            if matches!(code[last + 1].text, "," | ")") {
                return Some([first, last]);
            }
            last += 1;
        }
    })
}

fn reads(code: &[Token], at: usize, texture: &str) -> bool {
    matches!(&code[at + 1..], [open, name, ..] if open.text == "(" && name.text == texture)
}

/// `span_at` gives the first and last token of an expression to call `function` on.
fn wrap(text: &str, function: &str, span_at: impl Fn(&[Token], usize) -> Option<[usize; 2]>) -> String {
    let code = code_tokens(text);
    let opening = format!("{function}(");
    let mut insertions = Vec::new();
    for [first, last] in (0..code.len()).filter_map(|at| span_at(&code, at)) {
        insertions.extend([(code[first].start, opening.as_str()), (code[last].end(), ")")]);
    }
    insertions.sort_unstable();
    let mut wrapped = String::new();
    let mut copied = 0;
    for (position, insertion) in insertions {
        wrapped.extend([&text[copied..position], insertion]);
        copied = position;
    }
    wrapped + &text[copied..]
}
