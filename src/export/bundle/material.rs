//! One graph of an export, compiled and with its images; and the values that an object or a preset has for its parameters.

use super::assets::{AssetName, Assets, ImageId, Owner};
use crate::base::{Location, Name, OrderedMap, Problem, Problems, Sampling, Value};
use crate::codegen::{HostBinding, ShaderRequirements};
use crate::compile::Program;
use crate::export::shader::Compiled;
use crate::frame::Queue;
use crate::project::Project;
use crate::scene::{ImageSource, OwnValues};
use crate::wgsl::{Namer, snake_case};
use heck::ToSnakeCase;

pub struct BundledMaterial {
    pub compiled: Compiled,
    pub requirements: ShaderRequirements,
    pub queue: Queue,
    /// `None` for the effect, whose shader each target writes in its own way.
    pub shader_name: Option<AssetName>,
    /// One for each of the shader's images.
    pub images: Vec<BoundImage>,
    /// Only the effect's are exported.
    pub presets: Vec<BundledPreset>,
}

pub struct BundledPreset {
    pub name: Name,
    /// In snake case. No other preset has it.
    pub identifier: Name,
    pub overrides: Overrides,
}

/// What fills the two bindings of one of a shader's images.
#[derive(Clone, Copy, PartialEq)]
pub struct BoundImage {
    /// Among the shader's images.
    pub index: usize,
    pub id: ImageId,
    pub sampling: Sampling,
}

/// The values that an object or a preset has in place of its graph's defaults.
#[derive(PartialEq)]
pub struct Overrides {
    /// By the field of the uniform `params`.
    pub params: OrderedMap<Name, Value>,
    pub images: Vec<BoundImage>,
}

/// For the image in one of a program's slots.
fn image_source(program: &Program, slot: usize, own: OwnValues) -> ImageSource {
    let number_in = |slot: usize| {
        let slot = &program.slots[slot];
        own.value(slot).as_ref().unwrap_or(&slot.value).components()[0]
    };
    own.image(program, slot, number_in).expect("an image has a file")
}

impl BoundImage {
    fn load(source: &ImageSource, index: usize, owner: Owner, assets: &mut Assets) -> Result<BoundImage, Problem> {
        let id = assets.load_image(owner, &source.file, source.reading)?;
        let sampling = source.sampling.with_anisotropy_up_to(assets.image(id).image.max_anisotropy());
        Ok(BoundImage { index, id, sampling })
    }
}

impl BundledMaterial {
    pub fn new(
        project: &Project,
        compiled: Compiled,
        owner: Owner,
        assets: &mut Assets,
    ) -> Result<BundledMaterial, Problems> {
        let shader_name = (owner == Owner::Scenery).then(|| assets.new_name(owner, &project.file.stem(), "wgsl"));
        let program = &compiled.program;
        let no_values = OrderedMap::default();
        let none = OwnValues::new(&no_values, &project.file);
        let mut images = Vec::new();
        for (index, image) in compiled.shader.images.iter().enumerate() {
            let bound = BoundImage::load(&image_source(program, image.slot, none), index, owner, assets);
            images.push(bound.map_err(|problem| program.at_slot(problem.seen_from(&project.file), image.slot))?);
        }
        let mut requirements = ShaderRequirements::of(program);
        // A program allows for the depth in most screen graphs, and the finished shader knows whether it is read.
        let is_depth =
            |binding: &HostBinding| matches!(binding, HostBinding::SceneDepth | HostBinding::MultisampledSceneDepth);
        requirements.depth &= compiled.shader.host_bindings.iter().any(is_depth);
        let queue = Queue::of(program, requirements);
        Ok(BundledMaterial { queue, compiled, requirements, shader_name, images, presets: Vec::new() })
    }

    /// `file` is the graph's.
    pub(super) fn load_presets(&mut self, file: &Location, assets: &mut Assets) -> Result<(), Problem> {
        let mut namer = Namer::default();
        for (name, preset) in &self.compiled.program.presets {
            let overrides = self.overrides(OwnValues::new(preset, file), Owner::Effect, assets);
            let overrides = overrides.map_err(|problem| problem.seen_from(file).at(["presets", name]))?;
            // Rust warns of a name with two underscores in a row.
            let identifier = namer.name(&snake_case(name).to_snake_case());
            self.presets.push(BundledPreset { name: name.clone(), identifier, overrides });
        }
        Ok(())
    }

    /// What is given in place of a parameter's default, unless that is an image.
    pub fn own_value<'a>(&self, overrides: &'a Overrides, slot: usize) -> Option<&'a Value> {
        let field = self.compiled.shader.params.fields.iter().find(|field| field.slot == slot)?;
        overrides.params.get(&field.field)
    }

    pub(super) fn overrides(&self, own: OwnValues, owner: Owner, assets: &mut Assets) -> Result<Overrides, Problem> {
        let Compiled { program, shader, .. } = &self.compiled;
        let fields = shader.params.fields.iter();
        let params = fields.filter_map(|field| Some((field.field.clone(), own.value(&program.slots[field.slot])?)));
        let no_values = OrderedMap::default();
        let none = OwnValues::new(&no_values, own.set_file);
        let mut images = Vec::new();
        for (index, image) in shader.images.iter().enumerate() {
            let source = image_source(program, image.slot, own);
            if source != image_source(program, image.slot, none) {
                images.push(BoundImage::load(&source, index, owner, assets)?);
            }
        }
        Ok(Overrides { params: params.collect(), images })
    }
}
