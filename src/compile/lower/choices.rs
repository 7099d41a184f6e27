//! Choices: the Switch node, and a choice that is given to an input with another list.

use super::lowering::{Lowering, Site};
use crate::base::discrete::{MAX_CHOICES, find_choice};
use crate::base::{Name, Problem, Value};
use crate::compile::instruction::{Id, Op};
use crate::library::Type;
use crate::project::param_behind;
use smallvec::smallvec;

impl<'a> Lowering<'a> {
    /// `args` are the choice, and then a value for each of its names.
    pub(super) fn switch(&mut self, site: Site, args: &mut [Id], label: Name) -> Id {
        self.unify(site, args);
        let known = self.builder.instructions.len();
        let value = self.pick(args[0], &args[1..], 0, &label);
        // Only the whole has the node's name.
        for inner in self.builder.instructions.iter_mut().take(value.index()).skip(known) {
            inner.is_named = false;
        }
        value
    }

    /// The value whose number is nearest `index`, counting from `first`. Halving the list keeps the branches shallow.
    fn pick(&mut self, index: Id, values: &[Id], first: usize, label: &Name) -> Id {
        if let [only] = values {
            return *only;
        }
        let half = values.len() / 2;
        let earlier = self.pick(index, &values[..half], first, label);
        let later = self.pick(index, &values[half..], first + half, label);
        let edge = self.builder.number(&Value::Float((first + half) as f32 - 0.5));
        let is_later = self.builder.helper("node_step", &[edge, index], "");
        let ty = Type::with_width(self.builder.width(later));
        self.builder.emit(Op::Branch, smallvec![is_later, later, earlier], ty, || label.clone())
    }

    /// What an input with a list is given, renumbered so that each name means what it does in that list.
    pub(super) fn match_choices(&mut self, site: Site, input: usize, given: Id) -> Id {
        let wanted = &self.signature(site).inputs[input].choices;
        let offered = self.choices_behind(site, input);
        // A longer list has been reported.
        let offered = &offered[..offered.len().min(MAX_CHOICES)];
        let numbers: Vec<usize> =
            offered.iter().enumerate().map(|(own, name)| find_choice(name, wanted).unwrap_or(own)).collect();
        if numbers.iter().copied().eq(0..offered.len()) {
            return given;
        }
        if let Some(stray) = offered.iter().find(|name| find_choice(name, wanted).is_none()) {
            let message = format!("this input has no choice `{stray}`, so it goes by that choice's place in its list");
            self.report(site, Some(input), Problem::warning(message).offer(stray, wanted.iter().map(Name::as_str)));
        }
        let values: Vec<Id> = numbers.iter().map(|number| self.builder.number(&Value::Float(*number as f32))).collect();
        self.pick(given, &values, 0, &self.signature(site).inputs[input].name)
    }

    /// The list of the parameter that an input reads, directly or through nodes that only pass it on.
    fn choices_behind(&self, site: Site, input: usize) -> &'a [Name] {
        let graph = self.graph(site);
        let given =
            graph.node(site.node).inputs.iter().find(|(port, _)| self.signature(site).input(port) == Some(input));
        let param = given.and_then(|(_, given)| graph.graph.params.get(param_behind(graph.graph, given)?));
        param.map_or(&[], |param| &param.choices)
    }
}
