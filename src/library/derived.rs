//! Functions that are written from others, so that the compiler can find and give a node's gradients.

use super::annotations::port_type;
use super::builtin::Library;
use super::signature::{Argument, Function, Reads, Type};
use crate::base::Name;
use crate::wgsl::{
    Header, Item, Module, Token, TokenKind, VaryingInputs, call_arguments, code_tokens, input_function, tokens,
};
use smol_str::format_smolstr;
use std::sync::Arc;

/// The length of `read_gradients` in `shaders/nodes/derivative.wgsl`.
const MOST_READS: u64 = 9;

/// A function that gives one field of `Inputs`.
pub fn input_reader(field: &str) -> Arc<Function> {
    let (wgsl, ty) = input_type(field);
    let item = Item::new(&format!("fn fogwire_read_{field}(in: Inputs) -> {wgsl} {{ return in.{field}; }}"));
    Arc::new(Function {
        name: item.name.clone(),
        arguments: vec![Argument::Inputs],
        outputs: vec![ty],
        varying_inputs: VaryingInputs::of(field),
        module: Some(Arc::new(Module::new([item], None))),
        ..Function::default()
    })
}

fn input_type(field: &str) -> (&'static str, Type) {
    let item = &Library::builtin().module.items[&input_function(field)];
    let wgsl = Header::parse(&item.text).and_then(|header| header.returns).expect("an input has a type");
    (wgsl, port_type(wgsl).expect("an input that varies is a number"))
}

impl Function {
    /// Its parameters, result and body in WGSL.
    pub fn header(&self) -> Header<'_> {
        let module = self.module.as_deref().unwrap_or(&Library::builtin().module);
        Header::parse(&module.items[&self.name].text).expect("a node is a function")
    }

    /// The field of `Inputs` that it gives, if it does nothing else.
    pub fn input_given(&self) -> Option<&'static str> {
        let field = self.varying_inputs.fields().next()?;
        (self.header().expression()?.strip_prefix("in.")? == field).then_some(field)
    }

    /// The same, with a further input for each of its `varying_inputs`, which it reads in place of that field.
    pub fn with_explicit_inputs(&self) -> &Arc<Function> {
        self.explicit.get_or_init(|| {
            let header = self.header();
            let mut added = Vec::new();
            let mut body = String::from("    var fogwire_in = in;\n");
            for field in self.varying_inputs.fields() {
                added.push((format!("fogwire_{field}"), input_type(field).0));
                body += &format!("    fogwire_in.{field} = fogwire_{field};\n");
            }
            let passed = header.fields.iter().map(|&(name, _)| if name == "in" { "fogwire_in" } else { name });
            body += &format!("    return {}({});\n", self.name, passed.collect::<Vec<_>>().join(", "));
            let name = format_smolstr!("{}_elsewhere", self.name);
            Arc::new(Function {
                varying_inputs: VaryingInputs::default(),
                ..self.wrapped(name, &added, None, &body, &[])
            })
        })
    }

    /// For a user's function that calls `textureSample` on textures, and not too often.
    pub fn reads(&self) -> Option<&Reads> {
        self.reads.get_or_init(|| self.split_reads()).as_ref()
    }

    fn split_reads(&self) -> Option<Reads> {
        let count = u64::from(self.texture_reads).saturating_mul(self.loops.iterations.max(1));
        if count > MOST_READS || self.discards || self.inputs.contains(&Type::Volume) {
            return None;
        }
        let items = counting_copies(self.module.as_ref()?, &self.name)?;
        let passed: Vec<_> = self.header().fields.iter().map(|(name, _)| *name).collect();
        let call = format!("{}({})", counting_name(&self.name), passed.join(", "));
        let uvs = (0..count).map(|read| {
            let body = format!(
                "    reads_made = 0u;\n    read_gradients = array<vec4f, {MOST_READS}>();\n    \
                let fogwire_unused = {call};\n    return read_uvs[{read}];\n"
            );
            let function = self.wrapped(format_smolstr!("{}_uv_{read}", self.name), &[], Some("vec2f"), &body, &items);
            Arc::new(Function { outputs: vec![Type::Vec2], fields: Vec::new(), ..function })
        });
        let mut added = Vec::new();
        let mut body = String::from("    reads_made = 0u;\n");
        for read in 0..count {
            added.extend(["dx", "dy"].map(|axis| (format!("fogwire_{axis}_{read}"), "vec2f")));
            body += &format!("    read_gradients[{read}] = vec4f(fogwire_dx_{read}, fogwire_dy_{read});\n");
        }
        body += &format!("    return {call};\n");
        let with_gradients = self.wrapped(format_smolstr!("{}_grad", self.name), &added, None, &body, &items);
        Some(Reads { uvs: uvs.collect(), with_gradients: Arc::new(with_gradients) })
    }

    /// A function with this one's parameters and the `added` ones, and a body that may use `items`.
    fn wrapped(
        &self,
        name: Name,
        added: &[(String, &str)],
        returns: Option<&str>,
        body: &str,
        items: &[Item],
    ) -> Function {
        let header = self.header();
        let all = header.fields.iter().copied().chain(added.iter().map(|(name, ty)| (name.as_str(), *ty)));
        let params: Vec<_> = all.map(|(name, ty)| format!("{name}: {ty}")).collect();
        let returns = returns.or(header.returns).expect("a node has outputs");
        let wrapper = Item::new(&format!("fn {name}({}) -> {returns} {{\n{body}}}", params.join(", ")));
        let own = self.module.iter().flat_map(|module| module.items.values().cloned());
        let module = Module::new(own.chain(items.iter().cloned()).chain([wrapper]), Some(&Library::builtin().module));
        let added_ports = (self.inputs.len()..).take(added.len()).map(Argument::Port);
        let added_types = added.iter().map(|(_, ty)| port_type(ty).expect("a port's type"));
        Function {
            derivatives: module.items[&name].derivatives,
            name,
            module: Some(Arc::new(module)),
            arguments: self.arguments.iter().copied().chain(added_ports).collect(),
            inputs: self.inputs.iter().copied().chain(added_types).collect(),
            outputs: self.outputs.clone(),
            fields: self.fields.clone(),
            jumps: self.jumps,
            varying_inputs: self.varying_inputs,
            discards: self.discards,
            operations: self.operations,
            texture_reads: self.texture_reads,
            has_open_loops: self.has_open_loops,
            loops: self.loops.clone(),
            uniform_inputs: self.uniform_inputs.clone(),
            ..Function::default()
        }
    }
}

