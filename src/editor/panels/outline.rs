//! The line around the selected object in the viewport. It is made on another thread, and is no part of the picture.

use crate::scene::{Camera, Model, Object, silhouette};
use crate::task::{Task, TaskPool};
use egui::{Color32, ColorImage, Pos2, Rect, TextureHandle, TextureOptions, Ui};
use glam::UVec2;
use image::GrayImage;
use std::sync::Arc;
use std::time::Duration;

const COLOR: Color32 = Color32::from_rgb(255, 150, 40);
/// In points, which are the pixels of the outline's image.
const WIDTH: usize = 2;
/// Most meshes are done within this, and then the outline keeps up with the picture.
const PATIENCE: Duration = Duration::from_millis(6);

/// What an outline is of.
#[derive(Clone)]
pub struct Outlined {
    pub index: usize,
    pub object: Object,
    pub model: Arc<Model>,
    pub camera: Camera,
    pub time: f32,
}

#[derive(Clone)]
struct Request {
    outlined: Outlined,
    size: UVec2,
}

impl PartialEq for Request {
    fn eq(&self, other: &Request) -> bool {
        let (own, theirs) = (&self.outlined, &other.outlined);
        (&own.object, own.camera, self.size) == (&theirs.object, theirs.camera, other.size)
            && Arc::ptr_eq(&own.model, &theirs.model)
            && (own.time == theirs.time || !own.object.moves())
    }
}

pub struct SelectionOutline {
    tasks: TaskPool,
    task: Option<Task<(usize, ColorImage)>>,
    requested: Option<Request>,
    /// With the index of the object that it is around.
    shown: Option<(usize, TextureHandle)>,
}

impl SelectionOutline {
    pub fn new(tasks: &TaskPool) -> SelectionOutline {
        SelectionOutline { tasks: tasks.clone(), task: None, requested: None, shown: None }
    }

    #[cfg(feature = "internals")]
    pub fn is_working(&self) -> bool {
        self.task.as_ref().is_some_and(|task| task.peek().is_none())
    }

    pub fn show(&mut self, ui: &Ui, picture: Rect, outlined: Option<Outlined>) {
        let Some(outlined) = outlined else {
            (self.task, self.requested, self.shown) = (None, None, None);
            return;
        };
        let index = outlined.index;
        let request =
            Request { outlined, size: UVec2::new(picture.width() as u32, picture.height() as u32).max(UVec2::ONE) };
        self.collect(ui);
        if self.task.is_none() && self.requested.as_ref() != Some(&request) {
            self.requested = Some(request.clone());
            let task = self.tasks.spawn("outlining the selection", move || Ok((index, request.draw())));
            task.wait_for(PATIENCE);
            self.task = Some(task);
            self.collect(ui);
        }
        if let Some((_, texture)) = self.shown.as_ref().filter(|(shown, _)| *shown == index) {
            let whole = Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));
            ui.painter().image(texture.id(), picture, whole, Color32::WHITE);
        }
    }

    fn collect(&mut self, ui: &Ui) {
        if let Some(Ok((index, image))) = Task::take_result(&mut self.task) {
            self.shown = Some((index, ui.ctx().load_texture("selection outline", image, TextureOptions::LINEAR)));
        }
    }
}

impl Request {
    fn draw(&self) -> ColorImage {
        let Outlined { object, model, camera, time, .. } = &self.outlined;
        around(&silhouette(object, &object.geometry_at(model, *time), *time, camera, self.size))
    }
}

/// Colours the pixels outside the mask by how much of it lies near them, which smooths the line.
fn around(mask: &GrayImage) -> ColorImage {
    let size = [mask.width() as usize, mask.height() as usize];
    let [width, height] = size;
    let mut nearby = vec![0u8; width * height];
    let is_set = |x: usize, y: usize| mask.as_raw()[y * width + x] != 0;
    for (y, row) in mask.as_raw().chunks(width).enumerate() {
        for x in (0..width).filter(|x| row[*x] != 0) {
            let sides = [
                (x.saturating_sub(1), y),
                ((x + 1).min(width - 1), y),
                (x, y.saturating_sub(1)),
                (x, (y + 1).min(height - 1)),
            ];
            if sides.into_iter().all(|(x, y)| is_set(x, y)) {
                continue;
            }
            for near_y in y.saturating_sub(WIDTH)..(y + WIDTH + 1).min(height) {
                for near_x in x.saturating_sub(WIDTH)..(x + WIDTH + 1).min(width) {
                    let distance = (near_x.abs_diff(x) as f32).hypot(near_y.abs_diff(y) as f32);
                    let share = &mut nearby[near_y * width + near_x];
                    *share = (*share).max(((WIDTH as f32 + 0.6 - distance) * 255.0) as u8);
                }
            }
        }
    }
    let color = |(share, covered): (&u8, &u8)| match (*share, *covered) {
        (1.., 0) => COLOR.gamma_multiply(f32::from(*share) / 255.0),
        _ => Color32::TRANSPARENT,
    };
    ColorImage { size, pixels: nearby.iter().zip(mask.as_raw()).map(color).collect() }
}
