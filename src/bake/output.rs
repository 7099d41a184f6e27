//! What to bake, and the files that come of it.

use super::flipbook::{self, FlipbookRecipe};
use super::stage::Subject;
use super::texture::TextureRecipe;
use crate::base::{Location, Problem, Problems, refuse_inputs, write_all};
use crate::edit::BakedImage;
use crate::export::input_files;
use crate::render::Gpu;
use std::path::{Path, PathBuf};

/// It is told the share that is done, from 0 to 1, and stops the bake by giving false.
pub type Progress<'a> = &'a mut dyn FnMut(f32) -> bool;

pub(super) fn report(progress: Progress, share: f32) -> Result<(), Problem> {
    if progress(share) { Ok(()) } else { Err(Problem::error("the bake was stopped")) }
}

#[derive(Clone, Debug)]
pub enum Recipe {
    Texture(TextureRecipe),
    Flipbook(FlipbookRecipe),
}

pub struct Baked {
    /// The one to tell the user of is last.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    pub warnings: Problems,
    /// For a texture or a volume, how to read it.
    pub image: Option<BakedImage>,
}

impl Recipe {
    /// Those of the files that baking to `path` may write that exist. It fails if the bake reads one, or passes a limit.
    pub fn check(&self, subject: &Subject, path: &Path) -> Result<Vec<PathBuf>, Problem> {
        let mut outputs = match self {
            Recipe::Texture(recipe) => recipe.check().map(|()| recipe.outputs(path))?,
            Recipe::Flipbook(recipe) => recipe.check(subject).map(|()| flipbook::outputs(path).into())?,
        };
        refuse_inputs(&outputs, &input_files(&subject.project, &subject.scene, &subject.scene_file))?;
        outputs.retain(|path| path.symlink_metadata().is_ok());
        Ok(outputs)
    }

    /// Writes nothing. Call [`Recipe::check`] first.
    pub fn bake(&self, gpu: &Gpu, subject: &Subject, path: &Path, progress: Progress) -> Result<Baked, Problems> {
        match self {
            Recipe::Texture(recipe) => recipe.bake(gpu, subject, path, progress),
            Recipe::Flipbook(recipe) => recipe.bake(gpu, subject, path, progress),
        }
    }
}

impl Baked {
    /// Writes every file or none. Of the files that exist, it replaces only those that are `replaceable`.
    pub fn write(&self, replaceable: &[PathBuf]) -> Result<(), Problem> {
        let mut paths = self.files.iter().map(|(path, _)| path);
        if let Some(path) = paths.find(|path| path.symlink_metadata().is_ok() && !replaceable.contains(path)) {
            return Err(Problem::error("this file appeared during the bake, so nothing was written")
                .in_file(&Location::new(path)));
        }
        write_all(self.files.iter().map(|(path, bytes)| (path.as_path(), bytes.as_slice())))
    }
}
