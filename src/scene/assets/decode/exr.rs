//! OpenEXR files: colour, grey or vectors, in any layer or part.

use super::decoded::{CheckSize, Decoded, damaged};
use crate::base::{OrderedMap, Problem};
use exr::meta::MetaData;
use exr::meta::header::Header;
use exr::prelude::{ReadChannels, ReadLayers, Vec2};
use image::{Rgba, Rgba32FImage};
use std::io::Cursor;

/// The most values in all channels of all parts: those of the largest RGBA image.
const MAX_SAMPLES: usize = 1 << 30;
/// What renderers call the layer that holds the finished picture.
const MAIN_LAYERS: [&str; 5] = ["combined", "beauty", "rgba", "rgb", "color"];

/// The channels of one layer of one part, by their indices there.
struct Layer {
    part: usize,
    name: String,
    color: [Option<usize>; 3],
    alpha: Option<usize>,
    is_rgb: bool,
}

/// Gives the display window, clear wherever the file has no data.
pub fn decode(bytes: &[u8], check_size: CheckSize) -> Result<Decoded, Problem> {
    let headers = MetaData::read_from_buffered(bytes, false).map_err(damaged)?.headers;
    if headers.iter().any(|header| header.deep) {
        return Err(Problem::error("the image has deep pixels, which cannot be read").with_help("flatten it"));
    }
    let samples = headers.iter().map(|header| {
        let Vec2(width, height) = header.layer_size;
        width.saturating_mul(height).saturating_mul(header.channels.list.len())
    });
    if samples.fold(0, usize::saturating_add) > MAX_SAMPLES {
        return Err(Problem::error(format!("the image's layers are over the limit of {MAX_SAMPLES} values")));
    }
    let layers = headers.iter().enumerate().flat_map(|(part, header)| layers_of(part, header));
    let layer = layers.min_by_key(Layer::rank).ok_or_else(|| damaged("it has no channels"))?;
    let window = headers[layer.part].shared_attributes.display_window;
    let [width, height] = [window.size.0, window.size.1].map(|side| u32::try_from(side).unwrap_or(u32::MAX));
    check_size([width, height])?;

    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels().all_layers();
    let file = reader.all_attributes().non_parallel().from_buffered(Cursor::new(bytes)).map_err(damaged)?;
    let part = &file.layer_data[layer.part];
    let origin = part.attributes.layer_position;
    let pixels = Rgba32FImage::from_fn(width, height, |x, y| {
        let within = |at: u32, window: i32, origin: i32, size: usize| {
            usize::try_from(i64::from(at) + i64::from(window) - i64::from(origin)).ok().filter(|at| *at < size)
        };
        let column = within(x, window.position.0, origin.0, part.size.0);
        let row = within(y, window.position.1, origin.1, part.size.1);
        let value = |channel: usize| match (column, row) {
            (Some(column), Some(row)) => {
                part.channel_data.list[channel].sample_data.value_by_flat_index(row * part.size.0 + column).to_f32()
            }
            _ => 0.0,
        };
        let [red, green, blue] = layer.color.map(|channel| channel.map_or(0.0, value));
        Rgba([red, green, blue, layer.alpha.map_or(1.0, value)])
    });
    Ok(Decoded { pixels: pixels.into(), is_premultiplied: true })
}

impl Layer {
    /// The lowest is read.
    fn rank(&self) -> (bool, bool, bool) {
        let is_main = self.name.split('.').any(|word| MAIN_LAYERS.contains(&word));
        (!self.is_rgb, !self.name.is_empty(), !is_main)
    }
}

/// A channel's name is that of its layer, a dot, and its own.
fn layers_of(part: usize, header: &Header) -> Vec<Layer> {
    let names: Vec<_> = header.channels.list.iter().map(|channel| channel.name.to_string().to_lowercase()).collect();
    let mut layers = OrderedMap::<&str, Vec<(usize, &str)>>::default();
    for (index, name) in names.iter().enumerate() {
        let (layer, own) = name.rsplit_once('.').unwrap_or(("", name));
        layers.entry(layer).or_default().push((index, own));
    }
    let part_name = header.own_attributes.layer_name.as_ref().map(|name| name.to_string().to_lowercase());
    let describe = |(layer, channels): (&str, Vec<(usize, &str)>)| {
        let find = |wanted: &[&str]| channels.iter().find(|(_, own)| wanted.contains(own)).map(|(index, _)| *index);
        let rgb = [["r", "red"], ["g", "green"], ["b", "blue"]].map(|wanted| find(&wanted));
        let vector = [["x", "u"], ["y", "v"], ["z", "w"]].map(|wanted| find(&wanted));
        let alpha = find(&["a", "alpha"]);
        let other = channels.iter().map(|(index, _)| *index).find(|index| Some(*index) != alpha);
        let is_rgb = rgb.iter().flatten().count() > 1;
        let color = match (is_rgb, vector) {
            (true, _) => rgb,
            (false, [Some(_), Some(_), _]) => vector,
            _ => [find(&["y", "r"]).or(other).or(alpha); 3],
        };
        let name = if layer.is_empty() { part_name.clone().unwrap_or_default() } else { layer.to_owned() };
        Layer { part, name, color, alpha: alpha.filter(|_| other.is_some()), is_rgb }
    };
    layers.into_iter().map(describe).collect()
}
