//! Photoshop files, written here from Adobe's description of the format.

use super::images::texture;
use glam::{Vec4, vec4};

const GREY: u16 = 1;
const RGB: u16 = 3;

#[derive(Clone, Default)]
pub struct Photoshop {
    pub mode: u16,
    pub depth: u16,
    /// Each is one row, from 0 to 1. The picture has that row twice.
    pub channels: Vec<Vec<f32>>,
    pub is_packed: bool,
    pub is_large: bool,
    pub has_transparency: bool,
    pub palette: Vec<u8>,
    pub resources: Vec<u8>,
}

/// PackBits, with a run for each repeated byte and a literal for each other.
fn packed(row: &[u8]) -> Vec<u8> {
    let runs = row.chunk_by(|a, b| a == b).flat_map(|run| run.chunks(128));
    runs.flat_map(|run| [1_u8.wrapping_sub(run.len() as u8), run[0]]).collect()
}

fn sized(bytes: &[u8], length_bytes: usize) -> Vec<u8> {
    [&(bytes.len() as u64).to_be_bytes()[8 - length_bytes..], bytes].concat()
}

fn resource(id: u16, data: &[u8]) -> Vec<u8> {
    [b"8BIM", &id.to_be_bytes()[..], b"\x02ab\0", &sized(data, 4), &[0][..data.len() % 2]].concat()
}

impl Photoshop {
    pub fn rgb(channels: &[&[f32]]) -> Photoshop {
        let channels = channels.iter().map(|row| row.to_vec()).collect();
        Photoshop { mode: RGB, depth: 8, channels, is_packed: true, ..Photoshop::default() }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let length_bytes = if self.is_large { 8 } else { 4 };
        let sample = |value: &f32| match self.depth {
            8 => vec![(value * 255.0).round() as u8],
            16 => ((value * 65535.0).round() as u16).to_be_bytes().into(),
            _ => value.to_be_bytes().into(),
        };
        let rows = self.channels.iter().flat_map(|row| [(); 2].map(|()| Vec::from_iter(row.iter().flat_map(sample))));
        let rows: Vec<Vec<u8>> = rows.map(|row| if self.is_packed { packed(&row) } else { row }).collect();
        let lengths = rows.iter().filter(|_| self.is_packed);
        let lengths: Vec<u8> =
            lengths.flat_map(|row| sized(row, length_bytes / 2).into_iter().take(length_bytes / 2)).collect();
        // Only the count of the layers is read. Above 8 bits it is in a block after the global mask.
        let count = sized(&(if self.has_transparency { -1_i32 } else { 1 } << 16).to_be_bytes(), length_bytes);
        let layers = match self.depth {
            8 => count,
            depth => [&sized(&[], length_bytes), &[0; 4][..], format!("8BIMLr{depth}").as_bytes(), &count].concat(),
        };
        [
            &b"8BPS"[..],
            &[0, 1 + u8::from(self.is_large), 0, 0, 0, 0, 0, 0, 0, self.channels.len() as u8],
            &2_u32.to_be_bytes(),
            &(self.channels[0].len() as u32).to_be_bytes(),
            &self.depth.to_be_bytes(),
            &self.mode.to_be_bytes(),
            &sized(&self.palette, 4),
            &sized(&self.resources, 4),
            &sized(&layers, length_bytes),
            &[0, u8::from(self.is_packed)],
            &lengths,
            &rows.concat(),
        ]
        .concat()
    }

    fn assert_reads_as(&self, expected: &[Vec4], tolerance: f32) {
        let image = texture("a.psd", &self.bytes(), false).unwrap();
        for (x, expected) in (0..).zip(expected) {
            let texel = image.texel(0, [x, 1, 0]);
            assert!(texel.abs_diff_eq(*expected, tolerance), "{} bits, at {x}: {texel}, not {expected}", self.depth);
        }
    }
}

#[test]
fn every_depth_and_encoding_keeps_its_precision() {
    for (depth, tolerance) in [(8, 2e-3), (16, 1e-5), (32, 5e-4)] {
        for [is_packed, is_large] in [[false, false], [true, false], [true, true]] {
            let rgb = Photoshop::rgb(&[&[0.123, 0.123, 1.0], &[0.0, 0.456, 0.456], &[0.789, 0.0, 0.5]]);
            let rgb = Photoshop { depth, is_packed, is_large, ..rgb };
            let expected = [vec4(0.123, 0.0, 0.789, 1.0), vec4(0.123, 0.456, 0.0, 1.0), vec4(1.0, 0.456, 0.5, 1.0)];
            rgb.assert_reads_as(&expected, tolerance);
            let grey = Photoshop { mode: GREY, channels: vec![vec![0.321; 300], vec![0.75; 300]], ..rgb };
            grey.assert_reads_as(&[vec4(0.321, 0.321, 0.321, 0.75); 300], tolerance);
        }
    }
}

#[test]
fn transparency_loses_its_white_matte_and_an_alpha_channel_leaves_colours_alone() {
    for depth in [8, 16] {
        // Red at an opacity of 0.4, on white, and then a second alpha channel.
        let file = Photoshop { depth, ..Photoshop::rgb(&[&[1.0], &[0.6], &[0.6], &[0.4], &[0.9]]) };
        file.assert_reads_as(&[vec4(1.0, 0.6, 0.6, 0.4)], 2e-3);
        Photoshop { has_transparency: true, ..file }.assert_reads_as(&[vec4(1.0, 0.0, 0.0, 0.4)], 2e-3);
    }
}

#[test]
fn a_palette_has_a_transparent_entry() {
    let mut palette = vec![0; 768];
    palette[1] = 255;
    palette[512 + 255] = 51;
    let resources = [resource(1000, &[7]), resource(1047, &[0, 255])].concat();
    let file = Photoshop { mode: 2, palette, resources, ..Photoshop::rgb(&[&[1.0 / 255.0, 1.0]]) };
    file.assert_reads_as(&[vec4(1.0, 0.0, 0.0, 1.0), vec4(0.0, 0.0, 0.2, 0.0)], 1e-6);
}

#[test]
fn files_that_are_not_read_say_what_to_do() {
    let plain = Photoshop::rgb(&[&[1.0][..]; 4]);
    let layers_only = Photoshop { resources: resource(1057, &[0, 0, 0, 1, 0]), ..plain.clone() };
    for (file, words) in [(layers_only, "Maximize Compatibility"), (Photoshop { mode: 4, ..plain }, "CMYK")] {
        let report = texture("a.psd", &file.bytes(), true).unwrap_err().to_string();
        assert!(report.contains("a.psd") && report.contains(words), "{report}");
    }
}

#[test]
fn damage_gives_a_problem_or_an_image() {
    let base = Photoshop::rgb(&[&[0.1, 0.1, 0.7, 0.2][..]; 4]);
    let deep = Photoshop { depth: 16, is_large: true, resources: resource(1057, &[0, 0, 0, 1, 1]), ..base.clone() };
    let files = [base.bytes(), deep.bytes(), Photoshop { is_packed: false, ..base }.bytes()];
    for bytes in &files {
        assert!((0..bytes.len()).all(|length| texture("a.psd", &bytes[..length], true).is_err()));
    }
    for seed in crate::fuzz::seeds(1500) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut bytes = random.choice(&files).unwrap().clone();
        for _ in 0..random.u8(1..4) {
            let at = random.usize(4..bytes.len());
            let any = random.u8(..);
            bytes[at] = random.choice([0, 1, 2, 128, 255, any]).unwrap();
        }
        assert!(texture("a.psd", &bytes, true).err().is_none_or(|problem| problem.file.is_some()));
    }
}
