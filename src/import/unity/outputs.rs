//! What a graph ends in: a master node, a stack of blocks or a subgraph's output.

use super::builder::signature;
use super::converter::Converter;
use super::evaluate::Scope;
use super::file::{Node, Slot, components, text};
use super::names::unique;
use super::render_state::{BlendMode, RenderState};
use super::term::{Outcome, Term};
use crate::base::Name;
use crate::document::Domain;

/// A block, or an input of a master node.
struct Block<'a> {
    /// Its name in the newer layout, with `Vertex` in front for that stage.
    name: String,
    slot: &'a Slot,
}

fn block_name(node: &Node, slot: &Slot) -> String {
    let descriptor = text(&node.object.json["m_SerializedDescriptor"]);
    let name = match descriptor.split_once('.') {
        Some(("VertexDescription", name)) => return format!("Vertex{name}"),
        Some((_, name)) => name.to_owned(),
        None => text(&slot.object.json["m_ShaderOutputName"]).replace(' ', ""),
    };
    match (name.as_str(), slot.object.number("m_Space").map(|space| space as i32)) {
        ("Albedo" | "Color" | "SpriteColor", _) => "BaseColor".into(),
        ("Position", _) => "VertexPosition".into(),
        ("Normal", Some(0)) => "NormalOS".into(),
        ("Normal", Some(2)) => "NormalWS".into(),
        ("Normal", _) => "NormalTS".into(),
        _ => name,
    }
}

impl<'a> Converter<'a> {
    /// Builds the `output` or `result` node, and gives its index.
    pub fn convert_outputs(&mut self) -> Outcome<usize> {
        let file = self.file;
        let of_kind = |is_wanted: fn(&str) -> bool| {
            (0..file.nodes.len()).filter(move |&index| is_wanted(file.nodes[index].kind()))
        };
        if let Some(index) = of_kind(|kind| kind == "SubGraphOutput").next() {
            self.enter(index);
            self.interface.dependence = self.dependence_of_ends(&[index]);
            return Ok(self.result());
        }
        let is_active = |index: &usize| file.graph["m_ActiveOutputNodeGuidSerialized"] == file.nodes[*index].object.id;
        let masters = || of_kind(|kind| kind.ends_with("Master"));
        let ends = match masters().find(is_active).or_else(|| masters().next()) {
            Some(master) => vec![master],
            None => of_kind(|kind| kind == "Block").collect(),
        };
        self.enter(*ends.first().ok_or("the graph has no master node, blocks or subgraph output")?);
        let nodes = || ends.iter().map(|&index| &file.nodes[index]);
        let blocks =
            nodes().flat_map(|node| node.inputs.iter().map(|slot| Block { name: block_name(node, slot), slot }));
        let objects = if file.is_old { std::slice::from_ref(&file.nodes[ends[0]].object) } else { &file.target };
        let state = RenderState { objects, overrides: self.material };
        self.graph.settings.material = state.material();
        self.choose_scene(&state, &ends);
        self.warn_of_preset_states(&state);
        let blocks: Vec<Block> = blocks.collect();
        self.warn_of_state(&state, &blocks);
        let ports = &signature("output").inputs;
        let mut inputs = Vec::new();
        let surface = self.surface(&state, &blocks).map_err(|why| format!("the graph's output is damaged: {why}"))?;
        for (name, term) in surface {
            let port = ports.iter().find(|port| port.name == name).expect("the output has this input");
            let term = self.builder.fitted(&term, port.ty)?;
            // A threshold of 0 still clips a negative alpha.
            let is_default = term == Term::Value(port.default.clone()) && name != "alpha_clip";
            if term != Term::Default && !is_default {
                inputs.push((port.name.clone(), term));
            }
        }
        Ok(self.builder.push("output", inputs, String::new()))
    }

    fn result(&mut self) -> usize {
        let mut inputs: Vec<(Name, Term)> = Vec::new();
        for slot in &self.node.inputs {
            let name = unique(&slot.name(), |name| inputs.iter().any(|(taken, _)| taken.eq_ignore_ascii_case(name)));
            match self.input(slot).ok().and_then(|term| Some((term.ty()?, term))) {
                Some((ty, term)) => {
                    self.interface.outputs.insert(slot.id, (name.clone(), ty));
                    inputs.push((name, term));
                }
                None => {
                    self.warn(format!("the output `{name}` is unsupported: a subgraph cannot give a {}", slot.kind()))
                }
            }
        }
        self.builder.push("result", inputs, String::new())
    }

