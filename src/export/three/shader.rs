//! The core functions inside the host of `shaders/three`, printed for each stage in each language that a renderer takes.

use super::exporter::Three;
use crate::base::{Name, Problem};
use crate::codegen::{Core, GradientParams, HostBinding, Language, PrintOptions, Printed, at_user_of, linker, print};
use crate::compile::Program;
use crate::document::Cull;
use crate::scene::NEAR;
use crate::wgsl::{Header, Linker, Module, Namer, Variant, expand, float_literal, input_function, number_type};
use glam::Vec3;

const HOST: &str = include_str!("../../../shaders/three/host.wgsl");
const EXTERNS: &str = include_str!("../../../shaders/three/externs.wgsl");

/// The uniform of the scene's bake.
pub(super) const BAKED_LIGHT: &str = "bakedLight";
const FRAGMENT: &str = "graphFragment";
/// The result of the vertex stage that is no varying.
pub(super) const OFFSET: &str = "offset";

/// The macros and functions of three's shaders that a name in snake case could hit.
const THREE_NAMES: &str = "main attribute varying saturate pow2 pow3 pow4 max3 average rand luminance PI PI2 EPSILON";

/// A uniform or a varying, and its width. A texture has none.
pub(super) struct Variable {
    pub name: Name,
    pub width: Option<u8>,
}

/// One function for three to call.
pub(super) struct Function {
    /// `None` for WebGLRenderer.
    pub wgsl: Option<Printed>,
    pub glsl: Printed,
    /// For the vertex stage, what each column of the matrix that it gives holds.
    pub results: Vec<Variable>,
}

pub(super) struct Shaders {
    pub core: Core,
    /// By slot: each parameter that has a value in the shaders, and each image.
    pub uniforms: Vec<(usize, Variable)>,
    pub fragment: Function,
    pub vertex: Vec<Function>,
}

/// The linked text of one stage, without its root.
struct Stage {
    core: Core,
    text: String,
    /// The statements that make `in`.
    inputs: String,
}

impl Shaders {
    /// `light_box` is the low and high corners of the scene's bake.
    pub fn new(program: &Program, renderer: Three, light_box: (Vec3, Vec3)) -> Result<Shaders, Problem> {
        let stage = Stage::new(program, false, light_box)?;
        let mut namer = Namer::default();
        let interface = &stage.core.interface;
        let varyings = interface.varyings.iter().map(|varying| {
            let variable = Variable { name: namer.name(&format!("v {}", varying.name)), width: Some(varying.width) };
            (varying.name.clone(), variable)
        });
        let mut results: Vec<(Name, Variable)> = varyings.collect();
        let mut printer = Printer::new(program, renderer);
        let uniforms = printer.add_uniforms(&stage.core, &mut namer);
        let mut statements = stage.inputs.clone();
        for (field, Variable { name, width }) in &results {
            printer.add_extern(name, number_type(width.unwrap_or(1)));
            statements += &format!("in.{field} = {name};\n");
        }

        let call = &interface.fragment_call;
        let root = if program.material.lit {
            let columns = "vec4f(surface.color, surface.alpha), vec4f(surface.normal, surface.roughness), \
                vec4f(surface.emission, surface.metallic), vec4f(surface.specular, surface.occlusion, 0.0, 0.0)";
            format!("fn {FRAGMENT}() -> mat4x4f {{\n{statements}let surface = {call};\nreturn mat4x4f({columns});\n}}")
        } else {
            format!("fn {FRAGMENT}() -> vec4f {{\n{statements}return {call};\n}}")
        };
        let fragment = printer.print(&(stage.text + &root), &[FRAGMENT], call, Vec::new())?;

        let mut vertex = Vec::new();
        if let Some(call) = &interface.vertex_call {
            if interface.has_offset {
                results.insert(0, (OFFSET.into(), Variable { name: OFFSET.into(), width: Some(3) }));
            }
            vertex = printer.vertex_functions(&Stage::new(program, true, light_box)?, call, results)?;
        }
        Ok(Shaders { core: stage.core, uniforms, fragment, vertex })
    }

