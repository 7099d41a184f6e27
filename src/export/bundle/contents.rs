//! Gathers a bundle: compiles each graph of the scene, and reads what they and the objects use.

use super::assets::{Asset, Assets, ImageId, MeshId, Owner};
use super::enlarger::EnlargingShader;
use super::environment::BundledEnvironment;
use super::material::{BundledMaterial, Overrides};
use super::pass_shader::PassShader;
use super::post::post_shader;
use crate::base::{Location, Name, OrderedMap, Problem, Problems};
use crate::codegen::{HostBinding, ShaderRequirements, user_of};
use crate::export::exporter::{Output, OutputFile, Request};
use crate::export::shader::{Compiled, ShaderOptions, load_own_scene};
use crate::frame::{Drawable, Drawables, Pass};
use crate::library::HostFunction;
use crate::project::Project;
use crate::scene::validate::{LoadedPart, Part, validate};
use crate::scene::{
    Light, MaterialAssignment, Meshes, Model, OwnValues, Scene, ShadowMap, bake, box_corners, transformed_box,
};

#[derive(Clone, Copy)]
pub struct BundleOptions {
    /// Also the objects and screen graphs that do not use the effect, and the shader for bloom and tone mapping.
    pub with_scenery: bool,
    pub multisampled: bool,
    /// Bake the scene's light volume if a graph reads it. A target that has no binding for it says so itself.
    pub with_bake: bool,
    /// The shaders read the scene's panorama. An engine that lights them itself has an environment of its own.
    pub with_environment: bool,
}

pub struct Bundle {
    pub scene: Scene,
    /// The effect, then the scene's other graphs.
    pub materials: Vec<BundledMaterial>,
    pub objects: Vec<BundledObject>,
    /// Indices into `materials`, in the order that they run.
    pub screen_graphs: Vec<usize>,
    /// Their indices are into `objects` and `screen_graphs`.
    pub passes: Vec<Pass>,
    pub shadow_map: Option<ShadowMap>,
    pub light_volume: Option<ImageId>,
    /// `None` if nothing in the export reads it.
    pub environment: Option<BundledEnvironment>,
    pub post_shader: Option<PassShader>,
    /// `None` if every graph is shaded in full.
    pub enlarger: Option<EnlargingShader>,
    pub assets: Assets,
    warnings: Problems,
}

/// One slot of an object, or the overlay on one.
pub struct BundledObject {
    /// Among the scene's objects.
    pub index: usize,
    /// Among its model's slots.
    pub slot: Option<usize>,
    /// Among the bundle's materials.
    pub material: usize,
    pub mesh: MeshId,
    /// The preset that it names, if its graph has that. Its values are among the `overrides`.
    pub preset: Option<Name>,
    pub overrides: Overrides,
    pub casts_shadow: bool,
}

/// An object, or with no mesh a screen graph, on its way into a bundle.
struct Member<'a> {
    assignment: MaterialAssignment<'a>,
    part: Part<'a>,
    owner: Owner,
    mesh: Option<MeshId>,
    model: Option<&'a Model>,
}

/// By the graph's file, which is `None` for the effect.
type Materials = OrderedMap<Option<Location>, BundledMaterial>;