    /// The inputs of `output`.
    fn surface(&mut self, state: &RenderState, blocks: &[Block<'a>]) -> Outcome<Vec<(&'static str, Term)>> {
        let find = |name: &str| blocks.iter().find(|block| block.name == name).map(|block| block.slot);
        let wired = |name: &str| find(name).filter(|slot| slot.source.is_some());
        let material = self.graph.settings.material;
        let mode = state.blend_mode();
        let mut color = self.block(find("BaseColor"), Term::numbers(&[0.5; 3]))?;
        // An older sprite's one input is its colour and its alpha.
        let own_alpha = if color.width() == 4 { self.builder.component(&color, 3)? } else { Term::float(1.0) };
        let mut alpha = self.block(find("Alpha"), own_alpha)?;
        if state.is_sprite_or_canvas() && !state.is_on("m_DisableTint") {
            color = self.define("tinted_color", &[color])?;
            alpha = self.define("tinted_alpha", &[alpha])?;
        }
        let mut inputs = Vec::new();
        if material.lit {
            for (block, port) in [("Metallic", "metallic"), ("Emission", "emission"), ("Occlusion", "occlusion")] {
                inputs.push((port, self.block(find(block), Term::Default)?));
            }
            let smoothness = self.block(find("Smoothness"), Term::float(0.5))?;
            inputs.push(("roughness", self.builder.call("one_minus", &[smoothness])?));
            inputs.push(("normal", self.normal(state, &wired)?));
        } else if let Some(slot) = find("Emission").filter(|_| state.has_class("HDUnlit")) {
            let terms = [color, self.input(slot)?];
            color = self.builder.call("add", &terms)?;
        }
        // Until Preserve Specular Lighting became a setting, Premultiply meant that: alpha dims only the base colour.
        if mode == BlendMode::Premultiply && material.lit && state.get("m_BlendModePreserveSpecular").is_none() {
            color = self.define("premultiplied", &[color, alpha.clone()])?;
        }
        let threshold = find("AlphaClipThreshold").filter(|slot| self.clips(state, slot));
        let threshold = self.block(threshold, Term::Default)?;
        let never_clips = threshold == Term::Default
            || threshold.constant().zip(alpha.constant()).is_some_and(|(threshold, alpha)| threshold <= alpha);
        if !never_clips {
            inputs.push(("alpha_clip", threshold));
        }
        // An opaque surface that does not clip ignores its alpha, in Unity as here.
        if mode != BlendMode::Opaque || !never_clips {
            inputs.push(("alpha", alpha));
        } else {
            self.roots.extend(alpha.node());
        }
        if let Some(slot) = wired("VertexPosition").filter(|_| material.domain == Domain::Surface) {
            let position = self.input(slot)?;
            inputs.push(("offset", self.define("vertex_offset", &[position])?));
        }
        inputs.insert(0, ("color", color));
        Ok(inputs)
    }

    fn block(&mut self, slot: Option<&Slot>, missing: Term) -> Outcome {
        slot.map_or(Ok(missing), |slot| self.input(slot))
    }

    fn define(&mut self, definition: &str, args: &[Term]) -> Outcome {
        self.apply(definition, args, Scope::default())
    }

    /// The stack may keep a block for each space, of which the target reads one.
    fn normal(&mut self, state: &RenderState, wired: &dyn Fn(&str) -> Option<&'a Slot>) -> Outcome {
        let mut base = Term::Default;
        if let Some(slot) = wired("VertexNormal") {
            let normal = self.input(slot)?;
            base = self.define("vertex_normal", &[normal])?;
        }
        let spaces = [("NormalTS", "tangent_normal"), ("NormalOS", "object_normal"), ("NormalWS", "world_normal")];
        let chosen = state.get("m_NormalDropOffSpace").filter(|_| !self.file.is_old);
        let mut spaces = (0..).zip(spaces).filter(|(index, _)| chosen.is_none_or(|chosen| chosen == *index));
        let Some((slot, definition)) = spaces.find_map(|(_, (block, definition))| Some((wired(block)?, definition)))
        else {
            return Ok(base);
        };
        let normal = self.input(slot)?;
        self.define(definition, &[normal, base])
    }

    fn clips(&mut self, state: &RenderState, threshold: &Slot) -> bool {
        if let Some(flag) = state.clipping() {
            return flag;
        }
        // A master node has no switch. Its threshold was once 0.5 by default, and counted only when wired.
        let [value, default] = ["m_Value", "m_DefaultValue"].map(|field| components(&threshold.object.json[field])[0]);
        if threshold.source.is_none() && value == 0.5 && default == 0.5 && state.blend_mode() != BlendMode::Opaque {
            self.warn("nothing is clipped, since the threshold has its old default; newer Unity clips at 0.5".into());
            return false;
        }
        threshold.source.is_some() || value > 0.0
    }

    fn warn_of_state(&mut self, state: &RenderState, blocks: &[Block]) {
        let material = self.graph.settings.material;
        let mode = state.blend_mode();
        let is_specular = state.get("m_WorkflowMode").or_else(|| state.get("m_Model")) == Some(0);
        let has_special_model =
            ["Fabric", "Hair", "Eye", "StackLit", "SixWay", "Decal", "Terrain", "Water", "Volume", "Sky"];
        let differences = [
            (state.has_class("Fullscreen") && state.get("m_BlendMode") == Some(5), "its custom blending became Alpha"),
            (material.lit && is_specular, "the specular workflow became the metallic one"),
            (
                state.has_class("SpriteLit") || state.has_class("CustomLit"),
                "the sprite is unlit, since scenes have no 2D lights",
            ),
            (has_special_model.iter().any(|part| state.has_class(part)), "its kind of material became a plain surface"),
            (!matches!(state.depth_test(), 0 | 2 | 4 | 8), "its depth test became the usual one"),
            (
                state.get("m_ZWriteControl") == Some(if mode == BlendMode::Opaque { 2 } else { 1 }),
                "only opaque surfaces write depth here",
            ),
            (!self.file.is_old && self.file.target.is_empty(), "the graph has no target, so it is opaque and unlit"),
        ];
        for (applies, difference) in differences {
            if applies {
                self.warn(difference.into());
            }
        }

        let known = "BaseColor Alpha AlphaClipThreshold Metallic Smoothness Emission Occlusion \
            NormalTS NormalOS NormalWS VertexPosition VertexNormal";
        // A custom interpolator's descriptor ends in its width.
        let is_known = |block: &&Block| known.split(' ').any(|name| name == block.name) || block.name.contains('#');
        for block in blocks.iter().filter(|block| block.slot.source.is_some()) {
            if !is_known(&block) {
                self.warn(format!(
                    "the output `{}` is unsupported, so what fed it now feeds nothing",
                    block.slot.name()
                ));
            }
            self.roots
                .extend(self.wired(block.slot).and_then(Term::node).filter(|&node| !self.builder.is_conversion(node)));
        }
    }
}
