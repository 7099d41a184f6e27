//! Checks many imported nodes with one shader, in the scene that the library's nodes are tested in.

use super::fixture::{Layout, Out, Unity, write_asset};
use crate::nodes::batch::{self, TILES, Wiring};
use crate::nodes::case::Outputs;
use crate::nodes::rig::{At, write_files};
use fogwire::document::{Input, Node};
use fogwire::render::Evaluator;
use glam::{Vec3, Vec4, Vec4Swizzles, vec2};
use serde_json::Value as Json;

/// A subgraph with an output for each value to check.
#[derive(Default)]
pub struct Sheet {
    pub unity: Unity,
    rows: Vec<Row>,
}

struct Row {
    spec: String,
    out: Out,
    expected: Box<dyn Fn(At) -> Vec4>,
}

impl Sheet {
    pub fn wired<R: Outputs>(
        &mut self,
        spec: &str,
        settings: Json,
        wires: &[Out],
        expected: impl Fn(At) -> R + 'static,
    ) {
        // Most nodes have one dynamic output. A node with a named one has others too.
        let spec = if spec.contains('>') { spec.to_owned() } else { format!("{spec} > Out~") };
        let others = if spec.contains("> Out") { "" } else { " Other:Vector1" };
        let out = self.unity.add(&format!("{spec}{others}"), settings.clone(), wires);
        self.rows.push(Row {
            spec: format!("{spec} {settings}"),
            out,
            expected: Box::new(move |at| expected(at).list()[0]),
        });
    }

    pub fn at<R: Outputs>(&mut self, spec: &str, settings: Json, expected: impl Fn(At) -> R + 'static) {
        self.wired(spec, settings, &[], expected);
    }

    pub fn set(&mut self, spec: &str, settings: Json, expected: impl Outputs + Copy + 'static) {
        self.at(spec, settings, move |_| expected);
    }

    pub fn is(&mut self, spec: &str, expected: impl Outputs + Copy + 'static) {
        self.set(spec, Json::Null, expected);
    }

    /// Every value goes out through four lanes, so a wrong width shows: a float fills them, and a vector's `w` is 1.
    pub fn check(mut self, layout: Layout) {
        let folder = tempfile::tempdir().unwrap();
        write_files(folder.path());
        let image = folder.path().join("image.png");
        write_asset(&image, &std::fs::read(&image).unwrap(), "TextureImporter:\n  mipmaps:\n    sRGBTexture: 0\n");
        let slots: String = (0..self.rows.len()).map(|index| format!(" <row{index}:Vector4")).collect();
        self.unity.plain(&format!("SubGraphOutput{slots}"), &Vec::from_iter(self.rows.iter().map(|row| row.out)));
        let destination = folder.path().join("sheet.ron");
        let imported =
            fogwire::import::unity(&self.unity.save(layout, &folder.path().join("Sheet.shadersubgraph")), &destination)
                .unwrap();
        assert!(!imported.warnings.to_string().contains("unsupported"), "{}", imported.warnings);
        imported.write(false).unwrap();
        let mut faults = Vec::new();
        for (rows, start) in self.rows.chunks(TILES).zip((0..).step_by(TILES)) {
            let mut wiring = Wiring::default();
            wiring.0.nodes.insert("sheet".into(), Node::new(destination.to_str().unwrap()));
            let picture = wiring.draw(
                (start..start + rows.len()).map(|index| Input::wire(&format!("sheet.row{index}"))).collect(),
                Evaluator::Compiled,
            );
            for (index, row) in rows.iter().enumerate() {
                let [x, y] = batch::corner(index).map(|side| side + 5);
                let (actual, expected) =
                    (Vec4::from(picture.get_pixel(x, y).0), (row.expected)(At::new(vec2(x as f32, y as f32) + 0.5)));
                let widths = [Vec4::splat(expected.x), expected.with_w(1.0), expected];
                let tolerance = if row.spec.contains("image") { 0.02 } else { 3e-3 };
                let possible = &widths[usize::from(expected.yzw() != Vec3::ZERO) + usize::from(expected.w != 0.0)..];
                if !possible.iter().any(|expected| {
                    ((actual - *expected).abs() / (expected.abs() + 1.0)).cmplt(Vec4::splat(tolerance)).all()
                }) {
                    faults.push(format!("{}: {actual}, not {expected}", row.spec));
                }
            }
        }
        assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    }
}
