//! The comment at the top of an export: all that an engine must set up to draw it.

use crate::base::{Filter, Sampling, Value, Wrap};
use crate::codegen::bindings::{Binding, Image, MaterialBinding, Resource};
use crate::codegen::blend::{BlendComponent, BlendState};
use crate::codegen::vertex::VertexAttribute;
use crate::compile::{Program, Slot};
use crate::document::{Blend, Cull};
use crate::library::HostBinding;
use crate::wgsl::{comment_text, number_type};

pub fn header(program: &Program, attributes: &[VertexAttribute], bindings: &[Binding], images: &[Image]) -> String {
    let material = program.material;
    let factors = |BlendComponent { src_factor, dst_factor }| format!("{src_factor:?}, {dst_factor:?}");
    let blend = match BlendState::of(material.blend) {
        None => "none (opaque)".into(),
        Some(BlendState { color, alpha }) => {
            let name = format!("{:?}", material.blend).to_lowercase();
            format!("{name} (colour: {}; alpha: {})", factors(color), factors(alpha))
        }
    };
    let reads_scene = bindings.iter().any(|binding| {
        use HostBinding::{MultisampledSceneDepth, SceneColor, SceneDepth};
        matches!(binding.resource, Resource::Host(SceneDepth | MultisampledSceneDepth | SceneColor))
    });
    let mut lines = vec![
        format!(
            "{}: exported by Fogwire. Colours are linear; the world is right-handed with Y up.",
            comment_text(&program.name)
        ),
        String::new(),
        "Entry points  vs_main, fs_main".into(),
    ];
    lines.extend(render_state(program, reads_scene, &blend));
    if material.is_reduced() {
        let share = material.resolution.0;
        lines.push(format!("Resolution    {share} with the manifest's enlarger, or else drawn in full like any other"));
    }
    lines.extend(program.is_screen().then(|| "Vertices      3, with no buffers".into()));
    if !attributes.is_empty() {
        let describe = |attribute: &VertexAttribute| {
            format!("{} {}: {}", attribute.location(), attribute.name(), number_type(attribute.components()))
        };
        lines.push(format!("Attributes    {}", attributes.iter().map(describe).collect::<Vec<_>>().join(", ")));
    }
    lines.push(String::new());
    lines.push(format!("Bindings (group.binding){}", if bindings.is_empty() { ": none" } else { "" }));
    let width = bindings.iter().map(|binding| binding.name.len()).max().unwrap_or(0);
    for Binding { group, index, name, resource, .. } in bindings {
        lines.push(format!("  {group}.{index}  {:width$}  {}", name.as_str(), describe(program, images, *resource)));
    }
    lines.iter().map(|line| format!("// {line}").trim_end().to_owned() + "\n").chain(["\n".into()]).collect()
}

/// How to draw a graph, in a line each for its order, its blend, its culling and its depth.
pub fn render_state(program: &Program, reads_scene: bool, blend: &str) -> [String; 4] {
    let material = program.material;
    let cull = match material.cull {
        Cull::Back if !program.is_screen() => "back faces (front faces are counter-clockwise)",
        Cull::Front if !program.is_screen() => "front faces (they are counter-clockwise)",
        _ if material.draws_back_faces_first() => {
            "two draws for each object: front faces (counter-clockwise) culled, then back faces"
        }
        _ => "none",
    };
    let on = |flag: bool| if flag && !program.is_screen() { "on" } else { "off" };
    let draw = match material.blend {
        _ if program.is_screen() => "over the finished picture and before tone mapping".into(),
        Blend::Opaque if !reads_scene => "with the opaque objects".into(),
        _ => format!("after the opaque objects, back to front, at order {}", material.order),
    };
    [
        format!("Draw          {draw}"),
        format!("Blend         {blend}"),
        format!("Cull          {cull}"),
        format!("Depth         test {}, write {}", on(material.depth_test), on(material.blend == Blend::Opaque)),
    ]
}

fn describe(program: &Program, images: &[Image], resource: Resource) -> String {
    match resource {
        Resource::Host(binding) => binding.doc().into(),
        Resource::Material(MaterialBinding::Params | MaterialBinding::Table(..)) => {
            "The graph's parameters, below.".into()
        }
        Resource::Material(MaterialBinding::Texture(image) | MaterialBinding::Volume(image)) => {
            describe_image(&program.slots[images[image].slot], None)
        }
        Resource::Material(MaterialBinding::Sampler(image)) => {
            describe_sampler(&program.slots[images[image].slot].value)
        }
    }
}

pub fn describe_sampler(image: &Value) -> String {
    let Sampling { wrap, filter, .. } = image.sampling();
    let filter = if filter == Filter::Linear { "Linear" } else { "Nearest" };
    let wrap = match wrap {
        Wrap::Repeat => "repeating",
        Wrap::Clamp => "clamped",
        Wrap::Mirror => "mirrored",
    };
    format!("{filter} and {wrap}.")
}

/// `written` is the exported file that holds it, if that is to be named in place of the graph's own.
pub fn describe_image(Slot { value, image_use, .. }: &Slot, written: Option<&str>) -> String {
    // Only the file's name: its folder is of no use on another machine.
    let file =
        comment_text(written.or(value.path()).unwrap_or_default().rsplit(['/', '\\']).next().unwrap_or_default());
    match value {
        Value::Volume(volume) => {
            format!("{file}, a strip of {} slices, each one layer of a 3D texture.", volume.slices)
        }
        Value::Texture(texture) if texture.srgb && !image_use.is_data => format!("{file}, as sRGB, with mipmaps."),
        _ => format!("{file}, as linear data, with mipmaps."),
    }
}
