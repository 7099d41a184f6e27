//! Plays a model's clips.

use super::Model;
use super::clip::Clip;
use crate::base::Problem;
use crate::scene::geometry::{Geometry, Vertex};
use std::borrow::Cow;

impl Model {
    pub fn clips(&self) -> &[Clip] {
        &self.rig.clips
    }

    pub fn clip_names(&self) -> impl Iterator<Item = &str> {
        self.clips().iter().map(|clip| clip.name.as_str())
    }

    pub fn clip(&self, name: &str) -> Result<&Clip, Problem> {
        self.clips().iter().find(|clip| clip.name == name).ok_or_else(|| {
            let names: Vec<_> = self.clip_names().map(|name| format!("`{name}`")).collect();
            Problem::error(format!("the mesh has no animation `{name}`")).with_help(match names.is_empty() {
                true => "it has none".into(),
                false => format!("it has {}", names.join(", ")),
            })
        })
    }

    /// The vertices at a time of a clip, which repeats. They go with the indices of `geometry`.
    pub fn posed(&self, clip: &Clip, time: f32) -> Vec<Vertex> {
        self.rig.vertices(&self.rig.pose(Some(clip), clip.looped(time)))
    }

    /// Without a clip of that name, it is at rest.
    pub fn geometry_at(&self, animation: Option<&str>, time: f32) -> Cow<'_, Geometry> {
        let Some(Ok(clip)) = animation.map(|name| self.clip(name)) else { return Cow::Borrowed(&self.geometry) };
        Cow::Owned(Geometry { vertices: self.posed(clip, time), indices: self.geometry.indices.clone() })
    }
}
