//! Times an export against its port by hand, frame by frame in turn.

use crate::catalog::{Kind, add_material};
use crate::check::{compare, read_picture, report, run_frames};
use crate::stage::{self, Stage};
use crate::{Case, by_hand};
use bevy::prelude::*;
use bevy::render::render_resource::PollType;
use bevy::render::renderer::RenderDevice;
use std::time::Instant;

/// Each object is drawn this many times, so that its shader outweighs the rest of the frame.
const LAYERS: usize = 24;
const ROUNDS: usize = 40;

/// In milliseconds.
#[derive(Clone, Copy)]
pub struct Cost {
    wall: f64,
    /// On threads other than this one, which is where a software adapter draws. It is 0 outside Linux.
    pub workers: f64,
}

/// Tells whether both sides draw Fogwire's picture.
pub fn run(app: &mut App, case: &Case) -> Result<bool> {
    let Kind::Surface { add_material: exported, .. } = case.effect.kind else { return Err("no surface".into()) };
    let by_hand = match case.effect.name {
        "lighthouse_beam" => add_material::<by_hand::Beam>,
        "vertical_fog" => add_material::<by_hand::Fog>,
        name => return Err(format!("`{name}` has no port by hand").into()),
    };
    let expected = read_picture(case, "png")?;
    let stage = stage::build(app.world_mut(), case, expected.size())?;
    let mut passed = true;
    let mut sides = vec![Vec::new()];
    for add_material in [exported, by_hand] {
        let mut objects = copies(app.world_mut(), &stage, add_material);
        show(app, &[stage.objects.clone(), sides.concat()].concat(), Visibility::Hidden);
        run_frames(app, 8)?;
        passed &= report(case, compare(app, case, &stage, &expected)?);
        objects.extend((1..LAYERS).flat_map(|_| copies(app.world_mut(), &stage, add_material)));
        sides.push(objects);
    }

    let mut costs = [const { Vec::new() }; 3];
    for _ in 0..ROUNDS {
        for (objects, costs) in sides.iter().zip(&mut costs) {
            show(app, &sides.concat(), Visibility::Hidden);
            show(app, objects, Visibility::Visible);
            costs.push(frame(app)?);
        }
    }
    for (clock, read) in [("wall", (|cost| cost.wall) as fn(&Cost) -> f64), ("workers' CPU", |cost| cost.workers)] {
        let [empty, exported, by_hand] = costs.each_ref().map(|costs| Vec::from_iter(costs.iter().map(read)));
        let empty = median(empty.into_iter());
        // Frames of one round share whatever else the machine was doing.
        let ratio =
            median(exported.iter().zip(&by_hand).map(|(exported, by_hand)| (exported - empty) / (by_hand - empty)));
        let [exported, by_hand] = [exported, by_hand].map(|times| median(times.into_iter()) - empty);
        println!("       {clock}: exported {exported:.1} ms, by hand {by_hand:.1} ms, ratio {ratio:.3}");
    }
    Ok(passed)
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The effect's objects again, with another material.
fn copies(world: &mut World, stage: &Stage, add_material: fn(&mut EntityWorldMut)) -> Vec<Entity> {
    let copy = |object: &Entity| {
        let copy = world.entity_mut(*object).clone_and_spawn_with_opt_in(|parts| {
            parts.allow::<(stage::Staged, Mesh3d, Transform)>();
        });
        add_material(world.entity_mut(copy).insert(Visibility::Visible));
        copy
    };
    stage.objects.iter().map(copy).collect()
}

fn show(app: &mut App, objects: &[Entity], visibility: Visibility) {
    for object in objects {
        app.world_mut().entity_mut(*object).insert(visibility);
    }
}

pub fn frame(app: &mut App) -> Result<Cost> {
    let (start, before) = (Instant::now(), workers_time());
    run_frames(app, 1)?;
    app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
    Ok(Cost { wall: start.elapsed().as_secs_f64() * 1e3, workers: workers_time() - before })
}

fn workers_time() -> f64 {
    let threads = std::fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let workers = threads.filter(|thread| thread.file_name() != std::process::id().to_string().as_str());
    let statistics = workers.filter_map(|thread| std::fs::read_to_string(thread.path().join("schedstat")).ok());
    statistics.filter_map(|line| line.split(' ').next()?.parse::<f64>().ok()).sum::<f64>() / 1e6
}
