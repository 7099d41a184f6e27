//! A derivative needs a pixel's neighbours to take it too, so WGSL refuses one that only some pixels may reach.
//!
//! This finds, for each function, which arguments decide whether a derivative is reached. It errs toward refusing:
//! a variable counts as depending on everything that is ever stored in it.

use super::ir::{any_statement, operands};
use crate::wgsl::validate::{Invalid, Parsed};
use newest_naga::{Block, Expression, Function, Handle, SampleLevel, Span, Statement, TypeInner};
use rustc_hash::FxHashMap;

/// What a value may differ by from pixel to pixel: bit N for argument N, and the top bit for anything else.
type Sources = u128;
const VARYING: Sources = 1 << (Sources::BITS - 1);

const NOT_UNIFORM: &str = "not every pixel reaches this, so it cannot take a derivative or choose a mip level: \
    move it out of the `if`, `&&` or loop, or use `textureSampleLevel`";

/// For each function, by name, the arguments that must be the same for every pixel.
#[derive(Debug, Default)]
pub struct Uniformity(FxHashMap<String, Sources>);

impl Uniformity {
    pub(super) fn of(shader: &Parsed) -> Result<Uniformity, Invalid> {
        let mut summaries = Vec::new();
        let mut uniformity = Uniformity::default();
        let mut expressions = shader.module.functions.iter().flat_map(|(_, function)| function.expressions.iter());
        if !expressions.any(|(_, expression)| takes_derivatives(expression)) {
            return Ok(uniformity);
        }
        // naga puts each function after those that it calls.
        for (_, function) in shader.module.functions.iter() {
            let summary = Analysis::run(shader, function, &summaries)?;
            uniformity.0.insert(function.name.clone().unwrap_or_default(), summary.required);
            summaries.push(summary);
        }
        Ok(uniformity)
    }

    pub fn requires(&self, function: &str, argument: usize) -> bool {
        self.0.get(function).is_some_and(|required| required & source_of(argument) != 0)
    }
}

fn source_of(argument: usize) -> Sources {
    1 << argument.min(Sources::BITS as usize - 1)
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Summary {
    takes_derivatives: bool,
    /// What decides whether they are reached.
    required: Sources,
    result: Sources,
}

/// What decides whether a block is left early, by each way out.
#[derive(Clone, Copy, Default)]
struct Exits {
    by_return: Sources,
    by_break: Sources,
    by_continue: Sources,
}

impl Exits {
    fn all(self) -> Sources {
        self.by_return | self.by_break | self.by_continue
    }

    fn add(&mut self, other: Exits) {
        self.by_return |= other.by_return;
        self.by_break |= other.by_break;
        self.by_continue |= other.by_continue;
    }
}

/// Everything here only gains bits, so walking the function until none changes finds what loops carry round.
#[derive(Clone, PartialEq)]
struct Facts {
    /// By expression. A pointer has the sources of what it points to.
    values: Vec<Sources>,
    /// By local variable.
    variables: Vec<Sources>,
    /// For each loop in the order met, what decides whether it goes round again.
    loops: Vec<Sources>,
    summary: Summary,
}

struct Analysis<'a> {
    shader: &'a Parsed,
    function: &'a Function,
    callees: &'a [Summary],
    facts: Facts,
    loops_met: usize,
}

