//! The comment at the top of an export: all that an engine must set up to draw it.

use super::{MaterialBinding, Wgsl};
use crate::base::{Filter, Value, Wrap};
use crate::compile::Program;
use crate::document::{Blend, Cull};
use crate::wgsl::{comment_text, number_type};

pub fn header(program: &Program, shader: &Wgsl) -> String {
    let material = program.material;
    let blend = match material.blend {
        Blend::Opaque => "none (opaque)",
        Blend::Alpha => "alpha (colour: SrcAlpha, OneMinusSrcAlpha; alpha: One, OneMinusSrcAlpha)",
        Blend::Additive => "additive (colour: SrcAlpha, One; alpha: Zero, One)",
    };
    let cull = match material.cull {
        Cull::Back if !program.is_screen() => "back faces (front faces are counter-clockwise)",
        Cull::Front if !program.is_screen() => "front faces (they are counter-clockwise)",
        _ => "none",
    };
    let on = |flag: bool| if flag && !program.is_screen() { "on" } else { "off" };
    let reads_scene = shader
        .host_bindings
        .iter()
        .any(|binding| binding.name.starts_with("scene_") && binding.name.ends_with("_texture"));
    let draw = match material.blend {
        _ if program.is_screen() => "3 vertices, over the finished picture and before tone mapping".into(),
        Blend::Opaque if !reads_scene => "with the opaque objects".into(),
        _ => format!("after the opaque objects, back to front, at order {}", material.order),
    };
    let mut lines = vec![
        format!(
            "{}: exported by Fogwire. Colours are linear; the world is right-handed with Y up.",
            comment_text(&program.name)
        ),
        String::new(),
        "Entry points  vs_main, fs_main".into(),
        format!("Draw          {draw}"),
        format!("Blend         {blend}"),
        format!("Cull          {cull}"),
        format!("Depth         test {}, write {}", on(material.depth_test), on(material.blend == Blend::Opaque)),
    ];
    if !shader.attributes.is_empty() {
        let attributes =
            shader.attributes.iter().map(|at| format!("{} {}: {}", at.location, at.name, number_type(at.width)));
        lines.push(format!("Attributes    {}", attributes.collect::<Vec<_>>().join(", ")));
    }
    let host = shader.host_bindings.iter().map(|host| (host.group, host.binding, host.name.as_str(), host.doc.clone()));
    let own = shader.bindings.iter().zip(0..).map(|(binding, number)| {
        let (name, doc) = describe(program, shader, *binding);
        (2, number, name, doc)
    });
    let bindings: Vec<_> = host.chain(own).collect();
    let width = bindings.iter().map(|binding| binding.2.len()).max().unwrap_or(0);
    lines.extend([
        String::new(),
        format!("Bindings (group.binding){}", if bindings.is_empty() { ": none" } else { "" }),
    ]);
    lines.extend(bindings.iter().map(|(group, number, name, doc)| format!("  {group}.{number}  {name:width$}  {doc}")));
    lines.iter().map(|line| format!("// {line}").trim_end().to_owned() + "\n").chain(["\n".into()]).collect()
}

fn describe<'a>(program: &Program, shader: &'a Wgsl, binding: MaterialBinding) -> (&'a str, String) {
    let (MaterialBinding::Texture(index) | MaterialBinding::Volume(index) | MaterialBinding::Sampler(index)) = binding
    else {
        return ("params", "The graph's parameters, below.".into());
    };
    let image = &shader.images[index];
    let value = &program.slots[image.slot].value;
    // Only the file's name: its folder is of no use on another machine.
    let file = comment_text(value.path().unwrap_or_default().rsplit(['/', '\\']).next().unwrap_or_default());
    match (binding, value) {
        (MaterialBinding::Texture(_), Value::Texture(texture)) => {
            (&image.texture, format!("{file}, as {}, with mipmaps.", if texture.srgb { "sRGB" } else { "linear data" }))
        }
        (MaterialBinding::Volume(_), Value::Volume(volume)) => {
            (&image.texture, format!("{file}, a strip of {} slices, each one layer of a 3D texture.", volume.slices))
        }
        _ => {
            let (wrap, filter) = value.sampling();
            let filter = if filter == Filter::Linear { "Linear" } else { "Nearest" };
            let wrap = match wrap {
                Wrap::Repeat => "repeating",
                Wrap::Clamp => "clamped",
                Wrap::Mirror => "mirrored",
            };
            (&image.sampler, format!("{filter} and {wrap}."))
        }
    }
}
