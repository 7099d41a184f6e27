//! Draws a layer at a reduced resolution, and enlarges it into the picture.

use crate::Result;
use crate::frame::{DEPTH, Frame, HDR, sky_depth};
use crate::gpu::{Source, Sources};
use crate::manifest::{Object, Reduction};
use crate::material::DrawKind;
use serde_json::json;
use wgpu::{LoadOp, TextureFormat, TextureView};

/// What a pipeline of a graph draws into.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stage {
    /// The picture, or a shadow map.
    Plain,
    /// The small layer.
    Small,
    /// The pixels of the picture that enlarging has left.
    Unfilled,
}

impl<'a> Frame<'a> {
    pub fn layer(&mut self, reduction: &Reduction, draws: &[(&'a Object, DrawKind)]) -> Result<()> {
        let picture_size = [self.color.texture().width(), self.color.texture().height()];
        let size = self.options.size.map(|side| ((side as f32 * reduction.resolution).round() as u32).max(1));
        let [planes, small_depth, layer, denoised] =
            [TextureFormat::Rgba32Float, DEPTH, HDR, HDR].map(|format| self.gpu.target(size, format, 1));
        let sky = sky_depth(self.options);
        let uniform = json!({
            "view_from_clip": self.view["view_from_clip"], "picture_size": picture_size, "size": size,
            "sky_depth": sky, "depth_test": u8::from(reduction.depth_test),
        });
        let depth = match reduction.depth_test {
            true => Source::Drawn(self.depth.clone()),
            false => self.shared["scene_depth_texture"].clone(),
        };
        let unused = self.gpu.target([1, 1], HDR, 1);
        let sources = |planes: &TextureView, layer: &TextureView| {
            Sources::from([
                ("reduction".into(), Source::Value(uniform.clone())),
                ("depth_texture".into(), depth.clone()),
                ("planes_texture".into(), Source::Drawn(planes.clone())),
                ("layer_texture".into(), Source::Drawn(layer.clone())),
            ])
        };

        let mut pass = self.begin(Some((&planes, None, LoadOp::Load)), Some((&small_depth, LoadOp::Clear(sky))));
        self.step(&mut pass, "fit_planes", &planes, None, &sources(&unused, &unused))?;
        drop(pass);

        let mut small_view = self.view.clone();
        small_view["size"] = json!(size);
        self.shared.insert("view".into(), Source::Value(small_view));
        let [r, g, b, a] = reduction.clear;
        let clear = LoadOp::Clear(wgpu::Color { r, g, b, a });
        let mut pass = self.begin(Some((&layer, None, clear)), Some((&small_depth, LoadOp::Load)));
        self.draw(&mut pass, draws.iter().copied(), Stage::Small)?;
        drop(pass);
        self.shared.insert("view".into(), Source::Value(self.view.clone()));

        let mut pass = self.begin(Some((&denoised, None, LoadOp::Load)), None);
        self.step(&mut pass, "denoise", &denoised, None, &sources(&planes, &layer))?;
        drop(pass);

        // Screen graphs draw over the resolved picture.
        let samples = self.samples.clone().filter(|_| draws[0].0.mesh.is_some());
        let color = self.color.clone();
        let target = samples.as_ref().unwrap_or(&color);
        let (mask, load) = match reduction.depth_test {
            true => (self.copied(&self.depth.clone()), LoadOp::Load),
            false => (self.gpu.target(picture_size, DEPTH, target.texture().sample_count()), LoadOp::Clear(sky)),
        };
        let resolved = samples.as_ref().map(|_| &color);
        let mut pass = self.begin(Some((target, resolved, LoadOp::Load)), Some((&mask, load)));
        self.step(&mut pass, "enlarge", target, Some(reduction.blend), &sources(&planes, &denoised))?;
        self.draw(&mut pass, draws.iter().copied(), Stage::Unfilled)
    }

    /// Covers a pass's target with one of the enlarger's entry points.
    fn step(
        &mut self,
        pass: &mut wgpu::RenderPass,
        entry: &str,
        target: &TextureView,
        blend: Option<wgpu::BlendState>,
        sources: &Sources,
    ) -> Result<()> {
        let enlarger =
            self.manifest.scene.enlarger.as_ref().ok_or("the manifest has a reduced layer and no `enlarger`")?;
        let depth = (entry != "denoise").then(|| wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        });
        let pipeline = self.gpu.covering(&enlarger.file, &enlarger.bindings, entry, target, blend, depth)?;
        self.gpu.bind(pass, &pipeline, &enlarger.bindings, sources)?;
        pass.draw(0..3, 0..1);
        Ok(())
    }
}
