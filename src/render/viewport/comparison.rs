//! Draws two presets into one picture, either side of a divider.

use crate::render::device::targets::{DISPLAY, Target};
use crate::render::scene::frame::Frame;
use crate::render::scene::variations::Side;

/// How many pixels each side draws past the divider, since enlarging a coarse picture reads their neighbours.
const OVERLAP: u32 = 2;

/// [`Frame::picture`], with the right of it under the compared preset if there is one.
pub fn picture(frame: &mut Frame, display: &Target) {
    let renderer = frame.renderer;
    let Some(comparison) = renderer.compiled.comparison() else { return frame.picture(display) };
    let divider_in = |width: u32| ((comparison.divider * width as f32).round() as u32).min(width);

    let [width, height] = frame.targets.size();
    let divider = divider_in(width);
    let can_skip_pixels = !renderer.compiled.requirements().other_pixels;
    let mut draw = |side: Side, [left, right]: [u32; 2], into: &Target| {
        frame.options.scissor = can_skip_pixels.then_some([left, 0, right - left, height]);
        frame.show_side(side);
        frame.picture(into);
    };
    // The display is written last, since the window may show it between two pieces of a slow picture.
    let right = Target::new(renderer.gpu(), "compared picture", display.size(), DISPLAY);
    draw(Side::Right, [divider.saturating_sub(OVERLAP), width], &right);
    draw(Side::Left, [0, (divider + OVERLAP).min(width)], display);

    let [width, height] = display.size();
    let origin = wgpu::Origin3d { x: divider_in(width), y: 0, z: 0 };
    if origin.x < width {
        frame.encoder.copy_texture_to_texture(
            wgpu::ImageCopyTexture { origin, ..right.texture.as_image_copy() },
            wgpu::ImageCopyTexture { origin, ..display.texture.as_image_copy() },
            wgpu::Extent3d { width: width - origin.x, height, depth_or_array_layers: 1 },
        );
    }
}
