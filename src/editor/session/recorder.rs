//! Records the graph in the viewport as a GIF or as frames, in the background, as `fogwire render` would.

use super::files::file_type::FileType;
use super::prompt::Question;
use super::sources::{InputList, Sources};
use super::state::Session;
use crate::base::{Location, Name, Problem, Problems, refuse_inputs};
use crate::render::{FrameRange, Gpu, Recording, SceneRenderer, View, check_size};
use crate::scene::Camera;
use crate::task::{Task, TaskPool, Wake};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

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

#[derive(Default)]
struct Progress {
    frames_done: AtomicU32,
    is_stopped: AtomicBool,
}

struct Running {
    recording: Recording,
    progress: Arc<Progress>,
}

pub struct Recorder {
    /// Its own, so that a long recording holds up no export.
    pool: TaskPool,
    /// Gives how many frames were written.
    task: Option<Task<Result<u32, Problems>>>,
    running: Option<Running>,
    /// For the next time that the user is asked.
    pub last_plan: Option<RecordPlan>,
}

impl Recorder {
    pub(super) fn new(wake: Wake) -> Recorder {
        Recorder { pool: TaskPool::new("recorder", 1, wake), task: None, running: None, last_plan: None }
    }

    /// How many frames are done, and of how many, while a recording runs.
    pub fn progress(&self) -> Option<(u32, u32)> {
        let Running { recording, progress } = self.running.as_ref()?;
        Some((progress.frames_done.load(Ordering::Relaxed), recording.frames))
    }

    /// It ends with the frame that is being drawn.
    pub fn stop(&self) {
        if let Some(running) = &self.running {
            running.progress.is_stopped.store(true, Ordering::Relaxed);
        }
    }

    fn start(&mut self, job: Job) {
        let progress = Arc::new(Progress::default());
        self.running = Some(Running { recording: job.recording.clone(), progress: progress.clone() });
        let wake = self.pool.wake().clone();
        let goes_on = move |done: u32| {
            progress.frames_done.store(done, Ordering::Relaxed);
            wake();
            !progress.is_stopped.load(Ordering::Relaxed)
        };
        self.task = Some(self.pool.spawn("recording", move || Ok(job.run(goes_on))));
    }
}

/// The process must not end while the driver is drawing.
impl Drop for Recorder {
    fn drop(&mut self) {
        self.stop();
        if let Some(task) = self.task.as_ref().filter(|_| !std::thread::panicking()) {
            task.wait();
        }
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
        match self.recorder.running {
            Some(_) => self.warn("Another recording is still running"),
            None => self.recorder.start(job),
        }
    }

    /// Says how a recording that has ended went.
    pub(super) fn collect_recording(&mut self) {
        let Some(result) = Task::take_result(&mut self.recorder.task) else { return };
        let Some(Running { recording, .. }) = self.recorder.running.take() else { return };
        let outputs = recording.outputs();
        let first = Location::new(&outputs[0]);
        match result.map_err(Problems::from).flatten() {
            Err(problems) => self.report("Recording failed", problems),
            Ok(0) => self.tell("Stopped recording, and wrote nothing"),
            Ok(_) if outputs.len() == 1 => self.tell(format!("Recorded {first}")),
            Ok(written) if written == recording.frames => self.tell(format!("Recorded {written} frames, from {first}")),
            Ok(written) => self.tell(format!("Stopped recording after frame {written}, from {first}")),
        }
    }
}
