//! Whether code can give very different values for nearly equal inputs.

use super::tokens::{Token, TokenKind};

/// The doc comment's line by which a function says that it does not jump, whatever it uses.
pub const CONTINUOUS: &str = "@continuous";

/// Built-in functions that jump. `select`, `if` and `switch` are not here, since it is their conditions that do.
const JUMPING: [&str; 23] = [
    "floor",
    "ceil",
    "round",
    "trunc",
    "fract",
    "modf",
    "frexp",
    "sign",
    "step",
    "atan2",
    "tan",
    "faceForward",
    "quantizeToF16",
    "bitcast",
    "i32",
    "u32",
    "bool",
    "vec2i",
    "vec3i",
    "vec4i",
    "vec2u",
    "vec3u",
    "vec4u",
];

/// Whether the code itself rounds, wraps or compares sizes. A test for equality holds over no area, so it is no jump.
pub(super) fn has_jump(code: &[Token]) -> bool {
    let mut open_templates = 0;
    let mut before: Option<&Token> = None;
    // A loop's test is nearly always on its counter.
    let mut in_loop_header = false;
    for token in code {
        match token.text {
            "for" => in_loop_header = true,
            "{" => in_loop_header = false,
            _ if in_loop_header => {}
            "<" if before.is_some_and(Token::takes_template) => open_templates += 1,
            ">" if open_templates > 0 => open_templates -= 1,
            ">" if before.is_some_and(|before| before.text == "-") => {}
            "<" | ">" | "%" => return true,
            word if token.kind == TokenKind::Word && JUMPING.contains(&word) => return true,
            _ => {}
        }
        before = Some(token);
    }
    false
}
