//! Draws Fogwire's Bevy exports off screen, and compares each picture with Fogwire's own.
//!
//! `scripts/bevy-check` writes `src/effects`, and runs `bevy-host FOLDER EFFECT:VARIANT:LEAST_DECIBELS...`. The folder
//! has `EFFECT.json`, a manifest that gives the camera, lights and objects, and `EFFECT.png`, the picture to match.

mod by_hand;
mod catalog;
mod check;
mod fog;
mod skin;
mod stage;
mod timing;

use bevy::app::PluginsState;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use catalog::Effect;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

pub struct Case {
    pub effect: Effect,
    pub variant: String,
    /// In decibels.
    pub least: f64,
    folder: PathBuf,
}

impl Case {
    fn parse(folder: &Path, argument: &str) -> Result<Case> {
        let [name, variant, least] = argument.split(':').collect::<Vec<_>>()[..] else {
            return Err("run scripts/bevy-check".into());
        };
        let effect = catalog::find(name).ok_or_else(|| format!("`{name}` is not in hosts/bevy/src/catalog.rs"))?;
        Ok(Case { effect, variant: variant.into(), least: least.parse()?, folder: folder.into() })
    }

    pub fn file(&self, ending: &str) -> PathBuf {
        self.folder.join(format!("{}.{ending}", self.effect.name))
    }
}

fn main() -> Result<ExitCode> {
    let mut arguments = std::env::args().skip(1);
    let folder = PathBuf::from(arguments.next().ok_or("run scripts/bevy-check")?);
    let cases = arguments.map(|argument| Case::parse(&folder, &argument)).collect::<Result<Vec<_>>>()?;

    let mut app = App::new();
    app.add_plugins(
        DefaultPlugins
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<WinitPlugin>(),
    );
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    for case in &cases {
        (case.effect.add_plugin)(&mut app);
    }
    if cases.iter().any(|case| case.variant.starts_with("time")) {
        app.add_plugins(by_hand::plugin);
    }
    if cases.iter().any(|case| case.variant == "fog") {
        app.add_plugins(fog::plugin);
    }
    while app.plugins_state() == PluginsState::Adding {
        std::thread::yield_now();
    }
    app.finish();
    app.cleanup();

    let mut status = ExitCode::SUCCESS;
    for case in &cases {
        let passed = match case.variant.as_str() {
            "fog" => fog::run(&mut app, case)?,
            "time" | "time_msaa" => timing::run(&mut app, case)?,
            _ => check::run(&mut app, case)?,
        };
        if !passed {
            status = ExitCode::FAILURE;
        }
        stage::clear(app.world_mut());
    }
    Ok(status)
}
