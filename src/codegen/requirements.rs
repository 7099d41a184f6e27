//! What a graph reads of its surroundings, and so what must be drawn before it.

use super::link::link_callees;
use crate::compile::{Program, Schedule};
use crate::library::{HostBinding, HostFunction};
use crate::wgsl::input_function;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShaderRequirements {
    /// The opaque scene's depth.
    pub depth: bool,
    /// The picture behind it.
    pub color: bool,
    pub bloom: bool,
    pub shadow: bool,
    pub light_volume: bool,
    pub time: bool,
    /// It reads the box around the object.
    pub bounds: bool,
    /// It reads the picture or its depth at pixels other than its own.
    pub other_pixels: bool,
    /// It reads more of the surface or the scene than `uv` and the time.
    pub geometry: bool,
}

impl ShaderRequirements {
    pub fn of(program: &Program) -> ShaderRequirements {
        let own = ShaderRequirements::of_schedules(program, [&program.fragment, &program.vertex]);
        ShaderRequirements { shadow: own.shadow || program.material.lit, ..own }
            .reduced_if(program.material.is_reduced())
    }

    /// A graph that is shaded at a reduced resolution is enlarged by the depth around each pixel.
    pub fn reduced_if(self, is_reduced: bool) -> ShaderRequirements {
        ShaderRequirements { depth: self.depth || is_reduced, other_pixels: self.other_pixels || is_reduced, ..self }
    }

    pub fn of_schedules<'a>(
        program: &Program,
        schedules: impl IntoIterator<Item = &'a Schedule>,
    ) -> ShaderRequirements {
        ShaderRequirements::of_callees(program, program.callees_of(schedules))
    }

    pub fn of_callees(program: &Program, callees: impl IntoIterator<Item = usize>) -> ShaderRequirements {
        let mut linker = link_callees(program, callees);
        let inputs = linker.inputs();
        // The inputs call some of these too, but only for their own pixel.
        let lookups: Vec<_> =
            HostFunction::ALL.into_iter().filter(|function| linker.names().contains(function.name())).collect();
        linker.require_inputs();
        let binds = |binding: HostBinding| linker.names().contains(binding.name());
        let reads = |field: &str| linker.names().contains(&input_function(field));
        let reads_more_than = |fields: &[&str]| inputs.iter().any(|input| !fields.contains(&input.as_str()));
        ShaderRequirements {
            // A screen graph has no surface of its own, and finds the scene's from the depth.
            depth: binds(HostBinding::SceneDepth) || program.is_screen() && reads_more_than(&["scene_color"]),
            color: binds(HostBinding::SceneColor),
            bloom: binds(HostBinding::Bloom),
            shadow: binds(HostBinding::Shadow),
            light_volume: binds(HostBinding::LightVolume),
            time: reads("time"),
            bounds: reads("bounds_min") || reads("bounds_max"),
            other_pixels: lookups.iter().any(|function| function.reads_pixels()),
            geometry: !lookups.is_empty() || reads_more_than(&["uv", "time"]),
        }
    }

    /// Whether it must be drawn after the opaque objects.
    pub fn scene(self) -> bool {
        self.depth || self.color
    }
}

/// The fields of `Inputs` that a program's nodes read.
pub fn inputs_read(program: &Program) -> Vec<crate::base::Name> {
    link_callees(program, program.callees_of([&program.fragment, &program.vertex])).inputs()
}

impl std::ops::BitOr for ShaderRequirements {
    type Output = ShaderRequirements;

    fn bitor(self, other: ShaderRequirements) -> ShaderRequirements {
        ShaderRequirements {
            depth: self.depth | other.depth,
            color: self.color | other.color,
            bloom: self.bloom | other.bloom,
            shadow: self.shadow | other.shadow,
            light_volume: self.light_volume | other.light_volume,
            time: self.time | other.time,
            bounds: self.bounds | other.bounds,
            other_pixels: self.other_pixels | other.other_pixels,
            geometry: self.geometry | other.geometry,
        }
    }
}
