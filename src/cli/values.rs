//! `--preset` and `--set`, which give a graph's parameters other values.

use crate::base::{Name, Problem, Value};
use crate::document::{Animation, Graph, Param};
use crate::project::Project;
use clap::error::ErrorKind;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct ValueArguments {
    /// Start from this preset of the graph, instead of its defaults
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// Give a parameter another value: numbers with commas between them, true or false, or a choice's name
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<String>,
}

/// One `--set`. What its text means depends on the parameter.
struct Setting<'a> {
    name: &'a str,
    text: &'a str,
}

pub fn number(text: &str) -> Result<f32, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f32| number.is_finite())
        .ok_or_else(|| format!("`{text}` is not a finite number"))
}

fn setting(text: &str) -> Result<String, &'static str> {
    if text.contains('=') { Ok(text.to_owned()) } else { Err("give a name and a value, such as strength=2") }
}

/// Splits `NAME=VALUE` after the longest name that the graph has, since a name may have `=` in it, and so may a choice.
pub fn split_setting<'a>(text: &'a str, graph: &Graph) -> Option<(&'a str, &'a str)> {
    let mut splits = text.rmatch_indices('=').map(|(at, _)| (&text[..at], &text[at + 1..]));
    splits.find(|(name, _)| graph.params.contains_key(*name)).or_else(|| text.split_once('='))
}

impl ValueArguments {
    pub fn has_preset(&self) -> bool {
        self.preset.is_some()
    }

    /// Makes the values the graph's defaults.
    pub fn apply(&self, project: &mut Project) -> Result<(), Problem> {
        if self.preset.is_none() && self.set.is_empty() {
            return Ok(());
        }
        self.apply_to(Arc::make_mut(&mut project.graph)).map_err(|problem| problem.in_file(&project.file))
    }

    fn apply_to(&self, graph: &mut Graph) -> Result<(), Problem> {
        let split = self.set.iter().filter_map(|text| split_setting(text, graph));
        let settings: Vec<_> = split.map(|(name, text)| Setting { name, text }).collect();
        if let Some(typed) = &self.preset {
            let mut values = graph.fitted(&graph.presets[graph.find_preset(typed)?]);
            values.retain(|name, _| settings.iter().all(|setting| *name != setting.name));
            graph.replace_defaults(values);
        }
        settings.iter().try_for_each(|setting| setting.apply(graph))
    }
}

impl Setting<'_> {
    fn apply(&self, graph: &mut Graph) -> Result<(), Problem> {
        let name = self.name;
        let Some(param) = graph.params.get_mut(name) else {
            let problem = Problem::error(format!("--set: the graph has no parameter `{name}`"));
            return Err(problem.offer(name, graph.params.keys().map(Name::as_str)));
        };
        param.value = self.value_for(param)?;
        param.animation = Animation::default();
        Ok(())
    }

    fn value_for(&self, param: &Param) -> Result<Value, Problem> {
        let Setting { name, text } = self;
        if param.value.is_discrete() {
            let named =
                |problem: Problem| Problem { message: format!("--set `{name}`: {}", problem.message), ..problem };
            return param.parse(text).map_err(named);
        }
        let value = numbers(text).unwrap_or_else(|cause| {
            clap::Error::raw(ErrorKind::ValueValidation, format!("--set {name}={text}: {cause}\n")).exit()
        });
        let given = value.components().len();
        let is_rgb = given == 3 && matches!(param.value, Value::Color(_));
        let fits = given == 1 || given == param.value.components().len() || is_rgb;
        param.value.replaced_by(&value).filter(|_| fits).ok_or_else(|| {
            let kind = crate::library::Type::of(&param.value).name();
            let numbers = if given == 1 { "number" } else { "numbers" };
            Problem::error(format!("--set: `{name}` is a {kind}, which {given} {numbers} cannot set"))
        })
    }
}

fn numbers(text: &str) -> Result<Value, String> {
    let components = text.split(',').map(number).collect::<Result<Vec<_>, _>>()?;
    Ok(Value::from_components(&components).ok_or("give one to four numbers")?)
}