impl Analysis<'_> {
    fn run(shader: &Parsed, function: &Function, callees: &[Summary]) -> Result<Summary, Invalid> {
        let facts = Facts {
            values: vec![0; function.expressions.len()],
            variables: vec![0; function.local_variables.len()],
            loops: Vec::new(),
            summary: Summary::default(),
        };
        let mut analysis = Analysis { shader, function, callees, facts, loops_met: 0 };
        loop {
            let before = analysis.facts.clone();
            analysis.loops_met = 0;
            analysis.expressions();
            analysis.block(&function.body, 0)?;
            if analysis.facts == before {
                return Ok(before.summary);
            }
        }
    }

    fn value(&self, expression: Handle<Expression>) -> Sources {
        self.facts.values[expression.index()]
    }

    fn expressions(&mut self) {
        for (handle, expression) in self.function.expressions.iter() {
            let own = match *expression {
                Expression::FunctionArgument(index) if !self.is_pointer_argument(index) => source_of(index as usize),
                Expression::FunctionArgument(_) | Expression::GlobalVariable(_) => VARYING,
                Expression::LocalVariable(variable) => self.facts.variables[variable.index()],
                _ if takes_derivatives(expression) => VARYING,
                _ => 0,
            };
            let sources = operands(expression).into_iter().fold(own, |sources, operand| sources | self.value(operand));
            self.facts.values[handle.index()] |= sources;
        }
    }

    fn is_pointer_argument(&self, index: u32) -> bool {
        let ty = self.function.arguments[index as usize].ty;
        matches!(self.shader.module.types[ty].inner, TypeInner::Pointer { .. })
    }

    /// `control` is what decides whether the block is entered.
    fn block(&mut self, block: &Block, control: Sources) -> Result<Exits, Invalid> {
        let mut exits = Exits::default();
        for (statement, span) in block.span_iter() {
            exits.add(self.statement(statement, *span, control | exits.all())?);
        }
        Ok(exits)
    }

    fn statement(&mut self, statement: &Statement, span: Span, control: Sources) -> Result<Exits, Invalid> {
        let mut exits = Exits::default();
        match *statement {
            Statement::Emit(ref range) => {
                for handle in range.clone().filter(|handle| takes_derivatives(&self.function.expressions[*handle])) {
                    self.require(control, self.function.expressions.get_span(handle))?;
                }
            }
            Statement::Block(ref inner) => exits = self.block(inner, control)?,
            Statement::If { condition, ref accept, ref reject } => {
                for side in [accept, reject] {
                    exits.add(self.block(side, control | self.value(condition))?);
                }
            }
            Statement::Switch { selector, ref cases } => {
                for case in cases {
                    exits.add(self.block(&case.body, control | self.value(selector))?);
                }
                exits.by_break = 0;
            }
            Statement::Loop { ref body, ref continuing, .. } => {
                let index = self.loops_met;
                self.loops_met += 1;
                self.facts.loops.resize(self.facts.loops.len().max(self.loops_met), 0);
                let control = control | self.facts.loops[index];
                let inner = self.block(body, control)?;
                self.block(continuing, control)?;
                self.facts.loops[index] |= inner.all();
                // Pixels come together again after a loop, unless some may have returned from it.
                if any_statement(body, &|statement| matches!(statement, Statement::Return { .. })) {
                    exits.by_return = self.facts.loops[index];
                }
            }
            Statement::Break => exits.by_break = control,
            Statement::Continue => exits.by_continue = control,
            Statement::Return { value } => {
                self.facts.summary.result |= control | value.map_or(0, |value| self.value(value));
                exits.by_return = control;
            }
            Statement::Store { pointer, value } => self.store(pointer, control | self.value(value)),
            Statement::Call { function, ref arguments, result } => {
                let callee = self.callees[function.index()];
                if callee.takes_derivatives {
                    self.require(control | self.passed(callee.required, arguments), span)?;
                }
                if let Some(result) = result {
                    self.facts.values[result.index()] |= self.passed(callee.result, arguments);
                }
                // The callee may store anything through a pointer.
                for &argument in arguments {
                    self.store(argument, VARYING);
                }
            }
            _ => {}
        }
        Ok(exits)
    }

    /// A callee's sources in the caller's terms.
    fn passed(&self, sources: Sources, arguments: &[Handle<Expression>]) -> Sources {
        let among = arguments.iter().enumerate().filter(|(index, _)| sources & source_of(*index) != 0);
        among.fold(sources & VARYING, |passed, (_, argument)| passed | self.value(*argument))
    }

    /// Does nothing unless `pointer` leads into a local variable.
    fn store(&mut self, pointer: Handle<Expression>, sources: Sources) {
        match self.function.expressions[pointer] {
            Expression::LocalVariable(variable) => self.facts.variables[variable.index()] |= sources,
            Expression::Access { base, index } => self.store(base, sources | self.value(index)),
            Expression::AccessIndex { base, .. } => self.store(base, sources),
            _ => {}
        }
    }

    fn require(&mut self, sources: Sources, span: Span) -> Result<(), Invalid> {
        self.facts.summary.takes_derivatives = true;
        self.facts.summary.required |= sources;
        if sources & VARYING == 0 { Ok(()) } else { Err(Invalid::new(NOT_UNIFORM, span.to_range())) }
    }
}

fn takes_derivatives(expression: &Expression) -> bool {
    matches!(
        expression,
        Expression::Derivative { .. } | Expression::ImageSample { level: SampleLevel::Auto | SampleLevel::Bias(_), .. }
    )
}
