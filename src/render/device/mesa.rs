//! What Mesa's software driver needs, or does, that others do not.

use crate::base::Problem;
use crate::compile::Program;
use crate::wgsl::{Module, Token, TokenKind, tokens};
use rustc_hash::FxHashMap;

/// It ends a shader's loops after this many iterations in all.
pub const MOST_ITERATIONS: u64 = 65_535;

/// No name that comes from a graph has a capital letter.
const ZERO: &str = "Unknown_Zero";

/// Every pipeline's layout has it, for [`hide_uniforms`].
pub const ZERO_RANGE: wgpu::PushConstantRange =
    wgpu::PushConstantRange { stages: wgpu::ShaderStages::VERTEX_FRAGMENT, range: 0..4 };

/// Makes each uniform an array of one, read at an index from a push constant, which wgpu leaves at 0.
///
/// The driver builds the values of uniform buffers into a shader. So it compiles again at every draw, and version
/// 22.3 can overflow a stack while doing it. Storage buffers are no way out: there they read as 0 in the pixels just
/// outside a triangle, which spoils derivatives. But it leaves alone what is read at an index it cannot know.
///
/// It knows that a push constant is the same for every pixel. With any other index it would read each value once for
/// each pixel, in code that takes far longer to compile.
pub fn hide_uniforms(source: &str) -> String {
    let items = Module::split(source);
    let uniforms: Vec<_> = items
        .iter()
        .filter(|item| item.text.starts_with("@group") && item.text.contains("var<uniform>"))
        .map(|item| &item.name)
        .collect();
    let mut text = format!("var<push_constant> {ZERO}: u32;\n");
    for item in &items {
        if let Some((start, ty)) = item.text.split_once(':').filter(|_| uniforms.contains(&&item.name)) {
            // The struct gives the array the stride that a uniform needs.
            let (name, ty) = (&item.name, ty.trim_end_matches(';'));
            text += &format!("struct Hidden_{name} {{ @align(16) value: {ty} }}\n{start}: array<Hidden_{name}, 1>;\n");
            continue;
        }
        let visible: Vec<_> = uniforms.iter().filter(|name| !item.locals.contains(name)).collect();
        for token in tokens(&item.text) {
            text += token.text;
            if token.kind == TokenKind::Word && visible.iter().any(|name| **name == token.text) {
                text.extend(["[", ZERO, "].value"]);
            }
        }
        text.push('\n');
    }
    text
}

/// Makes each plain sample of a 2D texture call a function that filters anisotropically.
///
/// The driver's own anisotropic filter, in version 22.3, replaces bilinear filtering with a blur even where a texture
/// is magnified or read at a chosen level. So samplers must not ask for it.
pub fn emulate_anisotropy(source: &str) -> String {
    const FUNCTIONS: &str = include_str!("../../../shaders/render/anisotropy.wgsl");
    let code: Vec<_> = tokens(source).filter(Token::is_code).collect();
    // The latest declaration of each name, which for a texture is a parameter or a binding.
    let mut is_2d = FxHashMap::default();
    let mut text = String::new();
    let mut copied = 0;
    for (index, window) in code.windows(3).enumerate() {
        let (replacement, arguments) = match [window[0].text, window[1].text, window[2].text] {
            [name, ":", ty] if ty.starts_with("texture_") || matches!(ty, "Texture" | "Volume") => {
                is_2d.insert(name, matches!(ty, "texture_2d" | "Texture"));
                continue;
            }
            ["textureSample", "(", name] if is_2d.get(name) == Some(&true) => ("Anisotropic_Sample", 3),
            ["textureSampleGrad", "(", name] if is_2d.get(name) == Some(&true) => ("Anisotropic_Grad", 5),
            _ => continue,
        };
        if count_arguments(&code[index + 1..]) == arguments {
            text.extend([&source[copied..window[0].start], replacement]);
            copied = window[0].end();
        }
    }
    text + &source[copied..] + if copied > 0 { FUNCTIONS } else { "" }
}

/// `code` starts at a call's opening bracket.
fn count_arguments(code: &[Token]) -> usize {
    let mut depth = 0;
    let mut count = 1;
    for pair in code.windows(2) {
        match pair[0].text {
            "(" => depth += 1,
            ")" if depth == 1 => break,
            ")" => depth -= 1,
            "," if depth == 1 && pair[1].text != ")" => count += 1,
            _ => {}
        }
    }
    count
}

pub fn is_driver(adapter: &wgpu::AdapterInfo) -> bool {
    adapter.driver == "llvmpipe"
}

pub fn loop_warning(adapter: &wgpu::AdapterInfo, program: &Program) -> Option<Problem> {
    let iterations =
        is_driver(adapter).then(|| program.total_iterations()).filter(|iterations| *iterations > MOST_ITERATIONS)?;
    let message = format!(
        "the loops can make {iterations} iterations, and this software driver stops them after {MOST_ITERATIONS}"
    );
    Some(Problem::warning(message).with_help("the picture may differ from a GPU's; exports are not affected"))
}
