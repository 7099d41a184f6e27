//! Turns a `.shadergraph` into a whole shader, following its edges as Shader Graph's generator does.

use super::assets::{Export, class, text};
use crate::export::spirv::Resource;
use crate::nodes::rig::decode_srgb;
use serde_json::Value;

const PASS: &str = include_str!("pass.hlsl");
/// The bindings before the properties': the variables, the scene's depth, its colour, and a sampler for those.
const FIRST_BINDING: usize = 4;

/// The files of Unity's packages that an export may include.
const PACKAGE_FILES: [(&str, &str); 3] = [
    (
        "com.unity.render-pipelines.universal/ShaderLibrary/DeclareDepthTexture.hlsl",
        "Texture2D _CameraDepthTexture : register(t1);
        float LoadSceneDepth(uint2 pixel) { return _CameraDepthTexture.Load(int3(pixel, 0)).r; }",
    ),
    (
        "com.unity.render-pipelines.universal/ShaderLibrary/DeclareOpaqueTexture.hlsl",
        "Texture2D _CameraOpaqueTexture : register(t2);",
    ),
    (
        "com.unity.shadergraph/Editor/Generation/Targets/BuiltIn/ShaderLibrary/DeclareDepthTexture.hlsl",
        "Texture2D _CameraDepthTexture : register(t1);
        SamplerState sampler_CameraDepthTexture : register(s3);
        float SampleSceneDepth(float2 uv) { return _CameraDepthTexture.Sample(sampler_CameraDepthTexture, uv).r; }",
    ),
];

pub struct Shader {
    /// Its entry points are `Vertex` and `Fragment`.
    pub text: String,
    /// What to bind for the texture properties.
    pub resources: Vec<Resource>,
}

/// `more` is HLSL to include before the graph's own.
pub fn shader(export: &Export, defines: &[&str], more: &str) -> Shader {
    let mut resources = Vec::new();
    let mut properties = String::new();
    for property in export.all(&export.graph()["m_Properties"]) {
        properties += &declare(export, property, &mut resources);
    }
    let function = export.find("CustomFunctionNode").unwrap();
    let source = std::fs::read_to_string(export.file_with_guid(text(&function["m_FunctionSource"]))).unwrap();
    let mut includes = format!("{more}{source}");
    for (path, stand_in) in PACKAGE_FILES {
        includes = includes.replace(&format!("#include \"Packages/{path}\""), stand_in);
    }

    let mut interpolators = String::new();
    for (index, block) in export.all(&export.graph()["m_VertexContext"]["m_Blocks"]).into_iter().enumerate() {
        if let Some((name, width)) = block_name(block).split_once('#') {
            interpolators += &format!("{} {name} : TEXCOORD{};\n", number_type(width.parse().unwrap()), index + 3);
        }
    }
    let lit = export.find("UniversalLitSubTarget");
    assert!(lit.is_none_or(|lit| lit["m_NormalDropOffSpace"] == 2));
    let flags = [
        ("FULLSCREEN", export.find("UniversalFullscreenSubTarget").is_some()),
        ("LIT", lit.is_some()),
        ("METALLIC", lit.is_some_and(|lit| lit["m_WorkflowMode"] == 1)),
        ("ALPHA_CLIP", export.find("UniversalTarget").unwrap()["m_AlphaClip"] == true),
    ];
    let defines = defines.iter().copied().chain(flags.iter().filter(|flag| flag.1).map(|flag| flag.0));
    let values = [
        ("defines", String::from_iter(defines.map(|define| format!("#define {define}\n")))),
        ("properties", properties),
        ("includes", includes),
        ("interpolators", interpolators),
        ("vertex", context(export, "m_VertexContext")),
        ("fragment", context(export, "m_FragmentContext")),
    ];
    let line = |line: &str| match values.iter().find(|(name, _)| line.trim().strip_prefix('$') == Some(name)) {
        Some((_, value)) => value.clone(),
        None => format!("{line}\n"),
    };
    Shader { text: PASS.lines().map(line).collect(), resources }
}

fn declare(export: &Export, property: &Value, resources: &mut Vec<Resource>) -> String {
    let name = text(&property["m_OverrideReferenceName"]);
    let value = &property["m_Value"];
    let number = |key: &str| value[key].as_f64().unwrap() as f32;
    let components = match class(property).strip_suffix("ShaderProperty").unwrap() {
        "Boolean" => vec![f32::from(value.as_bool().unwrap())],
        "Vector1" => vec![value.as_f64().unwrap() as f32],
        "Vector2" => ["x", "y"].map(number).into(),
        "Vector3" => ["x", "y", "z"].map(number).into(),
        "Vector4" => ["x", "y", "z", "w"].map(number).into(),
        "Color" => {
            let decode = if property["m_ColorMode"] == 1 { std::convert::identity } else { decode_srgb };
            vec![decode(number("r")), decode(number("g")), decode(number("b")), number("a")]
        }
        ty => {
            let binding = FIRST_BINDING + resources.len();
            resources.extend(export.texture(property));
            let sampler = format!("SamplerState sampler{name} : register(s{});", binding + 1);
            return format!("{ty} {name} : register(t{binding});\n{sampler}\n");
        }
    };
    let ty = number_type(components.len());
    let listed = Vec::from_iter(components.iter().map(|component| format!("{component:?}")));
    format!("static {ty} {name} = {ty}({});\n", listed.join(", "))
}

