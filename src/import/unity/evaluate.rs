//! Evaluates one Unity node's inputs, and the table's expressions for it. Each can lead to the other.

use super::builder::{CASTS, component_index, signature};
use super::converter::Converter;
use super::file::{Slot, color, components, number};
use super::sampling::TextureUse;
use super::table::{Expr, Row, TABLE};
use super::term::{Outcome, Term};
use crate::base::Value;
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
    /// What an input of the current node is given, at the width that Unity takes it at.
    pub fn input(&mut self, slot: &Slot) -> Outcome {
        if let Some(term) = self.wired(slot).cloned() {
            let width = slot.width().or((slot.is_dynamic() && term.width() > 1).then_some(self.width));
            return Ok(width.map_or(term.clone(), |width| self.builder.cast(&term, width)));
        }
        let json = &slot.object.json;
        let binding = format!("unwired_{}", slot.kind().to_lowercase());
        if TABLE.definitions.contains_key(binding.as_str()) {
            return self.apply(&binding, &[], Scope { settings: Some(json), ..Scope::default() });
        }
        let value = components(&json["m_Value"]);
        Ok(match (slot.kind(), slot.width()) {
            ("ColorRGB", _) => Term::numbers(&color(&json["m_Value"], slot.object.setting("m_ColorMode") == 1)[..3]),
            ("ColorRGBA", _) => Term::Value(Value::Color(color(&json["m_Value"], false))),
            ("Texture2DInput" | "CubemapInput" | "Texture3DInput", _) => {
                Term::Value(self.texture(&slot.object, &format!("`{}`", self.node.title())))
            }
            ("GradientInput", _) => self.gradient(&json["m_Value"]),
            ("SamplerState", _) => Term::Default,
            ("DynamicMatrix" | "Matrix2" | "Matrix3" | "Matrix4", _) => {
                super::matrix::constant(&json["m_Value"], slot.kind())
            }
            (_, Some(width)) => Term::numbers(&value[..width.into()]),
            _ if slot.is_dynamic() => {
                let value = &value[..self.width.into()];
                Term::numbers(if value.iter().all(|component| *component == value[0]) { &value[..1] } else { value })
            }
            (kind, _) => return Err(format!("Fogwire has no input like a {kind}")),
        })
    }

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
            Expr::Member(owner, name) => match (component_index(name), &**owner) {
                (Some(component), _) => {
                    self.evaluate(owner, inner).and_then(|owner| self.builder.component(&owner, component))
                }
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
                let index = self.evaluate(selector, inner)?.constant().map_or(-1.0, |components| components[0]);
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
            ("vector_node", _) if args.iter().all(|component| component.constant().is_some()) => {
                let constant = self.builder.vector(&args)?;
                self.builder.node(CASTS[args.len() - 1], &[constant], None)
            }
            ("vector_node", _) => self.builder.node("combine", &args, Some(CASTS[args.len() - 1])),
            ("matrix", _) if args.iter().any(|row| row.width() == 0) => Err("a row is not a vector".into()),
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
                let mask = mask.constant().map_or(0, |components| components[0] as i32);
                Ok(Term::numbers(&[0, 1, 2, 3].map(|bit| (mask >> bit & 1) as f32)))
            }
            ("sampled", [texture, sampler, kind]) => {
                let sampler = if let Term::Sampler(wrap, filter) = *sampler { Some((wrap, filter)) } else { None };
                Ok(self.use_texture(texture, TextureUse { sampler, is_normal_map: kind.constant() == Some(&[1.0]) }))
            }
            ("tiled", [texture, uv]) => match self.tiling_of(texture) {
                Some([tiling, offset]) => self.builder.node("tiling_offset", &[uv.clone(), tiling, offset], None),
                None => Ok(uv.clone()),
            },
            ("tiling", [texture]) => Ok(self.tiling_of(texture).map_or(Term::numbers(&[1.0; 2]), |[tiling, _]| tiling)),
            ("offset", [texture]) => Ok(self.tiling_of(texture).map_or(Term::numbers(&[0.0; 2]), |[_, offset]| offset)),
            ("untiled", [texture]) if self.tiling_of(texture).is_some() => self.builder.node("texture", &args, None),
            ("untiled", [texture]) => Ok(texture.clone()),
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
    number(json).map(Term::float).or_else(|| json.is_object().then(|| Term::numbers(&components(json))))
}
