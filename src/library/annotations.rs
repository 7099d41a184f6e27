//! Reads a node from a WGSL function and its doc comment. `docs/writing-nodes.md` gives the format.

use super::cast::Cast;
use super::deferred::DeferredDiscard;
use super::loops::Loops;
use super::signature::{Argument, Body, Function, Port, Primitive, Signature, Type, Unwired};
use crate::base::discrete::find_choice;
use crate::base::{Name, Problem, Value, closest, ron_text};
use crate::wgsl::{CONTINUOUS, Header, Item, Module, split_width};
use heck::ToTitleCase;
use std::sync::Arc;

const TAGS: [&str; 8] = ["@param", "@out", "@channels", "@title", "@alias", "@screen", "@two_sided", CONTINUOUS];

/// The op that a declaration defines. `node_dot_f32` defines none: it is `node_dot` for one width.
pub fn op_of<'a>(name: &'a str, module: &Module) -> Option<&'a str> {
    let (stem, width) = split_width(name);
    let is_overload = width.is_some() && module.items.contains_key(stem);
    name.strip_prefix("node_").filter(|_| !is_overload)
}

pub(super) fn port_type(wgsl: &str) -> Option<Type> {
    Some(match wgsl {
        "T" => Type::Any,
        "f32" => Type::Float,
        "vec2f" | "vec2<f32>" => Type::Vec2,
        "vec3f" | "vec3<f32>" => Type::Vec3,
        "vec4f" | "vec4<f32>" => Type::Vec4,
        "Rgb" => Type::Rgb,
        "Color" => Type::Color,
        "Gradient" => Type::Gradient,
        "Curve" => Type::Curve,
        "Texture" | "texture_2d<f32>" => Type::Texture,
        "Volume" | "texture_3d<f32>" => Type::Volume,
        _ => return None,
    })
}

/// What a user's file knows of one of its functions.
pub struct Owner<'a> {
    pub module: &'a Arc<Module>,
    pub loops: Loops,
    /// The indices of the parameters that must be the same for every pixel.
    pub uniform_arguments: Vec<usize>,
}

