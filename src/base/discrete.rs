//! Toggles, whole numbers and named choices. A shader reads each as a float.

use super::{Name, Problem, Value};

/// The largest whole number up to which a float holds them all.
pub const MAX_INT: i32 = 1 << f32::MANTISSA_DIGITS;

/// The most choices of one parameter or port.
pub const MAX_CHOICES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Discrete {
    Bool,
    Int,
    Choice,
}

impl Discrete {
    /// As the manifest and the list of nodes spell it.
    pub fn name(self) -> &'static str {
        match self {
            Discrete::Bool => "bool",
            Discrete::Int => "int",
            Discrete::Choice => "choice",
        }
    }

    /// The value of this kind that a shader reads as exactly `number`, if there is one.
    pub fn value(self, number: f32, choices: &[Name]) -> Option<Value> {
        let is_whole = number.fract() == 0.0 && number.abs() <= MAX_INT as f32;
        let whole = is_whole.then_some(number as i32)?;
        match self {
            Discrete::Bool => (0..=1).contains(&whole).then_some(Value::Bool(whole == 1)),
            Discrete::Int => Some(Value::Int(whole)),
            Discrete::Choice => choices.get(usize::try_from(whole).ok()?).cloned().map(Value::Choice),
        }
    }
}

impl Value {
    pub fn discrete(&self) -> Option<Discrete> {
        match self {
            Value::Bool(_) => Some(Discrete::Bool),
            Value::Int(_) => Some(Discrete::Int),
            Value::Choice(_) => Some(Discrete::Choice),
            _ => None,
        }
    }

    /// Whether it is a toggle, a whole number or a choice.
    pub fn is_discrete(&self) -> bool {
        self.discrete().is_some()
    }

    /// Whether a shader reads it as one float.
    pub fn is_scalar(&self) -> bool {
        self.is_discrete() || matches!(self, Value::Float(_))
    }

    /// A value of this one's kind from a word or a number, as on the command line. A choice's name comes first.
    pub fn parse_discrete(&self, text: &str, choices: &[Name]) -> Result<Value, Problem> {
        let given = match (self, text.trim().to_ascii_lowercase().as_str()) {
            (Value::Choice(_), _) if find_choice(text, choices).is_some() => Value::Choice(text.into()),
            (_, number) if let Ok(number) = number.parse() => Value::Float(number),
            (Value::Choice(_), _) => Value::Choice(text.into()),
            (Value::Bool(_), "true" | "on" | "yes") => Value::Bool(true),
            (Value::Bool(_), "false" | "off" | "no") => Value::Bool(false),
            _ => return Err(Problem::error(format!("this takes {}, and is given `{text}`", self.noun()))),
        };
        self.fit(&given, choices)
    }

    /// The float that a shader reads: 0 or 1, the number itself, or the index among `choices`.
    pub fn as_number(&self, choices: &[Name]) -> Option<f32> {
        match self {
            Value::Float(number) => Some(*number),
            Value::Bool(is_on) => Some(f32::from(*is_on)),
            Value::Int(number) => Some(*number as f32),
            Value::Choice(name) => find_choice(name, choices).map(|index| index as f32),
            _ => None,
        }
    }

    /// What a shader is given: a float for a toggle, a whole number or one of `choices`, and any other value as it is.
    pub fn for_shader(&self, choices: &[Name]) -> Result<Value, Problem> {
        match (self.as_number(choices), self) {
            (Some(number), _) => Ok(Value::Float(number)),
            (None, Value::Choice(name)) => Err(no_such_choice(name, choices)),
            (None, _) => Ok(self.clone()),
        }
    }

    /// The value of this one's kind that a shader reads as exactly `number`, if it is discrete and there is one.
    pub fn with_number(&self, number: f32, choices: &[Name]) -> Option<Value> {
        self.discrete()?.value(number, choices)
    }

    /// `given` as a value of this one's kind, to stand in for it. `choices` are this one's.
    pub fn fit(&self, given: &Value, choices: &[Name]) -> Result<Value, Problem> {
        if let Some(fault) = given.fault() {
            return Err(Problem::error(fault));
        }
        let plain = match (self, given) {
            (Value::Choice(_), Value::Choice(_)) | (_, Value::Bool(_) | Value::Int(_)) => given.for_shader(choices)?,
            _ => given.clone(),
        };
        let fitted = match plain {
            Value::Float(number) if self.is_discrete() => self.with_number(number, choices),
            _ => self.replaced_by(&plain),
        };
        fitted.ok_or_else(|| {
            let given = match given {
                Value::Float(number) if self.is_discrete() => number.to_string(),
                other => other.noun().to_owned(),
            };
            let problem = Problem::error(format!("this takes {}, and is given {given}", self.noun()));
            match self {
                Value::Choice(_) => problem.with_help(format!("the choices are {}", listed(choices))),
                _ => problem,
            }
        })
    }

    /// What a message calls its kind.
    pub fn noun(&self) -> &'static str {
        match self {
            Value::Bool(_) => "true or false",
            Value::Int(_) => "a whole number",
            Value::Choice(_) => "a choice",
            Value::Float(_) => "a number",
            Value::Vec2(_) | Value::Vec3(_) | Value::Vec4(_) => "a vector",
            Value::Color(_) => "a colour",
            Value::Gradient(_) => "a gradient",
            Value::Curve(_) => "a curve",
            Value::Texture(_) => "a texture",
            Value::Volume(_) => "a volume",
        }
    }
}

/// An exact match, or else one that differs as people's typing does: in letter case, or a space for `_`.
pub fn find_choice(name: &str, choices: &[Name]) -> Option<usize> {
    let exact = choices.iter().position(|choice| choice == name);
    exact.or_else(|| choices.iter().position(|choice| folded(choice) == folded(name)))
}

/// Why these cannot be a list of choices.
pub fn choices_fault(choices: &[Name]) -> Option<String> {
    if !(1..=MAX_CHOICES).contains(&choices.len()) {
        return Some(format!("a list has 1 to {MAX_CHOICES} choices, and this one has {}", choices.len()));
    }
    if choices.iter().any(|choice| choice.trim().is_empty()) {
        return Some("a choice needs a name".into());
    }
    let mut seen = rustc_hash::FxHashSet::default();
    let twice = choices.iter().find(|choice| !seen.insert(folded(choice)))?;
    Some(format!("the choice `{twice}` is given twice: rename or remove one"))
}

fn folded(name: &str) -> String {
    name.trim().to_lowercase().replace('_', " ")
}

fn no_such_choice(name: &str, choices: &[Name]) -> Problem {
    if choices.is_empty() {
        return Problem::error(format!("`{name}` is a choice, and there are none to choose from here"));
    }
    Problem::error(format!("there is no choice `{name}`")).offer(name, choices.iter().map(Name::as_str))
}

fn listed(choices: &[Name]) -> String {
    choices.iter().map(|choice| format!("`{choice}`")).collect::<Vec<_>>().join(", ")
}