impl Bundle {
    pub fn new(request: &Request, options: BundleOptions) -> Result<Bundle, Problems> {
        let (scene, scene_file) = match request.scene {
            Some((scene, file)) => (scene.clone(), file.clone()),
            None => load_own_scene(request.project)?,
        };
        let options =
            BundleOptions { with_environment: options.with_environment && scene.environment.is_some(), ..options };
        let mut assets = Assets::default();
        let models = load_models(request.project, &scene, &scene_file, options)?;
        let members = members(request.project, &scene, &scene_file, &models, options, &mut assets);
        let materials = materials(request.project, &members, options, &mut assets)?;

        let mut objects = Vec::new();
        let mut screen_graphs = Vec::new();
        let mut drawables = Drawables::default();
        for Member { assignment, part, owner, mesh, model } in &members {
            let (index, _, material) = materials.get_full(&assignment.graph).expect("every graph has been compiled");
            let drawable = Drawable {
                material: material.compiled.program.material,
                requirements: material.requirements,
                queue: material.queue,
                uses_this: assignment.graph.is_none(),
                may_cast_shadow: assignment.may_cast_shadow(),
            };
            if let Some(mesh) = *mesh {
                let slot_material = model.zip(assignment.slot).map(|(model, slot)| &model.slots[slot].material);
                let presets = &material.compiled.program.presets;
                let preset = assignment.object.and_then(|object| presets.get_key_value(object.preset.as_ref()?));
                let graph_file = assignment.graph.as_ref().unwrap_or(&request.project.file);
                let own = OwnValues {
                    preset: preset.map(|(_, values)| (values, graph_file)),
                    material: slot_material,
                    ..OwnValues::new(&assignment.set, &scene_file)
                };
                let overrides = material.overrides(own, *owner, &mut assets);
                let field = if assignment.set.is_empty() { "mesh" } else { "set" };
                let overrides = overrides.map_err(|problem| part.blame(&problem, field))?;
                let casts_shadow = drawable.casts_shadow();
                let preset = preset.map(|(name, _)| name.clone());
                objects.push(BundledObject {
                    index: assignment.index,
                    slot: assignment.slot,
                    material: index,
                    mesh,
                    preset,
                    overrides,
                    casts_shadow,
                });
                drawables.objects.push(drawable);
            } else {
                screen_graphs.push(index);
                drawables.screen_graphs.push(drawable);
            }
        }

        let mut requirements =
            materials.values().fold(ShaderRequirements::default(), |all, material| all | material.requirements);
        requirements.light_volume &= options.with_bake;
        let parts = members.iter().map(|Member { assignment, part, model, .. }| LoadedPart {
            part: *part,
            field: &assignment.field,
            set: &assignment.set,
            uses_this: assignment.graph.is_none(),
            program: Ok(&materials[&assignment.graph].compiled.program),
            model: model.map(Ok),
        });
        let mut problems = materials[0].compiled.warnings.clone();
        problems.0.extend(validate(&scene, &scene_file, parts, requirements));
        let warnings = problems.into_result()?;

        let shadow_map = if requirements.shadow { shadow_map(&scene, &objects, &assets) } else { None };
        drawables.has_shadow_map = shadow_map.is_some();
        let mut light_volume = None;
        if requirements.light_volume {
            let image = bake(&scene, &scene_file, |_| true)?.to_image();
            light_volume = Some(assets.add_image(Owner::Effect, "light_volume", image, true));
        }
        let mut environment = None;
        if let Some(settings) = scene.environment.as_ref().filter(|_| options.with_environment) {
            let mut shaders = materials.values().map(|material| &material.compiled.shader);
            let is_read = shaders.any(|shader| shader.host_bindings.contains(&HostBinding::Environment));
            environment = BundledEnvironment::new(settings, &scene_file, options.with_scenery, is_read, &mut assets)?;
        }
        drawables.has_background = environment.as_ref().is_some_and(|environment| environment.background.is_some());
        let materials: Vec<_> = materials.into_values().collect();
        Ok(Bundle {
            enlarger: EnlargingShader::new(&materials, options.multisampled, &mut assets),
            materials,
            passes: drawables.passes(),
            post_shader: options.with_scenery.then(|| post_shader(&mut assets)),
            scene,
            objects,
            screen_graphs,
            shadow_map,
            light_volume,
            environment,
            assets,
            warnings,
        })
    }

    /// The graph being exported.
    pub fn effect(&self) -> &BundledMaterial {
        &self.materials[0]
    }

    /// Every file but the effect's own shader, each with its path in an export named after `stem`.
    pub fn files(&self, stem: &str) -> Vec<(String, Asset<'_>)> {
        let mut files: Vec<_> = self.assets.files(stem).collect();
        for material in &self.materials {
            if let Some(name) = &material.shader_name {
                files.push((name.path(stem), Asset::Shader(&material.compiled.shader.text)));
            }
        }
        let enlarger = self.enlarger.as_ref().map(|enlarger| &enlarger.shader);
        let passes = self.post_shader.iter().chain(enlarger).chain(self.background_shader());
        files.extend(passes.map(|shader| (shader.name.path(stem), Asset::Shader(&shader.text))));
        files
    }

    pub fn background_shader(&self) -> Option<&PassShader> {
        self.environment.as_ref()?.background.as_ref()
    }

    /// Warns if the effect lights a volume with more spots' shadows than an engine's export has maps for.
    pub fn limit_spot_shadows(&mut self, most: usize, engine: &str) {
        let program = &self.effect().compiled.program;
        let spots = self.scene.lights.iter().filter(|light| matches!(light, Light::Spot { shadow: true, .. })).count();
        if spots > most
            && let Some(node) = user_of(program, &[&program.fragment, &program.vertex], HostFunction::Light.name())
        {
            let message =
                format!("the scene has {spots} spots with shadows, and in {engine} this reads those of {most}");
            let problem = Problem::warning(message).with_help("the others light it as if nothing were in the way");
            self.warnings.0.push(problem.at_node(node));
        }
    }

