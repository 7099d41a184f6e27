//! What a graph reads of its surroundings, and so what must be drawn before it.

use super::wgsl::link_callees;
use crate::compile::{Program, Schedule};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShaderRequirements {
    pub depth: bool,
    pub color: bool,
    pub bloom: bool,
    pub shadow: bool,
    pub light_volume: bool,
    pub time: bool,
    /// It reads the picture or its depth at pixels other than its own.
    pub other_pixels: bool,
    /// It reads more of the surface or the scene than `uv` and the time.
    pub geometry: bool,
}

impl ShaderRequirements {
    pub fn of(program: &Program) -> ShaderRequirements {
        let needs = ShaderRequirements::of_schedules(program, [&program.fragment, &program.vertex]);
        ShaderRequirements { shadow: needs.shadow || program.material.lit, ..needs }
    }

    pub fn of_schedules<'a>(
        program: &Program,
        schedules: impl IntoIterator<Item = &'a Schedule>,
    ) -> ShaderRequirements {
        ShaderRequirements::of_callees(program, program.callees_of(schedules))
    }

    pub fn of_callees(program: &Program, callees: impl IntoIterator<Item = usize>) -> ShaderRequirements {
        let mut linker = link_callees(program, callees);
        let fields = linker.fields("in");
        let other_pixels = linker.names().iter().any(|name| name.starts_with("host_scene") || name == "host_bloom");
        let looks_up = linker.names().iter().any(|name| name.starts_with("host_"));
        linker.require_inputs();
        let reads = |name: &str| linker.names().contains(name);
        ShaderRequirements {
            depth: reads("scene_depth_texture")
                || program.is_screen() && fields.iter().any(|field| field != "scene_color"),
            color: reads("scene_color_texture"),
            bloom: reads("bloom_texture"),
            shadow: reads("shadow_texture"),
            light_volume: reads("light_volume_texture"),
            time: reads("input_time"),
            other_pixels,
            geometry: looks_up || fields.iter().any(|field| !matches!(field.as_str(), "uv" | "time")),
        }
    }

    /// Whether it must be drawn after the opaque objects.
    pub fn scene(self) -> bool {
        self.depth || self.color
    }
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
            other_pixels: self.other_pixels | other.other_pixels,
            geometry: self.geometry | other.geometry,
        }
    }
}