    pub fn uses(&self, name: &str) -> bool {
        self.vertex.iter().chain([&self.fragment]).any(|function| function.glsl.uses(name))
    }

    pub fn uniform(&self, slot: usize) -> Option<&Name> {
        self.uniforms.iter().find(|(own, _)| *own == slot).map(|(_, uniform)| &uniform.name)
    }

    pub fn varyings(&self) -> impl Iterator<Item = &Variable> {
        self.vertex.iter().flat_map(|function| &function.results).filter(|result| result.name != OFFSET)
    }
}

impl Stage {
    fn new(program: &Program, is_vertex: bool, (low, high): (Vec3, Vec3)) -> Result<Stage, Problem> {
        let is_screen = program.is_screen();
        let is_set = |flag: &str| match flag {
            "screen" => is_screen,
            "vertex" => is_vertex,
            _ => !is_vertex && !is_screen && program.material.cull != Cull::Back,
        };
        let [low, size] = [low, high - low].map(|corner| Language::Wgsl.literal(&corner.to_array()));
        let values = [
            ("position", if is_screen { "host_scene_position(screenUv)" } else { "surfacePosition" }),
            ("scene_depth", if is_vertex { "sceneDepth(input_screen_uv())" } else { "sceneDepthAtPixel(screenPixel)" }),
            ("screen_uv", if is_vertex { "input_screen_uv()" } else { "screenUv" }),
            ("near", &float_literal(NEAR)),
            ("volume_min", &low),
            ("volume_size", &size),
        ];
        let host = Module::parse(&expand(HOST, is_set, &values));
        let mut linker = linker(program, Some(&host));
        let core = Core::write_with(program, &mut linker, GradientParams::LookupIf("hasOwnGradients"));
        let interface = &core.interface;
        let fields = if is_vertex { &interface.vertex_inputs } else { &interface.fragment_inputs };
        let has_inputs = !fields.is_empty() || (!is_vertex && !interface.varyings.is_empty());
        let mut inputs = String::from(if has_inputs { "var in: Inputs;\n" } else { "" });
        inputs.extend(fields.iter().map(|field| format!("in.{field} = {};\n", input_value(&mut linker, field))));
        let host_text = linker.take_text();
        if let Some(name) =
            HostBinding::ALL.map(HostBinding::name).into_iter().find(|name| linker.names().contains(*name))
        {
            let problem = Problem::error(format!("this reads the binding `{name}`, which three does not have"));
            return Err(at_user_of(
                problem.with_help("read the scene through `Inputs` or a library node"),
                program,
                name,
            ));
        }
        let mut text = [&core.structs, &core.functions, &core.helpers, &host_text].map(String::as_str).concat();
        text.extend(core.gradient_lookups.iter().map(|lookup| lookup.definition()));
        Ok(Stage { core, text, inputs })
    }
}

fn input_value(linker: &mut Linker, field: &str) -> String {
    let function = input_function(field);
    let item = linker.item(&function).expect("nodes are checked against the inputs");
    let expression = Header::parse(&item.text).and_then(|header| header.expression());
    linker.rewrite(expression.unwrap_or(&format!("{function}()")), &[], Variant::PLAIN)
}

/// What every function of one module is printed with.
struct Printer<'a> {
    program: &'a Program,
    renderer: Three,
    externs: String,
    aliases: Vec<(String, String)>,
}

