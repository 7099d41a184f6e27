//! The names that each language keeps for itself: keywords, types, functions and built-in variables.

use super::language::Language;
use rustc_hash::FxHashSet;
use std::sync::LazyLock;

const SHARED: &str = "
    asm bool break case cast centroid class const continue default defined discard do double else enum extern false
    float for goto half if in inline inout int interface long main namespace noperspective out precise public return
    sample shared short sizeof static struct switch template texture this true typedef uint uniform union unsigned
    using void volatile while
    abs acos all any asin atan ceil clamp cos cosh cross degrees determinant distance dot exp exp2 faceforward floor
    fma frexp fwidth isinf isnan ldexp length log log2 max min modf normalize pow radians reflect refract round sign sin
    sinh smoothstep sqrt step tan tanh transpose trunc";

const GLSL: &str = "
    active atomic_uint attribute buffer coherent common demote external filter fixed flat highp input invariant layout
    lowp mediump noinline nonuniformEXT output packed partition patch precision readonly resource restrict row_major
    smooth subroutine superp varying writeonly
    acosh asinh atanh barrier bitCount bitfieldExtract bitfieldInsert bitfieldReverse dFdx dFdxCoarse dFdxFine dFdy
    dFdyCoarse dFdyFine equal findLSB findMSB floatBitsToInt floatBitsToUint fract fwidthCoarse fwidthFine greaterThan
    greaterThanEqual intBitsToFloat inverse inversesqrt lessThan lessThanEqual matrixCompMult mix mod noise1 noise2
    noise3 noise4 not notEqual outerProduct packHalf2x16 roundEven texelFetch textureGather textureGrad textureLod
    textureOffset textureProj textureQueryLevels textureSize uintBitsToFloat unpackHalf2x16";

const GODOT: &str = "
    filter_linear filter_linear_mipmap filter_linear_mipmap_anisotropic filter_nearest filter_nearest_mipmap
    filter_nearest_mipmap_anisotropic fog fragment global group_uniforms instance instance_index light process
    render_mode repeat_disable repeat_enable shader_type sky source_color start stencil_mode vertex
    color_conversion_disabled
    ALBEDO ALPHA AO ATTENUATION BINORMAL COLOR DEPTH E EMISSION EXPOSURE FOG FRAGCOORD IRRADIANCE LIGHT METALLIC NORMAL
    PI POSITION RADIANCE RIM ROUGHNESS SPECULAR TANGENT TAU TIME UV UV2 VERTEX VIEW";

const HLSL: &str = "
    and auto catch cbuffer char column_major compile compile_fragment const_cast delete dword dynamic_cast explicit
    export friend fxgroup globallycoherent groupshared indices line lineadj linear matrix mutable new nointerpolation
    operator or packoffset pass payload pixelfragment pixelshader point primitives private protected register
    reinterpret_cast row_major signed snorm stateblock stateblock_state static_cast string tbuffer technique technique10
    technique11 throw triangle triangleadj try typename unorm vector vertexfragment vertexshader vertices virtual NULL
    Buffer BlendState DepthStencilState PixelShader RasterizerState SamplerComparisonState SamplerState Texture
    Texture1D Texture2D Texture2DArray Texture2DMS Texture3D TextureCube VertexShader
    abort asfloat asint asuint atan2 clip countbits ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine dst errorf f16tof32
    f32tof16 firstbithigh firstbitlow fmod frac isfinite lerp lit log10 mad mul noise printf rcp reversebits rsqrt
    saturate select sincos tex1D tex2D tex3D texCUBE";

/// With a size after them, as in `vec3` and `float4x4`, these are types.
const GLSL_TYPES: &str = "vec bvec dvec fvec hvec ivec uvec mat dmat";
const HLSL_TYPES: &str =
    "bool double dword fixed float half int real uint min10float min12int min16float min16int min16uint";

pub fn is_reserved(language: Language, name: &str) -> bool {
    fn words(lists: &[&'static str]) -> FxHashSet<&'static str> {
        lists.iter().flat_map(|list| list.split_whitespace()).collect()
    }
    static GLSL_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| words(&[SHARED, GLSL]));
    static GODOT_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| words(&[SHARED, GLSL, GODOT]));
    static HLSL_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| words(&[SHARED, HLSL]));
    match language {
        Language::Wgsl => crate::wgsl::is_reserved(name),
        Language::Hlsl => {
            HLSL_WORDS.contains(name)
                || HLSL_TYPES.split(' ').any(|stem| stem == name)
                || is_sized_type(name, HLSL_TYPES)
                || is_image_type(name)
                || name.ends_with("16_t")
                || name.ends_with("32_t")
                || name.ends_with("64_t")
        }
        Language::Godot => GODOT_WORDS.contains(name) || is_glsl_type(name) || is_godot_hint(name),
        Language::Glsl | Language::GlslEs => GLSL_WORDS.contains(name) || is_glsl_type(name),
    }
}

/// Whether no suffix would make it a name that a shader may declare.
pub fn has_reserved_start(language: Language, name: &str) -> bool {
    language.is_like_glsl() && ["gl_", "GL_", "webgl_", "_webgl_"].iter().any(|start| name.starts_with(start))
}

fn is_glsl_type(name: &str) -> bool {
    is_sized_type(name, GLSL_TYPES) || is_image_type(name) || has_reserved_start(Language::Glsl, name)
}

fn is_sized_type(name: &str, stems: &str) -> bool {
    let is_size = |rest: &str| matches!(rest.as_bytes(), [b'1'..=b'4'] | [b'1'..=b'4', b'x', b'1'..=b'4']);
    name.ends_with(|last: char| last.is_ascii_digit())
        && stems.split(' ').filter_map(|stem| name.strip_prefix(stem)).any(is_size)
}

/// `sampler2DShadow`, `uimageCube` and their many relatives.
fn is_image_type(name: &str) -> bool {
    let stems = ["sampler", "isampler", "usampler", "image", "iimage", "uimage", "texture", "itexture", "utexture"];
    let shapes = ["1D", "2D", "3D", "Cube", "CUBE", "Buffer", "Shadow"];
    let is_shape = |rest: &str| shapes.iter().any(|shape| rest.starts_with(shape)) && !rest.contains('_');
    matches!(name, "sampler" | "sampler_state") || stems.iter().filter_map(|stem| name.strip_prefix(stem)).any(is_shape)
}

fn is_godot_hint(name: &str) -> bool {
    let hints = "
        albedo anisotropy black black_albedo blit_source0 color default_black default_transparent default_white
        depth_texture enum normal normal_roughness_texture range roughness_a roughness_b roughness_g roughness_gray
        roughness_normal roughness_r screen_texture white";
    name.strip_prefix("hint_").is_some_and(|rest| hints.split_whitespace().any(|hint| hint == rest))
}
