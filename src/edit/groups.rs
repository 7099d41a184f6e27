//! The groups that parameters are shown in. A group exists while a parameter names it.
//!
//! Only moving changes the parameters' order, and with it their offsets in an export's buffer.

use super::params::move_param;
use crate::base::{Problem, in_groups};
use crate::document::{Document, Edit};

/// Puts a parameter in the place, and in the group, of another.
pub fn move_param_to(document: &mut Document, name: &str, target: &str) {
    let params = &document.graph().params;
    let (Some(from), Some(to)) = (params.get_index_of(name), params.get_index_of(target)) else { return };
    let group = params[to].group.clone();
    // From another group it lands before the target, wherever it was listed.
    let lands_before = params[from].group != group && from < to;
    set_group(document, name, &group);
    move_param(document, name, to - usize::from(lands_before));
}

/// An empty name takes it out of its group.
pub fn set_group(document: &mut Document, name: &str, group: &str) {
    let mut params = document.graph().params.clone();
    if let Some(param) = params.get_mut(name) {
        param.group = group.into();
        document.apply(Edit::Params(params));
    }
}

/// Under the name of another group, the two become one.
pub fn rename_group(document: &mut Document, from: &str, to: &str) -> Result<(), Problem> {
    if to.trim().is_empty() {
        return Err(Problem::error("a group needs a name"));
    }
    replace_group(document, from, to.trim());
    Ok(())
}

/// Its parameters stay.
pub fn remove_group(document: &mut Document, group: &str) {
    replace_group(document, group, "");
}

fn replace_group(document: &mut Document, from: &str, to: &str) {
    let mut params = document.graph().params.clone();
    for param in params.values_mut().filter(|param| param.group == from) {
        param.group = to.into();
    }
    document.apply(Edit::Params(params));
}

/// Puts a group in the place of another, and lists the parameters as they are then shown.
pub fn move_group(document: &mut Document, group: &str, target: &str) {
    let mut groups = in_groups(&document.graph().params, |(_, param)| &param.group);
    let (Some(from), Some(to)) = (groups.get_index_of(group), groups.get_index_of(target)) else { return };
    groups.move_index(from, to);
    let params = groups.into_values().flatten().map(|(name, param)| (name.clone(), param.clone())).collect();
    document.apply(Edit::Params(params));
}