/// `item` is in `module`, and has an `owner` if that is a user's. Problems have spans in the item's file.
pub fn signature(
    item: &Item,
    op: &str,
    category: &str,
    module: &Module,
    owner: Option<Owner>,
) -> Result<Signature, Problem> {
    let whole = |message: String| Problem::error(message).at_span(item.start..item.start + 2);
    let header = Header::parse(&item.text).ok_or_else(|| whole("a node must be a function".into()))?;
    let primitive = item.doc.iter().find_map(|(_, line)| line.strip_prefix("@primitive ")).filter(|_| owner.is_none());
    let port = |name: &str, wgsl: &str| {
        let ty = port_type(wgsl).or((wgsl == "Zone" && primitive.is_some()).then_some(Type::Zone));
        ty.map(|ty| Port::new(name, ty)).ok_or_else(|| {
            whole(format!("`{name}` has the type `{wgsl}`, which no port has"))
                .with_help("use f32, vec2f, vec3f, vec4f, T, Rgb, Color, Gradient, Curve, Texture or Volume, or for an input bool, i32 or u32")
        })
    };

    let (mut inputs, mut arguments): (Vec<Port>, _) = (Vec::new(), Vec::new());
    for &(name, wgsl) in &header.fields {
        let texture = inputs.iter().rposition(|port| matches!(port.ty, Type::Texture | Type::Volume));
        arguments.push(match (wgsl, texture) {
            ("Inputs", _) if name == "in" => Argument::Inputs,
            ("Inputs", _) => return Err(whole("the `Inputs` parameter must be named `in`".into())),
            ("sampler", Some(texture)) => Argument::Sampler(texture),
            _ => {
                inputs.push(match Cast::to(wgsl) {
                    Some(cast) => Port { default: cast.zero(), unwired: None, ..Port::new(name, Type::Float) },
                    None => port(name, wgsl)?,
                });
                Argument::Port(inputs.len() - 1)
            }
        });
    }
    let returned = header.returns.and_then(|name| Header::parse(&module.items.get(name)?.text));
    let returned = returned.filter(|_| header.returns.and_then(port_type).is_none());
    let outputs = match (&returned, header.returns) {
        (Some(fields), _) => {
            fields.fields.iter().map(|(name, wgsl)| port(name.trim_end_matches('_'), wgsl)).collect::<Result<_, _>>()?
        }
        (None, Some(wgsl)) => vec![port("out", wgsl)?],
        (None, None) => Vec::new(),
    };

    let loops = owner.as_ref().map(|owner| owner.loops.clone()).unwrap_or_default();
    let mut uniform_inputs = Vec::new();
    for &argument in owner.iter().flat_map(|owner| &owner.uniform_arguments) {
        match arguments[argument] {
            Argument::Port(input) => uniform_inputs.push(input),
            Argument::Sampler(_) => {}
            Argument::Inputs => {
                return Err(whole(
                    "what this reads of `in` decides whether it takes a derivative, which WGSL refuses".into(),
                )
                .with_help("take the derivative first, or use `textureSampleLevel`"));
            }
        }
    }

    let body = match primitive {
        Some(name) => Body::Primitive(parse_primitive(name)),
        None if outputs.is_empty() || !outputs.iter().all(|port| port.ty.is_number()) => {
            return Err(whole("a node must return a number, a vector, or a struct of them".into()));
        }
        None => {
            let mut function = Function {
                name: item.name.clone(),
                module: owner.as_ref().map(|owner| owner.module.clone()),
                arguments,
                inputs: inputs.iter().map(|port| port.ty).collect(),
                outputs: outputs.iter().map(|port| port.ty).collect(),
                fields: returned.iter().flat_map(|returned| &returned.fields).map(|field| field.0.into()).collect(),
                derivatives: item.derivatives,
                jumps: item.jumps,
                varying_inputs: item.varying_inputs,
                discards: item.discards,
                // An iteration takes a test, a step and at least one more.
                operations: item
                    .operations
                    .saturating_add(loops.iterations.saturating_mul(3).try_into().unwrap_or(u32::MAX)),
                texture_reads: item.texture_reads,
                has_open_loops: item.has_open_loops,
                loops,
                uniform_inputs,
                ..Function::default()
            };
            function.deferred = function.discards.then(|| DeferredDiscard::of(&function));
            Body::Function(Arc::new(function))
        }
    };
    let mut signature = Signature {
        op: op.into(),
        title: op.to_title_case(),
        category: category.into(),
        doc: item.summary(),
        aliases: Vec::new(),
        inputs,
        outputs,
        screen_only: false,
        two_sided_input: None,
        body,
    };
    for (start, line) in item.doc.iter().filter(|(_, line)| line.starts_with('@')) {
        if primitive.is_none() || !line.starts_with("@primitive") {
            annotate(&mut signature, line).map_err(|problem| problem.at_span(*start..start + 3))?;
        }
    }
    Ok(signature)
}

fn parse_primitive(name: &str) -> Primitive {
    ron::from_str(name).expect("the library names a primitive")
}

fn annotate(signature: &mut Signature, line: &str) -> Result<(), Problem> {
    let (tag, rest) = first_word(line);
    match tag {
        "@title" => signature.title = rest.into(),
        "@alias" => signature.aliases.extend(rest.split(',').map(|alias| alias.trim().to_owned())),
        "@screen" => signature.screen_only = true,
        "@two_sided" => {
            let port = find(&mut signature.inputs, "normal", "parameter")?;
            if port.ty != Type::Vec3 {
                return Err(Problem::error("`@two_sided` needs the parameter `normal` to be a vec3f"));
            }
            signature.two_sided_input = signature.input("normal");
        }
        // The declaration's `Item` has read this.
        CONTINUOUS => {}
        "@out" => {
            let (name, doc) = first_word(rest);
            if signature.outputs.len() == 1 || signature.has_channels() {
                signature.outputs[0].name = name.into();
            }
            find(&mut signature.outputs, name, "output")?.doc = doc.into();
        }
        "@channels" => {
            if !matches!(&signature.outputs[..], [only] if only.ty.width() == Some(4)) {
                return Err(Problem::error("`@channels` needs a function that returns a Color or a vec4f"));
            }
            signature.outputs.extend(["r", "g", "b", "a"].map(|channel| Port::new(channel, Type::Float)));
        }
        "@param" => {
            let (name, rest) = rest.split_at(rest.find([' ', '\t', '=']).unwrap_or(rest.len()));
            annotate_input(find(&mut signature.inputs, name, "parameter")?, rest.trim_start())?;
        }
        _ => return Err(Problem::error(format!("unknown annotation `{tag}`")).suggest(closest(tag, TAGS))),
    }
    Ok(())
}

