//! Frame times of exported shaders beside WGSL written by hand, and of a light bake.
//!
//! Each scene keeps only the objects that wear the graph, so that scenery cannot water a difference down.

use crate::measure::{gpu, median, report, rms_difference, side_by_side, time, wanted};
use fogwire::base::Location;
use fogwire::library::HostBinding;
use fogwire::project::Project;
use fogwire::render::{Evaluator, SceneRenderer};
use fogwire::scene::{Material, Scene, bake, scene_of};
use image::Rgba32FImage;
use std::sync::Arc;

const SHARED: &str = concat!(include_str!("../../shaders/host/bindings.wgsl"), include_str!("by_hand/common.wgsl"),);
const TIME: f32 = 1.0;
const ROUNDS: usize = 21;

pub fn run() {
    for (name, graph, by_hand) in [
        ("shader_beam", "lighthouse_beam", include_str!("by_hand/beam.wgsl")),
        ("shader_fog", "vertical_fog", include_str!("by_hand/fog.wgsl")),
        ("shader_particles", "lit_particles", include_str!("by_hand/particles.wgsl")),
    ] {
        if wanted(name) {
            // The fog needs something beneath it before the two pictures can differ.
            let pictures = [None, Some(by_hand)].map(|shader| picture(&mut renderer(graph, shader, |_| true)));
            let difference = rms_difference(&pictures[0], &pictures[1]);
            assert!(difference < 1e-3, "{name}: the two pictures differ by {difference}");
            let times = frame_times([None, Some(by_hand)].map(|shader| bare_renderer(graph, shader)));
            report(name, times, "the same picture from WGSL written by hand", Some(gpu()));
        }
    }
    if wanted("shader_clouds") {
        clouds();
    }
    if wanted("bake_hall") {
        let file = Location::new("builtin:hall");
        let scene = Scene::load(&file).unwrap();
        let ms = median((0..5).map(|_| time(|| bake(&scene, &file, |_| true).unwrap())).collect());
        report("bake_hall", [ms, 2000.0], "the goal of 2 seconds (not a measurement)", None);
    }
}

fn clouds() {
    let by_hand =
        |march| bare_renderer("raymarched_clouds", Some(&[include_str!("by_hand/clouds.wgsl"), march].concat()));
    let mut renderers =
        [bare_renderer("raymarched_clouds", None), by_hand(include_str!("by_hand/clouds_classic.wgsl"))];
    let reference = picture(&mut by_hand(include_str!("by_hand/clouds_converged.wgsl")));
    let [ours, classic] = renderers.each_mut().map(|renderer| rms_difference(&picture(renderer), &reference));
    let baseline = format!(
        "a hand-written march on the classic schedule; RMS error from a converged march {classic:.4}, ours {ours:.4}"
    );
    report("shader_clouds", frame_times(renderers), &baseline, Some(gpu()));
}

/// A shipped graph in its own scene, with no anti-aliasing or screen graphs, and the objects that `keep` accepts.
fn renderer(graph: &str, by_hand: Option<&str>, keep: fn(&Material) -> bool) -> SceneRenderer {
    let project = Project::load(&Location::new(format!("builtin:{graph}"))).unwrap();
    let file = scene_of(&project.graph, &project.file);
    let mut scene = Scene::load(&file).unwrap();
    scene.objects.retain(|object| keep(&object.material));
    scene.post.clear();
    scene.antialias = false;
    let mut renderer = SceneRenderer::new(gpu(), project, Arc::new(scene), file);
    if let Some(text) = by_hand {
        let is_read = |binding: &HostBinding| [SHARED, text].iter().any(|code| code.contains(binding.name()));
        let bindings: String =
            HostBinding::ALL.into_iter().filter(is_read).map(|binding| binding.declaration()).collect();
        renderer.replace_shader(&[SHARED, &bindings, text].concat());
    }
    renderer.finish_loading().unwrap();
    renderer
}

fn bare_renderer(graph: &str, by_hand: Option<&str>) -> SceneRenderer {
    renderer(graph, by_hand, |material| *material == Material::This)
}

fn picture(renderer: &mut SceneRenderer) -> Rgba32FImage {
    renderer.linear_picture(&renderer.view([320, 180], TIME), Evaluator::Compiled).unwrap()
}

fn frame_times(mut renderers: [SceneRenderer; 2]) -> [f64; 2] {
    // A GPU needs a large picture before the shader outweighs the cost of a submission.
    let size = if gpu().is_software() { [960, 540] } else { [3840, 2160] };
    let view = renderers[0].view(size, TIME);
    let [ours, baseline] = renderers.each_mut().map(|renderer| renderer.frame_drawer(&view));
    side_by_side(ROUNDS, || time(&ours), || time(&baseline))
}