impl<'a> Printer<'a> {
    fn new(program: &'a Program, renderer: Three) -> Printer<'a> {
        let mut printer = Printer { program, renderer, externs: EXTERNS.into(), aliases: Vec::new() };
        printer.add_texture(BAKED_LIGHT, "texture_3d<f32>");
        printer
    }

    fn add_extern(&mut self, name: &str, ty: &str) {
        self.externs += &format!("var {name}: {ty};\n");
    }

    fn add_texture(&mut self, name: &str, ty: &str) {
        self.add_extern(name, ty);
        self.add_extern(&format!("{name}Sampler"), "sampler");
    }

    /// Their names start with `u_`, which none of three's do.
    fn add_uniforms(&mut self, core: &Core, namer: &mut Namer) -> Vec<(usize, Variable)> {
        let slots = &self.program.slots;
        let mut name_of = |slot: usize| namer.name(&format!("u {}", slots[slot].name));
        let mut uniforms = Vec::new();
        for field in &core.params.fields {
            let name = name_of(field.slot);
            self.add_extern(&name, field.wgsl_type);
            self.aliases.push((format!("params.{}", field.field), name.to_string()));
            uniforms
                .push((field.slot, Variable { name, width: Some(slots[field.slot].value.components().len() as u8) }));
        }
        let images = core.images.iter().map(|image| (image.slot, &image.texture, &image.sampler, image.ty().wgsl()));
        let rows = core.gradient_lookups.iter().map(|row| (row.slot, &row.texture, &row.sampler, "texture_2d<f32>"));
        for (slot, texture, sampler, ty) in images.chain(rows) {
            let name = name_of(slot);
            self.add_texture(&name, ty);
            self.aliases.push((texture.to_string(), name.to_string()));
            self.aliases.push((sampler.to_string(), format!("{name}Sampler")));
            uniforms.push((slot, Variable { name, width: None }));
        }
        uniforms
    }

    /// A function of a node material gives one value, so the results go in the columns of as many matrices as it takes.
    fn vertex_functions(
        &self,
        stage: &Stage,
        call: &str,
        mut results: Vec<(Name, Variable)>,
    ) -> Result<Vec<Function>, Problem> {
        let mut functions = Vec::new();
        while !results.is_empty() {
            let own: Vec<_> = results.drain(..results.len().min(4)).collect();
            let column = |(field, variable): &(Name, Variable)| {
                format!("vec4f(result.{field}{})", ", 0.0".repeat(4 - usize::from(variable.width.unwrap_or(1))))
            };
            let mut columns: Vec<String> = own.iter().map(column).collect();
            columns.resize(4, "vec4f(0.0)".into());
            let name = match functions.len() {
                0 => "graphVertex".into(),
                before => format!("graphVertex{}", before + 1),
            };
            let Stage { text, inputs, .. } = stage;
            let columns = columns.join(", ");
            let text = format!(
                "{text}fn {name}() -> mat4x4f {{\n{inputs}let result = {call};\nreturn mat4x4f({columns});\n}}"
            );
            functions.push(self.print(
                &text,
                &[&name],
                call,
                own.into_iter().map(|(_, variable)| variable).collect(),
            )?);
        }
        Ok(functions)
    }

    fn print(&self, wgsl: &str, roots: &[&str; 1], call: &str, results: Vec<Variable>) -> Result<Function, Problem> {
        let externs = match self.renderer {
            Three::Nodes => self.externs.replace("\nvar ", "\n@argument var "),
            Three::WebGl => self.externs.clone(),
        };
        // Users' own names could be any of three's, and the vertex stage's further functions share a shader with its first.
        let has_own_code = self.program.callees.iter().any(|callee| callee.function.module.is_some());
        let prefix = match roots[0].strip_prefix("graphVertex") {
            Some(number) if !number.is_empty() => format!("graph{number}_"),
            _ => String::from(if has_own_code { "graph_" } else { "" }),
        };
        let options = PrintOptions {
            externs: &externs,
            aliases: &self.aliases,
            inline: &[call.split('(').next().unwrap_or(call)],
            prefix: &prefix,
            reserved: &Vec::from_iter(THREE_NAMES.split_whitespace()),
            ..PrintOptions::new(Language::Wgsl, roots)
        };
        let blame = |unsupported: crate::codegen::Unsupported| unsupported.blame(self.program);
        let glsl = print(wgsl, &PrintOptions { language: Language::GlslEs, y_up: true, ..options }).map_err(blame)?;
        let wgsl = (self.renderer == Three::Nodes).then(|| print(wgsl, &options)).transpose().map_err(blame)?;
        Ok(Function { wgsl, glsl, results })
    }
}
