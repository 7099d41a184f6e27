//! Bakes a node to a texture, or a volume to a flipbook, in the background.

use super::files::file_type::FileType;
use super::graph_tab::TabId;
use super::prompt::Question;
use super::state::{Event, Session};
use super::stoppable::{Ended, Stoppable};
use crate::bake::{Baked, FlipbookRecipe, Format, Part, Recipe, Subject};
use crate::base::{Location, Name, Problem, Problems};
use crate::document::{Graph, Input, Wire, display_name};
use crate::edit::{Editing, upstream};
use crate::render::Gpu;

use glam::Vec3;
use heck::ToSnakeCase;
use std::path::PathBuf;
use std::sync::Arc;

const NOT_BAKED: &str = "Nothing was baked";
const STILL_BAKING: &str = "Another bake is still running";

/// A graph as it was when the user asked to bake it, whatever they do to it afterwards.
#[derive(Clone)]
pub struct BakeSource {
    tab: TabId,
    /// Without the preset that `subject` starts from.
    graph: Arc<Graph>,
    subject: Subject,
}

/// What a dialog starts from.
pub enum BakeOffer {
    Texture { parts: Vec<Part>, bounds: [Vec3; 2], time: f32 },
    Flipbook(FlipbookRecipe),
}

pub struct BakePlan {
    pub source: BakeSource,
    pub recipe: Recipe,
    /// Whether a Sample node then takes the place of a texture's nodes.
    pub replaces: bool,
}

/// A bake that is under way.
pub struct RunningBake {
    source: BakeSource,
    replaced: Option<Wire>,
}

/// Its progress is from 0 to 1. A bake that is stopped writes nothing.
pub type GraphBaker = Stoppable<RunningBake, Baked>;

impl BakeSource {
    pub fn name(&self) -> String {
        self.subject.project.file.stem().into_owned()
    }

    /// Whether a node, and all that it reads, are in `now` as they were.
    fn is_current(&self, now: &Graph, node: &Name) -> bool {
        let is_same = |(_, input): &(Name, Input)| match input {
            Input::Param(name) => now.params.get(name) == self.graph.params.get(name),
            _ => true,
        };
        upstream(&self.graph, [node.clone()]).iter().all(|id| {
            let then = self.graph.nodes.get(id);
            now.nodes.get(id) == then && then.is_none_or(|node| node.inputs.iter().all(is_same))
        })
    }
}

impl Session {
    /// Finds out what a node depends on, and then has the window ask how to bake it.
    pub fn offer_texture_bake(&mut self, id: TabId, node: Name) {
        let time = self.tabs.root().map_or(0.0, |root| root.clock.time);
        self.offer_bake(id, move |subject| {
            Ok(BakeOffer::Texture { parts: Part::all_of(&subject.project, &node)?, bounds: subject.bounds()?, time })
        });
    }

    /// For the graph in the viewport. `selected` is a node of the graph `id`, which is baked if it holds a volume.
    pub fn offer_flipbook_bake(&mut self, id: TabId, selected: Option<Name>) {
        let Some(root) = self.tabs.root().map(|root| root.id) else { return };
        self.offer_bake(root, move |subject| {
            let node = selected.filter(|node| id == root && FlipbookRecipe::suits(subject, Some(node)));
            FlipbookRecipe::usual(subject, node).map(BakeOffer::Flipbook)
        });
    }

    fn offer_bake(&mut self, id: TabId, offer: impl FnOnce(&Subject) -> Result<BakeOffer, Problems> + Send + 'static) {
        if self.graph_baker.about().is_some() {
            return self.warn(STILL_BAKING);
        }
        let preset = self.tabs.get(id).and_then(|tab| tab.shown_preset().cloned());
        let Some(sources) = self.sources(id) else { return };
        let prepare = move || -> Result<_, Problem> {
            let mut project = sources.project()?;
            let graph = project.graph.clone();
            if let Some(preset) = &preset {
                Arc::make_mut(&mut project.graph).start_from(preset);
            }
            let (scene, scene_file) = sources.scene();
            let subject = Subject { project, scene, scene_file };
            Ok((offer(&subject), BakeSource { tab: id, graph, subject }))
        };
        self.in_background("preparing to bake", NOT_BAKED, prepare, |session, (offer, source)| match offer {
            Ok(offer) => session.events.push(Event::OfferBake(Box::new((source, offer)))),
            Err(problems) => session.report(NOT_BAKED, problems),
        });
    }