fn find<'a>(ports: &'a mut [Port], name: &str, what: &str) -> Result<&'a mut Port, Problem> {
    match ports.iter().position(|port| port.name == name) {
        Some(index) => Ok(&mut ports[index]),
        None => Err(Problem::error(format!("the function has no {what} `{name}`"))
            .suggest(closest(name, ports.iter().map(|port| port.name.as_str())))),
    }
}

/// Reads `[= DEFAULT] [in LOW..HIGH | of A|B|C] [words]`.
fn annotate_input(port: &mut Port, mut rest: &str) -> Result<(), Problem> {
    let mut default = None;
    if let Some(after) = rest.strip_prefix('=') {
        let text;
        (text, rest) = first_word(after.trim_start());
        port.unwired = text.strip_prefix('@').map(Unwired::parse);
        default = port.unwired.is_none().then_some(text);
    }
    let (keyword, after) = first_word(rest);
    let (operand, doc) = first_word(after);
    if let ("in", Some((low, high))) = (keyword, operand.split_once("..")) {
        let range = low.parse::<f32>().ok().zip(high.parse().ok()).filter(|(low, high)| low < high);
        let range = range.filter(|(low, high)| low.is_finite() && high.is_finite());
        port.range = Some(range.ok_or_else(|| Problem::error(format!("`{operand}` is not a range such as 0..1")))?);
        rest = doc;
    } else if keyword == "of" && operand.contains('|') {
        port.choices = operand.split('|').map(Name::new).collect();
        rest = doc;
    }
    port.doc = rest.into();
    let has_list = port.ty == Type::Float && !port.choices.is_empty();
    if has_list {
        port.default = Value::Choice(port.choices[0].clone());
    }
    if let Some(text) = default {
        port.default = parse_default(text, port).ok_or_else(|| {
            let kind = port.default.discrete().map_or(port.ty.name(), |kind| kind.name());
            let problem = Problem::error(format!("`{text}` is not a default for a {kind}"));
            if has_list { problem.offer(text, port.choices.iter().map(Name::as_str)) } else { problem }
        })?;
    }
    Ok(())
}

/// A number is an index even where a choice has that name.
fn parse_default(text: &str, port: &Port) -> Option<Value> {
    let ty = port.ty;
    let discrete = match (text, text.parse::<f32>()) {
        (_, Ok(number)) if !port.choices.is_empty() => port.default.with_number(number, &port.choices),
        _ if let Some(index) = find_choice(text, &port.choices) => Some(Value::Choice(port.choices[index].clone())),
        ("true" | "false", _) => Some(Value::Bool(text == "true")),
        _ => ron_text::parse::<Value>(text).ok().filter(Value::is_discrete),
    };
    match discrete.filter(|_| ty == Type::Float) {
        Some(value) if port.default.is_discrete() => return port.default.fit(&value, &port.choices).ok(),
        Some(value) => return Some(value).filter(|value| value.fault().is_none() && value.as_number(&[]).is_some()),
        None if port.default.is_discrete() && port.choices.is_empty() => {
            return port.default.parse_discrete(text, &[]).ok();
        }
        None => {}
    }
    let components: Result<Vec<f32>, _> =
        text.trim_matches(['(', ')']).split(',').map(|number| number.trim().parse()).collect();
    let value = match components {
        Ok(components) if components.len() == 1 && matches!(ty, Type::Rgb | Type::Color) => {
            Value::Vec3([components[0]; 3])
        }
        Ok(components) => Value::from_components(&components)?,
        Err(_) => ron_text::parse(text).ok()?,
    };
    let value = if ty == Type::Any {
        Some(value).filter(|value| !value.components().is_empty())
    } else {
        ty.zero().replaced_by(&value)
    };
    value.filter(|value| value.fault().is_none())
}

/// Splits at the first space outside brackets.
fn first_word(text: &str) -> (&str, &str) {
    let mut depth = 0;
    let end = text.find(|c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 && c.is_whitespace()
    });
    let (word, rest) = text.split_at(end.unwrap_or(text.len()));
    (word, rest.trim_start())
}