fn counting_name(name: &str) -> Name {
    format_smolstr!("{name}_counted")
}

/// Copies of a function, and of those that it calls, with `counted_sample` in place of `textureSample`.
fn counting_copies(module: &Module, function: &Name) -> Option<Vec<Item>> {
    let find = |name: &str| module.items.get(name).or_else(|| Library::builtin().module.items.get(name));
    let mut originals = vec![find(function)?];
    let mut copies = Vec::new();
    while let Some(&item) = originals.get(copies.len()) {
        if samples_with_offset(&code_tokens(&item.text)) {
            return None;
        }
        let mut text = String::new();
        for Token { kind, text: word, .. } in tokens(&item.text) {
            let is_global = kind == TokenKind::Word && !item.locals.iter().any(|local| local == word);
            match find(word).filter(|used| is_global && used.derivatives && used.texture_reads > 0) {
                Some(used) => {
                    text += &counting_name(word);
                    if !originals.iter().any(|known| known.name == used.name) {
                        originals.push(used);
                    }
                }
                None if is_global && word == "textureSample" => text += "counted_sample",
                None => text += word,
            }
        }
        copies.push(Item::new(&text));
    }
    copies.iter().any(|copy| copy.mentions.iter().any(|name| name == "counted_sample")).then_some(copies)
}

/// Whether a `textureSample` has a fourth argument.
fn samples_with_offset(code: &[Token]) -> bool {
    (0..code.len()).any(|at| code[at].text == "textureSample" && call_arguments(code, at + 1).len() > 3)
}
