//! Reads `nodes.table`, whose opening comment gives its syntax. The table is part of the binary, so a fault is a bug.

use rustc_hash::FxHashMap;
use std::sync::LazyLock;

#[derive(Debug)]
pub enum Expr {
    Number(f32),
    Text(&'static str),
    /// `_`: the input keeps its default.
    Default,
    /// A path into the node's saved fields, with dots between its parts.
    Setting(&'static str),
    /// An input slot, another name of the row, or a parameter of a definition.
    Name(&'static str),
    Call(&'static str, Vec<Expr>),
    Member(Box<Expr>, &'static str),
    /// A slot or a setting, and what stands in where a version lacks it.
    OrElse(Box<Expr>, Box<Expr>),
}

/// A node's outputs and intermediate values by name. The one output of most nodes has the name `Out`.
pub type Row = Vec<(&'static str, Expr)>;

pub struct Definition {
    pub params: Vec<&'static str>,
    pub body: Expr,
}

#[derive(Default)]
pub struct Table {
    pub rows: FxHashMap<&'static str, Row>,
    pub definitions: FxHashMap<&'static str, Definition>,
}

pub static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let lines = include_str!("nodes.table").lines().filter(|line| !line.trim_start().starts_with('#'));
    let mut parser = Parser { tokens: lines.flat_map(tokens).collect(), at: 0 };
    let mut table = Table::default();
    while parser.at < parser.tokens.len() {
        let name = parser.next();
        if parser.eat("(") {
            let params = parser.list(Parser::next);
            parser.expect("=");
            table.definitions.insert(name, Definition { params, body: parser.sum() });
        } else {
            parser.expect(":");
            table.rows.insert(name, parser.row());
        }
        parser.expect(";");
    }
    table
});

fn tokens(mut line: &'static str) -> impl Iterator<Item = &'static str> {
    std::iter::from_fn(move || {
        line = line.trim_start();
        let first = line.chars().next()?;
        let takes_dots = first == '$' || first.is_ascii_digit();
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '$' || c == '.' && takes_dots;
        let length = match first {
            '"' => line[1..].find('"')? + 2,
            _ => line.find(|c| !is_word(c)).unwrap_or(line.len()).max(1),
        };
        let (token, rest) = line.split_at(length);
        line = rest;
        Some(token)
    })
}

struct Parser {
    tokens: Vec<&'static str>,
    at: usize,
}

impl Parser {
    fn next(&mut self) -> &'static str {
        self.at += 1;
        self.tokens[self.at - 1]
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.tokens[self.at] == token;
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, token: &str) {
        assert!(self.eat(token), "the Unity table lacks `{token}` after {:?}", &self.tokens[self.at - 4..self.at]);
    }

    /// The items up to a closing bracket.
    fn list<T>(&mut self, item: impl Fn(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        while !self.eat(")") {
            items.push(item(self));
            self.eat(",");
        }
        items
    }

    fn row(&mut self) -> Row {
        let mut row = Row::new();
        while row.is_empty() || self.eat(",") {
            let name = if self.tokens[self.at + 1] == "=" { self.next() } else { "Out" };
            self.eat("=");
            row.push((name, self.sum()));
        }
        row
    }

    fn sum(&mut self) -> Expr {
        self.chain([("+", "add"), ("-", "subtract")], |parser| {
            parser.chain([("*", "multiply"), ("/", "divide")], Self::factor)
        })
    }

    fn chain(&mut self, operators: [(&str, &'static str); 2], operand: fn(&mut Self) -> Expr) -> Expr {
        let mut left = operand(self);
        while let Some((_, op)) = operators.into_iter().find(|(symbol, _)| self.eat(symbol)) {
            left = Expr::Call(op, vec![left, operand(self)]);
        }
        left
    }

    fn factor(&mut self) -> Expr {
        let token = self.next();
        let mut expr = match token.as_bytes()[0] {
            b'-' => return Expr::Call("negate", vec![self.factor()]),
            b'(' => match self.list(Self::sum) {
                mut components if components.len() == 1 => components.remove(0),
                components => Expr::Call("vector", components),
            },
            b'0'..=b'9' => Expr::Number(token.parse().expect("the Unity table has a number")),
            b'"' => Expr::Text(token.trim_matches('"')),
            b'$' => Expr::Setting(&token[1..]),
            b'_' => Expr::Default,
            _ if self.eat("(") => Expr::Call(token, self.list(Self::sum)),
            _ => Expr::Name(token),
        };
        while self.eat(".") {
            expr = Expr::Member(Box::new(expr), self.next());
        }
        if self.eat("?") { Expr::OrElse(Box::new(expr), Box::new(self.factor())) } else { expr }
    }
}
