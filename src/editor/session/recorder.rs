//! Records the graph in the viewport as a GIF or as frames, in the background, as `fogwire render` would.

use super::files::file_type::FileType;
use super::prompt::Question;
use super::sources::{InputList, Sources};
use super::state::Session;
use super::stoppable::{Ended, Stoppable};
use crate::base::{Location, Name, Problem, Problems, refuse_inputs};
use crate::render::{FrameRange, Gpu, Recording, SceneRenderer, View, check_size};
use crate::scene::Camera;
use crate::task::Wake;
use std::path::PathBuf;
use std::sync::Arc;

const NOT_RECORDED: &str = "Nothing was recorded";

#[derive(Clone, Copy, PartialEq)]
pub struct RecordPlan {
    /// Or else a PNG for each frame.
    pub is_gif: bool,
    pub size: [u32; 2],
    pub range: FrameRange,
}

/// The graph as it was when the user asked, whatever they do to it afterwards.
struct Job {
    sources: Sources,
    preset: Option<Name>,
    camera: Camera,
    size: [u32; 2],
    recording: Recording,
}

pub struct Recorder {
    /// It counts frames, and gives how many were written.
    job: Stoppable<Recording, u32>,
    /// For the next time that the user is asked.
    pub last_plan: Option<RecordPlan>,
}

impl Recorder {
    pub(super) fn new(wake: Wake) -> Recorder {
        Recorder { job: Stoppable::new("recording", wake), last_plan: None }
    }

    /// How many frames are done, and of how many, while a recording runs.
    pub fn progress(&self) -> Option<(u32, u32)> {
        Some((self.job.progress()? as u32, self.job.about()?.frames))
    }

    pub fn stop(&self) {
        self.job.stop();
    }
}

impl Job {
    fn run(self, goes_on: impl FnMut(u32) -> bool) -> Result<u32, Problems> {
        let mut project = self.sources.project()?;
        if let Some(preset) = &self.preset {
            Arc::make_mut(&mut project.graph).start_from(preset);
        }
        let (scene, scene_file) = self.sources.scene();
        let mut renderer = SceneRenderer::new(&Gpu::new()?, project, scene, scene_file);
        renderer.finish_loading()?;
        let Job { camera, size, .. } = self;
        self.recording.write(|time| Ok(renderer.picture(&View { camera, size, time })?.into()), goes_on)
    }

    /// Gives the frames' files that exist already. The chooser has asked about a GIF.
    fn check(&self, is_gif: bool) -> Result<Vec<PathBuf>, Problem> {
        check_size(self.size)?;
        let mut outputs = self.recording.outputs();
        refuse_inputs(&outputs, &self.sources.input_files(InputList::All))?;
        outputs.retain(|path| !is_gif && path.symlink_metadata().is_ok());
        Ok(outputs)
    }
}

impl Session {
    /// Asks where the recording is to go, and starts it.
    pub fn record(&mut self, plan: RecordPlan) {
        self.recorder.last_plan = Some(plan);
        let Some(root) = self.tabs.root() else { return };
        let file_type = if plan.is_gif { FileType::GIF } else { FileType::PICTURE };
        let suggested = self.folder().join(format!("{}.{}", root.file.stem(), file_type.extensions[0]));
        let title = if plan.is_gif { "Save the GIF" } else { "Name the frames" };
        self.choose_destination(title, file_type, suggested, move |session, path| {
            match Recording::animation(&path, plan.range) {
                Ok(recording) => session.check_and_record(plan, recording),
                Err(problem) => session.report(NOT_RECORDED, problem),
            }
        });
    }

    fn check_and_record(&mut self, plan: RecordPlan, recording: Recording) {
        let (Some(root), Some(scene)) = (self.tabs.root(), self.scene()) else { return };
        let (id, preset, camera) = (root.id, root.shown_preset().cloned(), scene.camera);
        let Some(sources) = self.sources(id) else { return };
        let job = Job { sources, preset, camera, size: plan.size, recording };
        let check = move || job.check(plan.is_gif).map(|existing| (job, existing));
        self.in_background("starting to record", NOT_RECORDED, check, |session, (job, existing)| {
            let text = match &existing[..] {
                [] => return session.start_recording(job),
                [only] => format!("{} already exists.", only.display()),
                [first, rest @ ..] => format!("{} and {} more already exist.", first.display(), rest.len()),
            };
            let question = Question::new("Replace the frames?", text);
            session
                .ask(question.answer("Replace", |session: &mut Session| session.start_recording(job)).cancel("Cancel"));
        });
    }

    fn start_recording(&mut self, job: Job) {
        match self.recorder.job.about() {
            Some(_) => self.warn("Another recording is still running"),
            None => self.recorder.job.start(job.recording.clone(), |goes_on| job.run(|done| goes_on(done as f32))),
        }
    }

    /// Says how a recording that has ended went.
    pub(super) fn collect_recording(&mut self) {
        let Some(Ended { about: recording, result, .. }) = self.recorder.job.take_ended() else { return };
        let outputs = recording.outputs();
        let first = Location::new(&outputs[0]);
        match result {
            Err(problems) => self.report("Recording failed", problems),
            Ok(0) => self.tell("Stopped recording, and wrote nothing"),
            Ok(_) if outputs.len() == 1 => self.tell(format!("Recorded {first}")),
            Ok(written) if written == recording.frames => self.tell(format!("Recorded {written} frames, from {first}")),
            Ok(written) => self.tell(format!("Stopped recording after frame {written}, from {first}")),
        }
    }
}
