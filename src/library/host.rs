//! The host's interface: the resources that an engine binds for every graph, and the functions that look into them.
//!
//! The structs of the uniforms are in `shaders/host/bindings.wgsl`, and the functions in `shaders/host/inputs.wgsl`.

use crate::wgsl::Item;

/// What a binding holds, as a bind group layout must know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BindingType {
    Uniform,
    /// Read only.
    Storage,
    Texture(TextureType),
    Sampler,
    ComparisonSampler,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureType {
    Float2d,
    Float3d,
    /// A depth buffer that is read as plain floats, a texel at a time.
    Unfilterable2d,
    UnfilterableMultisampled2d,
    /// A depth buffer that is read by comparison.
    Depth2d,
}

impl TextureType {
    pub fn wgsl(self) -> &'static str {
        match self {
            TextureType::Float2d | TextureType::Unfilterable2d => "texture_2d<f32>",
            TextureType::Float3d => "texture_3d<f32>",
            TextureType::UnfilterableMultisampled2d => "texture_multisampled_2d<f32>",
            TextureType::Depth2d => "texture_depth_2d",
        }
    }
}

/// A variable that the engine supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HostBinding {
    View,
    Lights,
    SceneDepth,
    /// Takes the place of `SceneDepth` for an engine whose depth buffer is multisampled.
    MultisampledSceneDepth,
    SceneColor,
    SceneSampler,
    Bloom,
    Shadow,
    ShadowSampler,
    LightVolume,
    Environment,
    EnvironmentAtlas,
    Object,
}

impl HostBinding {
    /// Changes with the view.
    pub const VIEW_GROUP: u32 = 0;
    /// Changes with the object.
    pub const OBJECT_GROUP: u32 = 1;

    /// One for each place in the two groups, in order. Each group is numbered from 0 without a gap.
    pub const ALL: [HostBinding; 12] = [
        HostBinding::View,
        HostBinding::Lights,
        HostBinding::SceneDepth,
        HostBinding::SceneColor,
        HostBinding::SceneSampler,
        HostBinding::Bloom,
        HostBinding::Shadow,
        HostBinding::ShadowSampler,
        HostBinding::LightVolume,
        HostBinding::Environment,
        HostBinding::EnvironmentAtlas,
        HostBinding::Object,
    ];

    pub fn in_group(group: u32) -> impl Iterator<Item = HostBinding> {
        HostBinding::ALL.into_iter().filter(move |binding| binding.group() == group)
    }

    pub fn group(self) -> u32 {
        if self == HostBinding::Object { HostBinding::OBJECT_GROUP } else { HostBinding::VIEW_GROUP }
    }

    /// Its `@binding`.
    pub fn index(self) -> u32 {
        let index = HostBinding::in_group(self.group()).position(|other| other.name() == self.name());
        index.expect("every variable has a place") as u32
    }

