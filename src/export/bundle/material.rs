//! One graph of an export, compiled and with its images; and an object's own values for its parameters.

use super::assets::{AssetName, Assets, ImageId, Owner};
use crate::base::{Filter, Location, Name, OrderedMap, Problem, Problems, Value, Wrap};
use crate::codegen::{HostBinding, ShaderRequirements};
use crate::export::shader::{Compiled, ShaderOptions};
use crate::frame::Queue;
use crate::project::Project;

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
    pub wrap: Wrap,
    pub filter: Filter,
}

/// The values that an object has in place of its graph's defaults.
pub struct Overrides {
    /// By the field of the uniform `params`.
    pub params: OrderedMap<Name, Value>,
    pub images: Vec<BoundImage>,
}

impl BoundImage {
    fn load(
        index: usize,
        file: &Location,
        value: &Value,
        owner: Owner,
        assets: &mut Assets,
    ) -> Result<BoundImage, Problem> {
        let (wrap, filter) = value.sampling();
        Ok(BoundImage { index, id: assets.load_image(owner, file, value)?, wrap, filter })
    }
}

impl BundledMaterial {
    pub(super) fn new(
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
            let slot = &program.slots[image.slot];
            let file = slot.image.as_ref().expect("an image has a file");
            let bound = BoundImage::load(index, file, &slot.value, owner, assets);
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
            if let Some(value) = program.slots[image.slot].overridden(set) {
                let file = scene_file.join(value.path().unwrap_or_default());
                images.push(BoundImage::load(index, &file, &value, owner, assets)?);
            }
        }
        Ok(Overrides { params: params.collect(), images })
    }
}
