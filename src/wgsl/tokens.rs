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
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut start = 0;
    let mut after_dot = false;
    std::iter::from_fn(move || {
        let rest = &text[start..];
        let first = rest.chars().next()?;
        let until = |end: fn(char) -> bool| rest.find(end).unwrap_or(rest.len());
        let (kind, length) = match first {
            '/' if rest.starts_with("//") => (TokenKind::Comment, until(ends_line)),
            '/' if rest.starts_with("/*") => (TokenKind::Comment, block_comment_length(rest)),
            '0'..='9' => (TokenKind::Number, number_length(rest)),
            _ if first.is_whitespace() => (TokenKind::Space, until(|c| !c.is_whitespace())),
            _ if first.is_alphabetic() || first == '_' => {
                let kind = if after_dot { TokenKind::Member } else { TokenKind::Word };
                (kind, until(|c| !c.is_alphanumeric() && c != '_'))
            }
            _ => (TokenKind::Punctuation, first.len_utf8()),
        };
        let token = Token { kind, text: &rest[..length], start };
        start += length;
        if token.is_code() {
            after_dot = matches!(first, '.' | '@');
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
