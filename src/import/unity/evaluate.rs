//! Evaluates the table's expressions for one Unity node.

use super::builder::{CASTS, Outcome, Term, lane_index, signature};
use super::convert::Converter;
use super::file::{lanes, number};
use super::properties::TextureUse;
use super::table::{Expr, Row, TABLE};
use serde_json::Value as Json;

/// What an expression can name, beside the slots of the node being converted.
#[derive(Clone, Copy, Default)]
pub struct Scope<'a> {
    pub row: Option<&'a Row>,
    /// Where `$settings` are read: the node, or an unwired slot.
    pub settings: Option<&'a Json>,
    pub params: &'a [(&'a str, Term)],
    /// Whether the value is the node's own result, which stays a node even if it is constant.
    pub is_result: bool,
}

impl Converter<'_> {
    /// Applies one of the table's definitions.
    pub fn apply(&mut self, name: &str, args: &[Term], scope: Scope) -> Outcome {
        let definition = &TABLE.definitions[name];
        assert_eq!(definition.params.len(), args.len(), "the Unity table miscounts the arguments of `{name}`");
        let params: Vec<_> = definition.params.iter().copied().zip(args.iter().cloned()).collect();
        self.evaluate(&definition.body, Scope { params: &params, ..scope })
    }

    pub fn evaluate(&mut self, expr: &Expr, scope: Scope) -> Outcome {
        let inner = Scope { is_result: false, ..scope };
        match expr {
            Expr::Number(number) => Ok(Term::float(*number)),
            Expr::Default => Ok(Term::Default),
            Expr::Text(text) => unreachable!("the Unity table has `{text}` where no text can stand"),
            Expr::Setting(path) => Ok(setting(path, scope).unwrap_or(Term::float(0.0))),
            Expr::Name(name) => {
                if let Some((_, param)) = scope.params.iter().find(|(param, _)| param == name) {
                    Ok(param.clone())
                } else if let Some((_, own)) = scope.row.into_iter().flatten().find(|(own, _)| own == name) {
                    self.evaluate(own, Scope { params: &[], ..inner })
                } else {
                    self.input(self.node.input(name).ok_or_else(|| format!("it has no `{name}` input"))?)
                }
            }
            Expr::OrElse(wanted, fallback) => {
                let is_there = match **wanted {
                    Expr::Setting(path) => setting(path, scope).is_some(),
                    Expr::Name(name) => self.node.input(name).is_some(),
                    _ => true,
                };
                self.evaluate(if is_there { wanted } else { fallback }, scope)
            }
            Expr::Member(owner, name) => match (lane_index(name), &**owner) {
                (Some(lane), _) => self.evaluate(owner, inner).and_then(|owner| self.builder.lane(&owner, lane)),
                (None, Expr::Call(op, args)) => {
                    let args = self.arguments(op, args, inner)?;
                    self.builder.node(op, &args, Some(name))
                }
                _ => unreachable!("the Unity table takes `{name}` of something that is not a node"),
            },
            Expr::Call(name, args) => self.call(name, args, scope),
        }
    }

    fn call(&mut self, name: &str, args: &[Expr], scope: Scope) -> Outcome {
        let inner = Scope { is_result: false, ..scope };
        match (name, args) {
            ("case", [selector, cases @ ..]) => {
                let index = self.evaluate(selector, inner)?.constant().map_or(-1.0, |lanes| lanes[0]);
                let case = cases.get(index as usize).filter(|_| index >= 0.0);
                return self.evaluate(case.ok_or("it has a mode that Fogwire lacks")?, scope);
            }
            ("warn", [Expr::Text(difference), value]) => {
                self.warn_of_node(difference);
                return self.evaluate(value, scope);
            }
            ("unsupported", [Expr::Text(why)]) => return Err((*why).into()),
            _ => {}
        }
        let args = self.arguments(name, args, inner)?;
        match (name, &args[..]) {
            ("vector", _) => self.builder.vector(&args),
            ("vector_node", _) if args.iter().all(|lane| lane.constant().is_some()) => {
                let constant = self.builder.vector(&args)?;
                self.builder.node(CASTS[args.len() - 1], &[constant], None)
            }
            ("vector_node", _) => self.builder.node("combine", &args, Some(CASTS[args.len() - 1])),
            ("matrix", _) => {
                Ok(Term::Matrix(args.iter().map(|row| self.builder.cast(row, args.len() as u8)).collect()))
            }
            ("transpose", [matrix]) => self.builder.transpose(matrix),
            ("determinant", [matrix]) => self.builder.determinant(matrix),
            ("row", [matrix, index]) => self.builder.row(matrix, index),
            ("width", []) => Ok(Term::float(self.width.into())),
            ("fit", [value]) => Ok(self.builder.cast(value, self.width)),
            ("with_zero_w", [value]) => self.builder.with_zero_w(value),
            ("bits", [mask]) => {
                let mask = mask.constant().map_or(0, |lanes| lanes[0] as i32);
                Ok(Term::numbers(&[0, 1, 2, 3].map(|bit| (mask >> bit & 1) as f32)))
            }
            ("sampled", [texture, sampler, kind]) => {
                let sampler = if let Term::Sampler(wrap, filter) = *sampler { Some((wrap, filter)) } else { None };
                Ok(self.use_texture(texture, TextureUse { sampler, is_normal_map: kind.constant() == Some(&[1.0]) }))
            }
            _ if TABLE.definitions.contains_key(name) => self.apply(name, &args, scope),
            _ if scope.is_result && !name.starts_with("flip_") => self.builder.node(name, &args, None),
            _ => self.builder.call(name, &args),
        }
    }

    /// Text names one of the choices of that input.
    fn arguments(&mut self, op: &str, args: &[Expr], scope: Scope) -> Outcome<Vec<Term>> {
        let argument = |(index, arg): (usize, &Expr)| match arg {
            Expr::Text(choice) => {
                let position = signature(op).inputs[index].choices.iter().position(|known| known == choice);
                Ok(Term::float(position.expect("the Unity table names a choice") as f32))
            }
            _ => self.evaluate(arg, scope),
        };
        args.iter().enumerate().map(argument).collect()
    }
}

fn setting(path: &str, scope: Scope) -> Option<Term> {
    let json = path.split('.').try_fold(scope.settings?, |json, field| json.get(field))?;
    number(json).map(Term::float).or_else(|| json.is_object().then(|| Term::numbers(&lanes(json))))
}
