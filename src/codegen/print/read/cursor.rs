//! The tokens of one declaration, with the comments around them.

use crate::base::Name;
use crate::codegen::print::options::Unsupported;
use crate::codegen::print::tree::Attributes;
use crate::wgsl::{TokenKind, tokens};

#[derive(Clone, Debug)]
pub struct Token {
    pub text: Name,
    pub kind: TokenKind,
    /// Those above it, or after it on its line.
    comments: Vec<String>,
    follows_blank_line: bool,
    /// Nothing stands between it and the token before, so the two may be one operator.
    is_joined: bool,
}

/// A text's top-level declarations, each with its name.
pub fn split(text: &str) -> Vec<(Name, Vec<Token>)> {
    let mut declarations = Vec::new();
    let mut current: Vec<Token> = Vec::new();
    let mut depth = 0;
    for token in scan(text) {
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        let is_last = depth == 0 && matches!(token.text.as_str(), "}" | ";");
        current.push(token);
        if is_last {
            let whole = std::mem::take(&mut current);
            declarations.extend(declared_name(&whole).map(|name| (name, whole)));
        }
    }
    declarations
}

fn declared_name(tokens: &[Token]) -> Option<Name> {
    let is_keyword = |token: &Token| matches!(token.text.as_str(), "fn" | "struct" | "const" | "var" | "alias");
    let mut after = &tokens[tokens.iter().position(is_keyword)? + 1..];
    if after.first()?.text == "<" {
        after = &after[after.iter().position(|token| token.text == ">")? + 1..];
    }
    Some(after.first()?.text.clone())
}

pub fn scan(text: &str) -> Vec<Token> {
    let mut code: Vec<Token> = Vec::new();
    let mut comments = Vec::new();
    let mut follows_blank_line = false;
    let mut is_joined = false;
    let mut is_on_same_line = false;
    let mut depth = 0;
    for token in tokens(text) {
        match token.kind {
            TokenKind::Space => {
                let breaks = token.text.matches('\n').count();
                is_on_same_line &= breaks == 0;
                follows_blank_line |= breaks > 1;
                // At the top level, a comment with a blank line under it is about the file.
                if breaks > 1 && depth == 0 {
                    comments.clear();
                }
            }
            TokenKind::Comment => match code.last_mut().filter(|_| is_on_same_line) {
                Some(last) => last.comments.extend(comment_lines(token.text)),
                None => comments.extend(comment_lines(token.text)),
            },
            kind => {
                depth += i32::from(token.text == "{") - i32::from(token.text == "}");
                let comments = std::mem::take(&mut comments);
                code.push(Token { text: token.text.into(), kind, comments, follows_blank_line, is_joined });
                follows_blank_line = false;
                is_on_same_line = true;
            }
        }
        is_joined = token.is_code();
    }
    code
}

fn comment_lines(comment: &str) -> Vec<String> {
    match comment.strip_prefix("/*") {
        Some(rest) => {
            let lines = rest.trim_end_matches("*/").lines().map(|line| line.trim().trim_start_matches('*').trim());
            lines.filter(|line| !line.is_empty()).map(str::to_owned).collect()
        }
        None => vec![comment.trim_start_matches('/').trim().to_owned()],
    }
}

#[derive(Default)]
pub struct Cursor {
    tokens: Vec<Token>,
    at: usize,
    /// Those of the tokens passed since they were last taken.
    comments: Vec<String>,
}

impl Cursor {
    pub fn new(tokens: Vec<Token>) -> Cursor {
        Cursor { tokens, at: 0, comments: Vec::new() }
    }

    /// Empty past the end.
    pub fn peek(&self, ahead: usize) -> &str {
        self.tokens.get(self.at + ahead).map_or("", |token| &token.text)
    }

    pub fn is_at(&self, kind: TokenKind) -> bool {
        self.tokens.get(self.at).is_some_and(|token| token.kind == kind)
    }

    pub fn follows_blank_line(&self) -> bool {
        self.tokens.get(self.at).is_some_and(|token| token.follows_blank_line)
    }

    pub fn next(&mut self) -> Result<Name, Unsupported> {
        let token = self.tokens.get_mut(self.at).ok_or_else(|| Unsupported::new("the code ends too soon"))?;
        self.comments.append(&mut token.comments);
        self.at += 1;
        Ok(token.text.clone())
    }

    /// Whether these characters of punctuation come next, with nothing between them.
    pub fn sees(&self, operator: &str) -> bool {
        operator.bytes().enumerate().all(|(ahead, byte)| {
            let token = self.tokens.get(self.at + ahead);
            token.is_some_and(|token| token.text.as_bytes() == [byte] && (ahead == 0 || token.is_joined))
        })
    }

    /// Passes a word or an operator, if it comes next.
    pub fn skip(&mut self, text: &str) -> bool {
        let count = match self.peek(0) == text {
            true => 1,
            false if self.sees(text) => text.len(),
            false => 0,
        };
        for token in &mut self.tokens[self.at..self.at + count] {
            self.comments.append(&mut token.comments);
        }
        self.at += count;
        count > 0
    }

    pub fn expect(&mut self, text: &str) -> Result<(), Unsupported> {
        if self.skip(text) {
            return Ok(());
        }
        Err(Unsupported::new(format!("expected `{text}` before `{} {} {}`", self.peek(0), self.peek(1), self.peek(2))))
    }

    pub fn take_comments(&mut self) -> Vec<String> {
        std::mem::take(&mut self.comments)
    }

    pub fn attributes(&mut self) -> Result<Attributes, Unsupported> {
        let mut attributes = Attributes::default();
        while self.skip("@") {
            let name = self.next()?;
            let mut argument = Name::default();
            if self.skip("(") {
                argument = self.next()?;
                let mut depth = 1 + i32::from(argument == "(");
                while depth > 0 {
                    let text = self.next()?;
                    depth += i32::from(text == "(") - i32::from(text == ")");
                }
            }
            attributes.0.push((name, argument));
        }
        Ok(attributes)
    }
}
