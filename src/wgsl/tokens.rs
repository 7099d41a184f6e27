//! Splits WGSL into tokens that, joined, give the text back.

use crate::base::outline::block_comment_length;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A keyword or a name that is looked up in scope.
    Word,
    /// A name after `.` or `@`.
    Member,
    Number,
    Punctuation,
    Comment,
    Space,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn is_code(&self) -> bool {
        !matches!(self.kind, TokenKind::Comment | TokenKind::Space)
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Whether a `<` after it opens a type's arguments.
    pub fn takes_template(&self) -> bool {
        self.kind == TokenKind::Word
            && match self.text.as_bytes() {
                [b'v', b'e', b'c', b'2'..=b'4'] | [b'm', b'a', b't', b'2'..=b'4', b'x', b'2'..=b'4'] => true,
                _ => matches!(self.text, "array" | "ptr" | "atomic" | "bitcast" | "var" | "texture_2d" | "texture_3d"),
            }
    }

    /// Whether an operator after it is a binary one.
    pub fn ends_operand(&self) -> bool {
        match self.kind {
            TokenKind::Punctuation => matches!(self.text, ")" | "]"),
            _ => !matches!(self.text, "return" | "if" | "switch" | "case"),
        }
    }
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut start = 0;
    let mut after_dot = false;
    std::iter::from_fn(move || {
        let rest = &text[start..];
        let (kind, length) = match *rest.as_bytes() {
            [] => return None,
            [b'/', b'/', ..] => (TokenKind::Comment, rest.find(ends_line).unwrap_or(rest.len())),
            [b'/', b'*', ..] => (TokenKind::Comment, block_comment_length(rest)),
            [b'0'..=b'9', ..] => (TokenKind::Number, number_length(rest)),
            _ => match word_length(rest) {
                0 => space_or_punctuation(rest),
                length => (if after_dot { TokenKind::Member } else { TokenKind::Word }, length),
            },
        };
        let token = Token { kind, text: &rest[..length], start };
        start += length;
        if token.is_code() {
            after_dot = matches!(rest.as_bytes()[0], b'.' | b'@');
        }
        Some(token)
    })
}

/// The tokens that are neither comments nor space.
pub fn code_tokens(text: &str) -> Vec<Token<'_>> {
    tokens(text).filter(Token::is_code).collect()
}

/// The index of the bracket that closes the one at `open`, or of the last token if none does.
pub fn closing_bracket(code: &[Token], open: usize) -> usize {
    let mut depth = 0;
    let closes = code[open..].iter().position(|token| {
        depth += i32::from(matches!(token.text, "(" | "[" | "{")) - i32::from(matches!(token.text, ")" | "]" | "}"));
        depth <= 0
    });
    closes.map_or(code.len() - 1, |offset| open + offset)
}

/// The parts between the separators that no brackets enclose.
pub fn split_outside_brackets<'t, 'a>(code: &'t [Token<'a>], separators: &[&str]) -> Vec<&'t [Token<'a>]> {
    let mut depth = 0;
    let is_separator = |token: &Token| {
        depth += i32::from(matches!(token.text, "(" | "[")) - i32::from(matches!(token.text, ")" | "]"));
        depth == 0 && separators.contains(&token.text)
    };
    code.split(is_separator).collect()
}

/// The arguments of the call whose bracket is at `open`.
pub fn call_arguments<'t, 'a>(code: &'t [Token<'a>], open: usize) -> Vec<&'t [Token<'a>]> {
    let inside = code.get(open + 1..closing_bracket(code, open)).unwrap_or_default();
    let mut arguments = split_outside_brackets(inside, &[","]);
    arguments.pop_if(|last| last.is_empty());
    arguments
}

/// The part of `source` from the first of these tokens to the last.
pub fn text_of<'a>(source: &'a str, code: &[Token]) -> &'a str {
    code.first().zip(code.last()).map_or("", |(first, last)| &source[first.start..last.end()])
}

/// Nearly all code is ASCII, which needs no decoding.
fn word_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut length = 0;
    while length < bytes.len() && matches!(bytes[length], b'a'..=b'z' | b'_' | b'0'..=b'9' | b'A'..=b'Z') {
        length += 1;
    }
    if length == bytes.len() || bytes[length].is_ascii() || length == 0 && !text.starts_with(char::is_alphabetic) {
        return length;
    }
    text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len())
}

fn space_or_punctuation(text: &str) -> (TokenKind, usize) {
    match *text.as_bytes() {
        [b'!'..=b'~', ..] => (TokenKind::Punctuation, 1),
        [b' ', b'!'..=b'~', ..] => (TokenKind::Space, 1),
        _ => match text.len() - text.trim_start().len() {
            0 => (TokenKind::Punctuation, text.ceil_char_boundary(1)),
            length => (TokenKind::Space, length),
        },
    }
}

fn ends_line(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let exponent = if text.starts_with("0x") { b'p' } else { b'e' };
    let continues = |at: usize| match bytes[at] {
        b'+' | b'-' => bytes[at - 1].to_ascii_lowercase() == exponent,
        byte => byte.is_ascii_alphanumeric() || byte == b'.',
    };
    (1..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}
