//! The passes for bloom and tone mapping.

use crate::Result;
use crate::frame::{Frame, HDR};
use crate::gpu::{Source, Sources};
use serde_json::json;
use wgpu::{LoadOp, TextureView};

impl Frame<'_> {
    pub fn bloom(&mut self, coarsest_height: u32) -> Result<()> {
        let mut size = [self.color.texture().width(), self.color.texture().height()];
        let mut levels: Vec<TextureView> = Vec::new();
        while levels.is_empty() || size[1] > coarsest_height {
            size = size.map(|side| side.div_ceil(2));
            let level = self.gpu.target(size, HDR, 1);
            match levels.last() {
                Some(finer) => self.finish("shrink", finer, &level)?,
                None => self.finish("bright", &self.color.clone(), &level)?,
            }
            levels.push(level);
        }
        for pair in levels.windows(2).rev() {
            self.finish("grow", &pair[1], &pair[0])?;
        }
        self.share("bloom_texture", levels.swap_remove(0));
        Ok(())
    }

    /// Runs one of the passes for bloom and tone mapping.
    pub fn finish(&mut self, entry: &str, from: &TextureView, to: &TextureView) -> Result<()> {
        let finish = self.finish;
        let blend = (entry == "grow").then_some(wgpu::BlendState::ALPHA_BLENDING);
        let pipeline = self.gpu.covering(&finish.file, &finish.bindings, entry, to, blend, None)?;
        let mut settings = finish.settings.clone();
        settings["size"] = json!([to.texture().width(), to.texture().height()]);
        let sources = Sources::from([
            ("settings".into(), Source::Value(settings)),
            ("source".into(), Source::Drawn(from.clone())),
            ("source_sampler".into(), Source::Value(json!({"address_mode": "clamp-to-edge", "filter": "linear"}))),
        ]);
        let mut pass = self.begin(Some((to, None, LoadOp::Load)), None);
        self.gpu.bind(&mut pass, &pipeline, &finish.bindings, &sources)?;
        pass.draw(0..3, 0..1);
        Ok(())
    }
}
