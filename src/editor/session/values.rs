//! The values that the viewport shows, and where an edit to one goes: to a key, to a preset, or to the default.

use super::graph_tab::{GraphTab, TabId};
use super::state::Session;
use crate::base::{Name, Value};
use crate::document::{Animation, Param, Preset};
use crate::edit;
use crate::render::{Comparison, Variations};
use crate::scene::Scene;
use rustc_hash::FxHashSet;

/// Where a parameter's shown value comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Default,
    Preset,
    Keys,
}

impl GraphTab {
    /// `None` for the defaults, which is also what shows while a preset's name is undone.
    pub fn shown_preset(&self) -> Option<&Name> {
        self.existing(&self.preset)
    }

    /// The preset on the right of a comparison.
    pub fn compared_preset(&self) -> Option<&Name> {
        self.existing(&self.comparison.as_ref()?.preset)
    }

    /// With one preset or more to compare.
    pub fn is_comparing(&self) -> bool {
        self.comparison.is_some() && !self.graph().presets.is_empty()
    }

    /// Keeps showing a preset under its new name.
    pub fn follow_preset_name(&mut self, from: &Name, to: &Name) {
        let compared = self.comparison.as_mut().map(|comparison| &mut comparison.preset);
        for name in [&mut self.preset].into_iter().chain(compared).flatten().filter(|name| *name == from) {
            name.clone_from(to);
        }
    }

    /// Shows the next preset or the one before. The defaults come between the last and the first.
    pub fn cycle_preset(&mut self, forward: bool) {
        self.preset = self.preset_beside(forward);
    }

    /// Starts by comparing what is shown with the defaults, or the defaults with the first preset.
    pub fn toggle_comparison(&mut self) {
        let preset = if self.shown_preset().is_some() { None } else { self.preset_beside(true) };
        self.comparison = (!self.is_comparing()).then_some(Comparison { preset, divider: 0.5 });
    }

    /// It leaves out the presets that are not drawn, since it is made anew in each frame of a drag.
    pub(super) fn variations(&self, scene: &Scene) -> Variations {
        let of_objects = scene.objects.iter().filter_map(|object| object.preset.as_ref());
        let drawn = FxHashSet::from_iter(of_objects.chain(self.shown_preset()).chain(self.compared_preset()));
        let mut variations = Variations::with_presets(self.graph(), |name| drawn.contains(name));
        variations.shown = self.shown_preset().cloned();
        variations.comparison = self.comparison.clone().filter(|_| self.is_comparing());
        variations
    }

    fn existing<'a>(&self, preset: &'a Option<Name>) -> Option<&'a Name> {
        preset.as_ref().filter(|name| self.graph().presets.contains_key(*name))
    }

    fn preset_beside(&self, forward: bool) -> Option<Name> {
        let presets = &self.graph().presets;
        let count = presets.len() + 1;
        let index = self.preset.as_ref().and_then(|name| presets.get_index_of(name)).unwrap_or(presets.len());
        presets.keys().nth((index + if forward { 1 } else { count - 1 }) % count).cloned()
    }
}

impl Session {
    /// The graph whose presets and keys the viewport follows: the innermost that is a material, not a part of one.
    pub fn shown_tab(&self) -> Option<&GraphTab> {
        let drawn = self.compiler.preview(&self.tabs).map(|preview| &preview.scene.this.project.file);
        self.tabs.ancestry(self.tabs.active_id()?).find(|tab| Some(&tab.file) == drawn).or(self.tabs.root())
    }

    pub fn shown_tab_mut(&mut self) -> Option<&mut GraphTab> {
        let id = self.shown_tab()?.id;
        self.tabs.get_mut(id)
    }

    /// Seconds on the viewport's clock.
    pub fn time(&self) -> f32 {
        self.tabs.root().map_or(0.0, |root| root.clock.time)
    }

    /// Stops the clock at a time.
    pub fn seek(&mut self, time: f32) {
        if let Some(root) = self.tabs.root_mut() {
            root.clock.time = time;
            root.clock.is_playing = false;
        }
    }

    /// The preset that edits to a graph's values go to. A subgraph is drawn with none.
    pub fn edited_preset(&self, id: TabId) -> Option<(&Name, &Preset)> {
        let tab = self.shown_tab().filter(|tab| tab.id == id)?;
        tab.graph().presets.get_key_value(tab.shown_preset()?)
    }

    /// The value that one of a graph's parameters is drawn with now.
    pub fn shown_value(&self, id: TabId, name: &str, param: &Param) -> (Value, Origin) {
        let is_shown = || self.shown_tab().is_some_and(|tab| tab.id == id);
        if let Some(value) = param.value_at(self.time()).filter(|_| is_shown()) {
            return (value, Origin::Keys);
        }
        match self.edited_preset(id).and_then(|(_, preset)| preset.get(name)) {
            Some(own) => (param.preset_value(own).unwrap_or_else(|_| param.value.clone()), Origin::Preset),
            None => (param.value.clone(), Origin::Default),
        }
    }

    /// Makes this the value that the parameter is drawn with now. For one with keys, that stops the clock.
    pub fn set_shown_value(&mut self, id: TabId, name: &str, value: Value) {
        let Some(param) = self.param(id, name) else { return };
        if self.shown_value(id, name, param).1 == Origin::Keys {
            return self.set_key(id, name, value);
        }
        let preset = self.edited_preset(id).map(|(name, _)| name.clone());
        if let Some(tab) = self.tabs.get_mut(id) {
            edit::set_value(&mut tab.document, preset.as_deref(), name, value);
        }
    }

    /// Adds a key with the shown value at the clock's time, or removes the one that is there.
    pub fn toggle_key(&mut self, id: TabId, name: &str) {
        let is_first = self.tabs.get(id).is_some_and(|tab| tab.graph().animated_params().next().is_none());
        // A running clock is at no time that the user chose.
        if is_first && self.tabs.root().is_some_and(|root| root.clock.is_playing) {
            self.seek(0.0);
        }
        let Some(param) = self.param(id, name) else { return };
        match param.animation.key_at(edit::key_time(self.time())) {
            None => self.set_key(id, name, self.shown_value(id, name, param).0),
            Some(index) => {
                if let Some(tab) = self.tabs.get_mut(id) {
                    edit::remove_key(&mut tab.document, name, index);
                }
            }
        }
    }

    /// Gives a parameter the keys of a sweep and plays them, or removes the keys that it has.
    pub fn toggle_sweep(&mut self, id: TabId, name: &str) {
        let Some(param) = self.param(id, name) else { return };
        let starts = !param.is_animated();
        let sweep = if starts { param.sweep(&self.shown_value(id, name, param).0) } else { Animation::default() };
        if let Some(tab) = self.tabs.get_mut(id) {
            edit::update_animation(&mut tab.document, name, |animation| *animation = sweep);
        }
        if let Some(root) = self.tabs.root_mut().filter(|_| starts) {
            root.clock.time = 0.0;
            root.clock.is_playing = true;
        }
    }

    fn set_key(&mut self, id: TabId, name: &str, value: Value) {
        let time = edit::key_time(self.time());
        self.seek(time);
        if let Some(tab) = self.tabs.get_mut(id) {
            edit::set_key(&mut tab.document, name, time, value);
        }
    }

    fn param(&self, id: TabId, name: &str) -> Option<&Param> {
        self.tabs.get(id)?.graph().params.get(name)
    }
}