    /// Asks where the result is to go, and starts.
    pub fn bake_graph(&mut self, mut plan: BakePlan) {
        let stem = plan.source.name();
        let (title, file_type, name) = match &plan.recipe {
            Recipe::Flipbook(_) => ("Name the six-way graph", FileType::GRAPH, format!("{stem}_six_way")),
            Recipe::Texture(recipe) => {
                let file_type = match recipe.format {
                    Format::Automatic => FileType::BAKED,
                    Format::Bytes => FileType::PICTURE,
                    Format::Floats => FileType::FLOATS,
                };
                (
                    "Save the texture",
                    file_type,
                    format!("{stem}_{}", display_name(&recipe.part.wire.node).to_snake_case()),
                )
            }
        };
        let suggested = self.folder().join(format!("{name}.{}", file_type.extensions[0]));
        self.choose_destination(title, file_type, suggested, move |session, path| {
            if let Recipe::Texture(recipe) = &mut plan.recipe
                && Format::of(&path) == Format::Floats
            {
                recipe.format = Format::Floats;
            }
            let check = move || plan.recipe.check(&plan.source.subject, &path).map(|existing| (plan, path, existing));
            session.in_background("starting to bake", NOT_BAKED, check, |session, (plan, path, existing)| {
                session.ask_and_bake(plan, path, existing)
            });
        });
    }

    /// The chooser has asked about `path` itself.
    fn ask_and_bake(&mut self, plan: BakePlan, path: PathBuf, existing: Vec<PathBuf>) {
        let others: Vec<_> = existing.iter().filter(|it| **it != path).map(|it| it.display().to_string()).collect();
        let start = move |session: &mut Session| session.start_bake(plan, path, existing);
        if others.is_empty() {
            return start(self);
        }
        let question = Question::new("Replace these files?", format!("The bake may write:\n\n{}", others.join("\n")));
        self.ask(question.answer("Replace", start).cancel("Cancel"));
    }

    fn start_bake(
        &mut self,
        BakePlan { source, recipe, replaces }: BakePlan,
        path: PathBuf,
        replaceable: Vec<PathBuf>,
    ) {
        if self.graph_baker.about().is_some() {
            return self.warn(STILL_BAKING);
        }
        let subject = source.subject.clone();
        let replaced = match &recipe {
            Recipe::Texture(recipe) if replaces => Some(recipe.part.wire.clone()),
            _ => None,
        };
        self.graph_baker.start(RunningBake { source, replaced }, move |goes_on| {
            let baked = recipe.bake(&Gpu::new()?, &subject, &path, goes_on)?;
            baked.write(&replaceable)?;
            Ok(baked)
        });
    }

    /// Says how a bake that has ended went. It waits for a gesture to end, so that replacing is an undo step of its own.
    pub(super) fn collect_graph_bake(&mut self) {
        if self.activity.is_mid_gesture || self.activity.is_typing {
            return;
        }
        let Some(Ended { about, result, was_stopped }) = self.graph_baker.take_ended() else { return };
        let RunningBake { source, replaced } = about;
        let baked = match result {
            Ok(baked) => baked,
            Err(_) if was_stopped => return self.tell("Stopped baking, and wrote nothing"),
            Err(problems) => return self.report("Baking failed", problems),
        };
        let Some(file) = baked.files.last().map(|(path, _)| Location::new(path)) else { return };
        let mut warning = baked.warnings.0.first().map(|warning| warning.message.clone());
        match (&baked.image, replaced) {
            (Some(image), Some(wire)) => {
                self.end_step();
                let tab = self.tabs.get_mut(source.tab).filter(|tab| source.is_current(tab.graph(), &wire.node));
                match tab {
                    Some(tab) => {
                        let imports = &mut self.files.imports;
                        let mut editing = Editing { document: &mut tab.document, file: &tab.file, imports };
                        let sample = editing.replace_with_image(&wire, image);
                        self.events.push(Event::Reveal(source.tab, sample));
                        self.end_step();
                    }
                    None => warning = Some("its nodes changed meanwhile, so they stay".into()),
                }
            }
            (Some(_), None) => {}
            (None, _) => {
                let opened = file.clone();
                let question = Question::new("The flipbook is baked", format!("{file} draws it on particles."));
                self.ask(question.answer("Open", move |session: &mut Session| session.open(&opened)).cancel("Not now"));
            }
        }
        match warning {
            Some(warning) => self.warn(format!("Baked {file}, but {warning}")),
            None => self.tell(format!("Baked {file}")),
        }
    }
}
