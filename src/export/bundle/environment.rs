//! A scene's environment, prepared as the exported shaders read it.

use super::assets::{Assets, ImageId, Owner};
use super::contents::Bundle;
use super::pass_shader::PassShader;
use crate::base::{Location, Problem};
use crate::codegen::background_shader;
use crate::scene::validate::blame_environment;
use crate::scene::{Background, Environment, EnvironmentAtlas, EnvironmentUniform};

pub struct BundledEnvironment {
    pub atlas: ImageId,
    pub uniform: EnvironmentUniform,
    /// `None` if the panorama is not the background.
    pub background: Option<PassShader>,
}

impl BundledEnvironment {
    /// `None` if nothing in the export would read it.
    pub(super) fn new(
        environment: &Environment,
        scene_file: &Location,
        with_scenery: bool,
        is_read: bool,
        assets: &mut Assets,
    ) -> Result<Option<BundledEnvironment>, Problem> {
        let background = if with_scenery { environment.background } else { Background::Hidden };
        if background == Background::Hidden && !is_read {
            return Ok(None);
        }
        let environment = Environment { background, ..environment.clone() };
        let atlas = EnvironmentAtlas::load(&scene_file.join(&environment.image), environment.sharp_width());
        let atlas = atlas.map_err(|problem| blame_environment(&problem, scene_file))?;
        let owner = if with_scenery { Owner::Scenery } else { Owner::Effect };
        Ok(Some(BundledEnvironment {
            background: (background != Background::Hidden)
                .then(|| PassShader::new(assets.new_name(Owner::Scenery, "background", "wgsl"), background_shader())),
            atlas: assets.add_data_image(owner, "environment", atlas.image.clone()),
            uniform: atlas.uniform.with_settings(&environment),
        }))
    }
}

impl Bundle {
    /// Loads the scene's panorama for an engine's sky, in a bundle whose shaders do not read it.
    pub fn add_environment(&mut self, scene_file: &Location) -> Result<(), Problem> {
        if let Some(settings) = &self.scene.environment {
            self.environment = BundledEnvironment::new(settings, scene_file, true, true, &mut self.assets)?;
        }
        Ok(())
    }
}
