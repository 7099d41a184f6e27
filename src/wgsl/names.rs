//! Turns users' names and numbers into WGSL identifiers and literals.

use crate::base::Name;
use heck::ToSnakeCase;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smol_str::format_smolstr;
use std::hash::BuildHasher;
use std::sync::LazyLock;

/// The lower-case keywords, reserved words, types and functions of the WGSL specification, and those that naga adds.
const RESERVED: &str = "
    alias break case const const_assert continue continuing default diagnostic discard else enable false fn for if let
    loop override requires return struct switch true var while
    abstract active alignas alignof as asm asm_fragment async attribute auto await become binding_array cast catch
    class co_await co_return co_yield coherent column_major common compile compile_fragment concept const_cast
    consteval constexpr constinit crate debugger decltype delete demote demote_to_helper do dynamic_cast enum explicit
    export extends extern external fallthrough filter final finally friend from fxgroup get goto groupshared highp impl
    implements import inline instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut
    mutable namespace new nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null nullptr of
    operator package packoffset partition pass patch pixelfragment precise precision premerge priv protected pub public
    readonly ref regardless register reinterpret_cast require resource restrict self set shared sizeof smooth snorm
    static static_assert static_cast std subroutine super target template this thread_local throw trait try type typedef
    typeid typename typeof union unless unorm unsafe unsized use using varying virtual volatile wgsl where with
    writeonly yield
    array atomic bool f16 f32 f64 i32 i64 u32 u64 ptr sampler sampler_comparison vec2 vec3 vec4 vec2f vec3f vec4f vec2i
    vec3i vec4i vec2u vec3u vec4u mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4
    mat2x2f mat2x3f mat2x4f mat3x2f mat3x3f mat3x4f mat4x2f mat4x3f mat4x4f vec2h vec3h vec4h
    mat2x2h mat2x3h mat2x4h mat3x2h mat3x3h mat3x4h mat4x2h mat4x3h mat4x4h handle inout signed
    pack2x16float pack2x16snorm pack2x16unorm pack4x8snorm pack4x8unorm
    unpack2x16float unpack2x16snorm unpack2x16unorm unpack4x8snorm unpack4x8unorm
    texture_1d texture_2d texture_2d_array texture_3d texture_cube texture_cube_array texture_multisampled_2d
    texture_storage_1d texture_storage_2d texture_storage_2d_array texture_storage_3d texture_depth_2d
    texture_depth_2d_array texture_depth_cube texture_depth_cube_array texture_depth_multisampled_2d texture_external
    abs acos acosh all any asin asinh atan atan2 atanh bitcast ceil clamp cos cosh cross degrees determinant distance
    dot dpdx dpdy exp exp2 floor fma fract frexp fwidth ldexp length log log2 max min mix modf normalize pow radians
    reflect refract round saturate select sign sin sinh smoothstep sqrt step tan tanh transpose trunc";

/// Exports for Bevy import its names with this prefix, and its preprocessor replaces them wherever they stand.
const IMPORT_PREFIX: &str = "bevy_";

/// Longer names help no reader, and some drivers refuse them.
const LONGEST: usize = 60;

/// Sets hold a name's hash, which is a third of its size. If two names had one hash, the second would get a suffix.
fn hash(name: &str) -> u64 {
    FxBuildHasher.hash_one(name)
}

static RESERVED_HASHES: LazyLock<FxHashSet<u64>> = LazyLock::new(|| {
    // Through a list, so that the set is made at its full size.
    FxHashSet::from_iter(Vec::from_iter(RESERVED.split_ascii_whitespace().map(hash)))
});

pub fn is_reserved(word: &str) -> bool {
    RESERVED_HASHES.contains(&hash(word))
}

fn is_snake_case(text: &str) -> bool {
    let is_plain = |byte: &u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_');
    text.len() <= LONGEST && matches!(text.as_bytes(), [b'a'..=b'z', rest @ ..] if rest.iter().all(is_plain))
}

/// Any text as an ASCII identifier, which may still be reserved or taken.
pub fn snake_case(text: &str) -> Name {
    if is_snake_case(text) {
        return text.into();
    }
    let mut snake = deunicode::deunicode(text).to_snake_case();
    snake.truncate(LONGEST);
    match snake.bytes().next() {
        None => "value".into(),
        Some(b'0'..=b'9') => format_smolstr!("n{snake}"),
        _ => snake.into(),
    }
}

/// Hands out identifiers that differ from each other and from WGSL's own.
#[derive(Clone, Default)]
pub struct Namer {
    taken: FxHashSet<u64>,
    /// For each name that was asked for again, the last number put after it.
    numbers: FxHashMap<Name, u32>,
}

impl Namer {
    pub fn make_room_for(&mut self, names: usize) {
        self.taken.reserve(names);
    }

    pub fn reserve(&mut self, name: &str) {
        self.taken.insert(hash(name));
    }

    /// Like [`Namer::name`], passing over the names that fail a test.
    pub fn name_where(&mut self, text: &str, is_free: impl Fn(&str) -> bool) -> Name {
        loop {
            let name = self.name(text);
            if is_free(&name) {
                return name;
            }
        }
    }

    /// Like [`Namer::name`], and quicker for a label that can be the name as it is.
    pub fn name_after(&mut self, label: &Name) -> Name {
        let key = hash(label);
        let is_allowed = is_snake_case(label) && !RESERVED_HASHES.contains(&key) && !label.starts_with(IMPORT_PREFIX);
        if is_allowed && self.taken.insert(key) { label.clone() } else { self.name(label) }
    }

    pub fn name(&mut self, text: &str) -> Name {
        let mut stem = snake_case(text);
        if is_reserved(&stem) || stem.starts_with(IMPORT_PREFIX) {
            stem = format_smolstr!("{stem}_value");
        }
        if self.taken.insert(hash(&stem)) {
            return stem;
        }
        let number = self.numbers.entry(stem.clone()).or_insert(1);
        loop {
            *number += 1;
            let numbered = format_smolstr!("{stem}_{number}");
            if self.taken.insert(hash(&numbered)) {
                return numbered;
            }
        }
    }
}

/// A literal that gives exactly this finite float.
pub fn float_literal(value: f32) -> Name {
    let short = format_smolstr!("{value:?}");
    // WGSL reads a literal as a 64-bit float first. That can round twice, and it puts 3.4028235e38 out of range.
    let exact = short.parse::<f64>().is_ok_and(|wide| wide as f32 == value && wide.abs() <= f64::from(f32::MAX));
    if exact { short } else { format_smolstr!("{:?}", f64::from(value)) }
}

/// The type of a number with 1 to 4 components.
pub fn number_type(width: u8) -> &'static str {
    ["f32", "vec2f", "vec3f", "vec4f"][usize::from(width) - 1]
}

/// Users' text made safe for a `//` comment. WGSL ends a line at more characters than Rust does.
pub fn comment_text(text: &str) -> String {
    let breaks = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{202a}'..='\u{202e}');
    text.replace(breaks, " ").trim().to_owned()
}