    /// A target's files, with the bundle's warnings.
    pub fn into_output(self, files: Vec<OutputFile>) -> Output {
        Output { files, timings: self.effect().compiled.timings, warnings: self.warnings }
    }
}

/// Those of the objects to export.
fn load_models(
    project: &Project,
    scene: &Scene,
    scene_file: &Location,
    options: BundleOptions,
) -> Result<Meshes, Problem> {
    let mut models = Meshes::default();
    let domain = project.graph.settings.material.domain;
    for assignment in scene.assign_materials(scene_file, domain, &project.file, |_| None) {
        if let Some(object) = assignment.object.filter(|_| options.with_scenery || assignment.graph.is_none()) {
            let part = Part { scene_file, is_object: true, index: assignment.index };
            models.get(&object.mesh, scene_file).map_err(|problem| part.blame(problem, "mesh"))?;
        }
    }
    Ok(models)
}

/// The slots and screen graphs to export, with their meshes.
fn members<'a>(
    project: &Project,
    scene: &'a Scene,
    scene_file: &'a Location,
    models: &'a Meshes,
    options: BundleOptions,
    assets: &mut Assets,
) -> Vec<Member<'a>> {
    let mut members = Vec::new();
    let domain = project.graph.settings.material.domain;
    let model_of = |index: usize| models.known(&scene.objects[index].mesh)?.ok();
    for assignment in scene.assign_materials(scene_file, domain, &project.file, model_of) {
        let owner = if assignment.graph.is_none() { Owner::Effect } else { Owner::Scenery };
        if owner == Owner::Scenery && !options.with_scenery {
            continue;
        }
        let part = Part { scene_file, is_object: assignment.object.is_some(), index: assignment.index };
        let model = assignment.object.and_then(|_| model_of(assignment.index));
        let mesh = match (assignment.object, model, assignment.slot) {
            (Some(object), Some(model), Some(slot)) => {
                Some(assets.add_mesh(owner, object, model, slot, scene.camera.eye))
            }
            _ => None,
        };
        members.push(Member { assignment, part, owner, mesh, model });
    }
    members
}

/// The effect comes first, so that an image that it shares with the scenery lies beside it.
fn materials(
    effect: &Project,
    members: &[Member],
    options: BundleOptions,
    assets: &mut Assets,
) -> Result<Materials, Problems> {
    let mut compile = |graph: &Option<Location>, project: &Project, owner| {
        let mut meshes =
            members.iter().filter(|member| member.assignment.graph == *graph).filter_map(|member| member.mesh);
        let faces_camera = Some(meshes.any(|mesh| assets.mesh(mesh).faces_camera));
        let shader = ShaderOptions { function: false, multisampled: options.multisampled, faces_camera };
        let compiled = Compiled::with_environment(project, &shader, options.with_environment)?;
        let mut material = BundledMaterial::new(project, compiled, owner, assets)?;
        if owner == Owner::Effect {
            material.load_presets(&project.file, assets)?;
        }
        Ok::<_, Problems>(material)
    };
    let mut materials = Materials::default();
    materials.insert(None, compile(&None, effect, Owner::Effect)?);
    for Member { assignment, part, .. } in members {
        if let Some(file) = &assignment.graph
            && !materials.contains_key(&assignment.graph)
        {
            let project = effect.sibling(file).map_err(|problem| part.blame_material(&problem, &assignment.field))?;
            materials.insert(assignment.graph.clone(), compile(&assignment.graph, &project, Owner::Scenery)?);
        }
    }
    Ok(materials)
}

/// Fitted to the scene's own camera, at time 0.
fn shadow_map(scene: &Scene, objects: &[BundledObject], assets: &Assets) -> Option<ShadowMap> {
    let corners = objects.iter().filter(|object| object.casts_shadow).flat_map(|object| {
        let mesh = assets.mesh(object.mesh);
        let [low, high] = transformed_box(scene.objects[object.index].world_from_local(0.0), mesh.min, mesh.max);
        box_corners(low, high)
    });
    scene.shadow_map(&Vec::from_iter(corners), &scene.camera, 0.0)
}
