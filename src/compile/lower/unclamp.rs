//! The Unclamp node: what a value was before it was held at 0, which tells a march how far it is from any density.

use super::lowering::Lowering;
use crate::base::Name;
use crate::compile::instruction::{Id, Op};
use crate::library::{Factor, Function, Library, Product, expression_function};

/// How many nodes back the clamp is sought.
const DEEPEST: u32 = 10;

impl Lowering<'_> {
    pub(super) fn unclamp(&mut self, value: Id) -> Id {
        self.unclamped_or_same(value, DEEPEST)
    }

    fn unclamped_or_same(&mut self, value: Id, depth: u32) -> Id {
        self.unclamped(value, depth).unwrap_or(value)
    }

    /// `None` if no clamp is found.
    fn unclamped(&mut self, value: Id, depth: u32) -> Option<Id> {
        if let Some(&known) = self.unclamped.get(&(value, depth)) {
            return known;
        }
        let found = self.without_clamp(value, depth);
        self.unclamped.insert((value, depth), found);
        found
    }

    /// It goes by wires and never by numbers, so that dragging one changes no code.
    fn without_clamp(&mut self, value: Id, depth: u32) -> Option<Id> {
        let depth = depth.checked_sub(1).filter(|_| self.variation(value).varies())?;
        let args = self.builder[value].args.clone();
        if self.builder[value].op == Op::Convert {
            let inner = self.unclamped(args[0], depth)?;
            return Some(self.builder.convert(inner, self.builder.ty(value)));
        }
        let function = self.builder.function_of(value)?.clone();
        if function.is_typed {
            return self.unclamped_text(value, &function, &args, depth);
        }
        let op = function.name.strip_prefix("node_").filter(|_| function.module.is_none())?;
        Some(match op {
            "saturate" | "sqrt" | "clamp" => self.unclamped_or_same(args[0], depth),
            "divide" | "power" => self.unclamped(args[0], depth)?,
            "min" | "max" => {
                let [a, b] = [args[0], args[1]].map(|arg| {
                    // A limit that is the same everywhere says nothing of distance.
                    self.variation(arg).varies().then(|| self.unclamped_or_same(arg, depth))
                });
                self.either_or_both(&function.name, a, b)?
            }
            "multiply" => {
                let [a, b] = [args[0], args[1]].map(|arg| self.unclamped(arg, depth));
                self.either_or_both("node_min", a, b)?
            }
            "add" => {
                let both = [self.unclamped(args[0], depth)?, self.unclamped(args[1], depth)?];
                self.builder.helper("node_max", &both, "")
            }
            "subtract" => {
                let mask = self.unclamped(args[0], depth)?;
                self.builder.helper("unclamped_erosion", &[value, mask], "")
            }
            "one_minus" => {
                let ramp = self.builder.function_of(args[0]).map(|inner| inner.name.clone())?;
                let is_ramp = ["node_saturate", "node_linear_step", "node_smoothstep", "node_smootherstep"];
                let inner = self.unclamped(args[0], 1).filter(|_| is_ramp.contains(&ramp.as_str()))?;
                self.builder.helper("node_one_minus", &[inner], "")
            }
            "linear_step" | "smoothstep" | "smootherstep" => self.builder.helper("node_inverse_mix", &args, ""),
            "step" => self.builder.helper("node_subtract", &[args[1], args[0]], ""),
            _ => {
                let name = format!("unclamped_{op}");
                Library::builtin().helper(&name)?;
                self.builder.helper(&name, &args, "")
            }
        })
    }

    fn either_or_both(&mut self, function: &str, a: Option<Id>, b: Option<Id>) -> Option<Id> {
        match (a, b) {
            (Some(a), Some(b)) => Some(self.builder.helper(function, &[a, b], "")),
            _ => a.or(b),
        }
    }

    /// The same for an Expression node that is a product.
    fn unclamped_text(&mut self, value: Id, function: &Function, args: &[Id], depth: u32) -> Option<Id> {
        let Product { inputs, factors } = Product::of(function)?;
        let inputs = Vec::from_iter(inputs.into_iter().zip(args).map(|(name, arg)| (name, self.builder.width(*arg))));
        let mut least = None;
        for factor in factors {
            let unclamped = match factor {
                Factor::Input(index) => self.unclamped(args[index], depth),
                Factor::Unclamped(code) => expression_function(&code, &inputs)
                    .ok()
                    .map(|function| self.builder.call(&function, 1, 0, args.into(), Name::default)),
            };
            let unclamped = unclamped.map(|factor| self.builder.convert(factor, self.builder.ty(value)));
            least = self.either_or_both("node_min", least, unclamped);
        }
        least
    }
}