fn block_name(block: &Value) -> &str {
    text(&block["m_SerializedDescriptor"]).split_once('.').unwrap().1
}

/// Statements that give each block of a context its value.
fn context(export: &Export, context: &str) -> String {
    let mut code = String::new();
    let mut called = Vec::new();
    for block in export.all(&export.graph()[context]["m_Blocks"]) {
        let slot = export.all(&block["m_Slots"])[0];
        let target = match block_name(block).split_once('#') {
            Some((interpolator, _)) => format!("IN.{interpolator}"),
            None => block_name(block).to_owned(),
        };
        if let Some((function, output)) = export.source(block, slot) {
            if !called.contains(&function) {
                code += &call(export, function);
                called.push(function);
            }
            assert_eq!(hlsl_type(output), hlsl_type(slot), "{target}");
            code += &format!("{target} = slot_{};\n", output["m_Id"]);
        } else if slot["m_Value"].is_number() {
            code += &format!("{target} = {};\n", slot["m_Value"]);
        }
    }
    code
}

/// Shader Graph passes the inputs and then the outputs, by their order alone.
fn call(export: &Export, function: &Value) -> String {
    let mut slots = export.all(&function["m_Slots"]);
    slots.sort_by_key(|slot| slot["m_SlotType"].as_u64());
    let mut code = String::new();
    for slot in &slots {
        let (ty, variable) = (hlsl_type(slot), format!("slot_{}", slot["m_Id"]));
        code += &format!("{ty} {variable};\n");
        if slot["m_SlotType"] == 0 {
            let (node, _) = export.source(function, slot).expect("every input is wired");
            let value = value_of(export, node);
            code += &match ty.starts_with("UnityTexture") {
                true => format!("{variable}.tex = {value};\n{variable}.samplerstate = sampler{value};\n"),
                false => format!("{variable} = ({ty})({value});\n"),
            };
        }
    }
    assert_eq!(function["m_Precision"], 1, "the functions are for single precision");
    let arguments = Vec::from_iter(slots.iter().map(|slot| format!("slot_{}", slot["m_Id"])));
    code + &format!("{}_float({});\n", text(&function["m_FunctionName"]), arguments.join(", "))
}

fn value_of(export: &Export, node: &Value) -> String {
    let setting = ["m_Space", "m_OutputChannel", "m_ScreenSpaceType"].iter().find_map(|key| node[key].as_u64());
    let value = match (class(node), setting) {
        ("PropertyNode", None) => text(&export.get(&node["m_Property"])["m_OverrideReferenceName"]),
        ("CustomInterpolatorNode", None) => return format!("IN.{}", text(&node["customBlockNodeName"])),
        ("PositionNode", Some(0)) => "ObjectPosition",
        ("PositionNode", Some(2)) => "IN.position",
        ("NormalVectorNode", Some(2)) => "normalize(IN.normal)",
        ("TangentVectorNode", Some(2)) => "IN.tangent.xyz",
        ("BitangentVectorNode", Some(2)) => "IN.tangent.w * cross(IN.normal, IN.tangent.xyz)",
        ("UVNode", Some(0)) => "IN.uv",
        ("UVNode", Some(1)) => "IN.uv1",
        ("VertexColorNode", None) => "IN.color",
        ("ScreenPositionNode", Some(0)) => "ScreenPosition",
        ("IsFrontFaceNode", None) => "IsFront",
        ("TimeNode", None) => "TimeParameters.x",
        unknown => panic!("nothing says what {unknown:?} gives"),
    };
    value.to_owned()
}

pub fn hlsl_type(slot: &Value) -> &'static str {
    match class(slot).strip_suffix("MaterialSlot").unwrap() {
        "Vector1" | "Boolean" => "float",
        "Vector2" => "float2",
        "Vector3" | "ColorRGB" | "Position" | "Normal" | "Tangent" => "float3",
        "Vector4" => "float4",
        "Texture2D" | "Texture2DInput" => "UnityTexture2D",
        "Texture3D" | "Texture3DInput" => "UnityTexture3D",
        unknown => panic!("no slot is a {unknown}"),
    }
}

fn number_type(width: usize) -> &'static str {
    ["float", "float2", "float3", "float4"][width - 1]
}