    /// Its variable.
    pub fn name(self) -> &'static str {
        match self {
            HostBinding::View => "view",
            HostBinding::Lights => "lights",
            HostBinding::SceneDepth | HostBinding::MultisampledSceneDepth => "scene_depth_texture",
            HostBinding::SceneColor => "scene_color_texture",
            HostBinding::SceneSampler => "scene_sampler",
            HostBinding::Bloom => "bloom_texture",
            HostBinding::Shadow => "shadow_texture",
            HostBinding::ShadowSampler => "shadow_sampler",
            HostBinding::LightVolume => "light_volume_texture",
            HostBinding::Environment => "environment_light",
            HostBinding::EnvironmentAtlas => "environment_atlas",
            HostBinding::Object => "object",
        }
    }

    pub fn ty(self) -> BindingType {
        match self {
            HostBinding::View | HostBinding::Lights | HostBinding::Environment | HostBinding::Object => {
                BindingType::Uniform
            }
            HostBinding::SceneDepth => BindingType::Texture(TextureType::Unfilterable2d),
            HostBinding::MultisampledSceneDepth => BindingType::Texture(TextureType::UnfilterableMultisampled2d),
            HostBinding::SceneColor | HostBinding::Bloom | HostBinding::EnvironmentAtlas => {
                BindingType::Texture(TextureType::Float2d)
            }
            HostBinding::Shadow => BindingType::Texture(TextureType::Depth2d),
            HostBinding::LightVolume => BindingType::Texture(TextureType::Float3d),
            HostBinding::SceneSampler => BindingType::Sampler,
            HostBinding::ShadowSampler => BindingType::ComparisonSampler,
        }
    }

    pub fn doc(self) -> &'static str {
        match self {
            HostBinding::View => "The camera and the frame.",
            HostBinding::Lights => "The scene's lights.",
            HostBinding::SceneDepth => "The opaque scene's depth buffer, bound as an unfilterable float texture.",
            HostBinding::MultisampledSceneDepth => {
                "The opaque scene's multisampled depth buffer, bound as an unfilterable float texture."
            }
            HostBinding::SceneColor => "The linear picture behind this surface.",
            HostBinding::SceneSampler => "Linear and clamped.",
            HostBinding::Bloom => "The picture's bright parts, blurred.",
            HostBinding::Shadow => "The lights' depth maps, side by side.",
            HostBinding::ShadowSampler => "Linear and clamped, comparing with less-or-equal.",
            HostBinding::LightVolume => "The scene's baked light: X across, Z down, and height through the slices.",
            HostBinding::Environment => "How to read the scene's panorama.",
            HostBinding::EnvironmentAtlas => "The scene's panorama, sharp and blurred, and tables of reflectance.",
            HostBinding::Object => "The object being drawn.",
        }
    }

    /// Its declaration in WGSL.
    pub fn declaration(self) -> String {
        let (space, ty) = match (self, self.ty()) {
            (HostBinding::View, _) => ("<uniform>", "View"),
            (HostBinding::Lights, _) => ("<uniform>", "Lights"),
            (HostBinding::Environment, _) => ("<uniform>", "EnvironmentLight"),
            (HostBinding::Object, _) => ("<uniform>", "Object"),
            (_, BindingType::Texture(texture)) => ("", texture.wgsl()),
            (_, BindingType::ComparisonSampler) => ("", "sampler_comparison"),
            _ => ("", "sampler"),
        };
        format!("@group({}) @binding({}) var{space} {}: {ty};", self.group(), self.index(), self.name())
    }

    /// Its declaration, for the linker.
    pub fn item(self) -> Item {
        Item { doc: vec![(0, self.doc().into())], is_binding: true, ..Item::new(&self.declaration()) }
    }
}

/// A function by which a node looks at a place of its choice in the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostFunction {
    SceneDepth,
    ScenePosition,
    SceneColor,
    Bloom,
    BakedLight,
    Shadow,
    Environment,
    LightCount,
    Light,
    LightShadow,
}

impl HostFunction {
    pub const ALL: [HostFunction; 10] = [
        HostFunction::SceneDepth,
        HostFunction::ScenePosition,
        HostFunction::SceneColor,
        HostFunction::Bloom,
        HostFunction::BakedLight,
        HostFunction::Shadow,
        HostFunction::Environment,
        HostFunction::LightCount,
        HostFunction::Light,
        HostFunction::LightShadow,
    ];

    pub fn name(self) -> &'static str {
        match self {
            HostFunction::SceneDepth => "host_scene_depth",
            HostFunction::ScenePosition => "host_scene_position",
            HostFunction::SceneColor => "host_scene_color",
            HostFunction::Bloom => "host_bloom",
            HostFunction::BakedLight => "host_baked_light",
            HostFunction::Shadow => "host_shadow",
            HostFunction::Environment => "host_environment",
            HostFunction::LightCount => "host_light_count",
            HostFunction::Light => "host_light",
            HostFunction::LightShadow => "host_light_shadow",
        }
    }

    /// Whether it takes a position on the screen, rather than a place or a direction in the world.
    pub fn reads_pixels(self) -> bool {
        matches!(
            self,
            HostFunction::SceneDepth | HostFunction::ScenePosition | HostFunction::SceneColor | HostFunction::Bloom
        )
    }
}
