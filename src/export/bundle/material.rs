//! One graph of an export, compiled and with its images; and an object's own values for its parameters.

use super::assets::{AssetName, Assets, ImageId, Owner};
use crate::base::{Location, Name, OrderedMap, Problem, Problems, Sampling, Value};
use crate::codegen::{HostBinding, ShaderRequirements};
use crate::compile::Program;
use crate::export::shader::{Compiled, ShaderOptions};
use crate::frame::Queue;
use crate::project::Project;
use crate::scene::Reading;

pub struct BundledMaterial {
    pub compiled: Compiled,
    pub requirements: ShaderRequirements,
    pub queue: Queue,
    /// `None` for the effect, whose shader each target writes in its own way.
    pub shader_name: Option<AssetName>,
    /// One for each of the shader's images.
    pub images: Vec<BoundImage>,
}

/// What fills the two bindings of one of a shader's images.
#[derive(Clone, Copy)]
pub struct BoundImage {
    /// Among the shader's images.
    pub index: usize,
    pub id: ImageId,
    pub sampling: Sampling,
}

/// The values that an object has in place of its graph's defaults.
pub struct Overrides {
    /// By the field of the uniform `params`.
    pub params: OrderedMap<Name, Value>,
    pub images: Vec<BoundImage>,
}

/// Where a slot's image comes from, and how it is read.
#[derive(PartialEq)]
struct ImageSource {
    file: Location,
    reading: Reading,
    sampling: Sampling,
}

impl ImageSource {
    /// With an object's own values, which are as `scene_file` has them.
    fn new(program: &Program, slot: usize, set: &OrderedMap<Name, Value>, scene_file: &Location) -> ImageSource {
        let value_of = |slot: usize| program.slots[slot].overridden(set).unwrap_or(program.slots[slot].value.clone());
        let value = value_of(slot);
        let slot = &program.slots[slot];
        let file = match slot.overridden(set) {
            Some(own) => scene_file.join(own.path().unwrap_or_default()),
            None => slot.image.clone().expect("an image has a file"),
        };
        let reading = Reading::of(&value, slot.image_use, |slot| value_of(slot).components()[0]);
        ImageSource { file, reading, sampling: value.sampling() }
    }

    fn load(&self, index: usize, owner: Owner, assets: &mut Assets) -> Result<BoundImage, Problem> {
        let id = assets.load_image(owner, &self.file, self.reading)?;
        Ok(BoundImage {
            index,
            id,
            sampling: self.sampling.with_anisotropy_up_to(assets.image(id).image.max_anisotropy()),
        })
    }
}

impl BundledMaterial {
    pub fn new(
        project: &Project,
        options: &ShaderOptions,
        owner: Owner,
        assets: &mut Assets,
    ) -> Result<BundledMaterial, Problems> {
        let compiled = Compiled::new(project, options)?;
        let shader_name = (owner == Owner::Scenery).then(|| assets.new_name(owner, &project.file.stem(), "wgsl"));
        let program = &compiled.program;
        let mut images = Vec::new();
        for (index, image) in compiled.shader.images.iter().enumerate() {
            let source = ImageSource::new(program, image.slot, &OrderedMap::default(), &project.file);
            let bound = source.load(index, owner, assets);
            images.push(bound.map_err(|problem| program.at_slot(problem.seen_from(&project.file), image.slot))?);
        }
        let mut requirements = ShaderRequirements::of(program);
        // A program allows for the depth in most screen graphs, and the finished shader knows whether it is read.
        let is_depth =
            |binding: &HostBinding| matches!(binding, HostBinding::SceneDepth | HostBinding::MultisampledSceneDepth);
        requirements.depth &= compiled.shader.host_bindings.iter().any(is_depth);
        Ok(BundledMaterial { queue: Queue::of(program, requirements), compiled, requirements, shader_name, images })
    }

    /// `set` is as the object has it in `scene_file`.
    pub(super) fn overrides(
        &self,
        set: &OrderedMap<Name, Value>,
        scene_file: &Location,
        owner: Owner,
        assets: &mut Assets,
    ) -> Result<Overrides, Problem> {
        let Compiled { program, shader, .. } = &self.compiled;
        let fields = shader.params.fields.iter();
        let params = fields.filter_map(|field| Some((field.field.clone(), program.slots[field.slot].overridden(set)?)));
        let mut images = Vec::new();
        for (index, image) in shader.images.iter().enumerate() {
            let source = ImageSource::new(program, image.slot, set, scene_file);
            if source != ImageSource::new(program, image.slot, &OrderedMap::default(), scene_file) {
                images.push(source.load(index, owner, assets)?);
            }
        }
        Ok(Overrides { params: params.collect(), images })
    }
}
