//! A graph's presets, and the values of its parameters under one.

use super::graph::rename_comments;
use super::params::set_param;
use crate::base::{Name, Problem, Value, unique_name};
use crate::document::{Document, Edit, Graph, MAX_PRESETS, Param, Preset, Presets, Rename};

/// Gives the new preset's name, which has a number after `stem` if that is taken. It comes after `after`, or last.
pub fn add_preset(document: &mut Document, stem: &str, values: Preset, after: Option<&str>) -> Result<Name, Problem> {
    let presets = &document.graph().presets;
    if presets.len() >= MAX_PRESETS {
        return Err(Problem::error(format!("a graph can have {MAX_PRESETS} presets")));
    }
    let name = Name::from(unique_name(stem, " ", |name| presets.contains_key(name)));
    let index = after.and_then(|after| presets.get_index_of(after)).map_or(presets.len(), |index| index + 1);
    update_presets(document, |presets| _ = presets.shift_insert(index, name.clone(), values));
    Ok(name)
}

pub fn rename_preset(document: &mut Document, from: &str, to: &str) -> Result<Name, Problem> {
    let to = to.trim();
    let presets = &document.graph().presets;
    if to.is_empty() {
        return Err(Problem::error("a preset needs a name"));
    }
    if to != from && presets.contains_key(to) {
        return Err(Problem::error(format!("there is already a preset `{to}`")));
    }
    let index = presets.get_index_of(from).ok_or_else(|| Problem::error(format!("there is no preset `{from}`")))?;
    update_presets(document, |presets| _ = presets.replace_index(index, to.into()));
    rename_comments(document, &["presets"], from, to);
    document.note_rename(Rename::Preset { from: from.into(), to: to.into() });
    Ok(to.into())
}

pub fn remove_preset(document: &mut Document, name: &str) {
    update_presets(document, |presets| _ = presets.shift_remove(name));
}

/// Gives the preset `to`, or with none the defaults, all the values under `from`. No other preset's look changes.
pub fn copy_values(document: &mut Document, from: Option<&str>, to: Option<&str>) {
    let graph = document.graph();
    let values = graph.values_under(from);
    if let Some(to) = to {
        return update_preset(document, to, |preset| *preset = values);
    }
    let mut changed = Graph { params: graph.params.clone(), presets: graph.presets.clone(), ..Graph::default() };
    changed.replace_defaults(values);
    document.apply(Edit::Params(changed.params));
    document.apply(Edit::Presets(changed.presets));
}

/// Sets a parameter's value in a preset, or with none its default.
pub fn set_value(document: &mut Document, preset: Option<&str>, name: &str, value: Value) {
    let Some(mut param) = document.graph().params.get(name).cloned() else { return };
    match preset {
        Some(preset) => {
            // A gradient has one blend under every preset.
            if let (Value::Gradient(own), Value::Gradient(given)) = (&mut param.value, &value) {
                own.blend = given.blend;
            }
            update_preset(document, preset, |preset| _ = preset.insert(name.into(), value));
        }
        None => param.value = value,
    }
    share_blend(document, name, &param);
    set_param(document, name, param);
}

/// Takes a value out of a preset, which then follows the default.
pub fn revert_value(document: &mut Document, preset: &str, name: &str) {
    update_preset(document, preset, |preset| _ = preset.shift_remove(name));
}

fn share_blend(document: &mut Document, name: &str, param: &Param) {
    let Value::Gradient(own) = &param.value else { return };
    update_each_preset(document, |preset| {
        if let Some(Value::Gradient(gradient)) = preset.get_mut(name) {
            gradient.blend = own.blend;
        }
    });
}

fn update_preset(document: &mut Document, name: &str, change: impl FnOnce(&mut Preset)) {
    update_presets(document, |presets| _ = presets.get_mut(name).map(change));
}

pub(super) fn update_each_preset(document: &mut Document, change: impl FnMut(&mut Preset)) {
    update_presets(document, |presets| presets.values_mut().for_each(change));
}

fn update_presets(document: &mut Document, change: impl FnOnce(&mut Presets)) {
    let mut presets = document.graph().presets.clone();
    change(&mut presets);
    document.apply(Edit::Presets(presets));
}
