//! Buffer views that `EXT_meshopt_compression` or `KHR_meshopt_compression` has packed.

use super::accessor::Data;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Compressed {
    buffer: usize,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl Compressed {
    pub fn of(view: &Value) -> Option<Result<Compressed, String>> {
        let names = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
        let extension = names.into_iter().find_map(|name| view["extensions"].get(name))?;
        Some(Compressed::deserialize(extension).map_err(|error| error.to_string()))
    }

    pub fn decode(&self, data: &Data) -> Result<Vec<u8>, String> {
        let Compressed { byte_stride: stride, count, .. } = *self;
        let encoded = data.bytes(self.buffer, self.byte_offset, self.byte_length)?;
        // The decoders assert these.
        let is_sound = match self.mode {
            Mode::Attributes => stride.is_multiple_of(4) && (4..=256).contains(&stride),
            Mode::Triangles => matches!(stride, 2 | 4) && count.is_multiple_of(3),
            Mode::Indices => matches!(stride, 2 | 4),
        };
        if !is_sound || count == 0 {
            return Err("its meshopt stride or count is not allowed".into());
        }
        data.budget.spend(count.saturating_mul(stride) / 4)?;
        let mut bytes = vec![0_u8; count * stride];
        let decode = match self.mode {
            Mode::Attributes => meshopt::ffi::meshopt_decodeVertexBuffer,
            Mode::Triangles => meshopt::ffi::meshopt_decodeIndexBuffer,
            Mode::Indices => meshopt::ffi::meshopt_decodeIndexSequence,
        };
        // The crate's safe functions need the stride at compile time.
        // SAFETY: each decoder reads at most `encoded.len()` bytes, whatever they hold, and writes `count * stride`.
        let status = unsafe { decode(bytes.as_mut_ptr().cast(), count, stride, encoded.as_ptr(), encoded.len()) };
        if status != 0 {
            return Err("its meshopt data is damaged".into());
        }
        Ok(match (self.filter, stride) {
            (Filter::None, _) => bytes,
            (Filter::Octahedral, 4) => filtered(&bytes, meshopt::decode_filter_oct::<i8>),
            (Filter::Octahedral, 8) => filtered(&bytes, meshopt::decode_filter_oct::<i16>),
            (Filter::Quaternion, 8) => filtered(&bytes, meshopt::decode_filter_quat),
            (Filter::Exponential, 4..) => filtered(&bytes, meshopt::decode_filter_exp::<1>),
            (Filter::Color, 4) => filtered(&bytes, meshopt::decode_filter_color::<u8>),
            (Filter::Color, 8) => filtered(&bytes, meshopt::decode_filter_color::<u16>),
            _ => return Err("its meshopt filter does not go with its stride".into()),
        })
    }
}

fn filtered<T: bytemuck::Pod>(bytes: &[u8], filter: fn(&mut [T])) -> Vec<u8> {
    let mut values: Vec<T> = bytemuck::pod_collect_to_vec(bytes);
    filter(&mut values);
    bytemuck::cast_slice(&values).to_vec()
}
