//! Reads FBX and OBJ files, which ufbx gives one form.

mod animation;
mod files;
mod material;
mod mesh;
mod morph_normals;
mod nodes;

use super::source::{Budget, Source};
use super::{Format, Progress};
use crate::base::Location;
use files::Surroundings;
use glam::{Affine3A, DVec3, DVec4, Vec3, Vec4};

/// What ufbx may take for a file, since a small one can ask for any amount.
const MAX_MEMORY: usize = 3 << 30;
/// The share of the progress that parsing stands for.
const PARSING_SHARE: f32 = 0.7;

pub(super) fn read(bytes: &[u8], file: &Location, format: Format, progress: Progress) -> Result<Source, String> {
    let surroundings = Surroundings::of(bytes, file, format);
    let report = |parsed: &ufbx::Progress| {
        progress(PARSING_SHARE * parsed.bytes_read as f32 / bytes.len().max(1) as f32);
        ufbx::ProgressResult::Continue
    };
    let options = ufbx::LoadOpts {
        progress_cb: ufbx::ProgressCb::Ref(&report),
        generate_missing_normals: true,
        normalize_normals: true,
        clean_skin_weights: true,
        use_blender_pbr_material: true,
        // An index past the end of its list is otherwise taken as the last.
        index_error_handling: if format == Format::Obj {
            ufbx::IndexErrorHandling::AbortLoading
        } else {
            ufbx::IndexErrorHandling::Clamp
        },
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        space_conversion: ufbx::SpaceConversion::TransformRoot,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        obj_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        obj_unit_meters: 1.0,
        obj_merge_groups: true,
        ..common_options(format, &surroundings)
    };
    let scene = ufbx::load_memory(bytes, options).map_err(explain)?;
    let mut source = Source { warnings: surroundings.warnings.clone(), ..Source::default() };
    source.materials = material::read_all(&scene, &surroundings, &mut source.warnings);
    let budget = Budget::default();
    let weights = nodes::read(&scene, &mut source, &budget)?;
    progress(1.0);
    for stack in &scene.anim_stacks {
        match animation::read(&scene, stack, &weights, &budget) {
            Ok(clip) => source.rig.clips.extend(clip),
            Err(cause) => source.warnings.push(format!("the animation `{}` is left out: {cause}", stack.element.name)),
        }
    }
    Ok(source)
}

pub(super) fn files(bytes: &[u8], file: &Location, format: Format) -> Vec<Location> {
    let surroundings = Surroundings::of(bytes, file, format);
    let options =
        ufbx::LoadOpts { ignore_geometry: true, ignore_animation: true, ..common_options(format, &surroundings) };
    // An OBJ file's images are all in its libraries.
    let scene = ufbx::load_memory(if format == Format::Obj { b"\n" } else { bytes }, options);
    let textures = scene.iter().flat_map(|scene| &scene.textures).filter(|texture| texture.content.is_empty());
    let images: Vec<_> = textures.filter_map(|texture| surroundings.image_file(texture)).collect();
    [surroundings.libraries.clone(), images].concat()
}

/// ufbx opens no file itself.
fn common_options<'a>(format: Format, surroundings: &'a Surroundings) -> ufbx::LoadOpts<'a> {
    ufbx::LoadOpts {
        file_format: if format == Format::Obj { ufbx::FileFormat::Obj } else { ufbx::FileFormat::Fbx },
        obj_mtl_data: surroundings.library_text.as_slice().into(),
        temp_allocator: limited_memory(),
        result_allocator: limited_memory(),
        ..Default::default()
    }
}

fn limited_memory() -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: MAX_MEMORY, ..Default::default() }
}

fn explain(error: ufbx::Error) -> String {
    match error.type_ {
        ufbx::ErrorType::MemoryLimit => format!("it needs more than the limit of {} GB of memory", MAX_MEMORY >> 30),
        ufbx::ErrorType::TruncatedFile => "it is cut short".into(),
        ufbx::ErrorType::BadIndex => "a face names a vertex that is not there".into(),
        _ => format!("it is damaged, or of another format ({})", error.description.to_lowercase()),
    }
}

fn vec3(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> Vec3 {
    DVec3::new(x, y, z).as_vec3()
}

fn vec4(ufbx::Vec4 { x, y, z, w }: ufbx::Vec4) -> Vec4 {
    DVec4::new(x, y, z, w).as_vec4()
}

fn quaternion(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> Vec4 {
    DVec4::new(x, y, z, w).as_vec4()
}

fn affine(matrix: &ufbx::Matrix) -> Affine3A {
    let ufbx::Matrix { m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23 } = *matrix;
    Affine3A::from_cols_array(&[m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23].map(|number| number as f32))
}
